"""Any table as a source, through the column mapping in the settings."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial

import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.language.layouts import line_count
from genizah_mart.language.measures import sole_length_cm
from genizah_mart.settings import IDS, LENGTHS, Source
from genizah_mart.sources.classmarks.columns import normalised
from genizah_mart.sources.measured.joins import joins_file, stated_joins
from genizah_mart.sources.measured.mapped_prose import prose_rows, with_prose_read
from genizah_mart.sources.raw import Problem, Row
from genizah_mart.sources.tables.cells import Prose, without_placeholders
from genizah_mart.sources.tables.reader import Table, read_table
from genizah_mart.support.units import CM_PER_UNIT

FGP_WORKBOOK = {
    "image_id": "FGP",
    "classmark": "Shelfmark",
    "width": "Page_Width_cm",
    "height": "Page_Height_cm",
    "n_lines": "Num_Lines",
    "left_margin": "Left_Margin_cm",
    "right_margin": "Right_Margin_cm",
    "top_margin": "Top_Margin_cm",
    "bottom_margin": "Bottom_Margin_cm",
    "avg_line_height": "Avg_Line_Height_Text_mm",
}

_NUMBERS = (*LENGTHS, "n_lines", "completeness")
_UNIT_IN_HEADING = re.compile(r"(?i)[\W_](cm|mm|in)(?:ch|ches)?\W*$")
_NOT_RAW = ("join_id", "spelling", "transcription", "dimensions")


def read_mapped(source: Source) -> Iterator[Row]:
    """A table's rows, and the joins that its `join_id` or its joins file lists."""
    path, columns = source.path, source.columns or FGP_WORKBOOK
    _check_mapping(columns, source)
    units = {name: _unit(name, columns[name], source) for name in LENGTHS if name in columns}
    extras = _extra_columns(source)
    rows, unreadable = _read_rows(source, columns, units, extras)
    # The rounding makes 182 mm the same number as 18.2 cm.
    rows = rows.with_columns((pl.col(n) * CM_PER_UNIT[unit]).round(12) for n, unit in units.items())
    stated = _UNIT_IN_HEADING.search(columns.get("dimensions", ""))
    rows, unread = with_prose_read(rows, units, stated[1].lower() if stated else source.unit)
    for line, name, cell, why in unread:
        yield Problem("table", path.name, line, f"{columns[name]} '{cell[:40]}' {why}", cell[:200])
    rows = rows.with_columns(file=pl.lit(path.name))
    by_classmark = "fragment_id" not in columns
    if "classmark" in columns:
        rows = rows.with_columns(spelling=normalised(rows["classmark"]))
        rows = rows.with_columns(fragment_id="spelling") if by_classmark else rows
        yield {"raw_classmarks": rows.select("fragment_id", "classmark", "spelling").drop_nulls()}
    yield {
        "raw_table_rows": rows.drop(*_NOT_RAW, pl.selectors.starts_with("extra "), strict=False),
        "raw_extra_columns": extras,
        "raw_extra_values": _extra_values(rows, extras),
        "raw_unreadable_rows": unreadable,
    }
    yield from prose_rows(rows, path.name, by_classmark=by_classmark)
    if source.joins:
        heading = columns["classmark" if by_classmark else "fragment_id"]
        yield from joins_file(source.joins, heading, source.encoding, by_classmark=by_classmark)
    elif "join_id" in columns:
        rows = stated_joins(path, rows, "join_id", columns["join_id"])
        members = rows.select("file", "line", "join_id", inv_id="fragment_id").drop_nulls()
        yield {"raw_joins": members.unique(["join_id", "inv_id"], keep="first")}


def _read_rows(
    source: Source, columns: dict[str, str], units: dict[str, str], extras: pl.DataFrame
) -> Table:
    headings = columns | {f"extra {name}": heading for name, heading, _ in extras.rows()}
    ids = [name for name in IDS if name in columns]
    numbers = [name for name in _NUMBERS if name in columns]
    numbers += [f"extra {name}" for name in extras.filter("is_numeric")["name"]]
    labels = [name for name in headings if name not in ids + numbers]
    prose: dict[str, Prose] = {name: partial(_length, unit=unit) for name, unit in units.items()}
    rows, unreadable = read_table(
        source.path,
        "table",
        text=labels,
        ids=ids,
        numbers=numbers,
        prose=prose | {"n_lines": line_count},
        headings=headings,
        encoding=source.encoding,
    )
    return Table(rows.with_columns(without_placeholders(rows[name]) for name in labels), unreadable)


def _length(text: str, unit: str) -> float | None:
    """A length written in words, in its column's unit. `18 x 12` is two, and so is not read."""
    cm = sole_length_cm(text, unit)
    return None if cm is None else cm / CM_PER_UNIT[unit]


def _check_mapping(columns: dict[str, str], source: Source) -> None:
    if not columns.keys() & {"fragment_id", "classmark"}:
        raise GenizahError(
            "genizah.toml: [columns] does not say which column names the fragment. Add a line "
            "such as classmark = 'Shelfmark', or fragment_id = 'ID' for ids to be kept as they are."
        )
    if source.joins and "join_id" in columns:
        raise GenizahError("Both a joins file and a join_id column are set. Keep one of them.")


def _unit(name: str, heading: str, source: Source) -> str:
    """A column's own entry in `units` comes first, then a unit in its heading, then `unit`."""
    stated = _UNIT_IN_HEADING.search(heading)
    unit = source.units.get(name) or (stated[1].lower() if stated else source.unit)
    if not unit:
        raise GenizahError(
            f"genizah.toml: the unit of column {heading} is unknown. Add unit = 'cm', 'mm' or 'in' "
            "above [columns]."
        )
    return unit


def _extra_columns(source: Source) -> pl.DataFrame:
    rows: dict[str, tuple[str, str, bool]] = {}
    for heading in *source.extra_numbers, *source.extra_categories:
        name = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).casefold()))
        if not name or name in rows:
            raise GenizahError(
                f"genizah.toml: the extra column '{heading}' is listed twice, or its name has no "
                "letter or digit of its own. List it once, or rename it."
            )
        rows[name] = name, heading, heading in source.extra_numbers
    schema = pl.Schema({"name": pl.String, "heading": pl.String, "is_numeric": pl.Boolean})
    return pl.DataFrame(list(rows.values()), schema=schema, orient="row")


def _extra_values(rows: pl.DataFrame, extras: pl.DataFrame) -> pl.DataFrame:
    values = [
        rows.select(
            "line", pl.col(f"extra {name}").alias("number" if is_numeric else "label")
        ).with_columns(name=pl.lit(name))
        for name, _, is_numeric in extras.rows()
    ]
    return pl.concat([pl.DataFrame(), *(each.drop_nulls() for each in values)], how="diagonal")
