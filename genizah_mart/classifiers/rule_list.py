"""An ordered list of rules on encoded data: what RIPPER, PART and PRISM learn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from genizah_mart.classifiers.base import first_best
from genizah_mart.learning.encoding import Labels

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

_COMPARISONS = {"<=": np.less_equal, ">=": np.greater_equal, ">": np.greater, "=": np.equal}


class ColumnTest(NamedTuple):
    """A condition on an encoded column."""

    column: int
    operator: str
    value: float
    share: float = 0.0  # How much of a row meets it if the row lacks the value. Only in PART.

    def holds(self, values: Floats) -> NDArray[np.bool_]:
        """Whether each value is known and meets the condition."""
        return _COMPARISONS[self.operator](values, self.value)


def rows_meeting(rule: list[ColumnTest], values: Floats, rows: Rows) -> Rows:
    """Those of `rows` that meet every condition."""
    for comparison in rule:
        rows = rows.compress(comparison.holds(values[:, comparison.column][rows]))
    return rows


def shares_meeting(rule: list[ColumnTest], values: Floats, rows: Rows) -> tuple[Rows, Floats]:
    """Those of `rows` that meet every condition at least in part, and those parts."""
    shares = np.ones(len(rows))
    for comparison in rule:
        column = values[:, comparison.column][rows]
        shares *= np.where(np.isnan(column), comparison.share, comparison.holds(column))
        rows, shares = rows[shares > 0], shares[shares > 0]
    return rows, shares


class RuleList(NamedTuple):
    """Rules in order. The first that a row meets decides, and the last has no conditions."""

    conditions: list[list[ColumnTest]]
    counts: Floats  # Rules by classes: the weight of the training rows that each decided.
    predictions: Rows
    class_order: NDArray[np.int32]  # The declared order, which settles ties.

    def apply(self, values: Floats) -> Rows:
        """The first rule that each row meets in full."""
        last = len(self.conditions) - 1
        deciding, rows = np.full(len(values), last), np.arange(len(values))
        for index in range(last):
            deciding[rows_meeting(self.conditions[index], values, rows)] = index
            rows = rows.compress(deciding[rows] == last)
        return deciding

    def predict(self, values: Floats) -> Rows:
        predicted, divided = self.predictions[self.apply(values)], self._divided(values)
        if len(divided):
            blend = self._blend(values, divided)[:, self.class_order]
            predicted[divided] = self.class_order[first_best(blend)]
        return predicted

    def predict_proba(self, values: Floats) -> Floats:
        probabilities, divided = self.probabilities()[self.apply(values)], self._divided(values)
        if len(divided):
            probabilities[divided] = self._blend(values, divided)
        return probabilities

    def probabilities(self) -> Floats:
        """Rules by classes. A rule's own class is never less likely than another."""
        own = np.arange(len(self.counts)), self.predictions
        shares = self.counts.copy()
        shares[own] = np.where(shares.any(axis=1), shares.max(axis=1), 1)
        shares /= shares.sum(axis=1, keepdims=True)
        # The least step up settles a tie, so that the likeliest class is the predicted one.
        tied = np.flatnonzero(shares.argmax(axis=1) != self.predictions)
        shares[tied, self.predictions[tied]] = np.nextafter(shares[tied].max(axis=1), 1)
        return shares

    def dividing_columns(self) -> list[int]:
        """The columns in which a missing value divides a row among rules."""
        return sorted({each.column for rule in self.conditions for each in rule if each.share})

    def information(self, n_features: int) -> Floats:
        """What each rule tells of the class, shared equally among its conditions' features."""
        expected = np.outer(self.counts.sum(axis=1), self.counts.sum(axis=0) / self.counts.sum())
        told = np.zeros(n_features)
        for rule, amount in zip(
            self.conditions, rel_entr(self.counts, expected).sum(1), strict=True
        ):
            for comparison in rule:
                told[comparison.column] += max(amount, 0) / len(rule)
        return told

    def _divided(self, values: Floats) -> Rows:
        return np.flatnonzero(np.isnan(values[:, self.dividing_columns()]).any(axis=1))

    def _blend(self, values: Floats, rows: Rows) -> Floats:
        """Each rule decides its share of what the earlier ones have left of a row."""
        blend, left, waiting = (
            np.zeros((len(values), self.counts.shape[1])),
            np.ones(len(values)),
            rows,
        )
        for rule, probabilities in zip(self.conditions, self.probabilities(), strict=True):
            met, shares = shares_meeting(rule, values, waiting)
            blend[met] += np.outer(left[met] * shares, probabilities)
            left[met] *= 1 - shares
            waiting = waiting[left[waiting] > 0]
        return blend[rows]


def count_rules(
    conditions: list[list[ColumnTest]],
    predictions: list[int],
    values: Floats,
    labels: Labels,
    weights: Floats,
) -> RuleList:
    """These rules with the weight that each decides, and a last one for the rows that are left."""
    counts, left = [], weights.copy()
    for rule in [*conditions, []]:
        rows, shares = shares_meeting(rule, values, np.flatnonzero(left))
        counts.append(np.bincount(labels.codes[rows], left[rows] * shares, len(labels.classes)))
        left[rows] *= 1 - shares
    rest = counts[-1] if counts[-1].any() else np.sum(counts, axis=0)
    default = labels.order[rest[labels.order].argmax()]
    answers = np.array([*predictions, default], np.intp)
    return RuleList([*conditions, []], np.array(counts, float), answers, labels.order)


def limit_rules(
    rules: RuleList, max_rules: int | None, values: Floats, labels: Labels, weights: Floats
) -> RuleList:
    """At most `max_rules`, in their order. Each is chosen for the errors that it then mends.

    Cutting the list short would not do: its last rules may be all that a class has.
    """
    if max_rules is None or len(rules.conditions) <= max_rules:
        return rules
    covers = [rows_meeting(rule, values, np.flatnonzero(weights)) for rule in rules.conditions[:-1]]
    deciding = np.full(len(values), len(covers))
    is_right = labels.codes == np.bincount(labels.codes, weights).argmax()

    def mended(index: int) -> float:
        rows = covers[index][deciding[covers[index]] > index]
        return weights[rows] @ (
            (labels.codes[rows] == rules.predictions[index]) - 1.0 * is_right[rows]
        )

    kept: list[int] = []
    while len(kept) < max_rules - 1 and mended(best := max(range(len(covers)), key=mended)) > 0:
        rows = covers[best][deciding[covers[best]] > best]
        deciding[rows], is_right[rows] = best, labels.codes[rows] == rules.predictions[best]
        kept = sorted([*kept, best])
    conditions = [rules.conditions[index] for index in kept]
    return count_rules(conditions, rules.predictions[kept].tolist(), values, labels, weights)
