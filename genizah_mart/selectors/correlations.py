"""CFS's merit of subsets, over correlations that are computed when first needed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, subkernel
from genizah_mart.selectors.association import Contingency, clear_counts, empty_contingency, measure
from genizah_mart.selectors.data import Data, Floats
from genizah_mart.selectors.discretise import Bins

# Correlations are multiples of this, so that adding and subtracting them is exact, and a
# subset's merit does not depend on which subset was scored before it.
_GRAIN = 2.0**-30
# WEKA's merits show that it counts two features as fully redundant if they correlate less than
# this. That keeps out constant features, which correlate with nothing.
_UNRELATED = 1e-6


@bundle
class Correlations(NamedTuple):
    """Symmetrical uncertainties on one sample of rows."""

    bins: NDArray[np.unsignedinteger]  # Features by rows. A missing value is in bin `n_bins`.
    n_bins: NDArray[np.int64]
    weights: Floats  # By row.
    with_class: Floats
    between: Floats  # Features by features; NaN until it is needed.
    table: Contingency  # Room for any two features, with the one that has more bins down the side.


def correlate(
    data: Data, binning: Bins, sample: int, rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> Correlations:
    """Put one sample's `rows` of some columns in their bins."""
    n_bins = binning.n_cuts[columns, sample] + 1
    bins = np.zeros((len(columns), len(rows)), np.uint8 if n_bins.max() < 256 else np.uint32)
    for i in np.flatnonzero(n_bins > 1):
        j = columns[i]
        is_nominal, column = data.n_levels[j] > 0, data.column(j)
        tops = np.empty(0) if is_nominal else binning.tops(j, sample)
        _assign(column[rows] if sample else column, tops, is_nominal, n_bins[i], bins[i])
    table = empty_contingency(n_bins.max(), np.sort(n_bins)[-2:][0])
    between = np.full((len(columns), len(columns)), np.nan)
    return Correlations(
        bins,
        n_bins,
        data.weights[rows],
        class_correlations(binning, sample)[columns],
        between,
        table,
    )


def class_correlations(binning: Bins, sample: int) -> Floats:
    """Each feature's correlation with the class."""
    return np.rint(binning.scores("symmetrical_uncertainty")[sample] / _GRAIN) * _GRAIN


@in_place
def _assign(column: Floats, tops: Floats, nominal: bool, n_bins: int, bins: np.ndarray) -> None:
    for i in range(len(column)):
        bins[i] = n_bins if np.isnan(column[i]) else column[i] if nominal else 0
    # There are few cuts, and a vectorised pass for each beats a binary search.
    for top in tops:
        for i in range(len(column)):
            bins[i] += column[i] > top


@subkernel
def _compute(correlations: Correlations, a: int, b: int) -> None:
    bins, n_bins, weights = correlations.bins, correlations.n_bins, correlations.weights
    between, table = correlations.between, correlations.table
    a, b = (a, b) if n_bins[a] >= n_bins[b] else (b, a)
    uncertainty = 0.0
    if n_bins[b] > 1:
        clear_counts(table, n_bins[a], n_bins[b])
        first, second = bins[a], bins[b]
        for row in range(len(first)):
            table.counts[first[row], second[row]] += weights[row]
        uncertainty = measure(table, n_bins[a], n_bins[b]).symmetrical_uncertainty
        uncertainty = np.rint(uncertainty / _GRAIN) * _GRAIN
    between[a, b] = between[b, a] = uncertainty if uncertainty >= _UNRELATED else 1.0


def merits(correlations: Correlations, masks: NDArray[np.bool_]) -> Floats:
    """Hall's merit of each mask, reached from the one before by dropping and adding features."""
    result, n_features = np.empty(len(masks)), masks.shape[1]
    _merits(correlations, masks, np.zeros(n_features, bool), np.empty(n_features, np.int64), result)
    return result


@in_place
def _merits(
    correlations: Correlations,
    masks: NDArray[np.bool_],
    held: NDArray[np.bool_],
    members: NDArray[np.int64],
    result: Floats,
) -> None:
    with_class, between = correlations.with_class, correlations.between
    size, relevance, redundancy = 0, 0.0, 0.0
    for m in range(len(masks)):
        for position in range(size - 1, -1, -1):
            j = members[position]
            if not masks[m, j]:
                size -= 1
                held[j], members[position] = False, members[size]
                relevance -= with_class[j]
                for other in range(size):
                    redundancy -= between[j, members[other]]
        for j in range(*_span_of_new(masks[m], held)):
            if masks[m, j] and not held[j]:
                for other in range(size):
                    if np.isnan(between[j, members[other]]):
                        _compute(correlations, j, members[other])
                    redundancy += between[j, members[other]]
                held[j], members[size] = True, j
                size += 1
                relevance += with_class[j]
        result[m] = relevance / np.sqrt(size + 2 * redundancy)


@subkernel
def _span_of_new(mask: NDArray[np.bool_], held: NDArray[np.bool_]) -> tuple[int, int]:
    """Where the features lie that are not held yet. Without an `if`, this is vectorised."""
    first, stop = np.int32(len(mask)), np.int32(0)
    for j in range(len(mask)):
        is_new = mask[j] > held[j]
        first = min(first, np.int32(j if is_new else len(mask)))
        stop = max(stop, np.int32(j + 1 if is_new else 0))
    return first, stop  # type: ignore[return-value]


def add_locally_predictive(
    correlations: Correlations, support: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Add each feature, best first, that tells more of the class than of any chosen feature."""
    support = support.copy()
    _add_unless_redundant(
        correlations, np.argsort(-correlations.with_class, kind="stable"), support
    )
    return support


@in_place
def _add_unless_redundant(
    correlations: Correlations, order: NDArray[np.intp], support: NDArray[np.bool_]
) -> None:
    for j in order:
        is_redundant = False
        for other in range(len(support)):
            if support[other] and not (support[j] or is_redundant):
                if np.isnan(correlations.between[j, other]):
                    _compute(correlations, j, other)
                is_redundant = correlations.between[j, other] >= correlations.with_class[j]
        support[j] = not is_redundant
