"""One fragment's book: its known leaves in the order of the work, and the gaps between them."""

from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.manuscripts.books import Books
from genizah_mart.finder.manuscripts.gaps import WORK, Ruler, passages
from genizah_mart.mart.frames import frame


class BookLayout(NamedTuple):
    """`leaves` and `gaps` fall into order by `start`, with the leaves that have none last.

    `fitting` has each `gap` and `fragment_id` with a `passage` in it, less those that are `barred`.
    """

    members: list[str]
    leaves: pl.DataFrame
    gaps: pl.DataFrame
    fitting: pl.DataFrame
    barred: list[str]


def lay_out(connection: DuckDBPyConnection, books: Books, fragment_id: str) -> BookLayout:
    known = books.leaves([fragment_id])
    rejected = books.rejected_with([fragment_id])
    ids = [id_ for id_ in known if id_ not in rejected]
    members = frame(connection, "manuscripts/described", {"ids": ids})
    ruler = Ruler(frame(connection, "manuscripts/verses", {"ids": ids}))
    runs = books.spans.join(
        members["fragment_id", "n_leaves"], "fragment_id", maintain_order="left"
    )
    placed = ruler.placed(runs)
    gaps = ruler.gaps(placed)
    barred = sorted({*known, *books.barred_from(ids)})
    others = books.spans.filter(~pl.col("fragment_id").is_in(barred), ~pl.col("is_quoted"))
    leaves = _leaves(members, runs, placed, gaps).with_columns(flags=_rejections(books, members))
    return BookLayout(ids, leaves, gaps, _fitting(others, gaps), barred)


def in_words(runs: pl.DataFrame, *keys: str | pl.Expr) -> pl.DataFrame:
    """The `passage` of each group of runs."""
    groups = runs.with_columns(passages(runs)).group_by(keys, maintain_order=True)
    return groups.agg(pl.col("passage").str.join("; "), pl.selectors.matches("^start$").min())


def _leaves(
    members: pl.DataFrame, runs: pl.DataFrame, placed: pl.DataFrame, gaps: pl.DataFrame
) -> pl.DataFrame:
    """A fragment whose text is parted by a gap, as a bifolium's may be, has a row on each side."""
    stretch = gaps["start"].search_sorted(placed["start"]).alias("stretch")
    rows = in_words(placed.with_columns(stretch), "fragment_id", "stretch")
    apart = in_words(runs.join(placed, "fragment_id", "anti", maintain_order="left"), "fragment_id")
    members = members.with_row_index("place", 1).join(
        rows.group_by("fragment_id").agg(first_start=pl.min("start")),
        "fragment_id",
        "left",
        maintain_order="left",
    )
    # A part's folio that has no place in the work stays beside the one before it.
    beside = pl.col("first_start").forward_fill().backward_fill().over("part_id")
    members = members.with_columns(beside=pl.when(pl.col("part_id").is_not_null()).then(beside))
    leaves = members.join(pl.concat([rows, apart], how="diagonal"), "fragment_id", "left")
    leaves = leaves.with_columns(start=pl.coalesce("start", "beside"))
    return leaves.sort("start", "place", nulls_last=True)


def _rejections(books: Books, members: pl.DataFrame) -> pl.Expr:
    """What to say of members that are rejected with another, though joins connect them."""
    names = dict(members["fragment_id", "classmark"].rows())
    said = {
        id_: "rejected with " + ", ".join(sorted(names[other] for other in others))
        for id_ in books.rejected_with(names) & names.keys()
        if (others := books.rejected_with([id_]) & names.keys())
    }
    return pl.col("fragment_id").replace_strict(said, default=None, return_dtype=pl.String)


def _fitting(runs: pl.DataFrame, gaps: pl.DataFrame) -> pl.DataFrame:
    bounds = gaps.select("gap", *WORK, gap_first="first_place", gap_last="last_place")
    inside = runs.join(bounds, WORK, maintain_order="left_right").filter(
        pl.col("first_place") <= pl.col("gap_last"), pl.col("gap_first") <= pl.col("last_place")
    )
    return in_words(inside, "gap", "fragment_id")
