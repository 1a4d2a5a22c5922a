"""The working arrays of the search for a split, and the search for a numeric feature's best cut.

Entropies are kept multiplied by their weight, as sums of x log2 x, and are called costs.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.classifiers.nodes import EPSILON
from genizah_mart.classifiers.partition import copy, total_of
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import inlined, subkernel

_WHOLE_NUMBERS = np.arange(1 << 16)
_X_LOG_X = _WHOLE_NUMBERS * np.log2(np.maximum(_WHOLE_NUMBERS, 1))


@bundle
class Splitter(NamedTuple):
    """The settings and the working arrays of the search."""

    min_leaf: float
    n_declared_classes: int
    labels: np.ndarray  # uint32, by row.
    signed: np.ndarray  # By row: its weight here, negative outside the node's majority class.
    place: np.ndarray  # By cut: the last position on its left,
    left: np.ndarray  # the weight on its left,
    score: np.ndarray  # and the signed weight there or, with many classes, a part of its cost.
    pending: np.ndarray  # The ends of the stretches of cuts that are yet to be searched,
    pending_cost: np.ndarray  # and their costs.
    table: np.ndarray  # Weights by the cells of `Table.cells`. Zero between uses.
    by_class: np.ndarray  # Three rows for working.
    x_log_x: np.ndarray


def new_splitter(min_leaf: float, n_classes: int, labels: np.ndarray, n_cells: int) -> Splitter:
    """A splitter for `n_classes` declared classes, and nominal features of `n_cells` in all."""
    n_rows, n_used = len(labels), int(labels.max()) + 1
    return Splitter(
        min_leaf,
        n_classes,
        labels,
        signed=np.empty(n_rows),
        place=np.empty(n_rows, np.uint32),
        left=np.empty(n_rows),
        score=np.empty(n_rows),
        pending=np.empty(64, np.int64),
        pending_cost=np.empty(64),
        table=np.zeros(n_cells),
        by_class=np.empty((3, n_used)),
        x_log_x=_X_LOG_X,
    )


@inlined
def term(table: np.ndarray, weight: float) -> float:
    """x log2 x. Most weights are small whole numbers, whose terms are in the table."""
    whole = np.int64(weight)
    if (whole == weight) & (np.uint64(whole) < np.uint64(len(table))):
        return table[np.uint64(whole)]
    return weight * np.log2(weight) if weight >= EPSILON else 0.0


@subkernel
def cost_of(table: np.ndarray, counts: np.ndarray) -> float:
    """The entropy of class weights, times their sum."""
    cost = term(table, total_of(counts))
    for label in range(len(counts)):
        cost -= term(table, counts[label])
    return cost


@inlined
def list_two_class_cuts(
    splitter: Splitter, rows: np.ndarray, values: np.ndarray, gap: float
) -> np.int64:
    """List the cuts and count them. One more entry, past the end, has every row on its left."""
    n_cuts, left, balance, following = np.uint64(0), 0.0, 0.0, values[1:]
    signed, places, lefts, scores = splitter.signed, splitter.place, splitter.left, splitter.score
    for i in range(len(rows) - 1):
        weight = signed[rows[i]]
        left += abs(weight)
        balance += weight
        # The next row overwrites this entry unless it is a cut, which spares an `if`.
        places[n_cuts], lefts[n_cuts], scores[n_cuts] = i, left, balance
        n_cuts += np.uint64(values[i] + gap < following[i])
    weight = signed[rows[-1]]
    lefts[n_cuts], scores[n_cuts] = left + abs(weight), balance + weight
    return np.int64(n_cuts)


@inlined
def _two_class_counts(splitter: Splitter, cut: int) -> tuple[float, float]:
    left, balance = splitter.left[cut], splitter.score[cut]
    return (left + balance) / 2, (left - balance) / 2


@inlined
def _two_class_cost(table: np.ndarray, a: float, b: float, all_a: float, all_b: float) -> float:
    """The cost of sending weights `a` and `b` of the two classes left, and the rest right."""
    c, d = all_a - a, all_b - b
    left = term(table, a + b) - term(table, a) - term(table, b)
    return left + term(table, c + d) - term(table, c) - term(table, d)


@inlined
def bisect_cuts(
    splitter: Splitter, first: int, last: int, n_cuts: int, charge: float, tie: float
) -> tuple[int, float]:
    """The cut that a scan from left to right would pick, and the cost that it saves.

    Cost is concave in the two class weights on the left, so no cut between two others is cheaper
    than all four corners of the box that those two span. That rules out most stretches whole,
    and about the square root of the cuts are costed.
    """
    logs, pending, pending_cost = splitter.x_log_x, splitter.pending, splitter.pending_cost
    all_a, all_b = _two_class_counts(splitter, n_cuts)
    base = _two_class_cost(logs, 0.0, 0.0, all_a, all_b)
    for top, cut in enumerate((last, first)):
        a, b = _two_class_counts(splitter, cut)
        pending[top], pending_cost[top] = cut, _two_class_cost(logs, a, b, all_a, all_b)
    least = min(base - charge, pending_cost[0], pending_cost[1])
    top, low, low_cost, best, best_cost = 1, first, base, first, base
    while top >= 0:
        high, high_cost = pending[top], pending_cost[top]
        low_a, low_b = _two_class_counts(splitter, low)
        high_a, high_b = _two_class_counts(splitter, high)
        limit = least + 4 * tie  # Near ties decide which cut a scan keeps.
        if high - low > 1 and (
            min(low_cost, high_cost) < limit
            or _two_class_cost(logs, low_a, high_b, all_a, all_b) < limit
            or _two_class_cost(logs, high_a, low_b, all_a, all_b) < limit
        ):
            top += 1
            pending[top] = (low + high) >> 1
            a, b = _two_class_counts(splitter, pending[top])
            pending_cost[top] = _two_class_cost(logs, a, b, all_a, all_b)
            least = min(least, pending_cost[top])
        else:
            if high_cost < best_cost - tie:
                best, best_cost = high, high_cost
            top, low, low_cost = top - 1, high, high_cost
    return best, base - best_cost


@subkernel
def list_many_class_cuts(
    splitter: Splitter, rows: np.ndarray, values: np.ndarray, gap: float, counts: np.ndarray
) -> np.int64:
    """As for two classes. A row changes one class's terms, so time does not grow with classes."""
    logs, k, n_known = splitter.x_log_x, len(counts), len(values)
    moved, known, terms = splitter.by_class[0], splitter.by_class[1], splitter.by_class[2]
    copy(counts, known)
    for i in range(n_known, len(rows)):
        known[splitter.labels[rows[i]]] -= abs(splitter.signed[rows[i]])
    for label in range(k):
        moved[label], terms[label] = 0.0, term(logs, known[label])
    n_cuts, left, change = np.uint64(0), 0.0, 0.0
    for i in range(n_known):
        label, weight = splitter.labels[rows[i]], abs(splitter.signed[rows[i]])
        left += weight
        moved[label] += weight
        updated = term(logs, moved[label]) + term(logs, known[label] - moved[label])
        change += updated - terms[label]
        terms[label] = updated
        splitter.place[n_cuts], splitter.left[n_cuts], splitter.score[n_cuts] = i, left, change
        n_cuts += np.uint64(i + 1 < n_known and values[i] + gap < values[i + 1])
    return np.int64(n_cuts)


@subkernel
def scan_cuts(
    splitter: Splitter, first: int, last: int, n_cuts: int, tie: float
) -> tuple[int, float]:
    """The first of the best cuts, and the cost that it saves."""
    logs, known = splitter.x_log_x, splitter.left[n_cuts]
    whole, best, most = term(logs, known), first, 0.0
    for cut in range(first, last + 1):
        left = splitter.left[cut]
        saved = splitter.score[cut] + whole - term(logs, left) - term(logs, known - left)
        if saved > most + tie:
            best, most = cut, saved
    return best, most
