"""RIPPER's outer loops: build one class's rules, optimise them, and go on to the next class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.classifiers.ripper.growth import grow, make_workspace
from genizah_mart.classifiers.ripper.length import Coding, error_bits, rule_bits, shorten
from genizah_mart.classifiers.ripper.table import (
    NO_CONDITIONS,
    Cases,
    Floats,
    Intervals,
    Rows,
    RuleTable,
    covered,
    hold_out,
    prefix_weights,
    unmarked,
)

# Building stops this many bits above the shortest description so far.
_MAX_SURPLUS_BITS = 64


class RipperOptions(NamedTuple):
    """`RipperClassifier`'s parameters."""

    n_folds: int
    min_weight: float
    n_optimizations: int
    prune: bool
    check_error_rate: bool
    max_conditions: int
    seed: int


class LearntRule(NamedTuple):
    """A rule of the final list."""

    intervals: Intervals
    target: int  # The class that it was learnt for.
    counts: Floats  # The weight of each class among the rows that reach it and meet it.


class _GrownRule(NamedTuple):
    intervals: Intervals
    rows: Rows  # All that it covers, whether or not an earlier rule of its class does too.


def learn_rules(
    table: RuleTable,
    features: NDArray[np.intp],
    codes: NDArray[np.int32],
    class_order: NDArray[np.int32],
    weights: Floats,
    settings: RipperOptions,
) -> list[LearntRule]:
    """Rules for each class from the rarest on, and a last one without conditions for the rest."""

    def count_classes(rows: Rows) -> Floats:
        return np.bincount(codes[rows], weights[rows], len(class_order)).astype(float)

    rows = np.arange(len(codes), dtype=np.uint32)
    totals = count_classes(rows)
    *targets, default = class_order[np.argsort(totals[class_order], kind="stable")]
    learner = _ClassLearner(table, features, weights, settings)
    taken = np.zeros(len(codes), dtype=np.int32)
    learnt = []
    for done, target in enumerate(targets):
        if not totals[target]:
            continue
        share = totals[target] / totals[[*targets[done:], default]].sum()
        is_target = codes[rows] == target
        for rule in learner.learn(Cases(rows[is_target], rows[~is_target]), share):
            own = unmarked(taken, rule.rows)
            taken[own] = 1
            learnt.append(LearntRule(rule.intervals, target, count_classes(own)))
        rows = unmarked(taken, rows)
    return [*learnt, LearntRule(NO_CONDITIONS, default, count_classes(rows))]


class _ClassLearner:
    """Learns the rules of one class at a time."""

    def __init__(
        self, table: RuleTable, features: NDArray[np.intp], weights: Floats, settings: RipperOptions
    ) -> None:
        self.columns, self.ranks = table.columns, table.columns.ranks
        self.features, self.weights, self.settings = features, weights, settings
        self.n_conditions = table.count_conditions(features)
        self.space = make_workspace(len(features), len(weights))
        self.random_bits = np.random.SFC64(settings.seed)

    def learn(self, cases: Cases, false_positive_share: float) -> list[_GrownRule]:
        self.cases = cases
        self.signed_weights = -self.weights
        self.signed_weights[cases.positives] *= -1
        p, n = (self.weights[rows].sum() for rows in cases)
        self.coding = Coding(self.n_conditions, p, n, false_positive_share)
        rules = self._extend([])
        if not self.settings.prune:
            return rules
        for _ in range(self.settings.n_optimizations):
            rules = self._extend(self._optimise(rules))
            _, kept = self._shorten(rules, 0)
            rules = [rule for rule, keep in zip(rules, kept, strict=True) if keep]
        return rules

    def _extend(self, rules: list[_GrownRule]) -> list[_GrownRule]:
        """Add rules for the positives that are still uncovered, until one fails."""
        rules, marks = list(rules), self._count_cover(rules)
        p, n = self._weigh(np.flatnonzero(marks))
        shortest, theory = error_bits(self.coding, p, n), 0.0
        left = _unmarked(marks, self.cases)
        while len(left.positives):
            growing, pruning = self._split(left)
            intervals = self._grow(NO_CONDITIONS, growing)
            if self.settings.prune:
                intervals = self._prune_for_precision(intervals, pruning)
            if not len(intervals):
                break
            rule = self._apply(intervals)
            right, wrong = self._weigh(unmarked(marks, rule.rows))
            p, n, theory = p + right, n + wrong, theory + rule_bits(self.coding, len(intervals))
            length = theory + error_bits(self.coding, p, n)
            shortest = min(shortest, length)
            if length > shortest + _MAX_SURPLUS_BITS:
                break
            if self.settings.check_error_rate and wrong >= right:
                break
            rules.append(rule)
            marks[rule.rows] = 1
            left = _unmarked(marks, left)
        return rules

    def _optimise(self, rules: list[_GrownRule]) -> list[_GrownRule]:
        """Let each rule compete with a revision of it and with a replacement grown afresh."""
        rules, left = list(rules), self.cases
        earlier, later = self._count_cover([]), self._count_cover(rules)
        for i, old in enumerate(rules):
            later[old.rows] -= 1
            growing, pruning = self._split(left)
            pruning = _unmarked(later, pruning)
            variants = [old]
            for start in (old.intervals, NO_CONDITIONS):
                intervals = self._prune_for_accuracy(self._grow(start, growing), pruning)
                if len(intervals) and not np.array_equal(intervals, old.intervals):
                    variants.append(self._apply(intervals))
            rules[i] = min(
                variants, key=lambda v: self._shorten([*rules[:i], v, *rules[i + 1 :]], i + 1)[0]
            )
            earlier[rules[i].rows] = 1
            left = _unmarked(earlier, left)
        return rules

    def _split(self, cases: Cases) -> tuple[Cases, Cases]:
        """A growing set and a pruning set, stratified."""
        parts = []
        for rows in cases:
            n_held = len(rows) // self.settings.n_folds if self.settings.prune else 0
            draws = self.random_bits.random_raw(len(rows) // 2 + 1).view(np.uint32)
            parts.append(hold_out(rows, n_held, draws))
        growing, pruning = zip(*parts, strict=True)
        return Cases(*growing), Cases(*pruning)

    def _grow(self, start: Intervals, cases: Cases) -> Intervals:
        cases = Cases(*(covered(self.ranks, start, rows) for rows in cases))
        added = np.empty(
            (min(self.settings.max_conditions - len(start), len(cases.negatives)), 3), np.int32
        )
        min_weight = self.settings.min_weight
        size = grow(self.columns, self.features, self.weights, cases, min_weight, self.space, added)
        return np.concatenate([start, added[:size]])

    def _prune_for_precision(self, intervals: Intervals, cases: Cases) -> Intervals:
        """The shortest of the most precise prefixes; none if no prefix beats chance."""
        p, n = (prefix_weights(self.ranks, self.weights, intervals, rows) for rows in cases)
        p_all, n_all = (self.weights.take(rows).sum() for rows in cases)
        precision = [(p_all + 1) / (p_all + n_all + 2), *((p + 1) / (p + n + 2))]
        return intervals[: np.argmax(precision)]

    def _prune_for_accuracy(self, intervals: Intervals, cases: Cases) -> Intervals:
        """The shortest of the prefixes that class most of the rows rightly."""
        p, n = (prefix_weights(self.ranks, self.weights, intervals, rows) for rows in cases)
        return intervals[: 1 + np.argmax(p - n)] if len(intervals) else intervals

    def _apply(self, intervals: Intervals) -> _GrownRule:
        parts = [covered(self.ranks, intervals, rows) for rows in self.cases]
        return _GrownRule(intervals, np.concatenate(parts))

    def _weigh(self, rows: NDArray[np.integer]) -> tuple[float, float]:
        """The weights of the positives and of the negatives among `rows`."""
        signed = self.signed_weights[rows]
        return np.maximum(signed, 0).sum(), np.maximum(-signed, 0).sum()

    def _count_cover(self, rules: list[_GrownRule]) -> NDArray[np.int32]:
        """How many of the rules cover each row."""
        counts = np.zeros(len(self.weights), dtype=np.int32)
        for rule in rules:
            counts[rule.rows] += 1
        return counts

    def _shorten(self, rules: list[_GrownRule], n_fixed: int) -> tuple[float, NDArray[np.bool_]]:
        rows = np.concatenate([self.cases.positives[:0], *(rule.rows for rule in rules)])
        n_rows = np.array([len(rule.rows) for rule in rules], dtype=np.int64)
        sizes = np.array([len(rule.intervals) for rule in rules], dtype=np.int64)
        return shorten(self.coding, self.signed_weights, rows, n_rows, sizes, n_fixed)


def _unmarked(marks: NDArray[np.int32], cases: Cases) -> Cases:
    return Cases(unmarked(marks, cases.positives), unmarked(marks, cases.negatives))
