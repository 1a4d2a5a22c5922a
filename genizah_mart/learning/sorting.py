"""One sort of every column, for all the folds, trees and rules that then read it."""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import in_place, subkernel
from genizah_mart.learning.threads import thread_count, thread_map

# A thread takes about as long to start as this many values take to sort.
_VALUES_PER_THREAD = 50_000
_MOST_NARROW_BITS = 12  # Of 32 for a position, which leaves a million steps for the values.
_TINY = 1e-280  # Keeps the scale of a constant row finite.


class SortedColumns(NamedTuple):
    """Each column in ascending order. Ties keep the order of their rows, and NaN comes last."""

    order: np.ndarray  # int32 (columns, rows): the row at each position.
    values: np.ndarray  # float64 (columns, rows): the value at each position.
    ranks: np.ndarray  # int32 (columns, rows), by row: how many distinct values are lower; NaN -1.
    n_known: np.ndarray  # int64 (columns,): how many values are not NaN.


def sort_columns(matrix: np.ndarray, n_jobs: int | None = None) -> SortedColumns:
    """Sort the columns of a (rows, columns) matrix of finite numbers and NaN."""
    n_rows, n_columns = matrix.shape
    shape = (n_columns, n_rows)
    result = SortedColumns(
        order=np.empty(shape, np.int32),
        values=np.empty(shape),
        ranks=np.empty(shape, np.int32),
        n_known=np.empty(n_columns, np.int64),
    )

    def sort(columns: range) -> None:
        scratch = np.empty(n_rows + 1, np.int32)
        for j in columns:
            # numpy's vectorised sort is not stable, and gives way to a slow one if it meets NaN.
            column = np.fmin(matrix[:, j], np.inf, dtype=np.float64)
            result.n_known[j] = _settle_ties(
                column,
                column.argsort(),
                result.order[j],
                result.values[j],
                result.ranks[j],
                scratch,
            )

    n_threads = min(thread_count(n_jobs), 1 + matrix.size // _VALUES_PER_THREAD)
    thread_map(sort, [range(first, n_columns, n_threads) for first in range(n_threads)], n_threads)
    return result


def argsort_rows(values: np.ndarray) -> np.ndarray:
    """The order of each row of a matrix of finite numbers, with NaN last. Ties are in any order.

    numpy sorts integers far faster than it finds their order. So each value is rounded to one,
    whose last bits are its position, and those few that this misplaces are then put right.
    """
    n_bits = values.shape[1].bit_length()
    order = np.empty(values.shape, np.uint32 if n_bits <= _MOST_NARROW_BITS else np.uint64)
    top = min(np.iinfo(order.dtype).max >> n_bits, 2**52)
    _tag(values, np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1), top, n_bits, order)
    order.sort(axis=1)
    order &= (1 << n_bits) - 1
    is_sorted = np.empty(len(values), bool)
    _mend_orders(values, order, is_sorted)
    order = order.astype(np.uint32, copy=False)
    order[~is_sorted] = np.fmin(values[~is_sorted], np.inf).argsort(axis=1)
    return order


@in_place
def _tag(
    values: np.ndarray, low: np.ndarray, high: np.ndarray, top: int, n_bits: int, keys: np.ndarray
) -> None:
    """Scale each row to whole numbers below `top`, which stands for NaN, and append positions."""
    for row in range(len(values)):
        least, scale = low[row], (top - 1) / (high[row] - low[row] + _TINY)
        for i in range(values.shape[1]):
            scaled = (values[row, i] - least) * scale
            keys[row, i] = np.int64(scaled if scaled < top else top) << n_bits | i


@in_place
def _mend_orders(values: np.ndarray, order: np.ndarray, is_sorted: np.ndarray) -> None:
    for row in range(len(values)):
        is_sorted[row] = _mend_order(values[row], order[row])


@subkernel
def _mend_order(values: np.ndarray, order: np.ndarray) -> bool:
    """An insertion sort that gives up once it has done about as much work as any sort would."""
    n_moves, highest = 0, -np.inf
    for i in range(len(order)):
        position = order[i]
        value = np.inf if np.isnan(values[position]) else values[position]
        if value >= highest:
            highest = value
            continue
        place = i
        while place and not values[order[place - 1]] <= value:
            order[place] = order[place - 1]
            place -= 1
        order[place], n_moves = position, n_moves + i - place
        if n_moves > 4 * len(order):
            return False
    return True


@in_place
def _settle_ties(
    column: np.ndarray,
    unstable: np.ndarray,
    order: np.ndarray,
    values: np.ndarray,
    ranks: np.ndarray,
    next_position: np.ndarray,
) -> int:
    """Fill in one column, in which inf stands for NaN, and count its known values."""
    next_position[0] = 0
    rank, previous, n_known = -1, -np.inf, 0
    for position in range(len(column)):
        row = unstable[position]
        value = column[row]
        rank += value > previous
        ranks[row] = rank
        next_position[rank + 1] = position + 1
        values[position] = value if value < np.inf else np.nan
        n_known += value < np.inf
        previous = value
    for row in range(len(column)):
        rank = ranks[row]
        order[next_position[rank]] = row
        next_position[rank] += 1
        if column[row] == np.inf:
            ranks[row] = -1
    return n_known
