"""A fragment that is in no catalogue."""

import re
from pathlib import Path
from typing import NamedTuple

from genizah_mart.errors import GenizahError

NEWCOMER = "(new fragment)"
# Well above the longest scroll, the fullest page and the longest edition.
_MOST = {"height": 2_000, "width": 2_000, "lines": 5_000}
_MOST_CHARACTERS = 200_000
_AS_A_FILE = ' In Python, a file is given as transcription=Path("file.txt").'


class Newcomer(NamedTuple):
    """What a user says of it."""

    description: str | None = None
    height_cm: float | None = None
    width_cm: float | None = None
    n_lines: float | None = None
    transcription: str | None = None
    photograph: Path | None = None
    # What its transcription was identified as, in rows like those of the gallery's `identified`.
    passages: list[dict[str, object]] | None = None
    # The same line by line, in rows like those of `finder/placed_stretches`.
    stretches: list[dict[str, object]] | None = None
    # Whether those make up most of it, so that its wording is the works' and not its scribe's.
    is_copy: bool = False

    def checked(self) -> "Newcomer | None":
        """Itself, or None if nothing was said."""
        for (name, most), value in zip(_MOST.items(), self[1:4], strict=True):
            if value is not None and not 0 < value <= most:
                unit = "" if name == "lines" else " cm"
                raise GenizahError(
                    f"The {name} must be above 0 and at most {most:,}{unit}, not {value:g}."
                )
        for name, text in ("description", self.description), ("transcription", self.transcription):
            if text is not None and not text.strip():
                raise GenizahError(f"The {name} is empty. Give it some text, or leave it out.")
            if text and len(text) > _MOST_CHARACTERS:
                raise GenizahError(
                    f"The {name} has over {_MOST_CHARACTERS:,} characters. Give one fragment's."
                )
        if self.transcription:
            _check_script(self.transcription)
        if self == Newcomer():
            return None
        # Python keeps bytes that it could not decode as half characters, which nothing can store.
        readable = self.description and self.description.encode(errors="replace").decode()
        return self._replace(description=readable)


def _check_script(transcription: str) -> None:
    from genizah_mart.texts.letters import has_hebrew_or_arabic

    if not has_hebrew_or_arabic(transcription):
        is_a_file = re.fullmatch(r".*\.\w{2,4}", transcription.strip())
        raise GenizahError(
            "The transcription has no Hebrew or Arabic letter, so it cannot be compared. Give the"
            f" text itself.{_AS_A_FILE if is_a_file else ''}"
        )
