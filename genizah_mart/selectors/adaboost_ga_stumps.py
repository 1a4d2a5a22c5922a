"""One AdaBoost of decision stumps for each feature, trained on histograms.

Rows of one class in one bin always have the same weight, so a round of boosting visits the bins
and never the rows. The fitted decision function is a table with one vote for each bin.
"""

import numpy as np
from numpy.typing import NDArray

from genizah_mart.learning.kernels import in_place, subkernel
from genizah_mart.learning.threads import thread_map
from genizah_mart.selectors.data import Data

Bins = NDArray[np.uint8]
Weights = NDArray[np.float64]

N_BINS = 256
MISSING = N_BINS - 1


def bin_columns(data: Data, n_jobs: int | None) -> Bins:
    """The bin of each value, features by rows. Missing values have a bin of their own."""
    bins = np.empty(data.values.shape[::-1], dtype=np.uint8)

    def fill(feature: int) -> None:
        column = data.column(feature)
        bins[feature] = _bin_levels(column) if data.n_levels[feature] else _bin_numbers(column)
        bins[feature, np.isnan(column)] = MISSING

    thread_map(fill, range(len(bins)), n_jobs)
    return bins


def _bin_numbers(column: NDArray[np.float64]) -> NDArray[np.intp]:
    """A bin for each distinct value or, where they are too many, for each quantile."""
    known = np.sort(column[~np.isnan(column)])
    tops = known[:-1][known[:-1] != known[1:]]
    if len(tops) >= MISSING:
        tops = np.unique(known[np.arange(1, MISSING) * len(known) // MISSING])
    return np.searchsorted(tops, column)


def _bin_levels(column: NDArray[np.float64]) -> NDArray[np.intp]:
    """A bin for each level. Where they are too many, the rarest share one."""
    _, levels, counts = np.unique(column, return_inverse=True, return_counts=True)
    return np.minimum(np.argsort(np.argsort(-counts, kind="stable")), MISSING - 1)[levels]


def count_bins(bins: Bins, rows: NDArray[np.intp], weights: Weights) -> Weights:
    """Each feature's histogram over the given rows."""
    counts = np.zeros((len(bins), N_BINS))
    _count(bins, rows, weights, counts)
    return counts


@in_place
def _count(bins: Bins, rows: NDArray[np.intp], weights: Weights, counts: Weights) -> None:
    for feature in range(len(bins)):
        for row in rows:
            counts[feature, bins[feature, row]] += weights[row]


def boost(
    positive: Weights, negative: Weights, nominal: NDArray[np.bool_], n_stumps: int
) -> NDArray[np.float32]:
    """Each feature's vote in each bin, from the two classes' histograms, which weigh the same."""
    n_positive, n_negative = positive[0].sum(), negative[0].sum()
    votes = np.zeros_like(positive)
    half_a_row = 0.5 / (n_positive + n_negative)
    _boost(
        positive / n_positive,
        negative / n_negative,
        nominal,
        n_stumps,
        half_a_row,
        votes,
        np.empty(N_BINS),
    )
    # Sums of multiples of 1/256 are exact, so every machine and thread count breaks ties alike.
    return (np.round(votes * 256) / 256).astype(np.float32)


@in_place
def _boost(
    positive: Weights,
    negative: Weights,
    nominal: NDArray[np.bool_],
    n_stumps: int,
    least_error: float,
    votes: Weights,
    stump: Weights,
) -> None:
    """Discrete AdaBoost on each feature. It reweights the histograms in place."""
    for feature in range(len(votes)):
        yes, no = positive[feature], negative[feature]
        for _ in range(n_stumps):
            _fit_stump(yes, no, nominal[feature], stump)
            wrong = total = 0.0
            for b in range(N_BINS):
                wrong += no[b] if stump[b] > 0 else yes[b]
                total += yes[b] + no[b]
            error = max(wrong / total, least_error)
            if error > 0.5 - 1e-9:
                break
            alpha = 0.5 * np.log((1 - error) / error)
            lighter, heavier = np.exp(-alpha) / total, np.exp(alpha) / total
            for b in range(N_BINS):
                votes[feature, b] += alpha * stump[b]
                yes[b] *= lighter if stump[b] > 0 else heavier
                no[b] *= heavier if stump[b] > 0 else lighter
            if wrong == 0:
                break


@subkernel
def _fit_stump(yes: Weights, no: Weights, nominal: bool, stump: Weights) -> None:
    """Write the vote, 1 or -1, that the stump of least weighted error gives each bin.

    A number is cut at a threshold. Levels, and missing values, each join their heavier class.
    """
    for b in range(0 if nominal else MISSING, N_BINS):
        stump[b] = 1.0 if yes[b] > no[b] else -1.0
    if nominal:
        return
    lead = 0.0
    for b in range(MISSING):
        lead += yes[b] - no[b]
    # `edge` is how much more weight is right than wrong when the bins from `cut` on vote yes.
    best, cut, edge = lead, 0, lead
    for b in range(MISSING - 1):
        edge -= 2 * (yes[b] - no[b])
        if abs(edge) > abs(best):
            best, cut = edge, b + 1
    for b in range(MISSING):
        stump[b] = 1.0 if (b >= cut) == (best > 0) else -1.0
