"""Where a book's leaves lie in their works, and what is missing between them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from genizah_mart.language.vocabulary.passage_names import passage_name

WORK = ["work", "is_folio"]
# The runs on one leaf are its two sides, if they hold a third of the stretch that they span.
_ONE_LEAF = 3


class Ruler(NamedTuple):
    """The rows of `manuscripts/verses`. Lengths are counted in letters."""

    verses: pl.DataFrame

    def placed(self, runs: pl.DataFrame) -> pl.DataFrame:
        """The runs that lie in its works, each with its verses as the rows `start` up to `end`."""
        verses = self.verses.with_row_index()
        works = verses.group_by(WORK).agg(work_start=pl.min("index").cast(pl.Int64) * 2**32)
        line = verses.join(works, WORK, maintain_order="left").select(
            pl.col("work_start") + pl.col("place")
        )
        runs = runs.join(works, WORK, maintain_order="left")
        first, last = (runs["work_start"] + runs[name] for name in ("first_place", "last_place"))
        return runs.drop("work_start").with_columns(
            start=np.searchsorted(line.to_series(), first),
            end=np.searchsorted(line.to_series(), last, "right"),
        )

    def gaps(self, placed: pl.DataFrame) -> pl.DataFrame:
        """Each stretch of a work that no run covers, with about how many leaves it held."""
        is_held = np.zeros(self.verses.height, bool)
        for start, end in placed["start", "end"].iter_rows():
            is_held[start:end] = True
        verses = self.verses.with_columns(is_held=is_held, start=np.arange(len(is_held)))
        gaps = (
            verses.with_columns(gap=pl.struct(*WORK, "is_held").rle_id())
            .filter(~is_held)
            .group_by("gap", *WORK, maintain_order=True)
            .agg(
                pl.min("start"), pl.sum("n_letters"), pl.any("is_beyond"),
                first_place=pl.min("place"), last_place=pl.max("place"),
            )
        )  # fmt: skip
        n_leaves = pl.col("n_letters") / pl.lit(self.leaf_length(placed), pl.Float64)
        is_open = pl.col("is_beyond")
        gaps = gaps.with_columns(
            gap=pl.int_range(1, pl.len() + 1),
            n_leaves=pl.when(~is_open).then(n_leaves.round().cast(pl.Int64)),
            passage=passages(
                gaps.with_columns(
                    last_place=pl.when(is_open).then("first_place").otherwise("last_place")
                )
            ),
        )
        return gaps.with_columns(
            pl.col("passage") + pl.when(is_open).then(pl.lit("–end")).otherwise(pl.lit(""))
        )

    def leaf_length(self, placed: pl.DataFrame) -> float | None:
        """The median of what its own leaves hold. Fragments with the same runs share them."""
        letters = np.append(0, self.verses["n_letters"].to_numpy().cumsum())
        is_rough = (pl.col("first_place") % 1000 == 0) & (pl.col("last_place") % 1000 == 999)
        runs = placed.filter(
            pl.col("first_place") < pl.col("last_place"), pl.col("start") < pl.col("end")
        )
        runs = runs.filter(is_rough.all() | ~is_rough)
        runs = runs.with_columns(n_verses=pl.col("end") - pl.col("start"))
        runs = runs.with_columns(start=letters[runs["start"]], end=letters[runs["end"]])
        fragments = runs.group_by("fragment_id").agg(
            pl.first("n_leaves").fill_null(1).clip(1),
            pl.sum("n_verses"),
            runs=pl.col("start").sort(),
            held=(pl.col("end") - pl.col("start")).sum(),
            spanned=pl.max("end") - pl.min("start"),
        )
        blocks = fragments.group_by("runs", "n_verses", "held", "spanned").agg(pl.sum("n_leaves"))
        # A passage that is too short for its leaves only says where they begin.
        blocks = blocks.filter(pl.col("n_verses") >= pl.col("n_leaves"))
        is_one_leaf = (pl.col("n_leaves") == 1) & (pl.col("spanned") <= _ONE_LEAF * pl.col("held"))
        length = pl.when(is_one_leaf).then("spanned").otherwise("held") / pl.col("n_leaves")
        return blocks.select(length.median()).item()


def passages(runs: pl.DataFrame) -> pl.Series:
    """Each row's passage in words, from `first_place` to `last_place`."""
    parts: dict[str, pl.Expr] = {}
    for end in "first", "last":
        chapter, verse = pl.col(f"{end}_place") // 1000, pl.col(f"{end}_place") % 1000
        parts |= {
            f"{end}_chapter": chapter,
            f"{end}_verse": pl.when(verse.is_between(1, 998)).then(verse),
        }
    return runs.with_columns(**parts).select(passage=passage_name(pl.col("is_folio"))).to_series()
