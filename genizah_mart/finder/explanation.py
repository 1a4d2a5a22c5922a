"""The parts of a candidate's explanation that need the finder's vectors. SQL words the rest."""

import numpy as np
import polars as pl

from genizah_mart.finder.evidence import OVERLAP, SCALES
from genizah_mart.finder.gallery import EXTRA, Gallery
from genizah_mart.finder.passages import passage_gaps
from genizah_mart.finder.vectors import cosines, first_shared

COPIED = 0.8
FEWEST_CLUES = 4
_WORDS_SHOWN = 4
# A little over the scale, so that float32 does not part the differences that lie just on it.
_AGREEMENT = SCALES[1] * 1.001


def explain(gallery: Gallery, a: np.ndarray, b: np.ndarray) -> pl.DataFrame:
    """The explaining columns of `candidate_history`, for each pair of images."""
    measured = gallery.images.select(pl.col("^.*_in$", "^n_lines$").is_not_null())
    clues = measured.sum_horizontal().to_numpy().astype(np.int64)
    columns = {"is_copied": pl.Series(np.zeros(len(a), bool))}
    if texts := gallery.texts:
        clues += np.diff(texts.rare_words.starts)
        shared = first_shared(texts.rare_words, a, b, _WORDS_SHOWN)
        words = [texts.spellings.gather(pl.Series(row).replace(-1, None)) for row in shared.T]
        likeness, gap = cosines(texts.words, a, b), passage_gaps(texts.passages, a, b)
        columns = {
            "is_copied": pl.Series((likeness >= COPIED) & (shared[:, 0] >= 0)),
            "description_likeness": pl.Series(likeness.round(2)),
            "shared_words": _listed(words),
            "passages": pl.Series(["overlap", "continue", "near", None]).gather(
                np.digitize(gap, [OVERLAP, 0.5, 5])
            ),
        }
    if extras := _agreeing_extras(gallery, a, b):
        columns["agreeing_extras"] = _listed(extras)
    return pl.DataFrame(columns | {"is_thin": np.minimum(clues[a], clues[b]) < FEWEST_CLUES})


def _agreeing_extras(gallery: Gallery, a: np.ndarray, b: np.ndarray) -> list[pl.Series]:
    agree = {
        name: np.abs(values[a] - values[b]) <= spread * _AGREEMENT
        for name, (values, spread) in gallery.measures.items()
        if name.startswith(EXTRA)
    } | {
        name: codes[a] == codes[b]
        for name, (codes, _) in gallery.labels.items()
        if name.startswith(EXTRA)
    }
    return [
        pl.Series([None, name.removeprefix(EXTRA).replace("_", " ")]).gather(same.astype(np.int32))
        for name, same in agree.items()
    ]


def _listed(columns: list[pl.Series]) -> pl.Series:
    return pl.select(pl.concat_str(columns, separator=", ", ignore_nulls=True).replace("", None))[
        :, 0
    ]
