"""The Friedberg Genizah Project's IMAGES.TXT and JOINS.TXT, as the thesis describes them."""

from pathlib import Path

import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.sources.raw import RawTables
from genizah_mart.sources.tables import read_table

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


def read_fgp(images: Path, joins: Path, encoding: str | None = None) -> RawTables:
    """Read both files into `raw_fgp_images`, `raw_fgp_joins` and `raw_unreadable_rows`."""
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
    join_table = read_table(
        joins, "joins", ids=_JOIN_FIELDS, layouts=[_JOIN_FIELDS], encoding=encoding
    )
    return {
        "raw_fgp_images": _as_raw(images, image_table.rows, _IMAGE_TEXT),
        "raw_fgp_joins": _as_raw(joins, join_table.rows),
        "raw_unreadable_rows": pl.concat([image_table.unreadable, join_table.unreadable]),
    }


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
