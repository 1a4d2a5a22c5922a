"""What a selector is fitted on: encoded columns, dense or sparse, with labels and weights."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, issparse
from sklearn.base import BaseEstimator

from genizah_mart.learning.encoding import (
    Labels,
    check_table,
    column_names,
    encode_labels,
    encode_training,
    encode_weights,
    refuse_infinity,
)

Floats = NDArray[np.float64]


class Data(NamedTuple):
    """A training set."""

    values: Any  # Rows by columns, with NaN for missing: an array in column order, or a csc_array.
    n_levels: NDArray[np.int32]  # By column; 0 if it is numeric.
    labels: Labels
    weights: Floats

    @property
    def is_sparse(self) -> bool:
        return issparse(self.values)

    def stored(self, j: int) -> tuple[Any, Floats]:
        """The rows of a column that are stored, and their values. The others are 0."""
        if not self.is_sparse:
            return slice(None), self.values[:, j]
        span = slice(*self.values.indptr[j : j + 2])
        return self.values.indices[span], self.values.data[span]

    def column(self, j: int) -> Floats:
        """One whole column."""
        rows, values = self.stored(j)
        if not self.is_sparse:
            return values
        column = np.zeros(len(self.weights))
        column[rows] = values
        return column


def encode_data(estimator: BaseEstimator, X: Any, y: Any, sample_weight: Any) -> Data:
    """Encode a training set, and record its columns on the estimator."""
    if issparse(X):
        values = csc_array(check_table(estimator, X, True, sparse=True), dtype=float, copy=True)
        values.sum_duplicates()
        values.eliminate_zeros()
        n_levels = np.zeros(values.shape[1], np.int32)
        if np.isinf(values.data).any():
            infinite = np.repeat(np.arange(len(n_levels)), np.diff(values.indptr))[
                np.isinf(values.data)
            ]
            refuse_infinity(np.bincount(infinite) > 0, column_names(estimator, len(n_levels)))
    else:
        values, schema = encode_training(estimator, X)
        n_levels = schema.n_levels
    n_rows = values.shape[0]
    return Data(values, n_levels, encode_labels(y, n_rows), encode_weights(sample_weight, n_rows))
