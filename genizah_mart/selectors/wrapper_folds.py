"""One fold of a wrapper: train on subsets of its columns, and score on its test rows.

Any classifier is cloned and fitted for each subset. For C4.5 and RIPPER the fold is encoded and
sorted once, just as their `fit` would do it, so the scores are the same.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from narwhals.dependencies import is_pandas_dataframe, is_pandas_series, is_polars_dataframe
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import check_scoring
from sklearn.utils import get_tags

from genizah_mart.classifiers import C45Classifier
from genizah_mart.classifiers.base import first_best
from genizah_mart.classifiers.induction import induce_tree, induce_trees
from genizah_mart.classifiers.nodes import LEAF, Nodes, class_probabilities
from genizah_mart.classifiers.ripper import RipperClassifier, RipperTrainer
from genizah_mart.classifiers.rule_list import limit_rules
from genizah_mart.classifiers.table import sort_table
from genizah_mart.learning.columns import Nominal, read_column
from genizah_mart.learning.encoding import (
    Labels,
    encode_labels,
    encode_query,
    encode_training,
    encode_weights,
    weigh_classes,
)
from genizah_mart.learning.parameters import check_parameters
from genizah_mart.selectors.folds import Rows
from genizah_mart.selectors.ledger import Masks

# Trees that grow together hold all their nodes at once: a batch's trees, times rows, times
# classes is kept to this, which is about 300 MB on the pairs.
_CELLS_GROWN_TOGETHER = 50_000_000


class Task(NamedTuple):
    """What all the folds share."""

    estimator: Any
    scoring: Any
    X: Any
    y: Any
    weights: np.ndarray | None

    def weighing(self, rows: Rows) -> dict[str, np.ndarray]:
        """The keyword that weighs some rows, if they have weights."""
        return {} if self.weights is None else {"sample_weight": self.weights[rows]}


def settle_kinds(X: Any) -> Any:
    """X with each column of objects that holds some text made all text, in every fold."""
    if issparse(X):
        return X.tocsc()
    if is_polars_dataframe(X):
        return X
    kinds = list(X.dtypes) if is_pandas_dataframe(X) else [X.dtype] * X.shape[1]
    mixed = [j for j, kind in enumerate(kinds) if kind == np.dtype(object)]
    X = X.copy() if mixed else X
    cells = X.iloc if is_pandas_dataframe(X) else X
    for j in mixed:
        column = read_column(cells[:, j], str(getattr(cells[:, j], "name", f"x{j}")))
        if isinstance(column, Nominal):
            spelt = np.array([*column.levels, None], object)[column.codes]
            cells[:, j] = np.where(column.codes < 0, cells[:, j], spelt)
    return X


class WrapperFold:
    """A fold for any classifier."""

    def __init__(self, task: Task, train: Rows, test: Rows) -> None:
        self.task, self.train, self.test = task, train, test
        self.scorer = check_scoring(task.estimator, task.scoring)

    def batch_size(self) -> int:
        """The most subsets that `score` should be given at once."""
        return 4

    def arrange(self, subsets: Masks) -> Rows:
        """The order in which to cut subsets into batches."""
        return np.arange(len(subsets))

    def score(self, subsets: Masks) -> list[float]:
        """The score of each subset."""
        task, scores = self.task, []
        for subset in subsets:
            X = _take_columns(task.X, np.flatnonzero(subset))
            if issparse(X) and not get_tags(task.estimator).input_tags.sparse:
                X = X.toarray()
            model = clone(task.estimator)
            model.fit(*_take(self.train, X, task.y), **task.weighing(self.train))
            scores.append(
                self.scorer(model, *_take(self.test, X, task.y), **task.weighing(self.test))
            )
        return scores


def _take_columns(X: Any, columns: Rows) -> Any:
    return X.iloc[:, columns] if is_pandas_dataframe(X) else X[:, columns]


def _take(rows: Rows, *tables: Any) -> list[Any]:
    return [
        table.iloc[rows] if is_pandas_dataframe(table) or is_pandas_series(table) else table[rows]
        for table in tables
    ]


class _EncodedFold(WrapperFold):
    """A fold for a classifier that can be trained on some columns of an encoded table."""

    def __init__(self, task: Task, train: Rows, test: Rows) -> None:
        estimator = clone(task.estimator)
        check_parameters(estimator)
        is_accuracy = task.scoring in (None, "accuracy")
        self.scorer = None if is_accuracy else check_scoring(estimator, task.scoring)
        (X_train, y_train), (X_test, y_test) = (
            _take(rows, task.X, task.y) for rows in (train, test)
        )
        values, schema = encode_training(estimator, X_train)
        self.labels, self.weighing = encode_labels(y_train, len(train)), task.weighing(test)
        weights = encode_weights(task.weighing(train).get("sample_weight"), len(train))
        self.weights = weigh_classes(weights, self.labels, estimator.class_weight)
        self._prepare(estimator, values, schema.n_levels)
        self.values, self.y = encode_query(estimator, X_test), y_test
        truth = encode_labels(y_test, len(test))
        code_of = {label: code for code, label in enumerate(self.labels.classes)}
        self.truth = np.array([code_of.get(label, -1) for label in truth.classes])[truth.codes]

    def score(self, subsets: Masks) -> list[float]:
        if self.scorer is None:
            right = (model.predict(self.values) == self.truth for model in self._fit(subsets))
            if self.weighing:
                return [np.average(rows, weights=self.weighing["sample_weight"]) for rows in right]
            return [np.count_nonzero(rows) / len(rows) for rows in right]
        models = (_Labelled(model, self.labels.classes) for model in self._fit(subsets))
        return [self.scorer(model, self.values, self.y, **self.weighing) for model in models]

    def _prepare(self, estimator: Any, values: np.ndarray, n_levels: np.ndarray) -> None:
        raise NotImplementedError

    def _fit(self, subsets: Masks) -> Iterable[Any]:
        """Models that read all the encoded columns, and number the classes as `labels` does."""
        raise NotImplementedError


class _RipperFold(_EncodedFold):
    def _prepare(self, estimator: Any, values: np.ndarray, n_levels: np.ndarray) -> None:
        self.trainer = RipperTrainer(estimator, values, n_levels, self.labels, self.weights)
        self.limit = estimator.max_rules, values, self.labels, self.weights

    def _fit(self, subsets: Masks) -> Iterable[Any]:
        return (limit_rules(self.trainer.fit(subset), *self.limit) for subset in subsets)


class _TreeFold(_EncodedFold):
    def batch_size(self) -> int:
        cells = len(self.table.labels) * self.table.n_classes + 10_000
        return 2 ** int(np.log2(max(1, _CELLS_GROWN_TOGETHER / cells)))

    def arrange(self, subsets: Masks) -> Rows:
        """Neighbours agree on the features that most rows are tested on, and so share nodes."""
        if len(subsets) <= self.batch_size():
            return super().arrange(subsets)
        tree = induce_tree(self.table, self.weights, self.options)
        use = np.bincount(tree.feature, tree.weight * (tree.test != LEAF), subsets.shape[1])
        return np.lexsort(~subsets.T[np.argsort(use)])

    def _prepare(self, estimator: Any, values: np.ndarray, n_levels: np.ndarray) -> None:
        self.options, self.prior = estimator._options(), float(estimator.laplace)
        self.table = sort_table(values, n_levels, self.labels, estimator.n_jobs)

    def _fit(self, subsets: Masks) -> Iterable[Any]:
        nodes = induce_trees(self.table, self.weights, subsets, self.options)
        return (_Tree(nodes, root, self.prior, self.labels) for root in range(len(subsets)))


class _Tree(NamedTuple):
    """One of the trees that were grown together."""

    nodes: Nodes
    root: int
    prior: float
    labels: Labels

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.labels.order[first_best(self._probabilities(values))]

    def predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self._probabilities(values)[:, np.argsort(self.labels.order)]

    def _probabilities(self, values: np.ndarray) -> np.ndarray:
        return class_probabilities(self.nodes, self.root, values.T, self.prior)


class _Labelled(ClassifierMixin, BaseEstimator):
    """A model of encoded data, as scikit-learn's scorers expect to find it."""

    def __init__(self, model: Any, classes: np.ndarray) -> None:
        self.model, self.classes_ = model, classes

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.classes_[self.model.predict(values)]

    def predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.model.predict_proba(values)


def fold_type(task: Task) -> type[WrapperFold]:
    """The fastest kind of fold. A subclass or a scoring function could tell the difference."""
    if callable(task.scoring) or issparse(task.X):
        return WrapperFold
    fast = {C45Classifier: _TreeFold, RipperClassifier: _RipperFold}
    return fast.get(type(task.estimator), WrapperFold)
