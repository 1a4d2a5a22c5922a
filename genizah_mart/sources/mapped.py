"""Any table of measurements as a source, through the column mapping in the settings."""

import re
import unicodedata
from functools import partial
from pathlib import Path

import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.progress import track
from genizah_mart.settings import IDS, LENGTHS, Settings
from genizah_mart.sources.catalogue import MAX_CLASSMARK_LENGTH, read_pgp
from genizah_mart.sources.cells import Prose, without_placeholders
from genizah_mart.sources.classmarks import normalise, shelf, sort_key
from genizah_mart.sources.measures import find_size, length_cm, line_count
from genizah_mart.sources.raw import RawTables
from genizah_mart.sources.tables import Table, read_table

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
_PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
_UNIT_IN_HEADING = re.compile(r"(?i)[\W_](cm|mm|in)(?:ch|ches)?\W*$")
_NO_JOIN = r"(?i)^(?:no|none|nil|false|not? ?join(?:s|ed)?|unjoined|single|tbd|אין|לא)\.?$"
# Each of these may name a join, or say only that the fragment has one, or that it has none.
_UNCLEAR_JOIN = r"(?i)^(?:0+(?:[.,]0+)?|-\d+(?:[.,]0+)?|[xyn✓✔]|yes|true|maybe|joined|כן)$"


def read_mapped(path: Path, settings: Settings) -> RawTables:
    """Read the table at `path`, and the joins that its `join_id`, a joins file or PGP states."""
    columns = settings.columns or FGP_WORKBOOK
    _check_mapping(columns, settings)
    units = {name: _unit(name, columns[name], settings) for name in LENGTHS if name in columns}
    extras = _extra_columns(settings)
    rows, unreadable = _read_rows(path, columns, units, extras, settings.encoding)
    rows = rows.with_columns(file=pl.lit(path.name))
    if "classmark" in columns:
        rows = _with_shelves(rows)

    raw = {
        "raw_table_rows": rows.drop("join_id", pl.selectors.starts_with("extra "), strict=False),
        "raw_table_units": pl.DataFrame(
            {name: _PER_INCH[units.get(name, "in")] for name in LENGTHS}
        ),
        "raw_extra_columns": extras,
        "raw_extra_values": _extra_values(rows, extras),
        "raw_unreadable_rows": unreadable,
    }
    if settings.joins:
        raw["raw_fgp_joins"], misfits = _read_joins(settings.joins, columns, settings.encoding)
        raw["raw_unreadable_rows"] = pl.concat([unreadable, misfits])
    elif "join_id" in columns:
        rows = _stated_joins(path, rows, "join_id", columns["join_id"])
        members = rows.select("file", "line", "join_id", inv_id="fragment_id").drop_nulls()
        raw["raw_fgp_joins"] = members.unique(["join_id", "inv_id"], keep="first")
    if settings.pgp:
        links = read_pgp(settings.pgp, rows["fragment_id"].drop_nulls().unique())
        misfits = pl.concat([raw["raw_unreadable_rows"], links["raw_unreadable_rows"]])
        raw |= links | {"raw_unreadable_rows": misfits}
    return raw


def _read_rows(
    path: Path,
    columns: dict[str, str],
    units: dict[str, str],
    extras: pl.DataFrame,
    encoding: str | None,
) -> Table:
    headings = columns | {f"extra {name}": heading for name, heading, _ in extras.rows()}
    ids = [name for name in IDS if name in columns]
    numbers = [name for name in _NUMBERS if name in columns]
    numbers += [f"extra {name}" for name in extras.filter("is_numeric")["name"]]
    labels = [name for name in headings if name not in ids + numbers]
    prose: dict[str, Prose] = {name: partial(_length, unit=unit) for name, unit in units.items()}
    rows, unreadable = read_table(
        path,
        "table",
        text=labels,
        ids=ids,
        numbers=numbers,
        prose=prose | {"n_lines": line_count},
        headings=headings,
        encoding=encoding,
    )
    return Table(rows.with_columns(without_placeholders(rows[name]) for name in labels), unreadable)


def _length(text: str, unit: str) -> float | None:
    """A length written in words, in its column's unit. `18 x 12` is two, and so is not read."""
    cm = None if find_size(text.partition("(")[0]) else length_cm(text, unit)
    return None if cm is None else round(cm * _PER_INCH[unit] / _PER_INCH["cm"], 9)


def _stated_joins(path: Path, rows: pl.DataFrame, name: str, heading: str) -> pl.DataFrame:
    """The rows, less those whose column `name` says in words that there is no join."""
    unclear = rows.filter(pl.col(name).str.contains(_UNCLEAR_JOIN))
    if len(unclear):
        line, value = unclear.select("line", name).row(0)
        raise GenizahError(
            f"{path}, line {line}: {heading} is '{value}', which is ambiguous: it may name a join, "
            f"or only say whether there is one. Rows with this value: "
            f"{(unclear[name] == value).sum():,}. Empty those cells, or if the fragments do join "
            "each other, give their join a name such as J0."
        )
    return rows.filter(~pl.col(name).str.contains(_NO_JOIN).fill_null(False))


def _check_mapping(columns: dict[str, str], settings: Settings) -> None:
    if not columns.keys() & {"fragment_id", "classmark"}:
        raise GenizahError(
            "genizah.toml: [columns] does not say which column names the fragment. Add a line "
            "such as classmark = 'Shelfmark', or fragment_id = 'ID' for ids to be kept as they are."
        )
    if columns.keys() <= set(IDS) and not (settings.extra_numbers or settings.extra_categories):
        raise GenizahError("genizah.toml: [columns] maps no measurement. Add height or width.")
    if settings.pgp and "fragment_id" in columns:
        raise GenizahError("PGP knows fragments by classmark. Map classmark, and not fragment_id.")
    if settings.joins and "join_id" in columns:
        raise GenizahError("Both a joins file and a join_id column are set. Keep one of them.")
    if not (settings.joins or settings.pgp or "join_id" in columns):
        raise GenizahError(
            "A table needs known joins to learn from. Give --joins FILE or --pgp FILE, or map "
            "join_id under [columns] in genizah.toml."
        )


def _unit(name: str, heading: str, settings: Settings) -> str:
    """A column's own entry in `units` comes first, then a unit in its heading, then `unit`."""
    stated = _UNIT_IN_HEADING.search(heading)
    unit = settings.units.get(name) or (stated[1].lower() if stated else settings.unit)
    if not unit:
        raise GenizahError(
            f"genizah.toml: the unit of column {heading} is unknown. Add unit = 'cm', 'mm' or 'in' "
            "above [columns]."
        )
    return unit


def _extra_columns(settings: Settings) -> pl.DataFrame:
    rows: dict[str, tuple[str, str, bool]] = {}
    for heading in *settings.extra_numbers, *settings.extra_categories:
        name = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", heading).casefold()))
        if not name or name in rows:
            raise GenizahError(
                f"genizah.toml: the extra column '{heading}' is listed twice, or its name has no "
                "letter or digit of its own. List it once, or rename it."
            )
        rows[name] = name, heading, heading in settings.extra_numbers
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


def _shelves(classmarks: pl.Series) -> pl.DataFrame:
    """The normal spelling and the place of each distinct, usable classmark."""
    distinct = classmarks.filter(classmarks.str.len_chars() <= MAX_CLASSMARK_LENGTH).unique()
    rows = [
        (classmark, spelling, *shelf(spelling), sort_key(spelling))
        for classmark in track(distinct, "Reading classmarks", len(distinct))
        if (spelling := normalise(classmark))
    ]
    schema = dict.fromkeys(["classmark", "spelling", "collection", "folder"], pl.String)
    return pl.DataFrame(
        rows, schema=schema | {"shelf_position": pl.Int64, "sort_key": pl.String}, orient="row"
    )


def _with_shelves(rows: pl.DataFrame) -> pl.DataFrame:
    """Add each classmark's place, and its normal spelling as the id where the table has none."""
    rows = rows.join(_shelves(rows["classmark"]), on="classmark", how="left", maintain_order="left")
    if "fragment_id" in rows.columns:
        return rows.drop("spelling")
    return rows.rename({"spelling": "fragment_id"})


def _read_joins(path: Path, columns: dict[str, str], encoding: str | None) -> Table:
    """Members are under FGP's INV_ID or under the table's own heading, and are read alike."""
    key = "fragment_id" if "fragment_id" in columns else "classmark"
    rows, unreadable = read_table(
        path,
        "joins",
        ids=["JOIN_ID", "INV_ID", key],
        optional=["INV_ID", key],
        layouts=[["JOIN_ID", "INV_ID"]],
        headings={key: columns[key]},
        encoding=encoding,
    )
    rows = _stated_joins(path, rows, "JOIN_ID", "JOIN_ID")
    members = rows[key].fill_null(rows["INV_ID"])
    if members.is_null().all():
        raise GenizahError(
            f"{path} has no column {columns[key]} or INV_ID. Name the members' column so."
        )
    if key == "classmark":
        members = _with_shelves(members.to_frame("classmark"))["fragment_id"]
    rows = rows.select("line", file=pl.lit(path.name), join_id="JOIN_ID", inv_id=members)
    return Table(rows, unreadable)
