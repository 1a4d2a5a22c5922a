"""The training data as RIPPER's kernels read it, and the rows that a rule covers.

Values are replaced by their ranks, so that every condition is an interval of ranks. A rule is an
array with one row (column, lowest rank, highest rank) for each condition. A missing value has
rank -1, and so meets no condition.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, subkernel
from genizah_mart.learning.sorting import sort_columns

Floats = NDArray[np.float64]
Rows = NDArray[np.uint32]
Intervals = NDArray[np.int32]

# The last bucket of each column is for missing values.
N_BUCKETS = 128
NO_CONDITIONS = np.empty((0, 3), dtype=np.int32)
_NO_WEIGHTS = np.empty(0)


@bundle
class Columns(NamedTuple):
    """Each column's ranks, and buckets of neighbouring ranks that hold similar numbers of rows."""

    ranks: NDArray[np.int32]  # Columns by rows.
    buckets: NDArray[np.uint8]  # Columns by rows.
    first_rank: NDArray[np.int32]  # Columns by buckets; after the last, the number of ranks.
    n_buckets: NDArray[np.int32]
    nominal: NDArray[np.bool_]

    @property
    def n_ranks(self) -> NDArray[np.int32]:
        return self.first_rank[np.arange(len(self.ranks)), self.n_buckets]


class RuleTable(NamedTuple):
    """Sorted once, this serves any number of fits on any of its columns."""

    columns: Columns
    distinct: Floats  # Columns by ranks: the value that each rank stands for.
    n_levels: NDArray[np.int32]

    def count_conditions(self, features: NDArray[np.intp]) -> float:
        """How many conditions there are to choose from: two a number, and one a level."""
        counts = np.where(self.columns.nominal, self.n_levels, 2 * self.columns.n_ranks)
        return float(counts[features].sum())


class Cases(NamedTuple):
    """Rows of the class being learnt and of the others, each in ascending order."""

    positives: Rows
    negatives: Rows


def make_table(values: Floats, n_levels: NDArray[np.int32], n_jobs: int | None = None) -> RuleTable:
    """Rank and bucket an encoded matrix."""
    order, ascending, ranks, n_known = sort_columns(values, n_jobs)
    buckets = np.full(ranks.shape, N_BUCKETS - 1, dtype=np.uint8)
    first_rank = np.zeros((len(ranks), N_BUCKETS), dtype=np.int32)
    n_buckets = np.array(
        [
            _fill_buckets(order[j, :n], ascending[j], ranks[j].max() + 1, buckets[j], first_rank[j])
            for j, n in enumerate(n_known)
        ],
        dtype=np.int32,
    )
    return RuleTable(
        Columns(ranks, buckets, first_rank, n_buckets, n_levels > 0), ascending, n_levels
    )


@in_place
def _fill_buckets(
    order: NDArray[np.int32],
    values: Floats,
    n_ranks: int,
    buckets: NDArray[np.uint8],
    first_rank: NDArray[np.int32],
) -> int:
    """Bucket one column, move its distinct values to the front, and count its buckets.

    A value goes by the middle of its rows, so that a frequent one has a bucket to itself.
    """
    start, n_buckets, last_slot = 0, 0, -1
    slots_per_row = (N_BUCKETS - 1) / len(order)
    for rank in range(n_ranks):
        stop = start + 1
        while stop < len(order) and values[stop] == values[start]:
            stop += 1
        slot = rank if n_ranks < N_BUCKETS else int((start + stop) / 2 * slots_per_row)
        if slot > last_slot:
            first_rank[n_buckets] = rank
            n_buckets, last_slot = n_buckets + 1, slot
        for position in range(start, stop):
            buckets[order[position]] = n_buckets - 1
        values[rank], start = values[start], stop
    first_rank[n_buckets] = n_ranks
    return n_buckets


@subkernel
def keep_meeting(ranks: NDArray[np.int32], low: int, high: int, rows: Rows, kept: Rows) -> int:
    """Copy the rows whose rank is from `low` to `high` into `kept`, which may be `rows`."""
    n = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        kept[n] = row
        n += np.uint64((ranks[row] >= low) & (ranks[row] <= high))
    return np.int64(n)  # type: ignore[return-value]


@subkernel
def total_weight(weights: Floats, rows: Rows) -> float:
    total = 0.0
    for i in range(len(rows)):
        total += weights[rows[i]]
    return total


# Arrays are made outside the kernels: each way of making one inside has to be compiled.


def covered(ranks: NDArray[np.int32], rule: Intervals, rows: Rows) -> Rows:
    """The rows that meet every condition, in a fresh array."""
    if not len(rule):
        return rows.copy()
    kept = np.empty_like(rows)
    return kept[: _narrow(ranks, _NO_WEIGHTS, rule, rows, kept, _NO_WEIGHTS)].copy()


def prefix_weights(
    ranks: NDArray[np.int32], weights: Floats, rule: Intervals, rows: Rows
) -> Floats:
    """The weight of the rows that meet the first one, two, ... conditions."""
    totals = np.empty(len(rule))
    _narrow(ranks, weights, rule, rows, np.empty_like(rows), totals)
    return totals


@in_place
def _narrow(
    ranks: NDArray[np.int32],
    weights: Floats,
    rule: Intervals,
    rows: Rows,
    kept: Rows,
    totals: Floats,
) -> int:
    """Put the rows that meet the rule in `kept`, and count them. Weigh them into `totals`."""
    for c in range(len(rule)):
        low, high = np.int64(rule[c, 1]), np.int64(rule[c, 2])
        rows = kept[: keep_meeting(ranks[rule[c, 0]], low, high, rows, kept)]
        if len(totals):
            totals[c] = total_weight(weights, rows)
    return len(rows)


def unmarked(marks: NDArray[np.int32], rows: Rows) -> Rows:
    """The rows whose mark is 0."""
    kept = np.empty_like(rows)
    return kept[: _keep_unmarked(marks, rows, kept)]


@in_place
def _keep_unmarked(marks: NDArray[np.int32], rows: Rows, kept: Rows) -> np.uint64:
    n = np.uint64(0)
    for i in range(len(rows)):
        kept[n] = rows[i]
        n += np.uint64(marks[rows[i]] == 0)
    return n


def hold_out(rows: Rows, n_held: int, draws: NDArray[np.uint32]) -> tuple[Rows, Rows]:
    """The rest, and `n_held` rows at random (Knuth's selection sampling), both in order."""
    rest, held = np.empty(len(rows) + 1, np.uint32), np.empty(n_held + 1, np.uint32)
    _deal(rows, n_held, draws, rest, held)
    return rest[: len(rows) - n_held], held[:n_held]


@in_place
def _deal(rows: Rows, n_held: int, draws: NDArray[np.uint32], rest: Rows, held: Rows) -> None:
    n = np.uint64(0)
    for i in range(len(rows)):
        held[n] = rest[np.uint64(i) - n] = rows[i]
        place = (np.uint64(draws[i]) * np.uint64(len(rows) - i)) >> np.uint64(32)
        n += np.uint64(place + n < np.uint64(n_held))
