"""Search records and transcriptions. The work is done by the mart's own macros, of sql/search/."""

import re

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.frames import frame
from genizah_mart.sources import classmarks
from genizah_mart.sources.languages import language_names

MAX_CHARACTERS = 1000
# How far from one stated size a fragment may be: catalogues measure a torn edge differently.
SIZE_TOLERANCE_CM = 0.5

Range = str | float | tuple[float | None, float | None] | None
_NUMBER = r"\s*(\d{1,6}(?:[.,]\d+)?)?\s*(?:cm|CE)?\s*"


def search(
    connection: DuckDBPyConnection,
    words: str = "",
    *,
    library: str | None = None,
    language: str | None = None,
    material: str | None = None,
    years: Range = None,
    height: Range = None,
    width: Range = None,
    person: str | None = None,
    passage: str | None = None,
    top: int | None = None,
) -> pl.DataFrame:
    """The fragments that have every word and pass every filter, best first.

    A range is a number, a pair with None for an open end, or text such as `1100-1150` or `20-`.
    """
    if top is not None and top < 1:
        raise GenizahError(f"top is {top}. Ask for at least 1 row.")
    asked = {
        "words": _as_shelved(_text(words) or ""),
        "library": _library(connection, _text(library)),
        "language": _text(language and language_names(language)),
        "material": _text(material),
        "person": _text(person),
        "passage": _text(passage),
    }
    ranges = (
        dict(zip(("year_from", "year_to"), _range("years", years, 0), strict=True))
        | dict(zip(("min_height", "max_height"), _range("height", height), strict=True))
        | dict(zip(("min_width", "max_width"), _range("width", width), strict=True))
    )
    if not any(asked.values()) and all(bound is None for bound in ranges.values()):
        raise GenizahError("There is nothing to search for. Give some words, or a filter.")
    return frame(connection, "search/search", asked | ranges | {"top": top})


def _text(typed: str | None) -> str | None:
    if typed and len(typed) > MAX_CHARACTERS:
        raise GenizahError(f"A search takes up to {MAX_CHARACTERS:,} characters. Use fewer words.")
    return (typed or "").encode(errors="replace").decode().strip() or None


def _as_shelved(words: str) -> str:
    """A loosely typed classmark as a phrase in its library's spelling. Other words stay."""
    if not re.search(r"\d[rv]?$", words) or len(words) > classmarks.MAX_CLASSMARK_LENGTH:
        return words
    classmark = classmarks.normalise(words)
    return f'"{classmark}"' if classmarks.library(classmark) else words


def _library(connection: DuckDBPyConnection, typed: str | None) -> str | None:
    if typed is None:
        return None
    if name := classmarks.find_library(typed):
        return name
    query = "select distinct library from fragments where library is not null order by library"
    held = [name for (name,) in connection.execute(query).fetchall()]
    if typed.lower() in map(str.lower, held):
        return typed
    raise GenizahError(f"'{typed}' is no known library. The mart has: {', '.join(held) or 'none'}.")


def _range(
    name: str, given: Range, tolerance: float = SIZE_TOLERANCE_CM
) -> tuple[float | None, float | None]:
    if given is None or given == "":
        return None, None
    if isinstance(given, str):
        match = re.fullmatch(rf"{_NUMBER}(?:([-–]|\.\.|to){_NUMBER})?", _text(given) or "")
        if not match or not (match[1] or match[3]):
            raise GenizahError(
                f"'{given}' is not a number or a range of {name}. Write 12, 10-15, 10- or -15."
            )
        low, high = (float(n.replace(",", ".")) if n else None for n in (match[1], match[3]))
        given = (low, high) if match[2] or low is None else low
    if isinstance(given, int | float):
        return given - tolerance, given + tolerance
    low, high = given
    if low is not None and high is not None and low > high:
        raise GenizahError(f"The range of {name} runs backwards. Write {high:g}-{low:g}.")
    return low, high
