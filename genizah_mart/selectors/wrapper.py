"""Wrapper selection (Kohavi and John 1997): a subset is as good as a classifier trained on it."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

import joblib
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import get_scorer_names
from sklearn.utils import Tags, get_tags

from genizah_mart.classifiers import C45Classifier
from genizah_mart.learning.encoding import Labels, check_table, encode_labels, encode_weights
from genizah_mart.learning.parameters import (
    FOLDS,
    NONE,
    Allowed,
    Parameters,
    check_parameters,
    one_of,
)
from genizah_mart.learning.sharing import cluster_client, share
from genizah_mart.learning.threads import thread_count, thread_map
from genizah_mart.selectors.folds import Rows, make_folds
from genizah_mart.selectors.ledger import Masks, Merits
from genizah_mart.selectors.searching import SEARCH_DOCS, SEARCH_PARAMETERS, SearchingSelector
from genizah_mart.selectors.wrapper_folds import Task, WrapperFold, fold_type, settle_kinds
from genizah_mart.support.progress import track

_LONG_BATCH = 200  # So many subsets at once earn a progress bar.


class SubsetScorer:
    """Scores subsets of one table's columns, and remembers the scores for every later search.

    The parameters are those of `WrapperSelector`. `known` maps each scored subset, as a tuple of
    column numbers, to its merit. Entries that are added to it are not scored again.
    """

    def __init__(
        self,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        cv: Any = 5,
        groups: Any = None,
        sample_weight: Any = None,
        scoring: Any = None,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        X = settle_kinds(check_table(BaseEstimator(), X, reset=True, sparse=True))
        labels = encode_labels(y, X.shape[0])
        if not (hasattr(y, "dtype") and len(y.shape) == 1):
            y = labels.classes[labels.codes]
        if isinstance(cv, str) and cv == "holdout":
            splits = make_folds(3, labels.codes, groups, random_state)[:1]
        else:
            splits = make_folds(cv, labels.codes, groups, random_state)
        weights = None if sample_weight is None else encode_weights(sample_weight, X.shape[0])
        task = Task(estimator, scoring, X, y, weights)
        kind, self._gap = fold_type(task), _lacking_class(labels, splits)
        self.n_features, self.n_jobs = X.shape[1], n_jobs
        self.known: dict[tuple[int, ...], float] = {}
        self._folds = thread_map(lambda rows: kind(task, *rows), splits, n_jobs)
        self._client, self._shared = None, self._folds

    def __call__(self, subsets: Any) -> Merits:
        """The mean score over the folds for each row of a boolean matrix (subsets, features)."""
        subsets = np.asarray(subsets)
        if subsets.dtype != bool or subsets.shape[1:] != (self.n_features,):
            raise ValueError(f"Give the subsets as rows of {self.n_features} booleans.")
        if not subsets.any(axis=1).all():
            raise ValueError("Each subset needs at least one feature.")
        keys = [tuple(np.flatnonzero(subset).tolist()) for subset in subsets]
        rows = {key: row for row, key in enumerate(keys) if key not in self.known}
        if rows:
            try:
                merits = self._score(subsets[list(rows.values())])
            except (ValueError, IndexError) as error:
                if self._gap:
                    raise ValueError(f"{error}\n{self._gap}") from error
                raise
            if self._gap and not np.isfinite(merits).all():
                raise ValueError(f"A score is not a finite number. {self._gap}")
            self.known.update(zip(rows, merits, strict=True))
        return np.array([self.known[key] for key in keys])

    def _score(self, subsets: Masks) -> list[float]:
        client = cluster_client()
        if client is not self._client:
            self._client, self._shared = client, share(self._folds)
        n_jobs = thread_count(self.n_jobs) if client is None else -1
        n_workers = n_jobs if client is None else joblib.effective_n_jobs(n_jobs)

        n_folds = len(self._folds)
        n_batches = max(-(-len(subsets) // self._folds[0].batch_size()), -(-n_workers // n_folds))
        batches = np.array_split(self._folds[0].arrange(subsets), min(n_batches, len(subsets)))
        jobs = [(fold, batch) for batch in batches for fold in range(n_folds)]
        parallel = joblib.Parallel(n_jobs, prefer="threads", return_as="generator", batch_size=1)
        results: Iterable[list[float]] = parallel(
            joblib.delayed(_score_batch)(self._shared, fold, subsets[batch]) for fold, batch in jobs
        )
        if len(subsets) >= _LONG_BATCH:
            results = track(results, f"Scoring {len(subsets):,} subsets", len(jobs))
        scores = np.empty((len(subsets), n_folds))
        for (fold, batch), result in zip(jobs, results, strict=True):
            scores[batch, fold] = result
        return scores.mean(axis=1).tolist()


def _lacking_class(labels: Labels, splits: list[tuple[Rows, Rows]]) -> str:
    """Words for the first fold that lacks a class, which some classifiers and scores need."""
    for number, split in enumerate(splits, 1):
        for side, rows in zip(("training", "test"), split, strict=True):
            counts = np.bincount(labels.codes[rows], minlength=len(labels.classes))
            if not counts.all():
                code = counts.argmin()
                label, n_rows = labels.classes.tolist()[code], np.sum(labels.codes == code)
                return (
                    f"The {side} rows of fold {number} lack class {label!r} of {labels.name!r}, "
                    f"which has {n_rows} in all. Use fewer or stratified folds, merge rare "
                    "classes, or score by accuracy."
                )
    return ""


def _score_batch(folds: list[WrapperFold], fold: int, subsets: Masks) -> list[float]:
    return folds[fold].score(subsets)


class WrapperSelector(SearchingSelector):
    __doc__ = f"""Choose the features on which a classifier scores best on held-out rows.

    Parameters
    ----------
    estimator : classifier or None
        Any scikit-learn classifier. None is `C45Classifier()`.
    {SEARCH_DOCS}
    cv : int, "holdout", splitter or iterable of (train, test)
        A number gives stratified folds. "holdout" trains on two thirds and scores on the rest.
    scoring : str, callable or None
        As in scikit-learn's `cross_val_score`. None is accuracy.
    random_state : int, RandomState or None
        Seeds the folds and the genetic search.
    n_jobs : int or None
        The number of threads; None is every core. `joblib.parallel_config` can name another
        backend, such as a Dask cluster.

    Attributes
    ----------
    merit_ : float
        The chosen subset's score. As the best of many, it is optimistic.
    history_ : SearchResult
        Every subset that the search scored, in order.
    """

    _allowed: ClassVar[Parameters] = {
        **SEARCH_PARAMETERS,
        "estimator": Allowed(lambda x: hasattr(x, "fit"), "a classifier") | NONE,
        "cv": FOLDS | one_of("holdout") | NONE,
        "scoring": one_of(*get_scorer_names()) | Allowed(callable, "a function") | NONE,
    }

    def __init__(
        self,
        estimator: Any = None,
        search: str = "best_first",
        *,
        n_features_to_select: int | None = None,
        keep: Any = None,
        cv: Any = 5,
        scoring: Any = None,
        direction: str = "forward",
        stale_limit: int = 5,
        population_size: int = 20,
        n_generations: int = 20,
        crossover: float = 0.6,
        mutation: float = 0.033,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.search = search
        self.n_features_to_select = n_features_to_select
        self.keep = keep
        self.cv = cv
        self.scoring = scoring
        self.direction = direction
        self.stale_limit = stale_limit
        self.population_size = population_size
        self.n_generations = n_generations
        self.crossover = crossover
        self.mutation = mutation
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Choose the features. Rows of one of `groups` stay on one side of every fold."""
        check_parameters(self)
        scorer = SubsetScorer(
            self._classifier(),
            check_table(self, X, reset=True, sparse=True),
            y,
            cv=self.cv,
            groups=groups,
            sample_weight=sample_weight,
            scoring=self.scoring,
            random_state=self.random_state,
            n_jobs=self.n_jobs,
        )
        self.history_ = self._search(scorer, self.random_state, np.arange(self.n_features_in_))
        self.support_, self.merit_ = self.history_.support, self.history_.merit
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = get_tags(self._classifier()).input_tags.allow_nan
        return tags

    def _classifier(self) -> Any:
        return C45Classifier() if self.estimator is None else self.estimator
