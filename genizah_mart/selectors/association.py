"""Association in a contingency table whose last row and column count missing values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.classifiers.partition import clear
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import subkernel

Floats = NDArray[np.float64]

# Information below this many bits is rounding error.
_NOTHING = 1e-12


class Association(NamedTuple):
    """How much a table's rows say about its columns."""

    chi_squared: float
    info_gain: float
    gain_ratio: float
    symmetrical_uncertainty: float
    freedom: float  # The degrees of freedom of chi-squared.


@bundle
class Contingency(NamedTuple):
    """Room for a table. Only the corner that is in use is touched."""

    counts: Floats
    row_sums: Floats
    column_sums: Floats


def empty_contingency(n_rows: int, n_columns: int) -> Contingency:
    """Room for up to this many known values of each kind."""
    counts = np.empty((n_rows + 1, n_columns + 1))
    return Contingency(counts, np.empty(n_rows), np.empty(n_columns))


@subkernel
def clear_counts(table: Contingency, n_rows: int, n_columns: int) -> None:
    """Start a table of this many known values of each kind."""
    for i in range(n_rows + 1):
        clear(table.counts[i, : n_columns + 1])


@subkernel
def measure(table: Contingency, n_rows: int, n_columns: int) -> Association:
    """The measures, after missing values have been shared out among the known ones."""
    counts, rows, columns = table.counts, table.row_sums[:n_rows], table.column_sums[:n_columns]
    _share_missing(counts, rows, columns)
    total = _add_up(counts, rows, columns)
    chi_squared, gain = 0.0, 0.0
    for i in range(len(rows)):
        for j in range(len(columns)):
            if rows[i] > 0 and columns[j] > 0:
                expected = rows[i] * columns[j] / total
                chi_squared += (counts[i, j] - expected) ** 2 / expected
                if counts[i, j] > 0:
                    gain += counts[i, j] / total * np.log2(counts[i, j] / expected)
    if gain < _NOTHING:
        return Association(0.0, 0.0, 0.0, 0.0, 0.0)
    (split, used_rows), (outcome, used_columns) = _entropy(rows, total), _entropy(columns, total)
    freedom = (used_rows - 1.0) * (used_columns - 1.0)
    return Association(chi_squared, gain, gain / split, 2 * gain / (split + outcome), freedom)


@subkernel
def _share_missing(counts: Floats, rows: Floats, columns: Floats) -> None:
    """Spread each missing count over the known values by their frequency (Hall, 1999)."""
    total, no_row, no_column = _add_up(counts, rows, columns), len(rows), len(columns)
    for i in range(len(rows) if total else 0):
        for j in range(len(columns)):
            shared = rows[i] * counts[no_row, j] + columns[j] * counts[i, no_column]
            counts[i, j] += (shared + counts[i, j] * counts[no_row, no_column]) / total


@subkernel
def _add_up(counts: Floats, rows: Floats, columns: Floats) -> float:
    """Fill in the margins of the known values, and return their total."""
    clear(rows)
    clear(columns)
    total = 0.0
    for i in range(len(rows)):
        for j in range(len(columns)):
            rows[i] += counts[i, j]
            columns[j] += counts[i, j]
        total += rows[i]
    return total


@subkernel
def _entropy(counts: Floats, total: float) -> tuple[float, int]:
    """The entropy, and the number of counts that are not 0."""
    bits, n_used = 0.0, 0
    for count in counts:
        if count > 0:
            bits -= count / total * np.log2(count / total)
            n_used += 1
    return bits, n_used
