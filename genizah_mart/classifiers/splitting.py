"""The best split of one node on one feature (Quinlan 1993, with the 1996 charge for thresholds)."""

from typing import NamedTuple

import numpy as np

from genizah_mart.classifiers.cuts import (
    Splitter,
    bisect_cuts,
    list_many_class_cuts,
    list_two_class_cuts,
    scan_cuts,
    term,
)
from genizah_mart.classifiers.nodes import EPSILON
from genizah_mart.classifiers.partition import total_of
from genizah_mart.learning.kernels import subkernel


class Split(NamedTuple):
    """A feature's offer at a node."""

    gain: float  # In bits for each unit of the node's weight; -inf if there is no split.
    ratio: float
    place: int  # The last position left of a threshold, or the level that is singled out.


@subkernel
def _offer(
    table: np.ndarray, saved: float, branch_terms: float, known: float, total: float, place: int
) -> Split:
    """The gain and the gain ratio, for which the missing values count as one more branch."""
    information = term(table, total) - branch_terms - term(table, total - known)
    saved = saved if abs(saved) > EPSILON else 0.0
    return Split(saved / total, saved / information if information > EPSILON else 0.0, place)


@subkernel
def nominal_split(
    splitter: Splitter,
    rows: np.ndarray,
    cells: np.ndarray,
    first: int,
    n_levels: int,
    counts: np.ndarray,
    binary: bool,
) -> Split:
    """A branch for each level or, if `binary`, the best level against the rest.

    It reads and clears the weights of the feature's `cells`, which begin at `first`.
    """
    logs, table, known_counts = splitter.x_log_x, splitter.table[first:], splitter.by_class[0]
    k, total, known, base = np.uint64(len(counts)), 0.0, 0.0, 0.0
    for label in range(k):
        cell = np.uint64(n_levels) * k + label
        known_counts[label], table[cell] = counts[label] - table[cell], 0.0
        total, known = total + counts[label], known + known_counts[label]
        base -= term(logs, known_counts[label])
    base += term(logs, known)

    best, cost, branch_terms, n_large = Split(-np.inf, 0.0, 0), 0.0, 0.0, 0
    # Where levels outnumber rows, as identifiers do, only the rows' own levels are visited.
    for i in range(min(n_levels, len(rows))):
        level = i if n_levels <= len(rows) else (cells[rows[i]] - first) // len(counts)
        size, class_terms = 0.0, 0.0
        for label in range(k):
            cell = np.uint64(level) * k + label
            weight, table[cell] = table[cell], 0.0
            size, class_terms = size + weight, class_terms + term(logs, weight)
            if binary:
                class_terms += term(logs, known_counts[label] - weight)
        is_large = size > splitter.min_leaf - EPSILON
        if not binary:
            own = term(logs, size)
            cost, branch_terms, n_large = (
                cost + own - class_terms,
                branch_terms + own,
                n_large + is_large,
            )
        elif is_large and known - size > splitter.min_leaf - EPSILON:
            terms = term(logs, size) + term(logs, known - size)
            offer = _offer(logs, base - terms + class_terms, terms, known, total, level)
            margin = -EPSILON if level < best.place else EPSILON  # The first level wins a tie.
            if best.gain == -np.inf or offer.ratio > best.ratio + margin:
                best = offer
    if n_large < 2:
        return best
    return _offer(logs, base - cost, branch_terms, known, total, np.int64(0))


@subkernel
def numeric_split(
    splitter: Splitter,
    rows: np.ndarray,
    values: np.ndarray,
    gap: float,
    counts: np.ndarray,
    two_classes: bool,
) -> Split:
    """The threshold of greatest gain, between sorted values that are more than `gap` apart."""
    n_known = len(rows)
    while n_known and np.isnan(values[n_known - 1]):
        n_known -= 1
    if n_known == 0 or not values[0] + gap < values[n_known - 1]:
        return Split(-np.inf, 0.0, 0)
    if two_classes:
        n_cuts = list_two_class_cuts(splitter, rows[:n_known], values, gap)
    else:
        n_cuts = list_many_class_cuts(splitter, rows, values[:n_known], gap, counts)

    logs, left, total = splitter.x_log_x, splitter.left[:n_cuts], total_of(counts)
    known = splitter.left[n_cuts]
    smallest = max(splitter.min_leaf, min(25.0, 0.1 * known / splitter.n_declared_classes))
    first = count_below(left, smallest - EPSILON)
    last = count_below(left, known - smallest + EPSILON) - 1
    if first > last:
        return Split(-np.inf, 0.0, 0)

    charge, tie = np.log2(last - first + 1.0), EPSILON * total
    if two_classes:
        cut, saved = bisect_cuts(splitter, first, last, n_cuts, charge, tie)
    else:
        cut, saved = scan_cuts(splitter, first, last, n_cuts, tie)
    if saved - charge < tie:
        return Split(-np.inf, 0.0, 0)
    terms = term(logs, left[cut]) + term(logs, known - left[cut])
    return _offer(logs, saved - charge, terms, known, total, np.int64(splitter.place[cut]))


@subkernel
def count_below(ascending: np.ndarray, limit: float) -> int:
    """How many elements are at most `limit`. NaN, which is not, may fill the end."""
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) >> 1
        if ascending[middle] <= limit:
            low = middle + 1
        else:
            high = middle
    return low
