"""C4.5 as a scikit-learn classifier."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from genizah_mart.classifiers.base import TreeClassifier, as_shares
from genizah_mart.classifiers.drawing import Drawing, draw_tree
from genizah_mart.classifiers.induction import Options, induce_tree
from genizah_mart.classifiers.nodes import LEAF, THRESHOLD, class_probabilities
from genizah_mart.classifiers.paths import information_gained, leaves_reached, paths_to
from genizah_mart.classifiers.printing import NamedTree, Node, tree_nodes, tree_rules, tree_text
from genizah_mart.classifiers.rules import Rule
from genizah_mart.classifiers.table import sort_table
from genizah_mart.classifiers.tree_sql import tree_sql
from genizah_mart.learning.parameters import (
    BOOLEAN,
    CLASS_WEIGHT,
    LIMIT,
    NONE,
    SEED,
    THREADS,
    Parameters,
    check_parameters,
    number,
    one_of,
    whole,
)

CONFIDENCE, LEAF_WEIGHT = number(0, 0.5, above=True), number(0, above=True)


class C45Classifier(TreeClassifier):
    """Quinlan's C4.5 decision tree, with the defaults and the options of WEKA's J48.

    Text and categorical columns are nominal, and null and NaN are missing.

    Parameters
    ----------
    pruning : {"pessimistic", "reduced_error"} or None, default="pessimistic"
        How the grown tree is cut back. None is J48's -U, and "reduced_error" its -R.
    confidence : float in (0, 0.5], default=0.25
        Lower values make pessimistic pruning cut more (-C).
    min_samples_leaf : float, default=2
        The weight that at least two branches of a split must have (-M). Under 1, it is a share
        of all the weight, rounded up.
    max_depth : int or None, default=None
        The most tests on the way to a leaf.
    class_weight : dict, "balanced" or None, default=None
        Multiplies the weight of each class's rows.
    subtree_raising : bool, default=True
        Whether pessimistic pruning may replace a node with its largest branch (-S turns it off).
    binary_splits : bool, default=False
        Test a nominal feature as one level against the rest (-B).
    laplace : bool, default=False
        Add one to each class count of a leaf when giving probabilities (-A).
    n_folds : int, default=3
        Reduced-error pruning holds out one of this many folds (-N).
    random_state : int, RandomState or None, default=1
        Draws that fold (-Q). Nothing else is random.
    n_jobs : int or None, default=None
        Threads for sorting the columns. None is every core.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    n_leaves_, n_nodes_ : int
        J48's "Number of Leaves" and "Size of the tree".
    rules_ : list of Rule
        One for each leaf, in printed order.
    nodes_ : list of Node
        Every node, in printed order.
    feature_importances_ : ndarray
        Each feature's share of the entropy that the tests remove.
    tree_ : Nodes
        The nodes as flat arrays, with the root at 0.
    """

    _allowed: ClassVar[Parameters] = {
        "pruning": one_of("pessimistic", "reduced_error") | NONE,
        "confidence": CONFIDENCE,
        "min_samples_leaf": LEAF_WEIGHT,
        "max_depth": LIMIT,
        "class_weight": CLASS_WEIGHT,
        "subtree_raising": BOOLEAN,
        "binary_splits": BOOLEAN,
        "laplace": BOOLEAN,
        "n_folds": whole(2),
        "random_state": SEED,
        "n_jobs": THREADS,
    }

    def __init__(
        self,
        *,
        pruning: str | None = "pessimistic",
        confidence: float = 0.25,
        min_samples_leaf: float = 2,
        max_depth: int | None = None,
        class_weight: Any = None,
        subtree_raising: bool = True,
        binary_splits: bool = False,
        laplace: bool = False,
        n_folds: int = 3,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.pruning = pruning
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.max_depth = max_depth
        self.class_weight = class_weight
        self.subtree_raising = subtree_raising
        self.binary_splits = binary_splits
        self.laplace = laplace
        self.n_folds = n_folds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow and prune the tree. Weights count rows, unless they sum to 1 or less."""
        values, labels, weights = self._encode(X, y, sample_weight)
        table = sort_table(values, self.schema_.n_levels, labels, self.n_jobs)
        self.tree_ = induce_tree(table, weights, self._options())
        return self

    def apply(self, X: Any) -> np.ndarray:
        """The number of each row's leaf. Where a value is missing, by the heaviest branch."""
        columns = self._query(X).T
        return leaves_reached(self.tree_, columns)

    def decision_path(self, X: Any) -> csr_array:
        """Rows by nodes, with a 1 for each node on the way to the leaf that `apply` gives."""
        leaves = self.apply(X)
        return paths_to(self.tree_, leaves)

    @property
    def feature_importances_(self) -> np.ndarray:
        check_is_fitted(self)
        return as_shares(information_gained(self.tree_, self.n_features_in_))

    @property
    def nodes_(self) -> list[Node]:
        return tree_nodes(self._named(), self._class_order)

    @property
    def n_leaves_(self) -> int:
        return int(np.count_nonzero(self.tree_.test == LEAF))

    @property
    def n_nodes_(self) -> int:
        return len(self.tree_.test)

    @property
    def rules_(self) -> list[Rule]:
        return tree_rules(self._named(), self._target)

    def to_sql(self) -> str:
        """A DuckDB expression that equals `predict`, over columns with the features' names."""
        tree = self._named()
        return tree_sql(tree, tree.classes)

    def draw(self, max_depth: int | None = None) -> Drawing:
        """The tree, or its top, as a picture that a notebook shows and `save` writes as SVG."""
        return draw_tree(self.nodes_, self.classes_.tolist(), max_depth)

    def to_text(self) -> str:
        """The tree as J48 prints it, but with every digit that a threshold needs."""
        return tree_text(self._named(), pruned=self.pruning is not None)

    def _named(self) -> NamedTree:
        check_is_fitted(self)
        classes = self._declared_classes().tolist()
        return NamedTree(self.tree_, self.schema_, classes, float(self.laplace))

    def _options(self) -> Options:
        """The settings, in the types that the kernels are compiled for."""
        check_parameters(self)
        is_random = self.pruning == "reduced_error"
        return Options(
            pruning=self.pruning,
            confidence=float(self.confidence),
            min_leaf=float(self.min_samples_leaf),
            max_depth=self.max_depth,
            raising=bool(self.subtree_raising),
            binary=bool(self.binary_splits),
            n_folds=self.n_folds,
            seed=check_random_state(self.random_state).randint(2**31 - 1) if is_random else 0,
        )

    def _thresholds(self, feature: int) -> np.ndarray:
        return self.tree_.value[(self.tree_.test == THRESHOLD) & (self.tree_.feature == feature)]

    def _probabilities(self, columns: np.ndarray) -> np.ndarray:
        return class_probabilities(self.tree_, 0, columns, float(self.laplace))
