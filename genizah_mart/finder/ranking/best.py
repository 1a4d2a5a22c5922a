"""The best pairs of the whole corpus, from all the fragments' lists."""

import numpy as np
import polars as pl

from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.learning.kernels import kernel

N_BEST_PAIRS, N_RELATED_PAIRS = 20_000, 2_000
# A fragment, a known group or a part of a volume is in no more of them than this.
MOST_PAIRS_EACH = 3


def with_overall_ranks(ranked: pl.DataFrame, corpus: Corpus, group: np.ndarray) -> pl.DataFrame:
    """Number each scope's likeliest joins, and after them its most alike related pairs.

    Two things are numbered once, however many of their members list each other.
    """
    gallery = corpus.gallery
    is_joined = np.bincount(group)[group] > 1
    thing = np.where(is_joined, group, gallery.unit).astype(np.int32)
    ranks = pl.Series("overall_rank", dtype=pl.Int32).clear(ranked.height)
    listed = ranked.select("scope", "promise", "weight", "relation", "fragment", "candidate")
    listed = listed.with_row_index().filter(corpus.is_known[ranked["fragment"]])
    kinds = (False, "promise", N_BEST_PAIRS), (True, "weight", N_RELATED_PAIRS)
    for scope in corpus.scopes:
        numbered = []
        for is_related, merit, n_kept in kinds:
            best = listed.filter((pl.col("relation") == "related") == is_related, scope=scope)
            best = best.top_k(10 * n_kept, by=[merit, "index"], reverse=[False, True])
            best = best.sort(merit, "index", descending=[True, False])
            a, b = thing[best["fragment"]], thing[best["candidate"]]
            best = best.with_columns(low=np.minimum(a, b), high=np.maximum(a, b))
            best = best.unique(["low", "high"], keep="first", maintain_order=True)
            ends = best.select("low", "high").to_numpy(order="c", writable=True)
            numbered.append(best["index"].filter(_have_room(ends, thing.max() + 1)).head(n_kept))
        rows = pl.concat(numbered)
        ranks = ranks.scatter(rows, np.arange(1, len(rows) + 1, dtype=np.int32))
    return ranked.with_columns(ranks)


@kernel
def _have_room(pairs: np.ndarray, n_things: int) -> np.ndarray:
    counts, is_kept = np.zeros(n_things, np.int32), np.zeros(len(pairs), np.bool_)
    for row in range(len(pairs)):
        a, b = pairs[row, 0], pairs[row, 1]
        if max(counts[a], counts[b]) < MOST_PAIRS_EACH:
            is_kept[row] = True
            counts[a] += 1
            counts[b] += 1
    return is_kept
