"""Fayyad and Irani's (1993) discretisation: split by entropy while the split pays for itself."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.classifiers.cuts import Splitter, bisect_cuts, new_splitter
from genizah_mart.classifiers.partition import clear, copy
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import subkernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]

# Cuts whose entropies differ by less than rounding error are tied, and the lowest wins.
_TIE = 1e-9


@bundle
class Runs(NamedTuple):
    """A sorted column as runs of rows of one class."""

    label: Ints
    size: Floats
    top: Floats  # The run's highest value; NaN if the next run shares it, so that no cut fits.
    n_below: Ints  # The number of distinct values before the run; one more entry for the end.
    is_end: NDArray[np.bool_]  # Whether an interval ends before the run.
    total: Floats  # By class, for working.
    left: Floats
    right: Floats
    splitter: Splitter  # For two classes.
    n_log_n: Floats  # n log2 n for each weight that can occur; empty unless those are whole.


def empty_runs(n_rows: int, n_classes: int, n_log_n: Floats) -> Runs:
    """Room for a column of `n_rows`."""
    label, n_below = np.zeros((2, n_rows + 1), np.int32)
    size, top = np.empty((2, n_rows + 1))
    by_class = np.empty((3, n_classes))
    return Runs(
        label,
        size,
        top,
        n_below,
        np.empty(n_rows + 1, bool),
        by_class[0],
        by_class[1],
        by_class[2],
        new_splitter(0.0, n_classes, np.zeros(n_rows + 1, np.uint32), 0),
        n_log_n,
    )


@subkernel
def find_runs(runs: Runs, values: Floats, labels: Ints, weights: Floats, n: int) -> int:
    """Merge neighbours of one class, as the best cut never lies between them. Count the runs."""
    label, size, top, n_below, tally = runs.label, runs.size, runs.top, runs.n_below, runs.left
    clear(tally)
    one, n_runs, n_tied, n_values, pure_label = np.uint64(1), np.uint64(0), np.uint64(0), 0, -1
    last_size = 0.0
    for i in range(n):
        is_last = i + 1 == n or values[i + 1] != values[i]
        if is_last and not n_tied and weights[i]:
            # A value with one row, which is the usual case. Whether its class is the last run's
            # cannot be predicted, so that is arithmetic and not an `if`.
            is_new = labels[i] != pure_label
            n_runs += np.uint64(is_new)
            last_size = size[n_runs - one] = last_size * (not is_new) + weights[i]
            pure_label = label[n_runs - one] = labels[i]
        else:
            if weights[i]:
                label[n_runs + n_tied] = labels[i]
                n_tied += np.uint64(tally[labels[i]] == 0)
                tally[labels[i]] += weights[i]
            if not (is_last and n_tied):
                continue
            if n_tied == one and label[n_runs] == pure_label:
                size[n_runs - one] += tally[pure_label]
                tally[pure_label] = 0
            else:
                pure_label = label[n_runs] if n_tied == one else -1
                for run in range(n_runs, n_runs + n_tied):
                    size[run], top[run] = tally[label[run]], np.nan
                    tally[label[run]] = 0
                n_runs += n_tied
            last_size = size[n_runs - one]
        n_tied, n_values = np.uint64(0), n_values + 1
        top[n_runs - one], n_below[n_runs] = values[i], n_values
    return np.int64(n_runs)  # type: ignore[return-value]


@subkernel
def mark_intervals(runs: Runs, n_runs: int) -> int:
    """Cut the leftmost open interval until it is final, then go on to the next. Count them."""
    for run in range(n_runs + 1):
        runs.is_end[run] = run == n_runs
    start, n_bins, n_cuts = np.int64(0), 0, 0  # A bare 0 would compile its callees twice.
    while start < n_runs:
        stop: Any = start + 1 if n_cuts > n_bins else n_runs
        while not runs.is_end[stop]:
            stop += 1
        cut = _best_cut(runs, start, stop)
        if cut > start and _pays(runs, start, cut, stop):
            runs.is_end[cut], n_cuts = True, n_cuts + 1
        else:
            start, n_bins = stop, n_bins + 1
    return n_bins


@subkernel
def _term(n_log_n: Floats, weight: float) -> float:
    if len(n_log_n):
        return n_log_n[np.uint32(weight)]
    return weight * np.log2(weight) if weight > 0 else 0.0


@subkernel
def _best_cut(runs: Runs, start: int, stop: int) -> int:
    """The run before which a cut leaves the least entropy, or `start` if none lessens it."""
    left, right, logs = runs.left, runs.right, runs.n_log_n
    if len(left) == 2:
        return _best_two_class_cut(runs, start, stop)
    _count(runs, start, stop, runs.total)
    clear(left)
    copy(runs.total, right)
    n_left, n_right = 0.0, _describe(logs, right)[0]
    best, least, change = start, _term(logs, n_right), 0.0
    for run in range(start, stop - 1):
        c, size = np.uint32(runs.label[run]), runs.size[run]
        before = _term(logs, left[c]) + _term(logs, right[c])
        left[c], right[c] = left[c] + size, right[c] - size
        change += _term(logs, left[c]) + _term(logs, right[c]) - before
        n_left, n_right = n_left + size, n_right - size
        bits = _term(logs, n_left) + _term(logs, n_right) - change
        if bits < least - _TIE and not np.isnan(runs.top[run]):
            best, least = run + 1, bits
    return best


@subkernel
def _best_two_class_cut(runs: Runs, start: int, stop: int) -> int:
    """The same by C4.5's search, which skips the cuts that save too little to name their place."""
    splitter, n_cuts, left, balance = runs.splitter, np.uint64(0), 0.0, 0.0
    labels, sizes, tops = runs.label[start:stop], runs.size[start:stop], runs.top[start:stop]
    places, lefts, scores = splitter.place, splitter.left, splitter.score
    for i in range(len(labels)):
        left, balance = left + sizes[i], balance + sizes[i] * (1 - 2 * labels[i])
        places[n_cuts], lefts[n_cuts], scores[n_cuts] = i, left, balance
        n_cuts += np.uint64(not np.isnan(tops[i]))
    end = np.int64(n_cuts) - 1  # The last entry has every run on its left.
    if end == 0:
        return start
    charge = np.log2(runs.n_below[stop] - runs.n_below[start] - 1.0)
    cut, saved = bisect_cuts(splitter, np.int64(0), end - 1, end, charge, np.float64(_TIE))
    return start + splitter.place[cut] + 1 if saved > charge else start


@subkernel
def _pays(runs: Runs, start: int, cut: int, stop: int) -> bool:
    """The MDL test of `_best_cut`'s cut: does it save more bits than it takes to describe?"""
    _count(runs, start, stop, runs.total)
    _count(runs, start, cut, runs.left)
    _count(runs, cut, stop, runs.right)
    n, k, entropy = _describe(runs.n_log_n, runs.total)
    n1, k1, entropy1 = _describe(runs.n_log_n, runs.left)
    n2, k2, entropy2 = _describe(runs.n_log_n, runs.right)
    # log2(3^k - 2), in a form that does not overflow with many classes.
    class_sets = k * np.log2(3.0) + np.log2(1 - 2 * np.exp(-k * np.log(3.0)))
    delta = class_sets - (k * entropy - k1 * entropy1 - k2 * entropy2)
    # The paper names the cut among n - 1 places. WEKA's scores show that it counts only the
    # places between distinct values.
    n_places = runs.n_below[stop] - runs.n_below[start] - 1.0
    return n * entropy - n1 * entropy1 - n2 * entropy2 > np.log2(n_places) + delta


@subkernel
def _count(runs: Runs, start: int, stop: int, counts: Floats) -> None:
    """The weight of each class in some runs."""
    labels, sizes = runs.label[start:stop], runs.size[start:stop]
    clear(counts)
    for i in range(len(labels)):
        counts[np.uint32(labels[i])] += sizes[i]


@subkernel
def _describe(n_log_n: Floats, counts: Floats) -> tuple[float, int, float]:
    """The total weight, the number of classes that have some, and their entropy."""
    n, k, bits = 0.0, 0, 0.0
    for c in range(len(counts)):
        n, k, bits = n + counts[c], k + (counts[c] > 0), bits + _term(n_log_n, counts[c])
    return n, k, (_term(n_log_n, n) - bits) / n
