"""The training data of trees, sorted once for all of them."""

from typing import NamedTuple

import numpy as np

from genizah_mart.classifiers.splitting import count_below
from genizah_mart.learning.encoding import Labels
from genizah_mart.learning.kernels import subkernel
from genizah_mart.learning.sorting import sort_columns


class Table(NamedTuple):
    """Encoded features and labels, with the numeric features also in ascending order."""

    columns: np.ndarray  # float64 (features, rows); NaN is missing.
    n_levels: np.ndarray  # int64, by feature; 0 if it is numeric.
    complete: np.ndarray  # bool, by feature: whether every row has a value.
    lane: np.ndarray  # int64, by feature: its place among the numeric or the nominal ones.
    order: np.ndarray  # int32 (numeric features, rows): the rows in ascending order,
    ascending: np.ndarray  # and their values.
    cells: np.ndarray  # uint32 (nominal features, rows): level times classes, plus class.
    labels: np.ndarray  # uint32, by row.
    n_classes: int
    n_declared_classes: int

    def most_branches(self) -> int:
        """The most branches that any test can have."""
        return int(self.n_levels.max(initial=2))


def sort_table(
    values: np.ndarray, n_levels: np.ndarray, labels: Labels, n_jobs: int | None
) -> Table:
    """Sort the numeric columns. Classes are renumbered in declared order, which settles ties."""
    numeric = n_levels == 0
    ordered = sort_columns(values if numeric.all() else values.T[numeric].T, n_jobs)
    codes = np.argsort(labels.order).astype(np.uint32)[labels.codes]
    cells = np.empty((np.count_nonzero(n_levels), len(values)), np.uint32)
    for row, j in zip(cells, np.flatnonzero(n_levels), strict=True):
        np.fmin(values[:, j], n_levels[j], out=row, casting="unsafe")  # Missing comes last.
    cells *= len(labels.classes)
    cells += codes
    return Table(
        columns=values.T,
        n_levels=n_levels.astype(np.int64),
        complete=~np.isnan(values).any(axis=0),
        lane=np.where(numeric, np.cumsum(numeric), np.cumsum(~numeric)) - 1,
        order=ordered.order,
        ascending=ordered.values,
        cells=cells,
        labels=codes,
        n_classes=len(labels.classes),
        n_declared_classes=labels.n_declared,
    )


@subkernel
def training_threshold(
    table: Table, lane: int, weights: np.ndarray, below: float, above: float, gap: float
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
