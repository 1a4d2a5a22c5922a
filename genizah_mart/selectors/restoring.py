"""Give features back to a selection, until a nearest-neighbour classifier no longer misses them."""

import numpy as np
from numpy.typing import NDArray

from genizah_mart.learning.threads import thread_map
from genizah_mart.selectors.data import Data
from genizah_mart.selectors.discretise import discretise
from genizah_mart.selectors.folds import Rows
from genizah_mart.selectors.ledger import Masks
from genizah_mart.selectors.neighbours import DenseSpace, Nearest

_MOST_ROWS = 3000  # Time grows with their square,
_MOST_VALUES = 3_000_000  # and with the columns.
_N_STEPS = 8
_STANDARD_ERRORS = 2
_SIGNIFICANCE = 0.01


def restore(
    data: Data, support: Masks, max_loss: float, rng: np.random.RandomState, n_jobs: int | None
) -> Masks:
    """`support`, with as many more features as it takes to lose at most `max_loss` of accuracy.

    Each row of a sample is classed by its nearest other row. The loss against all features must
    be under the limit by two standard errors. Only features that tell something of
    the class come back, and first those that vary most.
    """
    dropped = np.flatnonzero(~support & (discretise(data, [], n_jobs).p_values() < _SIGNIFICANCE))
    if not len(dropped):
        return support
    n_rows = min(_MOST_ROWS, max(100, _MOST_VALUES // len(support)))
    rows = np.sort(rng.permutation(np.flatnonzero(data.weights))[:n_rows])
    values = data.values[rows].toarray() if data.is_sparse else data.values[rows]
    codes, weights = data.labels.codes[rows], data.weights[rows] / data.weights[rows].sum()

    def space_of(mask: Masks) -> DenseSpace:
        return DenseSpace(values[:, mask], data.n_levels[mask], np.arange(len(rows)))

    def is_right(space: DenseSpace) -> NDArray[np.bool_]:
        return codes[_nearest(space, len(rows), n_jobs)] == codes

    whole = space_of(np.ones_like(support))
    with_all, spread = is_right(whole), np.nan_to_num(whole.columns).std(axis=1)
    support, dropped = support.copy(), dropped[np.argsort(-spread[dropped], kind="stable")]
    for returning in np.array_split(dropped, min(_N_STEPS, len(dropped))):
        losses = weights * (1.0 * with_all - is_right(space_of(support)))
        if losses.sum() + _STANDARD_ERRORS * np.linalg.norm(losses) <= max_loss:
            break
        support[returning] = True
    return support


def _nearest(space: DenseSpace, n_rows: int, n_jobs: int | None) -> Rows:
    def find(queries: Rows) -> Rows:
        shape = len(queries), 1, 1
        nearest = Nearest(np.full(shape, -1), np.full(shape, np.inf), np.array([0, n_rows]))
        space.find(queries, nearest)
        return nearest.rows.ravel()

    return np.hstack(thread_map(find, np.array_split(np.arange(n_rows), 1 + n_rows // 500), n_jobs))
