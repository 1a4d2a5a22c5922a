"""Handwriting as a scikit-learn transformer."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from genizah_mart.errors import GenizahError
from genizah_mart.learning.threads import thread_map
from genizah_mart.photographs.arrays import Array
from genizah_mart.photographs.handwriting import Handwriting
from genizah_mart.photographs.measuring import examine
from genizah_mart.photographs.model import N_DIMENSIONS, HandModel, fit_model
from genizah_mart.support.progress import log, track


class HandwritingSignature(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Turn image files into 128 numbers each, whose cosine says how alike the hands are.

    `X` is a list or a column of paths, or of the `Handwriting` that `examine` gave. Each row of
    the result has length 1, and depends only on its own file and the fit. A side without lines of
    writing, or a file that cannot be read, is named in the log and gets a row of zeros.

    Parameters
    ----------
    random_state : int
        Seeds the fit.
    n_jobs : int or None
        The number of threads; None is every core. `joblib.parallel_config` can name a cluster.

    Attributes
    ----------
    model_ : HandModel
        The fitted state, as plain arrays. `from_model` takes it back.
    """

    _n_features_out = N_DIMENSIONS

    def __init__(self, random_state: int = 0, n_jobs: int | None = None) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def from_model(cls, model: HandModel) -> "HandwritingSignature":
        """A fitted transformer, from a stored model."""
        signature = cls()
        signature.model_ = model
        return signature

    def fit(self, X: Iterable[Any], y: object = None) -> "HandwritingSignature":
        """Learn the common shapes of strokes, and how hands differ. `y` is not used."""
        return self._fit(self._samples(X))

    def transform(self, X: Iterable[Any]) -> Array:
        """The signatures, one row for each file."""
        check_is_fitted(self)
        return self._sign(self._samples(X))

    def fit_transform(self, X: Iterable[Any], y: object = None) -> Array:
        """Fit and sign, reading each file once."""
        samples = self._samples(X)
        return self._fit(samples)._sign(samples)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _fit(self, samples: list[Handwriting | None]) -> "HandwritingSignature":
        written = [sample for sample in samples if sample]
        if not written:
            raise ValueError(f"None of the {len(samples)} files has lines of writing to fit on.")
        self.model_ = fit_model(written, self.random_state, self.n_jobs)
        return self

    def _sign(self, samples: list[Handwriting | None]) -> Array:
        def sign(sample: Handwriting | None) -> Array:
            return self.model_.sign(sample) if sample else np.zeros(N_DIMENSIONS)

        with threadpool_limits(1, user_api="blas"):
            rows = thread_map(sign, samples, self.n_jobs)
        return np.array(rows, np.float32).reshape(-1, N_DIMENSIONS)

    def _samples(self, X: Any) -> list[Handwriting | None]:
        items = _as_list(X)
        parallel = Parallel(self.n_jobs or -1, prefer="threads", return_as="generator")
        samples = []
        with threadpool_limits(1, user_api="blas"):
            outcomes = parallel(delayed(_sample)(item) for item in items)
            for sample, problem in track(outcomes, "Reading handwriting", len(items)):
                if problem:
                    log.warning("No signature: %s", problem)
                samples.append(sample)
        return samples


def _as_list(X: Any) -> list[Any]:
    is_table = len(getattr(X, "shape", ())) == 2
    if isinstance(X, str | PathLike | Handwriting) or (is_table and X.shape[1] != 1):
        raise ValueError("Give a list of image files, or a table with one column of them.")
    items = np.asarray(X)[:, 0].tolist() if is_table else list(X)
    for item in items:
        if not isinstance(item, str | PathLike | Handwriting | None):
            raise ValueError(f"Give the paths of image files, not {type(item).__name__}.")
    return items


def _sample(item: Any) -> tuple[Handwriting | None, str | None]:
    if item is None or isinstance(item, Handwriting):
        return item, None
    try:
        sample = examine(item).handwriting
    except GenizahError as error:
        return None, str(error)
    return sample, None if sample else f"{item} has no lines of writing."
