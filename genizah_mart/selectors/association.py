"""Association in a contingency table whose last row and column count missing values."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.learning.kernels import allocating, kernel, subkernel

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


@kernel
def measure(table: Floats) -> Association:
    """The measures, after missing values have been shared out among the known ones."""
    counts = _share_missing(table)
    rows, columns, total = _margins(counts, len(counts), counts.shape[1])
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
    (split, n_rows), (outcome, n_columns) = _entropy(rows, total), _entropy(columns, total)
    freedom = (n_rows - 1.0) * (n_columns - 1.0)
    return Association(chi_squared, gain, gain / split, 2 * gain / (split + outcome), freedom)


@allocating
def _share_missing(table: Floats) -> Floats:
    """Spread each missing count over the known values by their frequency (Hall, 1999)."""
    rows, columns, total = _margins(table, len(table) - 1, table.shape[1] - 1)
    known = np.empty((len(rows), len(columns)))
    for i in range(len(rows)):
        for j in range(len(columns)):
            shared = rows[i] * table[-1, j] + columns[j] * table[i, -1]
            shared += table[i, j] * table[-1, -1]
            known[i, j] = table[i, j] + shared / total if total else 0.0
    return known


@allocating
def _margins(counts: Floats, n_rows: int, n_columns: int) -> tuple[Floats, Floats, float]:
    rows, columns, total = np.zeros(n_rows), np.zeros(n_columns), 0.0
    for i in range(len(rows)):
        for j in range(len(columns)):
            rows[i] += counts[i, j]
            columns[j] += counts[i, j]
        total += rows[i]
    return rows, columns, total


@subkernel
def _entropy(counts: Floats, total: float) -> tuple[float, int]:
    """The entropy, and the number of counts that are not 0."""
    bits, n_used = 0.0, 0
    for count in counts:
        if count > 0:
            bits -= count / total * np.log2(count / total)
            n_used += 1
    return bits, n_used
