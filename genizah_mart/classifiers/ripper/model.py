"""A trainer that fits RIPPER's rules to any subset of the same columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from genizah_mart.classifiers.ripper.induction import RipperOptions, learn_rules
from genizah_mart.classifiers.ripper.table import Floats, make_table
from genizah_mart.classifiers.rule_list import ColumnTest, RuleList
from genizah_mart.learning.encoding import Labels
from genizah_mart.learning.parameters import check_parameters


class RipperTrainer:
    """Sorts encoded training data once, for a `RipperClassifier`'s settings."""

    def __init__(
        self,
        estimator: Any,
        values: Floats,
        n_levels: NDArray[np.int32],
        labels: Labels,
        weights: Floats,
    ) -> None:
        check_parameters(estimator)
        self.settings = RipperOptions(
            estimator.n_folds,
            float(estimator.min_weight),
            estimator.n_optimizations,
            estimator.prune,
            estimator.check_error_rate,
            estimator.max_conditions or len(values),
            check_random_state(estimator.random_state).randint(2**31),
        )
        used = slice(None) if weights.all() else weights > 0
        self.table = make_table(values[used], n_levels)
        self.codes, self.order, self.weights = labels.codes[used], labels.order, weights[used]

    def fit(self, mask: NDArray[np.bool_]) -> RuleList:
        """Learn from the columns in `mask`. Threads may call this side by side."""
        features = np.flatnonzero(mask)
        rules = learn_rules(
            self.table, features, self.codes, self.order, self.weights, self.settings
        )
        return RuleList(
            [[self._compare(*interval) for interval in rule.intervals.tolist()] for rule in rules],
            np.array([rule.counts for rule in rules]),
            np.array([self._likeliest(rule.counts, rule.target) for rule in rules]),
            self.order,
        )

    def _compare(self, column: int, low: int, high: int) -> ColumnTest:
        operator = "=" if self.table.n_levels[column] else ">=" if low else "<="
        return ColumnTest(column, operator, float(self.table.distinct[column, low or high]))

    def _likeliest(self, counts: Floats, target: int) -> int:
        return target if counts[target] == counts.max() else self.order[counts[self.order].argmax()]
