"""The transcriptions that share a long stretch with a side."""

from collections.abc import Collection

import numpy as np
import polars as pl

from genizah_mart.texts.index import LetterIndex
from genizah_mart.texts.matching.alignment import match
from genizah_mart.texts.writing import Writing

_EFFORT = 8
# An alignment counts if its log likelihood ratio is this high. A text is a parallel if half of the
# shorter of the two is shared, or this many letters once they are discounted.
_LEAST_EVIDENCE, _LEAST_LETTERS = 45.0, 80
# Each text is taken to have this many more letters, or a scrap of one formula would score best.
_UNSEEN_LETTERS = 50


def find_parallels(index: LetterIndex, text: str, exclude: Collection[int] = ()) -> pl.DataFrame:
    """A row for each parallel `text` of the index, the best first. `exclude` is for the side's own.

    `letters` counts the side's letters that are shared, from its `first_line` to its `last_line`.
    They are in the other's `other_first_line` to `other_last_line`. `score`, from 0 to 1, is their
    share of the shorter text, but a letter that `n` texts share counts as 1/√n. So a formula
    counts for little.
    """
    side = Writing.of([text])
    shared = _shared_letters(index, side).filter(~pl.col("text").is_in(list(exclude)))
    rows = (
        shared.with_columns(weight=pl.len().over("at") ** -0.5)
        .group_by("text")
        .agg(
            pl.col("weight").sort().sum(),
            letters=pl.len().cast(pl.Int64),
            first_line=pl.min("line"),
            last_line=pl.max("line"),
            other_first_line=pl.min("other_line"),
            other_last_line=pl.max("other_line"),
        )
    )
    texts = rows["text"].to_numpy()
    lengths = index.text_starts[texts + 1] - index.text_starts[texts]
    shorter = pl.Series(np.minimum(lengths, len(side.letters)))
    weight, letters = pl.col("weight"), pl.col("letters")
    return (
        rows.with_columns(score=(weight / (shorter + _UNSEEN_LETTERS)).clip(0, 1))
        .filter((weight >= _LEAST_LETTERS) | (2 * letters >= shorter))
        .select("text", "score", pl.exclude("text", "score", "weight"))
        .sort(-pl.col("score"), "text")
    )


def _shared_letters(index: LetterIndex, side: Writing) -> pl.DataFrame:
    """A row for each letter of the side and each text that has it, in its strongest alignment."""
    found = match(index, side, _EFFORT)
    bands, rows = found.bands, np.flatnonzero(found.places >= 0)
    band = np.searchsorted(bands.offsets, rows, "right") - 1
    at, texts = bands.firsts[band] + rows - bands.offsets[band], bands.texts[band]
    other_lines = np.searchsorted(index.line_starts, found.places[rows], "right")
    return (
        pl.DataFrame(
            {
                "text": texts,
                "at": at,
                "place": found.places[rows],
                "line": side.lines[at].astype(np.int64) + 1,
                "other_line": other_lines - index.first_lines[texts],
                "band": band,
                "evidence": found.evidence[band],
            }
        )
        .filter(pl.col("evidence") >= _LEAST_EVIDENCE)
        # A phrase that the side repeats is shared only as often as the other text has it.
        .filter(pl.col("band") == pl.col("band").min().over("place"))
        .unique(["text", "at"], keep="first", maintain_order=True)
    )
