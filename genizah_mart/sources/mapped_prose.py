"""The columns of a user's table that hold words: sizes, layouts, dates, descriptions and texts."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import polars as pl

from genizah_mart.sources.citations import other_libraries
from genizah_mart.sources.dates import read_years
from genizah_mart.sources.languages import language_names
from genizah_mart.sources.links import Passage, Speaker, stated_links
from genizah_mart.sources.measures import Size, find_size, read_layout
from genizah_mart.sources.raw import Problem, Row, Transcription

CM_PER_UNIT = {"in": 2.54, "cm": 1.0, "mm": 0.1}
MAX_CELL_LENGTH = 100_000

_LABEL_FIRST = re.compile(r"(?i)\b(columns|lines): ?(\d+(?: ?[-–] ?\d+)?)")
_LISTS = ("authors", "scribes", "people", "tags")


def with_prose_read(rows: pl.DataFrame, units: Mapping[str, str], unit: str | None) -> pl.DataFrame:
    """Add the numbers that the words give. A column of numbers counts before them."""
    if "dimensions" in rows:
        sizes = _each(rows["dimensions"], lambda text: find_size(text, unit) or Size(), pl.Float64)
        scaled = [
            (size / CM_PER_UNIT[units[side]]).round(9)
            for size, side in zip(sizes, ("height", "width", "width"), strict=False)
        ]
        rows = _filled(
            rows, dict(zip(("height", "width", "stated_leaf_width"), scaled, strict=False))
        )
    if "layout" in rows:
        counts = _each(rows["layout"], _lines_and_columns, pl.Float64)
        rows = _filled(rows, dict(zip(("n_lines", "n_columns"), counts, strict=False)))
    if "date" in rows:
        years = _each(rows["date"], read_years, pl.Int64)
        rows = _filled(rows, dict(zip(("year_from", "year_to"), years, strict=False)))
    if "language" in rows:
        names = _each(rows["language"], lambda text: [language_names(text)], pl.String)
        rows = rows.with_columns(name.alias("language") for name in names)
    lists = (pl.col(name).str.replace_all(r"\s*\|\s*", "; ") for name in _LISTS if name in rows)
    return rows.with_columns(lists)


def _lines_and_columns(text: str) -> tuple[float | None, int | None]:
    layout = read_layout(_LABEL_FIRST.sub(r"\2 \1", text))
    return layout.lines, layout.columns


def _each(cells: pl.Series, read: Callable[[str], Any], dtype: Any) -> list[pl.Series]:
    """A column for each value that `read` gives, or none if every cell is empty."""
    distinct = cells.drop_nulls().unique()
    values = zip(*(read(text[:MAX_CELL_LENGTH]) for text in distinct), strict=True)
    return [
        cells.replace_strict(distinct, pl.Series(each, dtype=dtype, strict=False), default=None)
        for each in values
    ]


def _filled(rows: pl.DataFrame, columns: Mapping[str, pl.Series]) -> pl.DataFrame:
    return rows.with_columns(
        (rows[name].fill_null(values) if name in rows else values).alias(name)
        for name, values in columns.items()
    )


def prose_rows(rows: pl.DataFrame, file: str, *, by_classmark: bool) -> Iterator[Row]:
    """The transcriptions, the links that descriptions state, and sizes that cannot be read."""
    rows = rows.drop_nulls("fragment_id")
    if "transcription" in rows:
        for line, id_, text in (
            rows.select("line", "fragment_id", "transcription").drop_nulls().rows()
        ):
            yield Transcription(file, line, [id_], text.replace("\r\n", "\n"), document=str(line))
    if "dimensions" in rows:
        unread = rows.filter(pl.col("height").is_null(), pl.col("dimensions").str.contains(r"\d"))
        reason = "the size is not of the form 18 x 12 cm, or has no unit and none is set"
        for line, text in unread.select("line", "dimensions").rows():
            yield Problem("table", file, line, reason, text[:200])
    if "description" in rows and by_classmark:
        known = other_libraries(rows["fragment_id"])
        described = rows.select("line", "fragment_id", "description").drop_nulls()
        for line, id_, text in (
            described.unique(described.columns[1:], keep="first").sort("line").rows()
        ):
            passage = Passage("table", line, text[:MAX_CELL_LENGTH])
            yield from stated_links(Speaker("table", file, id_, known), [passage])
