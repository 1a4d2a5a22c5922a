"""The training data of trees, sorted once for all of them."""

from typing import NamedTuple

import numpy as np

from genizah_mart.classifiers.splitting import count_below
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.encoding import Labels
from genizah_mart.learning.kernels import in_place, subkernel
from genizah_mart.learning.sorting import sort_columns

_BLOCK = 128


@bundle
class TreeTable(NamedTuple):
    """Encoded features and labels, with the numeric features also in ascending order."""

    columns: np.ndarray  # float64 (features, rows); NaN is missing.
    n_levels: np.ndarray  # int64, by feature; 0 if it is numeric.
    complete: np.ndarray  # bool, by feature: whether every row has a value.
    lane: np.ndarray  # int64, by feature: its place among the numeric or the nominal ones.
    order: np.ndarray  # int32 (numeric features, rows): the rows in ascending order,
    ascending: np.ndarray  # and their values.
    first_cell: np.ndarray  # int64, by nominal feature, then the end: where its cells begin.
    cells: np.ndarray  # (rows, nominal features): that, plus level times classes, plus class.
    labels: np.ndarray  # uint32, by row.
    n_classes: int
    n_declared_classes: int
    most_branches: int  # The most that any test can have.


def sort_table(
    values: np.ndarray, n_levels: np.ndarray, labels: Labels, n_jobs: int | None
) -> TreeTable:
    """Sort the numeric columns. Classes are renumbered in declared order, which settles ties."""
    numeric = n_levels == 0
    ordered = sort_columns(values if numeric.all() else values.T[numeric].T, n_jobs)
    codes = np.argsort(labels.order).astype(np.uint32)[labels.codes]
    nominal, n_classes = np.flatnonzero(n_levels), len(labels.classes)
    first_cell = np.cumsum([0, *(n_levels[nominal] + 1)], dtype=np.int64) * n_classes
    cells = np.empty((len(values), len(nominal)), np.uint32 if first_cell[-1] < 2**32 else np.int64)
    if len(nominal):
        _find_cells(values.T, nominal, first_cell, codes, n_classes, cells)
    return TreeTable(
        columns=values.T,
        n_levels=n_levels.astype(np.int64),
        complete=~np.isnan(values).any(axis=0),
        lane=np.where(numeric, np.cumsum(numeric), np.cumsum(~numeric)) - 1,
        order=ordered.order,
        ascending=ordered.values,
        first_cell=first_cell,
        cells=cells,
        labels=codes,
        n_classes=n_classes,
        n_declared_classes=labels.n_declared,
        most_branches=int(n_levels.max(initial=2)),
    )


@in_place
def _find_cells(
    columns: np.ndarray,
    nominal: np.ndarray,
    first_cell: np.ndarray,
    labels: np.ndarray,
    n_classes: int,
    cells: np.ndarray,
) -> None:
    """Missing is each feature's last level. Rows go in blocks, whose cells stay in the cache."""
    for start in range(0, len(labels), _BLOCK):
        block, classes = cells[start : start + _BLOCK], labels[start : start + _BLOCK]
        for lane in range(len(nominal)):
            column, first = columns[nominal[lane], start:], first_cell[lane]
            missing = np.float64(first_cell[lane + 1] - n_classes - first)
            for i in range(len(block)):
                cell = column[i] * n_classes
                block[i, lane] = first + np.int64(cell if cell < missing else missing) + classes[i]


@subkernel
def tally(
    table: TreeTable,
    wanted: np.ndarray,
    lanes: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    tallies: np.ndarray,
) -> None:
    """Add the rows' weights to their cells, in one pass for all the wanted nominal features."""
    n_lanes, cells = 0, table.cells
    for feature in range(len(table.n_levels)):
        lanes[n_lanes] = table.lane[feature]
        n_lanes += wanted[feature] & (table.n_levels[feature] > 0)
    for i in range(len(rows) if n_lanes else 0):
        own, weight = cells[rows[i]], weights[i]
        for turn in range(n_lanes):
            tallies[own[lanes[turn]]] += weight


@subkernel
def training_threshold(
    table: TreeTable, lane: int, weights: np.ndarray, below: float, above: float, gap: float
) -> float:
    """The greatest value in the whole training set that does not pass the middle of the cut.

    Values within a tenth of the gap count as equal here. Of equals, J48 shows the earliest row's.
    """
    order, ascending = table.order[lane], table.ascending[lane]
    close = gap / 10
    limit = below / 2 + above / 2 + 0.999 * close
    end = count_below(ascending, limit if below <= limit < above else below)
    greatest, threshold, earliest = -np.inf, below, len(order)
    while end and ascending[end - 1] >= below and greatest - ascending[end - 1] <= close:
        value = ascending[end - 1]
        first = position = count_below(ascending, np.nextafter(value, -np.inf))
        while position < end and weights[order[position]] == 0:
            position += 1
        if position < end and order[position] < earliest:
            greatest, threshold, earliest = max(greatest, value), value, order[position]
        end = first
    return threshold
