"""Search among very many dense vectors, in tiles that stay in the processor's cache."""

import threading
from contextlib import ContextDecorator, ExitStack
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from genizah_mart.learning.kernels import kernel, subkernel

_TILE_PRODUCTS = 2**17
_MOST_QUERIES = 512
# So many products are checked at once, and nearly always none of them is worth keeping.
_RUN = 128
# Shortening pays from so many vectors on, and keeps this share of the variance of their products.
_MANY = 20_000
_KEPT_VARIANCE = 0.98
_AXES_AT_ONCE = 16


class _Best(NamedTuple):
    """For each query and scope: the best rows so far, and their products, falling."""

    rows: np.ndarray
    values: np.ndarray


class _SerialBlas(ContextDecorator):
    """One BLAS thread while any search runs. Searches run side by side, and would fight for more.

    The limit is the whole process's, so only the last to leave may lift it.
    """

    def __init__(self) -> None:
        self._lock, self._limit, self._n_inside = threading.Lock(), ExitStack(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._n_inside:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._n_inside += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._n_inside -= 1
            if not self._n_inside:
                self._limit.close()


_serial_blas = _SerialBlas()


@_serial_blas
def shortened(vectors: np.ndarray) -> np.ndarray:
    """Many vectors on their leading principal axes, where their products are nearly the same."""
    if len(vectors) < _MANY:
        return vectors
    some = vectors[:: len(vectors) // _MANY].astype(np.float64)
    mean = some.mean(axis=0)
    # An axis adds the square of its moment to the variance. The mean's own share is set aside.
    moments, axes = (each[..., ::-1] for each in np.linalg.eigh(some.T @ some / len(some)))
    variances = np.cumsum((moments - (mean @ axes) ** 2) ** 2)
    n_axes = 1 + np.searchsorted(variances, _KEPT_VARIANCE * variances[-1])
    return vectors @ axes[:, : -(-n_axes // _AXES_AT_ONCE) * _AXES_AT_ONCE].astype(np.float32)


@_serial_blas
def highest_rows(
    vectors: np.ndarray, queries: np.ndarray, scopes: np.ndarray, n: int
) -> np.ndarray:
    """For each of the rows `queries` and each scope, the `n` rows of highest product, then -1.

    `scopes` has a code for each row, as in `Family.neighbours`. Ties go to the lower row.
    """
    found = np.full((len(queries), len(scopes), n), -1, np.int32)
    for first in range(0, len(queries), _MOST_QUERIES):
        some, rows = (each[first : first + _MOST_QUERIES] for each in (queries, found))
        best, asked = _Best(rows, np.full(rows.shape, -np.inf, np.float32)), vectors[some]
        step = _TILE_PRODUCTS // len(some) // _RUN * _RUN
        for start in range(0, len(vectors), step):
            _offer(best, asked @ vectors[start : start + step].T, start, some, scopes)
    return found


@kernel
def _offer(
    best: _Best, products: np.ndarray, start: int, queries: np.ndarray, scopes: np.ndarray
) -> None:
    for index, query in enumerate(queries):
        for scope in range(len(scopes)):
            rows, values = best.rows[index, scope], best.values[index, scope]
            own, floor = scopes[scope, query], values[-1]
            for low in range(0, products.shape[1], _RUN):
                run, codes = products[index, low : low + _RUN], scopes[scope, start + low :]
                if not _any_above(run, floor, codes, own):
                    continue
                for place in range(len(run)):
                    row = start + low + place
                    if (
                        run[place] > floor
                        and codes[place] != own
                        and scopes[0, row] != scopes[0, query]
                    ):
                        _insert(rows, values, row, run[place])
                        floor = values[-1]


@subkernel
def _any_above(run: np.ndarray, floor: float, codes: np.ndarray, own: int) -> bool:
    # With no branch and no early exit, this loop becomes vector instructions.
    found = False
    for place in range(len(run)):
        found |= (run[place] > floor) & (codes[place] != own)
    return found


@subkernel
def _insert(rows: np.ndarray, values: np.ndarray, row: int, value: float) -> None:
    place = len(rows) - 1
    while place > 0 and values[place - 1] < value:
        rows[place], values[place] = rows[place - 1], values[place - 1]
        place -= 1
    rows[place], values[place] = row, value
