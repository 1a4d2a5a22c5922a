"""ReliefF's distances, and each row's nearest rows in each class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, diags_array, safely_cast_index_arrays
from sklearn.metrics.pairwise import manhattan_distances

from genizah_mart.learning.kernels import in_place, subkernel
from genizah_mart.selectors.data import Floats
from genizah_mart.selectors.folds import Rows

# Distances are found for this many rows at once, from this many others, so that the sums and the
# values that they read stay in the fastest cache.
_QUERIES, _TILE = 8, 256


class Nearest(NamedTuple):
    """For some rows, their neighbours in each class. An unfilled place has row -1."""

    rows: Rows  # Queries by classes by neighbours.
    distances: Floats
    starts: Rows  # The first row of each class, and the end of the last.


class DenseSpace:
    """Columns scaled to run from 0 to 1, or as levels."""

    def __init__(self, values: Floats, n_levels: NDArray[np.int32], rows: Rows) -> None:
        self.columns, self.n_levels = values.T.take(rows, axis=1), n_levels
        low, high = np.fmin.reduce(self.columns, axis=1), np.fmax.reduce(self.columns, axis=1)
        is_scaled = self.n_levels == 0
        self.columns -= np.where(is_scaled, low, 0)[:, None]
        self.columns /= np.where(is_scaled & (high > low), high - low, 1)[:, None]
        self.is_plain = is_scaled & ~np.isnan(self.columns).any(axis=1)
        self.by_row = np.ascontiguousarray(self.columns.T)

    def find(self, queries: Rows, nearest: Nearest) -> None:
        sums = np.empty((_QUERIES, _TILE))
        _search(self.columns, self.n_levels, self.is_plain, queries, sums, nearest)

    def differences(self, first: Rows, second: Rows, weights: Floats) -> Floats:
        total = np.zeros(len(self.columns))
        _add_differences(self.by_row, self.n_levels, first, second, weights, total)
        return total


class SparseSpace:
    """Columns scaled to a range of 1, but not shifted, so that zeros stay unstored."""

    def __init__(self, values: csc_array, rows: Rows) -> None:
        if np.isnan(values.data).any():
            raise ValueError("ReliefF takes NaN only in dense input. Impute it, or use toarray().")
        values = csr_array(values)[rows]
        spans = (values.max(axis=0) - values.min(axis=0)).toarray()
        self.values = values @ diags_array(1 / np.where(spans > 0, spans, 1))
        self.values.sort_indices()
        self.values.indices, self.values.indptr = safely_cast_index_arrays(self.values)

    def find(self, queries: Rows, nearest: Nearest) -> None:
        _offer_all(manhattan_distances(self.values[queries], self.values), queries, nearest)

    def differences(self, first: Rows, second: Rows, weights: Floats) -> Floats:
        return weights @ abs(self.values[first] - self.values[second])


@subkernel
def _difference(a: float, b: float, n_levels: int) -> float:
    """As in WEKA, a missing number is as far away as it could be, and a level as on average."""
    if n_levels:
        return 1 - 1 / n_levels if np.isnan(a) | np.isnan(b) else 1.0 * (a != b)
    known = a if np.isnan(b) else b
    farthest = 1.0 if np.isnan(known) else known if known >= 0.5 else 1 - known
    return farthest if np.isnan(a) | np.isnan(b) else abs(a - b)


@in_place
def _add_differences(
    by_row: Floats,
    n_levels: NDArray[np.int32],
    first: Rows,
    second: Rows,
    weights: Floats,
    total: Floats,
) -> None:
    for i in range(len(weights)):
        a, b = by_row[first[i]], by_row[second[i]]
        for j in range(len(total)):
            total[j] += weights[i] * _difference(a[j], b[j], n_levels[j])


@in_place
def _search(
    columns: Floats,
    n_levels: NDArray[np.int32],
    is_plain: NDArray[np.bool_],
    queries: Rows,
    sums: Floats,
    nearest: Nearest,
) -> None:
    """Each distance is summed in the order of the columns, so equal ones tie as in WEKA."""
    for first in range(0, len(queries), _QUERIES):
        some = queries[first : first + _QUERIES]
        for low in range(0, columns.shape[1], _TILE):
            for q in range(len(some)):
                for i in range(_TILE):
                    sums[q, i] = 0.0
            for j in range(len(columns)):
                tile, levels = columns[j, low : low + _TILE], n_levels[j]
                for q in range(len(some)):
                    own, total = columns[j, some[q]], sums[q]
                    if is_plain[j]:
                        for i in range(len(tile)):
                            total[i] += abs(tile[i] - own)
                    elif (
                        levels
                    ):  # The same call twice, so that each loop is vectorised for one kind.
                        for i in range(len(tile)):
                            total[i] += _difference(own, tile[i], levels)
                    else:
                        for i in range(len(tile)):
                            total[i] += _difference(own, tile[i], np.int32(0))
            for q in range(len(some)):
                _offer(nearest, first + q, some[q], low, sums[q])


@in_place
def _offer_all(distances: Floats, queries: Rows, nearest: Nearest) -> None:
    for q in range(len(queries)):
        _offer(nearest, q, queries[q], np.int64(0), distances[q])


@subkernel
def _offer(nearest: Nearest, q: int, own: int, low: int, distances: Floats) -> None:
    """Each row from `low` on replaces the first of the farthest in its class, if it is nearer."""
    for label in range(len(nearest.starts) - 1):
        start = max(nearest.starts[label] - low, 0)
        end = min(nearest.starts[label + 1] - low, len(distances))
        if start >= end:
            continue
        rows, held, offered = (
            nearest.rows[q, label],
            nearest.distances[q, label],
            distances[start:end],
        )
        worst = _first_farthest(held)
        limit, n_nearer = held[worst], 0
        for i in range(len(offered)):  # Mostly there is none, and this loop is vectorised.
            n_nearer += offered[i] < limit
        for i in range(len(offered) if n_nearer else 0):
            if offered[i] < limit and low + start + i != own:
                rows[worst], held[worst] = low + start + i, offered[i]
                worst = _first_farthest(held)
                limit = held[worst]


@subkernel
def _first_farthest(distances: Floats) -> int:
    worst = 0
    for place in range(1, len(distances)):
        worst = place if distances[place] > distances[worst] else worst
    return worst
