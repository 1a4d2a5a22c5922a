"""One fragment's text, as a user gives it to a question."""

from os import PathLike
from pathlib import Path

from genizah_mart.errors import GenizahError

# Well above the longest edition.
MAX_CHARACTERS = 200_000


def given_text(given: str | PathLike[str]) -> str:
    """A transcription that was given as its text, or as the path of a file."""
    from genizah_mart.sources.texts.transcriptions import read_text

    if isinstance(given, str):
        path, data = Path("The text"), given.encode(errors="replace")
    else:
        path = Path(given).expanduser()
        try:
            with path.open("rb") as file:
                data = file.read(4 * MAX_CHARACTERS + 1)
        except OSError as error:
            raise GenizahError(
                f"{path} cannot be read: {error.strerror}. Name a text file."
            ) from error
    if len(data) > 4 * MAX_CHARACTERS or len(text := read_text(path, data)) > MAX_CHARACTERS:
        raise GenizahError(
            f"{path} is too long for one fragment's text, with over {MAX_CHARACTERS:,} characters. "
            "Give only that."
        )
    if "\0" in text:
        raise GenizahError(f"{path} is not plain text. Save it as UTF-8 text.")
    return text
