"""Cross-validation folds from a count, a splitter or given folds."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import check_cv
from sklearn.utils import check_consistent_length, check_random_state

from genizah_mart.learning.encoding import encode_groups

Rows = NDArray[np.intp]


def make_folds(
    cv: Any, codes: NDArray[np.int32], groups: Any, random_state: Any
) -> list[tuple[Rows, Rows]]:
    """The training and test rows of each fold.

    A count gives shuffled, stratified folds that keep each group whole. A splitter or given
    folds are used as they are, but refused if a group is on both sides of one.
    """
    check_consistent_length(codes, groups)
    rows = np.arange(len(codes))
    units = rows if groups is None else encode_groups(groups)
    if isinstance(cv, Integral):
        fold = _deal(int(cv), codes, units, check_random_state(random_state))
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(cv)]
    splits = check_cv(cv).split(
        rows[:, None], codes, None if groups is None else np.asarray(groups)
    )
    folds = [(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in splits]
    if not folds:
        raise ValueError("cv gave no folds. A generator serves only once: pass a list instead.")
    if groups is not None and any(np.isin(units[a], units[b]).any() for a, b in folds):
        raise ValueError(
            "cv puts rows of one group on both sides of a fold. "
            "Give a number of folds, or a splitter such as GroupKFold."
        )
    return folds


def training_rows(cv: Any, codes: NDArray[np.int32], groups: Any, random_state: Any) -> list[Rows]:
    """The training rows of each fold; none if `cv` is None."""
    return [] if cv is None else [train for train, _ in make_folds(cv, codes, groups, random_state)]


def _deal(n_folds: int, codes: NDArray[np.int32], units: Rows, rng: np.random.RandomState) -> Rows:
    """Each row's fold. Groups are dealt like cards, class by class and the largest first.

    StratifiedGroupKFold loops over groups in Python, and takes longer than a whole ranking.
    """
    sizes = np.bincount(units)
    if not 2 <= n_folds <= len(sizes):
        raise ValueError(
            f"cv={n_folds} must be at least 2 and at most the number of samples or groups "
            f"(n_samples={len(codes)}, in {len(sizes)} groups)."
        )
    # A group of several classes counts for the rarest of them.
    rarity = np.argsort(np.argsort(np.bincount(codes), kind="stable"))
    rarest = np.full(len(sizes), len(rarity))
    np.minimum.at(rarest, units, rarity[codes])
    shuffled = rng.permutation(len(sizes))
    dealt = shuffled[np.lexsort((-sizes[shuffled], rarest[shuffled]))]
    fold = np.empty_like(dealt)
    fold[dealt] = np.arange(len(dealt)) % n_folds
    return fold[units]
