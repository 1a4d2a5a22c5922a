"""Arrays, frames, labels and weights as the numbers that kernels read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from narwhals.dependencies import (
    is_pandas_dataframe,
    is_pandas_series,
    is_polars_dataframe,
    is_polars_series,
    is_pyarrow_table,
)
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import (
    check_array,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from genizah_mart.learning.columns import Nominal, conform, read_column, read_plain_numbers

_MOST_FOR_SHARES = 1.001  # A sum of 1, with room for rounding.


@dataclass(frozen=True)
class Schema:
    """The columns that an estimator was fitted on."""

    names: tuple[str, ...]  # As given; x0, x1, ... where the input has none.
    levels: tuple[tuple[Any, ...] | None, ...]  # What each code stands for; None if numeric.
    float_types: tuple[type, ...]  # np.float32 or np.float16 for such a column, else np.float64.
    is_misnamed: bool  # Whether it was a frame whose names are not text, and so were replaced.

    @property
    def n_levels(self) -> NDArray[np.int32]:
        """The number of levels of each column, 0 for a numeric one."""
        return np.array([len(levels or ()) for levels in self.levels], dtype=np.int32)

    @cached_property
    def lookalikes(self) -> dict[str, str]:
        """For each name that differs from another only in the case of A to Z, that other."""
        first: dict[bytes, int] = {}
        alike: dict[str, str] = {}
        for j, name in enumerate(self.names):
            if (earlier := first.setdefault(name.encode().lower(), j)) != j:
                alike |= {name: self.names[earlier], self.names[earlier]: name}
        return alike


class Labels(NamedTuple):
    """A classification target."""

    classes: NDArray[Any]  # The labels that occur, sorted, as `classes_` must be.
    codes: NDArray[np.int32]  # Each row's index into `classes`.
    order: NDArray[np.int32]  # Indices into `classes` in declared order, for breaking ties.
    n_declared: int  # The number of classes, with declared ones that never occur.
    name: str


def encode_training(estimator: BaseEstimator, X: Any) -> tuple[NDArray[np.float64], Schema]:
    """Encode X, and set `schema_`, `n_features_in_` and `feature_names_in_` on the estimator.

    The matrix is rows by columns with NaN for missing. It is a fresh array in column order,
    so its transpose is what kernels take.
    """
    X = check_table(estimator, X, reset=True)
    names, dtypes = column_names(estimator, X.shape[1]), _dtypes(X)
    levels: list[tuple[Any, ...] | None] = [None] * len(names)
    values, unread = read_plain_numbers(X, dtypes)
    for j, source in unread.items():
        column = read_column(source, names[j], dtypes[j])
        if isinstance(column, Nominal):
            levels[j] = column.levels
            values[:, j] = column.codes
            if column.codes.dtype.kind == "i" and column.codes.min() < 0:
                values[:, j][column.codes < 0] = np.nan
        else:
            values[:, j] = column
    refuse_infinity(np.isinf(values).any(axis=0), names)
    is_misnamed = is_pandas_dataframe(X) and not hasattr(estimator, "feature_names_in_")
    estimator.schema_ = Schema(names, tuple(levels), _float_types(dtypes), is_misnamed)
    return values, estimator.schema_


def refuse_infinity(infinite: Any, names: Sequence[str]) -> None:
    """Name the first column that is marked as holding infinity."""
    if infinite.any():
        raise ValueError(
            f"Column {names[int(infinite.argmax())]!r} contains infinity. "
            "Replace it with a finite number, or with NaN for missing."
        )


def encode_query(
    estimator: BaseEstimator, X: Any, thresholds: Callable[[int], Any] | None = None
) -> NDArray[np.float64]:
    """Encode X by a fitted estimator's `schema_`. Levels that it has not seen are missing.

    Numbers are compared in the coarser of their two precisions. So a column is rounded as it was
    in training; and where it is coarser now, a value that equals one of the column's `thresholds`
    in that precision becomes the threshold.
    """
    check_is_fitted(estimator, "schema_")
    X = check_table(estimator, X, reset=False)
    schema: Schema = estimator.schema_
    dtypes = _dtypes(X)
    values, unread = read_plain_numbers(X, dtypes)
    for j, (name, levels) in enumerate(zip(schema.names, schema.levels, strict=True)):
        if j in unread or levels is not None:
            column = read_column(unread[j], name, dtypes[j]) if j in unread else values[:, j]
            values[:, j] = conform(column, name, levels)
    for j, (then, now) in enumerate(zip(schema.float_types, _float_types(dtypes), strict=True)):
        if then is not now and schema.levels[j] is None:
            _match_precision(values[:, j], then, now, thresholds(j) if thresholds else [])
    return values


def _match_precision(column: NDArray[np.float64], then: Any, now: Any, thresholds: Any) -> None:
    with np.errstate(over="ignore"):
        if np.dtype(then).itemsize < np.dtype(now).itemsize:
            column[:] = column.astype(then)
        elif len(thresholds):
            exact = np.unique(thresholds)
            rounded = exact.astype(now).astype(np.float64)
            nearest = np.minimum(np.searchsorted(rounded, column), len(exact) - 1)
            np.copyto(column, exact[nearest], where=rounded[nearest] == column)


def _dtypes(X: Any) -> list[Any]:
    return [X.dtype] * X.shape[1] if isinstance(X, np.ndarray) else list(X.dtypes)


def _float_types(dtypes: list[Any]) -> tuple[type, ...]:
    if isinstance(dtypes[0], pl.DataType):
        narrow = {pl.Float32: np.float32, pl.Float16: np.float16}
        return tuple([narrow.get(type(dtype), np.float64) for dtype in dtypes])
    sizes = [getattr(dtype, "itemsize", 8) if dtype.kind == "f" else 8 for dtype in dtypes]
    return tuple([{2: np.float16, 4: np.float32}.get(size, np.float64) for size in sizes])


def encode_labels(y: Any, n_rows: int) -> Labels:
    """Encode one class label for each of `n_rows` rows."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if (is_polars_dataframe(y) or is_pandas_dataframe(y)) and y.shape[1] == 1:
        y = y.to_series() if is_polars_dataframe(y) else y.iloc[:, 0]
    name = getattr(y, "name", None)
    if not (is_polars_series(y) or is_pandas_series(y)):
        y = column_or_1d(_keep_types(y), warn=True)
    if len(y) != n_rows:
        raise ValueError(f"Found inconsistent numbers of samples: {n_rows} in X and {len(y)} in y.")
    column = read_column(y, "y")
    if isinstance(column, np.ndarray):
        column = _whole_numbers(column, y)
    if column.codes.min() < 0:
        raise ValueError("Input y contains NaN or null. Drop the rows that have no label.")
    used = np.flatnonzero(np.bincount(column.codes))
    labels = [column.levels[code] for code in used]
    if isinstance(y.iloc[0] if is_pandas_series(y) else y[0], bytes):
        labels = [label.encode(errors="surrogateescape") for label in labels]
    text_type = y.dtype if isinstance(y, np.ndarray) else object
    declared = np.array(labels, dtype=text_type if isinstance(labels[0], str | bytes) else None)
    classes, order = np.unique(declared, return_inverse=True)
    position = np.zeros(len(column.levels), dtype=np.int32)
    position[used] = order
    title = name if isinstance(name, str) and name else "class"
    return Labels(classes, position[column.codes], position[used], len(column.levels), title)


def encode_weights(sample_weight: Any, n_rows: int) -> NDArray[np.float64]:
    """A fresh array of finite, non-negative weights that are not all zero; ones by default.

    Weights count rows. Those that sum to 1 or less are shares, and are scaled to a mean of 1.
    """
    if sample_weight is None:
        return np.ones(n_rows)
    if isinstance(sample_weight, Real):
        sample_weight = np.full(n_rows, sample_weight)
    weights = check_array(
        sample_weight,
        ensure_2d=False,
        dtype=np.float64,
        order="C",
        copy=True,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {n_rows} rows.")
    if not weights.any():
        raise ValueError("Sample weights must contain at least one non-zero number.")
    if weights.sum() < _MOST_FOR_SHARES:
        weights /= weights.max()  # So that equal shares become exactly 1.
        weights *= np.count_nonzero(weights) / weights.sum()
    return weights


def weigh_classes(
    weights: NDArray[np.float64], labels: Labels, class_weight: Any
) -> NDArray[np.float64]:
    """Row weights times those of their classes: None, "balanced", or a weight for each label."""
    if class_weight is None:
        return weights
    if isinstance(class_weight, str):
        totals = np.bincount(labels.codes, weights)
        factors = totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, 1)
    else:
        factors = compute_class_weight(class_weight, classes=labels.classes, y=labels.classes)
    weighted = weights * factors[labels.codes]
    if not (np.isfinite(factors).all() and factors.min() >= 0 and weighted.any()):
        raise ValueError(
            f"class_weight {class_weight} must be finite, not negative, and not all 0."
        )
    return weighted


def encode_groups(groups: Any) -> NDArray[np.intp]:
    """Each row's group, numbered from 0 without gaps."""
    if not (is_polars_series(groups) or is_pandas_series(groups)):
        groups = column_or_1d(groups, input_name="groups")
    column = read_column(groups, "groups")
    if np.any(column.codes < 0 if isinstance(column, Nominal) else np.isnan(column)):
        raise ValueError("groups contains NaN or null. Give every row a group.")
    # Long ids would lose digits as floats.
    ids = column.codes if isinstance(column, Nominal) else np.asarray(groups)
    return np.unique(ids, return_inverse=True)[1]


def check_table(estimator: BaseEstimator, X: Any, reset: bool, sparse: bool = False) -> Any:
    """X as a frame or a two-dimensional array, checked against the estimator's columns.

    `reset` records them instead, and forgets an earlier fit, which they may no longer suit.
    """
    if reset:
        for name in [name for name in vars(estimator) if name.endswith("_")]:
            delattr(estimator, name)
    if is_pyarrow_table(X):
        X = pl.DataFrame(X)
    if isinstance(X, np.ndarray) and X.dtype.names:  # Records, as scipy reads ARFF.
        X = pl.DataFrame({name: X[name] for name in X.dtype.names})
    if is_polars_dataframe(X) or is_pandas_dataframe(X):
        if 0 in X.shape:
            raise ValueError(f"X has shape {X.shape}, but needs at least one row and one column.")
    else:
        X = check_array(
            _keep_types(X),
            accept_sparse=["csr", "csc"] if sparse else False,
            dtype=None,
            ensure_all_finite=False,
            estimator=estimator,
        )
    return validate_data(estimator, X, reset=reset, skip_check_array=True)


def _keep_types(data: Any) -> Any:
    """A list with text in it as objects, lest numpy spell its numbers and NaN out as text too."""
    if isinstance(data, list | tuple) and np.asarray(data).dtype.kind in "US":
        return np.array(data, dtype=object)
    return data


def column_names(estimator: BaseEstimator, n_columns: int) -> tuple[str, ...]:
    """The names that `check_table` recorded; x0, x1, ... if there were none."""
    if hasattr(estimator, "feature_names_in_"):
        return tuple(estimator.feature_names_in_)
    return tuple(f"x{j}" for j in range(n_columns))


def _whole_numbers(numbers: NDArray[np.float64], y: Any) -> Nominal:
    """A numeric target as classes that keep their own type."""
    if not np.isfinite(numbers).all():
        cause = "NaN" if np.isnan(numbers).any() else "infinity or a value too large"
        raise ValueError(f"Input y contains {cause}. Drop the rows that have no label.")
    if (numbers != np.floor(numbers)).any():
        raise ValueError(
            "Unknown label type: continuous. y must hold classes, such as 0 and 1 or text; "
            "bin a measurement first, or use a regressor."
        )
    given = np.asarray(y)
    distinct = np.unique(given)
    return Nominal(np.searchsorted(distinct, given), tuple(distinct))
