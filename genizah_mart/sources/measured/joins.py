"""Joins that are listed: in a file of their own, or in a table's column."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.settings import Source
from genizah_mart.sources.classmarks.columns import normalised
from genizah_mart.sources.raw import Row
from genizah_mart.sources.tables.reader import read_table

_NO_JOIN = r"(?i)^(?:no|none|nil|false|not? ?join(?:s|ed)?|unjoined|single|tbd|אין|לא)\.?$"
# Each of these may name a join, or say only that the fragment has one, or that it has none.
_UNCLEAR_JOIN = r"(?i)^(?:0+(?:[.,]0+)?|-\d+(?:[.,]0+)?|[xyn✓✔]|yes|true|maybe|joined|כן)$"


def read_joins(source: Source) -> Iterator[Row]:
    """A joins file that goes with no table, and so lists classmarks."""
    return joins_file(source.path, "classmark", source.encoding, by_classmark=True)


def joins_file(
    path: Path, heading: str, encoding: str | None, *, by_classmark: bool
) -> Iterator[Row]:
    """Members are under FGP's INV_ID or under a table's own heading, and are read alike."""
    rows, unreadable = read_table(
        path,
        "joins",
        ids=["JOIN_ID", "INV_ID", "member"],
        optional=["INV_ID", "member"],
        layouts=[["JOIN_ID", "INV_ID"]],
        headings={"member": heading},
        encoding=encoding,
    )
    rows = stated_joins(path, rows, "JOIN_ID", "JOIN_ID")
    members = rows["member"].fill_null(rows["INV_ID"])
    if members.is_null().all():
        raise GenizahError(
            f"{path} has no column {heading} or INV_ID. Name the members' column so."
        )
    if by_classmark:
        members = normalised(members)
        yield {"raw_classmarks": pl.DataFrame({"fragment_id": members, "spelling": members})}
    listed = rows.select("line", file=pl.lit(path.name), join_id="JOIN_ID", inv_id=members)
    yield {"raw_joins": listed, "raw_unreadable_rows": unreadable}


def stated_joins(path: Path, rows: pl.DataFrame, name: str, heading: str) -> pl.DataFrame:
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
