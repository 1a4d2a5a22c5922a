"""Conditions and rules, as text and as DuckDB SQL. Trees and rule lists share them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from genizah_mart.classifiers.sql import sql_literal, sql_name, sql_threshold
from genizah_mart.learning.columns import spell


class Condition(NamedTuple):
    """A test of one feature. A missing value satisfies no condition."""

    feature: str
    operator: str  # One of <=, <, >=, >, = and !=.
    value: Any  # A threshold, or a level.

    @property
    def is_nominal(self) -> bool:
        return self.operator in ("=", "!=")

    def excludes(self, other: "Condition") -> bool:
        """Whether it is plain that no value of this feature meets both conditions."""
        if self.operator == other.operator == "=":
            return self.value != other.value
        low, high = (self, other) if other.operator == "<=" else (other, self)
        return (low.operator, high.operator) == (">", "<=") and low.value >= high.value

    def __str__(self) -> str:
        value = format_number(self.value) if isinstance(self.value, float) else self.value
        return f"{self.feature} {self.operator} {value}"

    def to_sql(self) -> str:
        """The test in SQL. It is not true of NULL, nor of NaN, which DuckDB ranks highest."""
        name, constant = sql_name(self.feature), sql_literal if self.is_nominal else sql_threshold
        test = f"{name} {self.operator} {constant(self.value)}"
        return f"{test} and not isnan({name})" if self.operator in (">", ">=") else test


@dataclass(frozen=True)
class Rule:
    """A leaf of a tree, or a line of a rule list."""

    conditions: tuple[Condition, ...]
    prediction: Any
    covered: float  # The training weight that the rule decides,
    wrong: float  # and the part of it that is of another class.
    test: str  # SQL that is true for the rows that meet the conditions.
    target: str = "class"
    position: int = 0  # In a list, how many rules come before it,
    listed: tuple[tuple[tuple[Condition, ...], str], ...] = field(  # and all conditions and tests.
        default=(), repr=False, compare=False
    )

    @property
    def sql(self) -> str:
        """True for the rows that the rule decides: they meet it, and no earlier rule."""
        own = {condition.feature: condition for condition in self.conditions}
        rivals = [
            test
            for conditions, test in self.listed[: self.position]
            if not any(
                each.feature in own and own[each.feature].excludes(each) for each in conditions
            )
        ]
        return f"{self.test} and ({' or '.join(rivals)}) is not true" if rivals else self.test

    @property
    def text(self) -> str:
        """The rule as WEKA prints one: `(a <= 1) and (b = x) => class=yes (20.0/1.0)`."""
        tests = " and ".join(f"({condition})" for condition in self.conditions)
        weights = f"{format_weight(self.covered)}/{format_weight(self.wrong)}"
        return f"{tests} => {self.target}={format_label(self.prediction)} ({weights})"


def format_label(label: Any) -> str:
    """A class as text."""
    return spell(label) if isinstance(label, bytes) else str(label)


def format_number(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(number)).removesuffix(".0")


def format_weight(weight: float) -> str:
    """A weight to two decimals, with halves rounded up."""
    return repr(int(weight * 100 + 0.5) / 100)
