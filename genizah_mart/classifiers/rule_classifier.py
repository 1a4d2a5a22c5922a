"""What the rule learners share as classifiers: predictions, text and SQL from a `RuleList`."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from genizah_mart.classifiers.base import Classifier, as_shares
from genizah_mart.classifiers.rule_list import ColumnTest, RuleList, limit_rules
from genizah_mart.classifiers.rules import Condition, Rule
from genizah_mart.classifiers.sql import (
    check_sql_names,
    sql_likeliest,
    sql_literal,
    sql_missing,
    unless_misnamed,
)
from genizah_mart.learning.encoding import Labels
from genizah_mart.learning.parameters import CLASS_WEIGHT, LIMIT

RULE_PARAMETERS = {"max_rules": LIMIT, "max_conditions": LIMIT, "class_weight": CLASS_WEIGHT}

RULE_DOCS = """
    max_rules : int or None, default=None
        The most rules to keep, counting the last. Those that mend the most errors are kept.
    max_conditions : int or None, default=None
        The most conditions in a rule.
    class_weight : dict, "balanced" or None, default=None
        Multiplies the weight of each class's rows.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    rules_ : list of Rule
        The rules in order, with their coverage. The first that a row meets decides it.
    n_rules_ : int
        Their number, counting the last, which has no conditions.
    feature_importances_ : ndarray
        What the rules tell of the class, shared among the features that they test. It sums to 1.
    """


class RuleClassifier(Classifier):
    """An ordered list of rules. Subclasses learn it."""

    max_rules: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the rules. Weights count rows, unless they sum to 1 or less and so are shares."""
        training = self._encode(X, y, sample_weight)
        self.model_ = limit_rules(self._learn(*training), self.max_rules, *training)
        self.n_rules_ = len(self.model_.conditions)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The class of the first rule that each row meets."""
        values = self._query(X)
        return self.classes_[self.model_.predict(values)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The shares of `classes_` among the training rows that the same rule decided."""
        values = self._query(X)
        return self.model_.predict_proba(values)

    def apply(self, X: Any) -> np.ndarray:
        """The position in `rules_` of the first rule that each row meets in full."""
        values = self._query(X)
        return self.model_.apply(values)

    @property
    def feature_importances_(self) -> np.ndarray:
        check_is_fitted(self)
        return as_shares(self.model_.information(self.n_features_in_))

    @property
    def rules_(self) -> list[Rule]:
        conditions = self._conditions()
        tests = [unless_misnamed(_sql_test(rule), self.schema_, rule) for rule in conditions]
        listed, labels, rules = (
            tuple(zip(conditions, tests, strict=True)),
            self.classes_.tolist(),
            [],
        )
        for i, code in enumerate(self.model_.predictions):
            counts = self.model_.counts[i]
            outcome = labels[code], float(counts.sum()), float(counts.sum() - counts[code])
            rules.append(Rule(conditions[i], *outcome, tests[i], self._target, i, listed))
        return rules

    def to_text(self) -> str:
        """The rules as JRip prints them, but with every digit that a threshold needs."""
        lines = "\n".join(rule.text for rule in self.rules_)
        return f"{lines}\n\nNumber of Rules : {self.n_rules_}\n"

    def to_sql(self) -> str:
        """A DuckDB expression over the feature columns that equals `predict`."""
        conditions = self._conditions()
        check_sql_names(self.schema_, {each.feature for rule in conditions for each in rule})
        *labels, default = map(sql_literal, self.classes_[self.model_.predictions])
        cases = list(zip(map(_sql_test, conditions), labels, strict=False))
        if columns := self.model_.dividing_columns():
            is_divided = " or ".join(sql_missing(self.schema_, column) for column in columns)
            cases.insert(0, (is_divided, self._blend_sql()))
        lines = "".join(f"    when {test} then {label}\n" for test, label in cases)
        return f"case\n{lines}    else {default}\nend" if cases else default

    def _blend_sql(self) -> str:
        """From the last rule up, each rule takes its share of a row from the later ones."""
        rules, probabilities = [], self.model_.probabilities()[:, self._class_order]
        for rule, own in zip(self.model_.conditions, probabilities, strict=True):
            share = " * ".join(
                f"case when {sql_missing(self.schema_, each.column)} "
                f"then {sql_literal(each.share)} when {self._name(each).to_sql()} then 1 else 0 end"
                for each in rule
            )
            rules.append(f"[{', '.join([share or '1', *map(sql_literal, own)])}]")
        step = "list_transform(own, lambda p, i: own[1] * p + (1 - own[1]) * later[i])"
        blend = f"list_reduce([{', '.join(rules[::-1])}], lambda later, own: {step})[2:]"
        return sql_likeliest(blend, self.classes_[self._class_order])

    def _learn(self, values: np.ndarray, labels: Labels, weights: np.ndarray) -> RuleList:
        raise NotImplementedError

    def _thresholds(self, feature: int) -> np.ndarray:
        rules = self.model_.conditions
        return np.array([each.value for rule in rules for each in rule if each.column == feature])

    def _conditions(self) -> list[tuple[Condition, ...]]:
        check_is_fitted(self)
        return [tuple(map(self._name, rule)) for rule in self.model_.conditions]

    def _name(self, comparison: ColumnTest) -> Condition:
        column, operator, value, _ = comparison
        levels = self.schema_.levels[column]
        return Condition(
            self.schema_.names[column], operator, levels[int(value)] if levels else value
        )


def _sql_test(conditions: tuple[Condition, ...]) -> str:
    return " and ".join(condition.to_sql() for condition in conditions) or "true"
