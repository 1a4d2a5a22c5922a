"""What either reader makes of a file."""

from typing import Literal, NamedTuple

MAX_FILE_BYTES = 64 * 2**20

# A chapter, a verse, and some or all of the verse's text, as the file has it.
Segment = tuple[int, int, str]
Numbering = Literal["verse", "folio", "none"]


class WorkVersion(NamedTuple):
    """One work's text in one file."""

    title: str
    segments: list[Segment]
    version: str | None = None
    licence: str | None = None
    editor: str | None = None
    url: str | None = None
    translates: str | None = None
    priority: float = 0
    is_own_edition: bool = False
    numbering: Numbering = "verse"


class NoWorkError(ValueError):
    """A file that gives no work. The message has the cause and the remedy."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line
