"""PRISM (Cendrowska 1987): for each class, rules that are narrowed until they make no error."""

from typing import Any, ClassVar

import numpy as np

from genizah_mart.classifiers.rule_classifier import RULE_DOCS, RULE_PARAMETERS, RuleClassifier
from genizah_mart.classifiers.rule_list import ColumnTest, Floats, Rows, RuleList, count_rules
from genizah_mart.learning.encoding import Labels
from genizah_mart.learning.parameters import Parameters, whole

# Precisions and weights that agree to this many decimals are tied.
_DECIMALS = 9


class PrismClassifier(RuleClassifier):
    __doc__ = f"""Cendrowska's PRISM, as in WEKA. It does not prune, so it suits data without noise.

    Beyond WEKA's, it takes numbers and missing values, which meet no condition.

    Parameters
    ----------
    n_bins : int, default=16
        A numeric column is cut only between this many intervals, of about equal weight.\
{RULE_DOCS}"""

    _allowed: ClassVar[Parameters] = {"n_bins": whole(2), **RULE_PARAMETERS}

    def __init__(
        self,
        *,
        n_bins: int = 16,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        class_weight: Any = None,
    ) -> None:
        self.n_bins = n_bins
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.class_weight = class_weight

    def _learn(self, values: Floats, labels: Labels, weights: Floats) -> RuleList:
        tests = _Tests(values, self.schema_.n_levels, weights, self.n_bins)
        conditions, predictions = [], []
        for target in labels.order:
            rules = tests.cover(weights * (labels.codes == target), self.max_conditions)
            conditions += rules
            predictions += [target] * len(rules)
        return count_rules(conditions, predictions, values, labels, weights)


class _Tests:
    """Every condition that a rule may use. Each is a range of the cells of one histogram."""

    def __init__(self, values: Floats, n_levels: np.ndarray, weights: Floats, n_bins: int) -> None:
        self.values, self.weights = values, weights
        self.cells = np.empty(values.shape, np.intp)  # Cell 0 is for all missing values.
        self.comparisons: list[ColumnTest] = []
        spans, self.n_cells = [], 1
        for j, column in enumerate(values.T):
            first = self.n_cells
            if n_levels[j]:
                bins, self.n_cells = column, first + n_levels[j]
                self.comparisons += [ColumnTest(j, "=", level) for level in range(n_levels[j])]
                spans += [(cell, cell + 1) for cell in range(first, self.n_cells)]
            else:
                cuts = _cuts(column, weights, n_bins)
                bins, self.n_cells = np.searchsorted(cuts, column), first + len(cuts) + 1
                for end, cut in enumerate(cuts.tolist(), first + 1):
                    self.comparisons += [ColumnTest(j, "<=", cut), ColumnTest(j, ">", cut)]
                    spans += [(first, end), (end, self.n_cells)]
            self.cells[:, j] = np.where(np.isnan(column), 0, first + bins)
        self.starts, self.ends = np.array(spans, np.intp).reshape(-1, 2).T
        self.columns = np.array([each.column for each in self.comparisons], np.intp)
        self.is_nominal = n_levels[self.columns] > 0

    def cover(self, own: Floats, max_conditions: int | None) -> list[list[ColumnTest]]:
        """Rules for the rows that have weight in `own`, until none of those is left."""
        rules, left = [], np.flatnonzero(self.weights)
        tally = self._tally(left, own)
        while own[left].any():
            rule, rows = self._narrow(left, tally, own, max_conditions)
            if not rule:
                break
            rules.append(rule)
            left, tally = (
                np.setdiff1d(left, rows, assume_unique=True),
                tally - self._tally(rows, own),
            )
        return rules

    def _narrow(
        self, rows: Rows, tally: Floats, own: Floats, max_conditions: int | None
    ) -> tuple[list[ColumnTest], Rows]:
        """Add the most precise condition, or of those the widest, until the rule makes no error."""
        rule: list[ColumnTest] = []
        is_open = np.ones(len(self.comparisons), bool)
        while len(rule) != max_conditions and not (rule and own[rows].all()):
            n_own, n_rows, right, covered = self._tally(rows, own) if rule else tally
            # As in WEKA, a level is tested even if all the rows have it.
            offers = np.flatnonzero(
                is_open & (n_own > 0) & (self.is_nominal | (n_rows < len(rows)))
            )
            if not len(offers):
                break
            precision = (right[offers] / covered[offers]).round(_DECIMALS)
            offers = offers[precision == precision.max()]
            best = offers[right[offers].round(_DECIMALS).argmax()]
            comparison = self.comparisons[best]
            rule.append(comparison)
            is_open &= ~(self.is_nominal & (self.columns == comparison.column))
            rows = rows[comparison.holds(self.values[rows, comparison.column])]
        return rule, rows

    def _tally(self, rows: Rows, own: Floats) -> Floats:
        """What each condition covers: rows of the class, all rows, and the weights of both."""
        sums = np.zeros((4, self.n_cells + 1))
        for side, chosen in enumerate((rows[own[rows] > 0], rows)):
            cells, weights = self.cells[chosen].ravel(), self.weights[chosen]
            sums[side, 1:] = np.bincount(cells, minlength=self.n_cells)
            sums[side + 2, 1:] = np.bincount(cells, weights.repeat(len(self.cells.T)), self.n_cells)
        sums = sums.cumsum(axis=1)
        return sums[:, self.ends] - sums[:, self.starts]


def _cuts(column: Floats, weights: Floats, n_bins: int) -> Floats:
    """The top of each interval but the last. Few values get an interval each."""
    known = ~np.isnan(column) & (weights > 0)
    distinct = np.unique(column[known])
    if len(distinct) <= n_bins:
        return distinct[:-1]
    shares = np.arange(1, n_bins) / n_bins
    tops = np.quantile(column[known], shares, weights=weights[known], method="inverted_cdf")
    return np.unique(np.minimum(tops, distinct[-2]))
