"""Read a correction as a table's cell of that field would be read, or say why it cannot be."""

import json
import re
import unicodedata
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache, lru_cache, partial
from threading import Lock
from typing import Any, NamedTuple

import duckdb

from genizah_mart.errors import GenizahError
from genizah_mart.language.characters import PLACEHOLDER, plain
from genizah_mart.language.languages import language_names
from genizah_mart.language.measures import sole_length_cm
from genizah_mart.settings import COLUMNS, IDS, LENGTHS
from genizah_mart.sources.measured import worded_cells
from genizah_mart.support.resources import SQL_FOLDER, query_text

FIELDS = sorted({*COLUMNS} - {*IDS, "transcription"})
# The value that removes what the sources say.
_REMOVED_BY = {"date": "undated"} | dict.fromkeys(
    ["authors", "scribes", "people", "tags", "place"], "unknown"
)
# A length with no unit is in centimetres. One above this was more likely meant in millimetres.
_LONGEST_WITHOUT_UNIT_CM = 100
_NEEDS_UNIT = f"would be over {_LONGEST_WITHOUT_UNIT_CM} cm. Add its unit, such as mm"

# What is wrong with a cell, or None, and then its values.
Outcome = tuple[Any, ...]


def field_named(word: str) -> str:
    """The stored form of a field's name."""
    field = re.sub(r"[\s-]+", "_", word.strip().lower())
    if field == "transcription":
        raise GenizahError("Add a transcription of your own with `refresh --transcriptions`.")
    if field not in FIELDS:
        meant = "".join(f"Did you mean {each}? " for each in get_close_matches(field, FIELDS, 1))
        raise GenizahError(
            f"'{word[:40]}' is no field that can be corrected. {meant}Give one of: "
            f"{', '.join(FIELDS)}."
        )
    return field


@lru_cache(maxsize=2**12)
def reading_of(field: str, value: str) -> str:
    """What a value gives besides its own text, as JSON by the columns of `corrected_values`."""
    text = unicodedata.normalize("NFC", value).replace("\xa0", " ")
    if text.strip().lower() == _REMOVED_BY.get(field):
        return json.dumps({f"no_{field}": True})
    read, columns = _READERS.get(field, (lambda _: (None,), ()))
    values: list[object] = []
    if _staged(text).is_placeholder:
        instead = f" or `{_REMOVED_BY[field]}`" if field in _REMOVED_BY else ""
        why = f"says nothing. Give a value{instead}, or withdraw your correction"
    elif columns and len(text) > worded_cells.MOST_WORDING:
        why = f"has over {worded_cells.MOST_WORDING:,} characters. Shorten it"
    else:
        why, *values = read(text)
    if why:
        raise GenizahError(f"The {field} '{value[:40]}' {why.rstrip('.')}.")
    found = zip(columns, values, strict=True)
    return json.dumps({name: each for name, each in found if each is not None}, ensure_ascii=False)


class _StagedCell(NamedTuple):
    """The row of the query `verdicts/cell`."""

    is_placeholder: bool
    number: float | None
    answer: bool | None
    materials: list[str]


_staging = Lock()


@cache
def _stage() -> duckdb.DuckDBPyConnection:
    macro = (SQL_FOLDER / "macros/materials.sql").read_text(encoding="utf-8")
    return duckdb.connect(config={"threads": 1}).execute(macro)


@lru_cache(maxsize=1)
def _staged(text: str) -> _StagedCell:
    asked = {"text": plain(text), "placeholder": PLACEHOLDER}
    with _staging:
        return _StagedCell(*_stage().execute(query_text("verdicts/cell"), asked).fetchall()[0])


def _length(text: str, *, may_be_zero: bool) -> Outcome:
    if may_be_zero and _staged(text).number == 0:
        return None, 0
    if (cm := sole_length_cm(text, "cm")) is None:
        return "is not one length above 0. Write it as 18.2, 182 mm or 7½ in", None
    is_doubtful = cm > _LONGEST_WITHOUT_UNIT_CM and cm != sole_length_cm(text, "mm")
    return _NEEDS_UNIT if is_doubtful else None, cm


def _dimensions(text: str) -> Outcome:
    why, *size = outcome = worded_cells.size_cell(text, "cm")
    if not any(size):
        return ("is not of the form 18 x 12 cm",)
    if why:
        return ("has several sizes. Give one",)
    is_bare = outcome != worded_cells.size_cell(text, "mm")
    return (_NEEDS_UNIT,) if is_bare and max(size[:2]) > _LONGEST_WITHOUT_UNIT_CM else outcome


def _lines(text: str) -> Outcome:
    why, lines, _ = worded_cells.layout_cell(text)
    return why or (lines is None and "gives no count of lines"), lines


def _share(text: str) -> Outcome:
    is_share = (number := _staged(text).number) is not None and 0 <= number <= 1
    return None if is_share else "is no share from 0 to 1. Write it as 0.5", number


def _answer(text: str) -> Outcome:
    answer = _staged(text).answer
    return "is neither yes nor no" if answer is None else None, answer


def _material(text: str) -> Outcome:
    if not (named := _staged(text).materials):
        return ("is none that is known, such as paper or vellum",)
    return None, named[0] if len(named) == 1 else "mixed"


def _language(text: str) -> Outcome:
    return None if (names := language_names(text)) else "names no language", names


_READERS: dict[str, tuple[Callable[[str], Outcome], tuple[str, ...]]] = {
    **{
        name: (partial(_length, may_be_zero="margin" in name), (f"{name.removeprefix('avg_')}_cm",))
        for name in LENGTHS
    },
    "dimensions": (_dimensions, ("height_cm", "width_cm", "leaf_width_cm")),
    "layout": (worded_cells.layout_cell, ("n_lines", "n_columns")),
    "date": (worded_cells.date_cell, ("year_from", "year_to")),
    "n_lines": (_lines, ("n_lines",)),
    "completeness": (_share, ("completeness",)),
    "bifolio": (_answer, ("is_bifolio",)),
    "material": (_material, ("material",)),
    "language": (_language, ("language",)),
}
