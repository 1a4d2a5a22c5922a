"""What every selector shares: features that must stay, and the columns that it hands on."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from narwhals.dependencies import is_pandas_dataframe, is_polars_dataframe
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from genizah_mart.learning.encoding import check_table, column_names
from genizah_mart.learning.parameters import NONE, Allowed, Parameters

KEEP = NONE | Allowed(lambda x: np.ndim(x) == 1, "a list of names, positions or booleans")


class Selector(SelectorMixin, BaseEstimator):
    """A supervised selector whose `fit` sets `support_`, a boolean for each feature."""

    _allowed: ClassVar[Parameters]
    _output: str | None = None  # What `set_output` asked for.
    keep: Any
    support_: NDArray[np.bool_]

    def transform(self, X: Any) -> Any:
        """The chosen columns. A frame stays a frame, so that nominal columns stay nominal."""
        columns = self.get_support(indices=True)
        X = check_table(self, X, reset=False, sparse=True)
        # scikit-learn would convert between frames by way of one array of objects.
        output = self._output or get_config()["transform_output"]
        if is_pandas_dataframe(X):
            chosen = X.iloc[:, columns]
            return pl.from_pandas(chosen.rename(columns=str)) if output == "polars" else chosen
        if is_polars_dataframe(X):
            chosen = X[:, columns.tolist()]
            return chosen.to_pandas() if output == "pandas" else chosen
        return X[:, columns]

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have `transform` give "pandas" or "polars" frames, whose columns keep their types."""
        if transform is not None:
            self._output = transform
        return super().set_output(transform=transform)

    def __sklearn_clone__(self) -> Self:
        return super().__sklearn_clone__().set_output(transform=self._output)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "support_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def _kept(self, most: int | None = None) -> NDArray[np.bool_]:
        """`keep` as a mask, for a selector that may choose `most` features in all."""
        kept = np.zeros(self.n_features_in_, bool)
        items = [] if self.keep is None else list(self.keep)
        if items and all(isinstance(item, bool | np.bool_) for item in items):
            if len(items) != len(kept):
                raise ValueError(f"keep has {len(items)} booleans, for {len(kept)} features.")
            items = np.flatnonzero(items).tolist()
        names = column_names(self, len(kept)) if items else ()
        for item in items:
            if not (0 <= int(item) < len(kept) if isinstance(item, Integral) else item in names):
                raise ValueError(f"keep holds {item!r}, which is no column's name or position.")
            kept[names.index(item) if isinstance(item, str) else item] = True
        if most is not None and kept.sum() > most:
            raise ValueError(f"keep holds {kept.sum()} features, but only {most} are to be chosen.")
        return kept
