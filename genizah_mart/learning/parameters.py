"""What an estimator's parameters may be, and the check that `fit` makes of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Allowed:
    """A set of values, and the words for it. `a | b` allows either."""

    holds: Callable[[Any], bool]
    words: str

    def __or__(self, other: "Allowed") -> "Allowed":
        return Allowed(lambda x: self.holds(x) or other.holds(x), f"{self.words} or {other.words}")


def whole(least: int) -> Allowed:
    """Whole numbers from `least`."""
    return Allowed(lambda x: isinstance(x, Integral) and int(x) >= least, f"an int from {least}")


def number(low: float, high: float = np.inf, *, above: bool = False) -> Allowed:
    """Finite numbers from `low`, or `above` it, to `high`."""

    def holds(x: Any) -> bool:
        return isinstance(x, Real) and low <= float(x) <= high and x not in (np.inf, *[low] * above)

    words = f"a number {'above' if above else 'from'} {low}"
    return Allowed(holds, words if high == np.inf else f"{words}, up to {high}")


def one_of(*names: str) -> Allowed:
    """Any of these words."""
    return Allowed(lambda x: isinstance(x, str) and x in names, " or ".join(map(repr, names)))


def instance(kind: Any, words: str) -> Allowed:
    """Instances of a type, or of a union of types."""
    return Allowed(lambda x: isinstance(x, kind), words)


NONE = Allowed(lambda x: x is None, "None")
BOOLEAN = instance(bool | np.bool_, "True or False")
LIMIT = whole(1) | NONE
SEED = whole(0) | instance(np.random.RandomState, "a RandomState") | NONE
THREADS = instance(Integral, "an int") | NONE
CLASS_WEIGHT = one_of("balanced") | instance(dict, "a dict of weights by label") | NONE
FOLDS = Allowed(
    lambda x: (
        not isinstance(x, str)
        and (isinstance(x, Integral) or hasattr(x, "split") or hasattr(x, "__iter__"))
    ),
    "a number of folds, a splitter, (train, test) pairs",
)

Parameters = Mapping[str, Allowed]


def check_parameters(estimator: Any) -> None:
    """Refuse the first parameter that the estimator's `_allowed` does not allow."""
    for name, allowed in estimator._allowed.items():
        value = getattr(estimator, name)
        if not allowed.holds(value):
            raise ValueError(
                f"The {name!r} parameter of {type(estimator).__name__} must be {allowed.words}. "
                f"Got {value!r} instead."
            )
