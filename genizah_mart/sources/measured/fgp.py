"""The Friedberg Genizah Project's IMAGES.TXT and JOINS.TXT, as the thesis describes them."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.settings import Source
from genizah_mart.sources.classmarks.columns import normalised
from genizah_mart.sources.raw import About, Row
from genizah_mart.sources.tables.reader import Table, read_table

# fmt: off
IMAGE_FIELDS = (
    "INV_ID", "IMG_NAME", "FGPI_IMG_NUM", "DPI", "DPI_GRID", "RESZ_SCL", "NUM_FRAG", "INIT_BB_H",
    "INIT_BB_W", "BB_ARRAY", "FN_ROT_ANG", "HEIGHT", "WIDTH", "BIF_LOCX1", "BIF_LOCX2",
    "BIF_LOCY1", "BIF_LOCY2", "NUM_DESC", "FRAG_QTY", "N_TEXT_COMP", "N_LINES", "AVG_LINE_H",
    "AVG_LINE_SPAC", "LEFT_MRGN", "RIGHT_MRGN", "TOP_MRGN", "BOTTOM_MRGN", "COMPLETENESS",
)
_IMAGE_NUMBERS = (
    "DPI", "DPI_GRID", "HEIGHT", "WIDTH", "BIF_LOCX1", "BIF_LOCX2", "BIF_LOCY1", "BIF_LOCY2",
    "N_LINES", "AVG_LINE_H", "AVG_LINE_SPAC", "LEFT_MRGN", "RIGHT_MRGN", "TOP_MRGN",
    "BOTTOM_MRGN", "COMPLETENESS",
)
# fmt: on
_IMAGE_IDS = ("INV_ID", "FGPI_IMG_NUM")
_IMAGE_TEXT = ("IMG_NAME", "FRAG_QTY")
_JOIN_FIELDS = ("JOIN_ID", "INV_ID")

# The thesis's listing reads AVG_LINE_H twice.
_REPEATED = IMAGE_FIELDS.index("AVG_LINE_H")
_LISTING_FIELDS = IMAGE_FIELDS[: _REPEATED + 1] + IMAGE_FIELDS[_REPEATED:]


def read_fgp(source: Source) -> Iterator[Row]:
    """The images, and any joins, under their classmarks where a table gives those."""
    images, encoding = source.path, source.encoding
    image_table = read_table(
        images,
        "images",
        text=_IMAGE_TEXT,
        ids=_IMAGE_IDS,
        encoding=encoding,
        numbers=_IMAGE_NUMBERS,
        optional=["IMG_NAME"],
        layouts=[IMAGE_FIELDS, _LISTING_FIELDS],
    )
    _refuse_split_completeness(images, image_table.rows)
    tables = {"raw_fgp_images": _as_raw(images, image_table.rows, _IMAGE_TEXT)}
    yield {"raw_unreadable_rows": image_table.unreadable}
    if source.joins:
        rows, unreadable = read_table(
            source.joins, "joins", ids=_JOIN_FIELDS, layouts=[_JOIN_FIELDS], encoding=encoding
        )
        tables["raw_joins"] = _as_raw(source.joins, rows)
        yield {"raw_unreadable_rows": unreadable}
    if source.classmarks:
        names, unreadable = _read_classmarks(source.classmarks, encoding)
        renamed = pl.col("inv_id").replace(names["INV_ID"], names["spelling"])
        tables = {name: rows.with_columns(renamed) for name, rows in tables.items()}
        aliases = names.select(alias="INV_ID", fragment_id="spelling", kind=pl.lit("FGP id"))
        shelved = names.select("spelling", fragment_id="spelling")
        yield {"raw_aliases": aliases, "raw_classmarks": shelved, "raw_unreadable_rows": unreadable}
    yield tables
    if tables["raw_fgp_images"]["img_name"].str.starts_with("synthetic").any():
        yield About("synthetic", "Made up by Genizah Mart", is_synthetic=True)
    else:
        yield About("fgp", "Friedberg Genizah Project")


def _read_classmarks(path: Path, encoding: str | None) -> Table:
    headings = ["classmark", "shelfmark"]
    rows, unreadable = read_table(
        path,
        "classmarks",
        ids=["INV_ID", *headings],
        optional=headings,
        layouts=[["INV_ID", "classmark"]],
        encoding=encoding,
    )
    rows = rows.select(
        "line", "INV_ID", spelling=normalised(rows[headings[0]].fill_null(rows[headings[1]]))
    )
    rows = rows.drop_nulls().unique(["INV_ID", "spelling"], keep="first", maintain_order=True)
    if rows.is_empty():
        raise GenizahError(f"{path} has no column classmark or shelfmark beside INV_ID. Add one.")
    if (twice := rows.filter(~pl.col("INV_ID").is_first_distinct())).height:
        line, inv_id, _ = twice.row(0)
        raise GenizahError(f"{path}, line {line}: INV_ID {inv_id} has two classmarks. Keep one.")
    return Table(rows, unreadable)


def _as_raw(path: Path, rows: pl.DataFrame, text: tuple[str, ...] = ()) -> pl.DataFrame:
    """To SAS, a lone point is a missing value in a text field too."""
    return rows.with_columns(
        *(pl.when(pl.col(name) != ".").then(name) for name in text), file=pl.lit(path.name)
    ).rename(str.lower)


def _refuse_split_completeness(path: Path, rows: pl.DataFrame) -> None:
    """Between commas, 28 fields that end in a bare `0,87` look like the listing's 29."""
    looks_split = (pl.col("BOTTOM_MRGN") == 0) & (pl.col("COMPLETENESS") > 1)
    split = rows.select("line", "COMPLETENESS", is_split=looks_split).filter("is_split")
    if 2 * len(split) > len(rows):
        line, digits, _ = split.row(0)
        raise GenizahError(
            f"{path}, line {line}: the row ends in 0,{digits:.0f}, which is ambiguous where commas "
            "both separate the fields and mark the decimals of COMPLETENESS. Save the file with "
            "tabs or semicolons, or put that field in quotes."
        )
