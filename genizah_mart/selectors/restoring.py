"""Give features back to a selection, until a nearest-neighbour classifier no longer misses them."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from sklearn.utils.extmath import row_norms, safe_sparse_dot
from threadpoolctl import threadpool_limits

from genizah_mart.learning.threads import thread_map
from genizah_mart.selectors.data import Data, Floats
from genizah_mart.selectors.discretise import discretise
from genizah_mart.selectors.folds import Rows
from genizah_mart.selectors.ledger import Masks

_MOST_QUERIES = 5000
# Among few rows a nearest neighbour is too coarse to miss a feature, so all of these are searched.
_MOST_ROWS = 100_000
_STEPS_ASSOCIATED, _STEPS_OTHER = 8, 2
_SIGNIFICANCE = 0.01
_STANDARD_ERRORS = 2.6  # One-sided 95%, for all ten steps together.
_TEST_ROWS = 10_000  # The limit must hold on a test of this size, which has its own chance error.
_QUERIES, _TILE = 500, 1024  # The distances in hand, which stay in the cache.


class _Batch(NamedTuple):
    """The columns that come back together, as rows by columns."""

    numbers: Any  # float32, dense or sparse.
    half_norms: NDArray[np.float32]  # Half of each row's squared length in `numbers`.
    levels: Floats

    def add_closeness(self, queries: slice, rows: slice, closeness: NDArray[np.float32]) -> None:
        """Take away half the squared distances, less a term that depends on the query alone."""
        closeness += safe_sparse_dot(self.numbers[queries], self.numbers[rows].T, dense_output=True)
        closeness -= self.half_norms[rows]
        for column in self.levels.T:
            closeness -= np.float32(0.5) * (column[queries, None] != column[rows])


def restore(
    data: Data, support: Masks, rows: Rows, units: Rows, max_loss: float, n_jobs: int | None
) -> Masks:
    """`support`, with as many more features as it takes to lose at most `max_loss` of accuracy.

    The first of `rows` are each classed by the nearest row of another of `units`. The loss against
    all features must be safely under the limit, with numbers as given and scaled to their range.
    """
    rows = rows[:_MOST_ROWS]
    spans, variances = np.array([_spread(data, j) for j in range(len(support))]).T
    is_numeric = data.n_levels == 0
    scalings = [
        np.where(is_numeric, spans[is_numeric].max(initial=0), 1),
        np.where(is_numeric, spans, 1),
    ]
    scalings = [1 / np.where(span > 0, span, 1) for span in np.unique(scalings, axis=0)]
    steps = _plan(data, support, [variances * (spans * scale) ** 2 for scale in scalings], n_jobs)
    if len(steps) == 1:
        return support
    codes, weights, units = data.labels.codes[rows], data.weights[rows], units[rows]
    bounds = []
    for scale in scalings:
        found = _nearest([_take(data, rows, step, scale) for step in steps], units, n_jobs)
        asked = slice(found.shape[1])
        bounds.append(_loss_bounds(codes[found] == codes[asked], weights[asked], units[asked]))
    n_steps = np.argmax(np.max(bounds, axis=0) <= max_loss) + 1
    return np.isin(np.arange(len(support)), np.hstack(steps[:n_steps]))


def _spread(data: Data, j: int) -> tuple[float, float]:
    """A column's range, and its variance at a range of 1. Two levels are 1 apart."""
    values = data.stored(j)[1]
    if data.n_levels[j]:
        shares = np.unique(values, return_counts=True)[1] / len(values)
        return 1.0, float(1 - shares @ shares) / 2
    n_zeros, known = len(data.weights) - len(values), values[~np.isnan(values)]
    known, counts = np.append(known, 0), np.append(np.ones(len(known)), n_zeros)
    if not counts.any() or not (span := np.ptp(known[counts > 0])):
        return 0.0, 0.0
    known /= span
    return span, float(np.cov(known, aweights=counts, bias=True))


def _plan(data: Data, support: Masks, variances: list[Floats], n_jobs: int | None) -> list[Rows]:
    """The selection, then the columns of each step.

    First come those that tell something of the class alone, and first among them those that have
    the greatest share in either kind of distance. A constant column never comes back.
    """
    shares = np.max([each / (each.sum() or 1) for each in variances], axis=0)
    order = np.argsort(-shares, kind="stable")
    order = order[~support[order] & (shares[order] > 0)]
    is_associated = discretise(data, [], n_jobs).p_values()[order] < _SIGNIFICANCE
    steps = [
        *np.array_split(order[is_associated], _STEPS_ASSOCIATED),
        *np.array_split(order[~is_associated], _STEPS_OTHER),
    ]
    return [np.flatnonzero(support), *filter(len, steps)]


def _take(data: Data, rows: Rows, columns: Rows, scale: Floats) -> _Batch:
    """A missing number counts as its column's median, and a missing level as one more level."""
    numeric, nominal = (columns[kind[columns]] for kind in (data.n_levels == 0, data.n_levels > 0))
    if data.is_sparse:
        numbers = csr_array(data.values[:, numeric] @ diags_array(scale[numeric]), dtype=np.float32)
        numbers, levels = numbers[rows], np.empty((len(rows), 0))
        numbers.data = np.nan_to_num(numbers.data)
    else:
        numbers = np.empty((len(rows), len(numeric)), np.float32, order="F")
        for place, j in enumerate(numeric):
            column = data.values[:, j][rows]
            known = column[~np.isnan(column)][:_MOST_QUERIES]
            # Centring also keeps a product and a norm from cancelling each other's digits.
            numbers[:, place] = (column - (np.median(known) if len(known) else 0)) * scale[j]
        np.copyto(numbers, 0, where=np.isnan(numbers))
        levels = np.nan_to_num(data.values[np.ix_(rows, nominal)], nan=-1)
    return _Batch(numbers, row_norms(numbers, squared=True) / 2, np.asfortranarray(levels))


def _nearest(steps: list[_Batch], units: Rows, n_jobs: int | None) -> Rows:
    """Steps by queries: the nearest row of another unit, in the columns up to that step.

    Squared distances add up over columns, so all the steps cost little more than the last alone.
    """

    def find(queries: slice) -> Rows:
        own = units[queries]
        nearest, best = (
            np.zeros((len(steps), len(own)), np.intp),
            np.full((len(steps), len(own)), -np.inf),
        )
        for start in range(0, len(units), _TILE):
            rows = slice(start, start + _TILE)
            closeness = np.where(own[:, None] == units[rows], np.float32(-np.inf), np.float32(0))
            for k, step in enumerate(steps):
                step.add_closeness(queries, rows, closeness)
                closest = closeness.argmax(axis=1)
                offered = closeness[np.arange(len(own)), closest]
                nearest[k] = np.where(offered > best[k], start + closest, nearest[k])
                best[k] = np.maximum(offered, best[k])
        return nearest

    n_queries = min(len(units), _MOST_QUERIES)
    blocks = [slice(*ends) for ends in pairwise([*range(0, n_queries, _QUERIES), n_queries])]
    with threadpool_limits(1, user_api="blas"):
        return np.hstack(thread_map(find, blocks, n_jobs))


def _loss_bounds(is_right: Masks, weights: Floats, units: Rows) -> Floats:
    """The most that each step may lose against the last. `is_right` is steps by queries."""
    losses = (1.0 * is_right[-1] - is_right[:-1]) * weights / weights.sum()
    # The rows of a unit err together. One more error is allowed for: few rows may show none.
    errors = [np.linalg.norm([*np.bincount(units, loss), 1 / len(units)]) for loss in losses]
    margins = _STANDARD_ERRORS * np.sqrt(1 + len(units) / _TEST_ROWS) * np.array(errors)
    return np.append(losses.sum(axis=1) + margins, 0)
