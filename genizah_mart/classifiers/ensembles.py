"""Bagging (Breiman 1996) and AdaBoost.M1 (Freund and Schapire 1996) of C4.5 trees."""

from collections import deque
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import softmax
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genizah_mart.classifiers.base import TreeClassifier, accuracy, as_shares, first_best
from genizah_mart.classifiers.c45 import C45Classifier
from genizah_mart.classifiers.induction import induce_tree
from genizah_mart.classifiers.paths import leaves_reached, paths_to
from genizah_mart.classifiers.printing import NamedTree
from genizah_mart.classifiers.table import TreeTable, sort_table
from genizah_mart.classifiers.tree_sql import mean_sql, vote_sql
from genizah_mart.learning.encoding import Labels, weigh_classes
from genizah_mart.learning.parameters import (
    CLASS_WEIGHT,
    NONE,
    SEED,
    THREADS,
    Parameters,
    check_parameters,
    instance,
    whole,
)
from genizah_mart.learning.threads import thread_map


class _Ensemble(TreeClassifier):
    """Trees that are grown from one sort of the data, each with its own weights for the rows."""

    _allowed: ClassVar[Parameters] = {
        "estimator": instance(C45Classifier, "a C45Classifier") | NONE,
        "n_estimators": whole(1),
        "class_weight": CLASS_WEIGHT,
        "random_state": SEED,
        "n_jobs": THREADS,
    }
    estimators_: list[C45Classifier]

    def __init__(
        self,
        estimator: C45Classifier | None = None,
        n_estimators: int = 10,
        *,
        class_weight: Any = None,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def n_leaves_(self) -> int:
        return sum(tree.n_leaves_ for tree in self.estimators_)

    @property
    def n_nodes_(self) -> int:
        return sum(tree.n_nodes_ for tree in self.estimators_)

    @property
    def feature_importances_(self) -> np.ndarray:
        check_is_fitted(self)
        return as_shares(self._votes() @ [tree.feature_importances_ for tree in self.estimators_])

    def apply(self, X: Any) -> np.ndarray:
        """Rows by trees: the number of the row's leaf."""
        columns = self._query(X).T
        return np.column_stack([leaves_reached(tree.tree_, columns) for tree in self.estimators_])

    def decision_path(self, X: Any) -> tuple[csr_array, np.ndarray]:
        """The trees' decision paths side by side, and the column at which each begins."""
        members = zip(self.apply(X).T, self.estimators_, strict=True)
        paths = [paths_to(tree.tree_, leaves) for leaves, tree in members]
        return hstack(paths, format="csr"), np.cumsum([0, *(path.shape[1] for path in paths)])

    def staged_predict_proba(self, X: Any) -> Iterator[np.ndarray]:
        """`predict_proba` by the first tree, by the first two, and so on."""
        return map(self._in_sorted_order, self._stages(self._query(X).T))

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """`predict` by the first tree, by the first two, and so on."""
        return map(self._likeliest, self._stages(self._query(X).T))

    def staged_score(self, X: Any, y: Any, sample_weight: Any = None) -> Iterator[float]:
        """`score` by the first tree, by the first two, and so on."""
        return (accuracy(y, predicted, sample_weight) for predicted in self.staged_predict(X))

    def _votes(self) -> np.ndarray:
        return np.ones(len(self.estimators_))

    def _stages(self, columns: np.ndarray) -> Iterator[np.ndarray]:
        raise NotImplementedError

    def _probabilities(self, columns: np.ndarray) -> np.ndarray:
        return deque(self._stages(columns), maxlen=1).pop()

    def _thresholds(self, feature: int) -> np.ndarray:
        return np.hstack([tree._thresholds(feature) for tree in self.estimators_])

    def _named(self) -> list[NamedTree]:
        check_is_fitted(self)
        return [tree._named() for tree in self.estimators_]

    def _prepare(self, X: Any, y: Any, sample_weight: Any) -> tuple[TreeTable, Labels, np.ndarray]:
        values, labels, weights = self._encode(X, y, sample_weight)
        return sort_table(values, self.schema_.n_levels, labels, self.n_jobs), labels, weights

    def _seeds(self) -> list[int]:
        return (
            check_random_state(self.random_state)
            .randint(2**31 - 1, size=self.n_estimators)
            .tolist()
        )

    def _grow(
        self, table: TreeTable, labels: Labels, weights: np.ndarray, seed: int
    ) -> C45Classifier:
        """A fitted tree that stands alone."""
        member = C45Classifier() if self.estimator is None else clone(self.estimator)
        member.random_state = seed
        member._copy_encoding(self)
        check_parameters(member)
        weights = weigh_classes(weights, labels, member.class_weight)
        member.tree_ = induce_tree(table, weights, member._options())
        return member


class BaggedC45Classifier(_Ensemble):
    """The mean probabilities of C4.5 trees, each grown on a bootstrap sample.

    Parameters
    ----------
    estimator : C45Classifier or None, default=None
        The settings of each tree. None is the default tree.
    n_estimators : int, default=10
    class_weight : dict, "balanced" or None, default=None
        Multiplies the weight of each class's rows, before the first tree.
    random_state : int, RandomState or None, default=1
    n_jobs : int or None, default=None
        Threads. None is every core.

    Attributes
    ----------
    estimators_ : list of C45Classifier
    oob_score_ : float
        Accuracy when each training row is put to the trees that did not draw it. Rows that
        every tree drew are left out, and it is NaN if those are all.
    n_leaves_, n_nodes_ : int
        Totals over the trees.
    feature_importances_ : ndarray
        The mean of the trees', by their votes.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. Each draws as many rows as the weights sum to, in proportion to them."""
        table, labels, weights = self._prepare(X, y, sample_weight)

        def bag(seed: int) -> tuple[C45Classifier, np.ndarray, np.ndarray]:
            drawn = _bootstrap(weights, np.random.default_rng(seed))
            tree, unseen = self._grow(table, labels, drawn, seed), np.flatnonzero(drawn == 0)
            return tree, unseen, tree._probabilities(table.columns.take(unseen, axis=1))

        self.estimators_, votes = [], np.zeros((len(weights), table.n_classes))
        for tree, unseen, probabilities in thread_map(bag, self._seeds(), self.n_jobs):
            self.estimators_.append(tree)
            votes[unseen] += probabilities
        judged = weights * votes.any(axis=1)
        right = first_best(votes) == table.labels
        self.oob_score_ = float(np.average(right, weights=judged)) if judged.any() else np.nan
        return self

    def to_text(self) -> str:
        """Each tree as J48 prints it, and the out-of-bag error."""
        check_is_fitted(self)
        trees = [tree.to_text() for tree in self.estimators_]
        return "\n\n".join([*trees, f"Out of bag error: {1 - self.oob_score_:.4f}"])

    def to_sql(self) -> str:
        """A DuckDB expression that equals `predict`, over columns with the features' names."""
        trees = self._named()
        return mean_sql(trees, trees[0].classes)

    def _stages(self, columns: np.ndarray) -> Iterator[np.ndarray]:
        total = np.zeros((columns.shape[1], len(self.classes_)))
        for n_trees, tree in enumerate(self.estimators_, 1):
            total += tree._probabilities(columns)
            yield total / n_trees


def _bootstrap(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """How many times each row is drawn."""
    if (weights == 1).all():  # Ten times as fast as the general way.
        counts = np.bincount(rng.integers(len(weights), size=len(weights)), minlength=len(weights))
    else:
        counts = rng.multinomial(max(1, round(weights.sum())), weights / weights.sum())
    return counts.astype(np.float64)


class BoostedC45Classifier(_Ensemble):
    """AdaBoost.M1 by reweighting: each C4.5 tree gives half its weight to the last one's errors.

    Boosting ends early at a tree that errs on no weight, or on half of it or more.

    Parameters
    ----------
    estimator : C45Classifier or None, default=None
        The settings of each tree. None is the default tree.
    n_estimators : int, default=10
        The most trees to grow.
    class_weight : dict, "balanced" or None, default=None
        Multiplies the weight of each class's rows, before the first tree.
    random_state : int, RandomState or None, default=1
        Matters only to trees with reduced-error pruning.
    n_jobs : int or None, default=None
        Threads for sorting the columns. None is every core.

    Attributes
    ----------
    estimators_ : list of C45Classifier
    estimator_weights_ : ndarray
        Each tree's vote, log((1 - error) / error). If boosting ends at the first tree, it is 1.
    n_leaves_, n_nodes_ : int
        Totals over the trees.
    feature_importances_ : ndarray
        The mean of the trees', by their votes.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. The weights keep their sum, so `min_samples_leaf` keeps its meaning."""
        table, labels, weights = self._prepare(X, y, sample_weight)
        self.estimators_, votes = [], []
        for seed in self._seeds():
            tree = self._grow(table, labels, weights, seed)
            wrong = first_best(tree._probabilities(table.columns)) != table.labels
            error = np.average(wrong, weights=weights)
            if not 0 < error < 0.5:
                break
            self.estimators_.append(tree)
            votes.append(np.log((1 - error) / error))
            weights = weights * np.where(wrong, 0.5 / error, 0.5 / (1 - error))
        self.estimators_ = self.estimators_ or [tree]
        self.estimator_weights_ = np.array(votes or [1.0])
        return self

    def to_text(self) -> str:
        """Each tree as J48 prints it, with its vote."""
        check_is_fitted(self)
        members = zip(self.estimators_, self.estimator_weights_, strict=True)
        return "\n\n".join(f"{tree.to_text()}\n\nWeight: {vote:.2f}" for tree, vote in members)

    def to_sql(self) -> str:
        """A DuckDB expression that equals `predict`, over columns with the features' names."""
        trees = self._named()
        return vote_sql(trees, self.estimator_weights_, trees[0].classes)

    def _votes(self) -> np.ndarray:
        return self.estimator_weights_

    def _stages(self, columns: np.ndarray) -> Iterator[np.ndarray]:
        rows = np.arange(columns.shape[1])
        votes = np.zeros((len(self.classes_), len(rows)))  # By class, for a quicker softmax.
        for tree, vote in zip(self.estimators_, self.estimator_weights_, strict=True):
            probabilities = tree._probabilities(columns)
            votes[first_best(probabilities), rows] += vote
            yield probabilities if tree is self.estimators_[0] else softmax(votes, axis=0).T
