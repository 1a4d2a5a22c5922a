"""One sort of every column, for all the folds, trees and rules that then read it."""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import in_place
from genizah_mart.learning.threads import thread_count, thread_map

# A thread takes about as long to start as this many values take to sort.
_VALUES_PER_THREAD = 50_000
_TINY, _HUGE = np.finfo(np.float64).tiny, np.finfo(np.float64).max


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

    numpy sorts numbers far faster than it finds their order. So the last bits of each are
    replaced by its position, and those few that this misplaces are then put right.
    """
    keys, mask = np.empty(values.shape), (1 << values.shape[1].bit_length()) - 1
    order = keys.view(np.int64)
    _tag(values, mask, keys, order)
    keys.sort(axis=1)
    order &= mask
    for row in range(len(values)):
        if not _mend_order(values[row], order[row]):
            order[row] = np.fmin(values[row], np.inf).argsort()
    return order


@in_place
def _tag(values: np.ndarray, mask: int, keys: np.ndarray, bits: np.ndarray) -> None:
    """`keys` and `bits` are the same memory."""
    for row in range(len(values)):
        for i in range(values.shape[1]):
            # Subnormal numbers, which a tag would make of zero, slow some processors.
            value = values[row, i] if values[row, i] else _TINY
            keys[row, i] = _HUGE if np.isnan(value) else value
        for i in range(values.shape[1]):
            bits[row, i] = bits[row, i] & ~mask | i


@in_place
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
