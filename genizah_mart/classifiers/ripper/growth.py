"""Growing a rule, one condition at a time, by FOIL's information gain.

Every value of every column is a candidate, yet nothing is sorted here. A histogram of buckets
bounds the gain inside each bucket, and only buckets that might hold the best condition are counted
again rank by rank. So the choice is exact.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from genizah_mart.classifiers.ripper.table import (
    N_BUCKETS,
    Cases,
    Columns,
    Floats,
    Intervals,
    Rows,
    keep_meeting,
    total_weight,
)
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, subkernel

# Gains that differ by a smaller share than this are tied, and the first wins.
_TIE = 1e-9


@bundle
class RuleWorkspace(NamedTuple):
    """Room that all the rules of one fit reuse. Index 0 is for positives and 1 for negatives."""

    histograms: Floats  # Features by 2 by buckets: weights.
    below: Floats  # Likewise: the weights of all earlier buckets, with one more entry for the end.
    live: NDArray[np.uint8]  # By feature: the buckets that hold positives,
    n_live: NDArray[np.int64]  # and their number.
    by_rank: Floats  # Ranks by 2: weights. All zero between uses.
    occupied: NDArray[np.uint64]  # A bit for each rank with weight in `by_rank`.
    rows: Rows  # The rows of the buckets that are being counted again.


class BestCondition(NamedTuple):
    """A condition, its gain, and the weight of the positives that it covers."""

    gain: float
    positive: float
    column: int
    low: int
    high: int


def make_workspace(n_features: int, n_rows: int) -> RuleWorkspace:
    return RuleWorkspace(
        np.empty((n_features, 2, N_BUCKETS)),
        np.zeros((n_features, 2, N_BUCKETS)),
        np.empty((n_features, N_BUCKETS), dtype=np.uint8),
        np.empty(n_features, dtype=np.int64),
        np.zeros((n_rows, 2)),
        np.zeros(n_rows // 64 + 1, dtype=np.uint64),
        np.empty(n_rows, dtype=np.uint32),
    )


@in_place
def grow(
    columns: Columns,
    features: NDArray[np.intp],
    weights: Floats,
    cases: Cases,
    min_weight: float,
    space: RuleWorkspace,
    rule: Intervals,
) -> int:
    """Fill `rule`, until no negatives are left or the best condition gains or covers too little.

    It overwrites `cases`, and returns the number of conditions.
    """
    positives, negatives, size = cases.positives, cases.negatives, 0
    while len(positives) and len(negatives) and size < len(rule):
        best = _best_condition(columns, features, weights, Cases(positives, negatives), space)
        if best.column < 0 or best.positive < min_weight:
            break
        ranks, n_before = columns.ranks[best.column], len(negatives)
        positives = positives[: keep_meeting(ranks, best.low, best.high, positives, positives)]
        negatives = negatives[: keep_meeting(ranks, best.low, best.high, negatives, negatives)]
        if len(negatives) == n_before:  # The gain was only rounding in sums of weights.
            break
        rule[size, 0], rule[size, 1], rule[size, 2] = best.column, best.low, best.high
        size += 1
    return size


@subkernel
def _best_condition(
    columns: Columns,
    features: NDArray[np.intp],
    weights: Floats,
    cases: Cases,
    space: RuleWorkspace,
) -> BestCondition:
    p, n = total_weight(weights, cases.positives), total_weight(weights, cases.negatives)
    prior = (p + 1) / (p + n + 1)
    _count_buckets(columns.buckets, features, weights, cases, space.histograms)
    floor = _TIE
    for f in range(len(features)):
        j = features[f]
        _add_up_buckets(space, f, columns.n_buckets[j])
        if not columns.nominal[j]:
            floor = _best_between_buckets(space, f, columns.n_buckets[j], prior, floor)
    # Start a little lower, so that the search by rank finds that cut again despite rounding.
    best = BestCondition(0.999 * floor, 0.0, -1, 0, 0)
    for f in range(len(features)):
        j = features[f]
        first, last = _promising_buckets(columns, j, space, f, prior, best.gain)
        if first <= last:
            low, high = np.int64(columns.first_rank[j, first]), columns.first_rank[j, last + 1] - 1
            _count_ranks(columns.ranks[j], low, high, weights, cases, space)
            best = _best_in_buckets(columns, j, space.below[f], first, last, prior, best, space)
    return best


@subkernel
def _gain(p: float, n: float, prior: float, to_beat: float) -> float:
    """The gain of covering weights p and n, or 0 if it is plainly below `to_beat`."""
    found, expected = p + 1, (p + n + 1) * prior
    # Nearly all candidates fail this test, which needs no logarithm: ln r <= (r - 1) / sqrt r.
    lead = p * (found - expected)
    if lead * abs(lead) <= to_beat * to_beat * found * expected:
        return 0.0
    return p * np.log(found / expected)


@subkernel
def _count_buckets(
    buckets: NDArray[np.uint8],
    features: NDArray[np.intp],
    weights: Floats,
    cases: Cases,
    histograms: Floats,
) -> None:
    for side in range(2):
        rows = cases[side]
        for f in range(len(features)):
            for b in range(N_BUCKETS):
                histograms[f, side, b] = 0.0
        # Four features at a time share the reading of each row and its weight.
        n_shared = len(features) // 4 * 4
        for f in range(0, n_shared, 4):
            b0, h0 = buckets[features[f]], histograms[f, side]
            b1, h1 = buckets[features[f + 1]], histograms[f + 1, side]
            b2, h2 = buckets[features[f + 2]], histograms[f + 2, side]
            b3, h3 = buckets[features[f + 3]], histograms[f + 3, side]
            for i in range(len(rows)):
                row = rows[i]
                weight = weights[row]
                h0[b0[row]] += weight
                h1[b1[row]] += weight
                h2[b2[row]] += weight
                h3[b3[row]] += weight
        for f in range(n_shared, len(features)):
            b0, h0 = buckets[features[f]], histograms[f, side]
            for i in range(len(rows)):
                h0[b0[rows[i]]] += weights[rows[i]]


@subkernel
def _add_up_buckets(space: RuleWorkspace, f: int, n_buckets: int) -> None:
    """Fill `below` and `live`. The best condition ends on a positive, and so in a live bucket."""
    histogram, below, live = space.histograms[f], space.below[f], space.live[f]
    p, n, n_live = 0.0, 0.0, np.uint64(0)
    for b in range(n_buckets):
        p, n = p + histogram[0, b], n + histogram[1, b]
        below[0, b + 1], below[1, b + 1], live[n_live] = p, n, b
        n_live += np.uint64(histogram[0, b] > 0)
    space.n_live[f] = n_live


@subkernel
def _best_between_buckets(
    space: RuleWorkspace, f: int, n_buckets: int, prior: float, best: float
) -> float:
    """The highest gain of a cut between buckets, if that is above `best`."""
    p_below, n_below, live = space.below[f, 0], space.below[f, 1], space.live[f]
    p_all, n_all = p_below[n_buckets], n_below[n_buckets]
    for i in range(space.n_live[f]):
        b = live[i]
        best = max(best, _gain(p_below[b + 1], n_below[b + 1], prior, best))
        best = max(best, _gain(p_all - p_below[b], n_all - n_below[b], prior, best))
    return best


@subkernel
def _promising_buckets(
    columns: Columns, j: int, space: RuleWorkspace, f: int, prior: float, to_beat: float
) -> tuple[int, int]:
    """The first and last bucket in which a condition could gain more than `to_beat`.

    At best, it takes all of a bucket's positives and none of its negatives.
    """
    p_below, n_below, live = space.below[f, 0], space.below[f, 1], space.live[f]
    p_all, n_all = p_below[columns.n_buckets[j]], n_below[columns.n_buckets[j]]
    histogram, starts, first, last = space.histograms[f], columns.first_rank[j], N_BUCKETS, -1
    for i in range(space.n_live[f]):
        b: int = np.int64(live[i])  # type: ignore[assignment]
        certain = histogram[1, b] if starts[b + 1] - starts[b] == 1 else 0.0
        if columns.nominal[j]:
            bound = _gain(histogram[0, b], certain, prior, to_beat)
        else:
            bound = max(
                _gain(p_below[b + 1], n_below[b] + certain, prior, to_beat),
                _gain(p_all - p_below[b], n_all - n_below[b + 1] + certain, prior, to_beat),
            )
        if bound > to_beat:
            first, last = min(first, b), b
    return first, last


@subkernel
def _count_ranks(
    ranks: NDArray[np.int32],
    low: int,
    high: int,
    weights: Floats,
    cases: Cases,
    space: RuleWorkspace,
) -> None:
    for side in range(2):
        for i in range(keep_meeting(ranks, low, high, cases[side], space.rows)):
            row = space.rows[i]
            rank = np.uint64(ranks[row])
            space.by_rank[rank, side] += weights[row]
            space.occupied[rank >> np.uint64(6)] |= np.uint64(1) << (rank & np.uint64(63))


@subkernel
def _best_in_buckets(
    columns: Columns,
    j: int,
    below: Floats,
    first: int,
    last: int,
    prior: float,
    best: BestCondition,
    space: RuleWorkspace,
) -> BestCondition:
    """Try each counted rank in turn, and clear it. The best condition ends on a positive."""
    starts, n_buckets = columns.first_rank[j], columns.n_buckets[j]
    top = np.int64(starts[n_buckets] - 1)
    p_low, n_low = below[0, first], below[1, first]
    p_high, n_high = below[0, n_buckets] - p_low, below[1, n_buckets] - n_low
    for word in range(starts[first] // 64, (starts[last + 1] - 1) // 64 + 1):
        bits, space.occupied[word] = space.occupied[word], 0
        while bits:
            rank = 64 * word + np.int64(trailing_zeros(bits))  # type: ignore[call-arg]
            bits &= bits - np.uint64(1)
            p, n = space.by_rank[rank, 0], space.by_rank[rank, 1]
            space.by_rank[rank, 0] = space.by_rank[rank, 1] = 0.0
            p_low, n_low = p_low + p, n_low + n
            if p > 0 and columns.nominal[j]:
                best = _better(best, p, n, prior, j, rank, rank)
            elif p > 0:
                best = _better(best, p_low, n_low, prior, j, np.int64(0), rank)
                best = _better(best, p_high, n_high, prior, j, rank, top)
            p_high, n_high = p_high - p, n_high - n
    return best


@subkernel
def _better(
    best: BestCondition, p: float, n: float, prior: float, j: int, low: int, high: int
) -> BestCondition:
    gain = _gain(p, n, prior, best.gain)
    return BestCondition(gain, p, j, low, high) if gain > best.gain * (1 + _TIE) else best
