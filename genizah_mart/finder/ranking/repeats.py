"""A book holds each passage once, so a repeat between any two members holds against both groups."""

import numpy as np
import polars as pl

from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.evidence.family import Family, Pairs


def repeating_members(
    corpus: Corpus, family: Family, group: np.ndarray, a: np.ndarray, b: np.ndarray
) -> Pairs:
    """The pairs of entries, each replaced by two of its groups' that repeat a passage, if any do.

    A pair that itself repeats one, or whose pieces fit on one leaf, stays as it is.
    """
    group = group[corpus.gallery.fragment]
    entries = np.flatnonzero(corpus.has_data[family.name] & corpus.is_own).astype(np.int32)
    members = pl.DataFrame({"group": group[entries], "entry": entries})
    is_joined = np.bincount(group[corpus.gallery.starts[:-1]]) > 1
    x, y = group[a], group[b]
    rows = np.flatnonzero((is_joined[x] | is_joined[y]) & (x != y))
    asked = pl.DataFrame({"row": rows, "x": x[rows], "y": y[rows]})
    met = (
        asked.select("x", "y")
        .unique()
        .join(members.rename({"group": "x", "entry": "a"}), "x")
        .join(members.rename({"group": "y", "entry": "b"}), "y")
        .sort("a", "b")
    )
    repeats = _marked(corpus, family, met["a"].to_numpy(), met["b"].to_numpy(), "repeats_passage")
    found = asked.join(met.filter(repeats).unique(["x", "y"], keep="first"), ["x", "y"]).sort("row")
    own = a[found["row"]], b[found["row"]]
    found = found.filter(~_marked(corpus, family, *own, "repeats_passage", "is_one_leaf"))
    a, b = a.copy(), b.copy()
    a[found["row"]], b[found["row"]] = found["a"], found["b"]
    return a, b


def _marked(
    corpus: Corpus, family: Family, a: np.ndarray, b: np.ndarray, *names: str
) -> np.ndarray:
    """Whether the family gives each pair of entries any of these marks."""
    rows, items = corpus.items(family, a.copy(), b.copy())
    marks, is_marked = family.marks(*items), np.zeros(len(a), bool)
    for name in marks.keys() & names:
        is_marked[rows] |= marks[name]
    return is_marked
