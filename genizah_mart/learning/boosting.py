"""Gradient-boosted oblivious trees, which correct the log odds of a simpler model.

An oblivious tree asks all its nodes of one depth the same question. So it is three small arrays,
and millions of rows are scored in a second, where scikit-learn's trees take twenty.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import kernel

_N_BINS = 32
_DEPTH = 4
_RATE = 0.07
# Each question is chosen among this share of the features, drawn anew.
_FEATURE_SHARE = 0.3
_BLOCK = 2048

# From each row's log odds: the first and second derivatives of the loss.
Derivatives = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


class ObliviousTrees(NamedTuple):
    """`features` and `thresholds` have shape (trees, depth), and `leaves` (trees, 2 ** depth).

    A row's leaf has a bit for each question, which is 1 if the row's value is above the threshold.
    NaN is above none.
    """

    features: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    def predict(self, columns: np.ndarray) -> np.ndarray:
        """What the trees add to each row's log odds. `columns` is float32, (features, rows)."""
        return _summed(self, np.ascontiguousarray(columns, np.float32))


def boost(
    columns: np.ndarray,
    start: np.ndarray,
    derivatives: Derivatives,
    typical: np.ndarray,
    n_trees: int,
    ridge: float,
    rng: np.random.Generator,
) -> ObliviousTrees:
    """Take Newton steps from the log odds `start`. `ridge` draws each leaf towards 0.

    Thresholds are quantiles of the `typical` rows, so that they are dense where those lie.
    """
    known = np.nan_to_num(columns.astype(np.float32), nan=-np.inf, neginf=-np.inf)
    shares = np.linspace(0, 1, _N_BINS)[:-1]
    cuts = np.quantile(known[:, typical], shares, axis=1, method="lower").T
    bins = np.array([np.searchsorted(*each) for each in zip(cuts, known, strict=True)], np.uint8)
    features, places = np.zeros((2, n_trees, _DEPTH), np.int32)
    leaves, odds = np.zeros((n_trees, 2**_DEPTH), np.float32), start.astype(np.float32)
    n_tried = max(1, round(_FEATURE_SHARE * len(bins)))
    for tree in range(n_trees):
        slopes = np.column_stack(derivatives(odds)).astype(np.float32)
        leaf = np.zeros(len(odds), np.uint8)
        for level in range(_DEPTH):
            tried = rng.permutation(len(bins))[:n_tried]
            below = _histograms(bins, tried, leaf, slopes, 2**level).cumsum(axis=2)
            sides = np.stack([below, below[:, :, -1:] - below])
            gains = (sides[..., 0] ** 2 / (sides[..., 1] + ridge)).sum(axis=(0, 2))
            best, place = np.unravel_index(gains[:, :-1].argmax(), (n_tried, _N_BINS - 1))
            features[tree, level], places[tree, level] = tried[best], place
            leaf = 2 * leaf + (bins[tried[best]] > place)
        slope, curvature = (np.bincount(leaf, each, 2**_DEPTH) for each in slopes.T)
        leaves[tree] = -_RATE * slope / (curvature + ridge)
        odds += leaves[tree].take(leaf)
    return ObliviousTrees(features, cuts[features, places], leaves)


@kernel
def _histograms(
    bins: np.ndarray, tried: np.ndarray, leaf: np.ndarray, slopes: np.ndarray, n_leaves: int
) -> np.ndarray:
    """The sums of both derivatives, by feature, leaf and bin."""
    sums = np.zeros((len(tried), n_leaves, _N_BINS, 2))
    for number in range(len(tried)):
        column, found = bins[tried[number]], sums[number]
        for row in range(len(leaf)):
            found[leaf[row], column[row], 0] += slopes[row, 0]
            found[leaf[row], column[row], 1] += slopes[row, 1]
    return sums


@kernel
def _summed(trees: ObliviousTrees, columns: np.ndarray) -> np.ndarray:
    """A block of rows at a time, so that it stays in the cache and the comparisons vectorise."""
    total, leaf = np.zeros(columns.shape[1], np.float32), np.empty(_BLOCK, np.uint32)
    for first in range(0, len(total), _BLOCK):
        sums = total[first : first + _BLOCK]
        for tree in range(len(trees.leaves)):
            for row in range(len(sums)):
                leaf[row] = 0
            for level in range(trees.features.shape[1]):
                values = columns[trees.features[tree, level], first : first + _BLOCK]
                threshold = trees.thresholds[tree, level]
                for row in range(len(sums)):
                    leaf[row] = 2 * leaf[row] + (values[row] > threshold)
            for row in range(len(sums)):
                sums[row] += trees.leaves[tree, leaf[row]]
    return total
