"""Put every column in bins, on several samples of the rows, and measure the bins against the class.

A numeric column is sorted once for all samples. Of a sparse one only the stored values are read.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from genizah_mart.classifiers.partition import clear
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, subkernel
from genizah_mart.learning.sorting import argsort_rows
from genizah_mart.learning.threads import thread_map
from genizah_mart.selectors.association import (
    Association,
    Contingency,
    clear_counts,
    empty_contingency,
    measure,
)
from genizah_mart.selectors.data import Data, Floats
from genizah_mart.selectors.intervals import Ints, Runs, empty_runs, find_runs, mark_intervals

_VALUES_PER_BLOCK = 120_000  # Enough to outweigh Python's share, and few enough for the cache.
_MOST_TABULATED = 2**24


class Bins(NamedTuple):
    """The discretisation of all columns on all samples."""

    measures: Floats  # Columns by samples by the fields of `Association`.
    n_cuts: NDArray[np.int64]  # Columns by samples. A nominal column has one between all levels.
    first_cut: NDArray[np.int64]  # Columns by samples: where a numeric column's start in `cuts`.
    cuts: Floats  # The highest value in each bin but the last.

    def scores(self, name: str) -> Floats:
        """One measure, samples by columns."""
        return self.measures[:, :, Association._fields.index(name)].T

    def p_values(self) -> Floats:
        """Those of chi-squared, on all rows."""
        return chdtrc(np.maximum(self.scores("freedom")[0], 1), self.scores("chi_squared")[0])

    def tops(self, column: int, sample: int) -> Floats:
        """The cuts of a numeric column."""
        return self.cuts[self.first_cut[column, sample] :][: self.n_cuts[column, sample]]


@bundle
class _Samples(NamedTuple):
    """The labels, and the sets of rows that are each discretised on their own."""

    codes: Ints
    weights: Floats  # Samples by rows.
    totals: Floats  # Samples by classes.


@bundle
class _ColumnBlock(NamedTuple):
    """Some numeric columns, end to end."""

    values: Floats
    starts: NDArray[np.int64]  # Where each begins, and where the last ends.
    order: NDArray[np.uint32]  # For each, the places within it in ascending order, NaN last.
    rows: NDArray[np.int64]  # The row of each value. Empty if every row is stored.


@bundle
class _Sorted(NamedTuple):
    """One column in ascending order. The zeros that are not stored are one entry for each class."""

    values: Floats
    labels: Ints
    rows: NDArray[np.int64]  # -1 for such an entry.
    weights: Floats


def discretise(data: Data, row_sets: Sequence[NDArray[np.intp]], n_jobs: int | None) -> Bins:
    """The first sample is all rows, and the others are `row_sets`."""
    n_rows, codes = len(data.weights), data.labels.codes
    weights = np.array(
        [data.weights, *(np.bincount(rows, minlength=n_rows) * data.weights for rows in row_sets)]
    )
    samples = _Samples(codes, weights, np.array([np.bincount(codes, each) for each in weights]))
    most, n_classes = samples.totals.sum(axis=1).max(), samples.totals.shape[1]
    is_tabulated = most < _MOST_TABULATED and (data.weights == data.weights.round()).all()
    counts = np.arange(most + 1 if is_tabulated else 0.0)
    n_log_n = counts * np.log2(np.maximum(counts, 1))
    shape = len(data.n_levels), len(weights)
    measures, n_cuts = np.empty((*shape, len(Association._fields))), np.zeros(shape, np.int64)

    def cut(columns: NDArray[np.intp]) -> Floats:
        block = _sorted_block(data, columns)
        room = np.diff(block.starts).max() + n_classes
        column = _Sorted(
            np.empty(room), np.empty(room, np.int32), np.empty(room, np.int64), np.empty(room)
        )
        found = measures[columns], n_cuts[columns], np.empty((len(block.values) + 1) * len(weights))
        _cut_block(
            block,
            samples,
            column,
            empty_runs(room, n_classes, n_log_n),
            empty_contingency(room, n_classes),
            *found,
        )
        measures[columns], n_cuts[columns] = found[:2]
        return found[2][: found[1].sum()].copy()

    numeric = np.flatnonzero(data.n_levels == 0)
    n_blocks = min(
        len(numeric), 1 + data.values.size * len(numeric) // shape[0] // _VALUES_PER_BLOCK
    )
    cuts = thread_map(cut, np.array_split(numeric, n_blocks) if n_blocks else [], n_jobs)
    first_cut = n_cuts.cumsum().reshape(shape) - n_cuts
    if len(nominal := np.flatnonzero(data.n_levels)):
        n_cuts[nominal] = data.n_levels[nominal, None] - 1
        table = empty_contingency(data.n_levels.max(), n_classes)
        _measure_levels(
            data.values.T, data.n_levels, samples, table, table.counts.ravel(), measures
        )
    return Bins(measures, n_cuts, first_cut, np.hstack([[], *cuts]))


def _sorted_block(data: Data, columns: NDArray[np.intp]) -> _ColumnBlock:
    if not data.is_sparse:
        are_adjacent = columns[-1] - columns[0] < len(columns)
        values = data.values.T[slice(columns[0], columns[-1] + 1) if are_adjacent else columns]
        starts = np.arange(len(columns) + 1) * values.shape[1]
        return _ColumnBlock(values.ravel(), starts, argsort_rows(values).ravel(), np.arange(0))
    part = data.values[:, columns[0] : columns[-1] + 1]
    starts = part.indptr.astype(np.int64)
    first = starts[:-1].repeat(np.diff(starts))
    order = (np.lexsort((part.data, first)) - first).astype(np.uint32)
    # One more entry, lest a block without any be taken for a dense one.
    return _ColumnBlock(part.data, starts, order, np.append(part.indices, 0).astype(np.int64))


@in_place
def _measure_levels(
    columns: Floats,
    n_levels: Ints,
    samples: _Samples,
    table: Contingency,
    cells: Floats,
    measures: Floats,
) -> None:
    """Measure the nominal columns. `cells` are the table's counts, end to end."""
    codes, n_classes, width = samples.codes, len(table.column_sums), table.counts.shape[1]
    for j in range(len(columns)):
        column, missing = columns[j], np.float64(n_levels[j])
        for sample in range(len(samples.weights) if missing else 0):
            weights = samples.weights[sample]
            clear_counts(table, np.int64(n_levels[j]), n_classes)
            for row in range(len(column)):
                level = np.int64(column[row] if column[row] < missing else missing)
                cells[np.uint64(level * width + codes[row])] += weights[row]
            for field, value in enumerate(measure(table, np.int64(n_levels[j]), n_classes)):
                measures[j, sample, field] = value


@in_place
def _cut_block(
    block: _ColumnBlock,
    samples: _Samples,
    column: _Sorted,
    runs: Runs,
    table: Contingency,
    measures: Floats,
    n_cuts: NDArray[np.int64],
    cuts: Floats,
) -> None:
    n_classes, n_written = samples.totals.shape[1], 0
    for j in range(len(measures)):
        n, n_known = _line_up(block, j, samples.codes, n_classes, column)
        for sample in range(len(samples.weights)):
            _weigh(
                column,
                n,
                samples.weights[sample],
                samples.totals[sample],
                len(block.rows) > 0,
                runs.left,
            )
            n_runs = find_runs(runs, column.values, column.labels, column.weights, n_known)
            n_bins = mark_intervals(runs, n_runs)
            clear_counts(table, n_bins, n_classes)
            current = 0
            for run in range(n_runs if n_bins > 1 else 0):
                table.counts[current, runs.label[run]] += runs.size[run]
                cuts[n_written + current] = runs.top[run]
                current += runs.is_end[run + 1]
            for i in range(n_known, n):
                table.counts[n_bins, column.labels[i]] += column.weights[i]
            for field, value in enumerate(measure(table, n_bins, n_classes)):
                measures[j, sample, field] = value
            n_cuts[j, sample] = n_bins - 1 if n_bins else 0
            n_written += n_cuts[j, sample]


@subkernel
def _line_up(
    block: _ColumnBlock, j: int, codes: Ints, n_classes: int, column: _Sorted
) -> tuple[int, int]:
    """Put a column in order. Count its entries, and those that are not missing."""
    start, end, is_sparse = block.starts[j], block.starts[j + 1], len(block.rows) > 0
    values, order, rows = block.values[start:end], block.order[start:end], block.rows[start:end]
    n_zeros, n_negative, n_known = n_classes * is_sparse, 0, len(order)
    while n_known and np.isnan(values[order[n_known - 1]]):
        n_known -= 1
    while is_sparse and n_negative < n_known and values[order[n_negative]] < 0:
        n_negative += 1
    to_values, to_labels, to_rows = column.values, column.labels, column.rows
    for i in range(len(order) if is_sparse else 0):
        place, to = np.uint64(order[i]), np.uint64(i if i < n_negative else i + n_zeros)
        to_values[to], to_labels[to], to_rows[to] = values[place], codes[rows[place]], rows[place]
    for i in range(0 if is_sparse else len(order)):
        row = order[i]
        to_values[i], to_labels[i], to_rows[i] = values[row], codes[row], row
    for label in range(n_zeros):
        at = n_negative + label
        to_values[at], to_labels[at], to_rows[at] = 0.0, label, -1
    return len(order) + n_zeros, n_known + n_zeros


@subkernel
def _weigh(
    column: _Sorted, n: int, weights: Floats, totals: Floats, is_sparse: bool, stored: Floats
) -> None:
    """Give each entry its weight in one sample. The zeros have what the stored rows lack."""
    own, rows = column.weights, column.rows
    for i in range(n):
        own[i] = weights[np.uint64(max(rows[i], 0))]
    if is_sparse:
        clear(stored)
        for i in range(n):
            stored[column.labels[i]] += column.weights[i] * (column.rows[i] >= 0)
        for i in range(n):
            if column.rows[i] < 0:
                total = totals[column.labels[i]]
                rest = total - stored[column.labels[i]]
                column.weights[i] = rest if rest > 1e-12 * total else 0.0
