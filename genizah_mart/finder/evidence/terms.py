"""What several families make their terms and their words of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from genizah_mart.finder.clauses import distinct_rows, picked
from genizah_mart.finder.data.gallery import coded
from genizah_mart.finder.evidence.family import MAX_CLAUSES, Comparison, Term
from genizah_mart.learning.kernels import kernel

# Two measurements are equal, close or alike within these shares of the difference of strangers.
TOLERANCES = {"equal": 0.05, "close": 0.2, "alike": 0.8}
# A comparison that moves the odds by less than a third is worth only a first clause.
FAINT = 0.3
NAN = np.float32(np.nan)
# In the joint search, two categories lie further apart than any two measurements.
_CATEGORY_STEP = 3


@kernel
def closeness(difference: np.ndarray, scale: float) -> np.ndarray:
    """1 for no difference, a half at `scale`, and then towards 0. NaN stays NaN."""
    square, close = np.float32(scale * scale), np.empty(len(difference), np.float32)
    for pair in range(len(close)):
        close[pair] = square / (square + difference[pair] * difference[pair])
    return close


@kernel
def differences(values: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`values[a] - values[b]`, in a third of numpy's time."""
    found = np.empty(len(a), values.dtype)
    for pair in range(len(a)):
        found[pair] = values[np.uint32(a[pair])] - values[np.uint32(b[pair])]
    return found


@dataclass
class Measure:
    """A number for each entry, or NaN, in units of the usual difference between strangers."""

    values: np.ndarray
    centre: float
    spread: float

    @classmethod
    def of(cls, values: np.ndarray, is_counted: np.ndarray) -> "Measure | None":
        known = values[is_counted & np.isfinite(values)]
        # Rounded, or the noise of floating point would pass for a difference.
        gaps = np.abs(np.diff(known)).round(12)
        if not gaps.any():
            return None
        centre, spread = float(np.median(known)), float(np.median(gaps[gaps > 0]))
        return cls(((values - centre) / spread).astype(np.float32), centre, spread)

    def terms(self, a: np.ndarray, b: np.ndarray, prior: float) -> list[Term]:
        difference = differences(self.values, a, b)
        return [Term(name, closeness(difference, s), prior) for name, s in TOLERANCES.items()]

    def with_value(self, value: float) -> "Measure":
        added = np.float32((value - self.centre) / self.spread)
        return Measure(np.append(self.values, added), self.centre, self.spread)


@dataclass
class Label:
    """A category for each entry, as its place in `names` or NaN, and how rare that category is."""

    names: pl.Series
    codes: np.ndarray
    rarity: np.ndarray

    @classmethod
    def of(cls, column: pl.Series, is_counted: np.ndarray) -> "Label | None":
        names, codes = coded(column)
        counts = np.bincount(codes[is_counted & (codes >= 0)], minlength=len(names))
        if np.count_nonzero(counts) < 2:
            return None
        by_code = np.arange(len(names)), -np.log(counts.clip(1) / counts.sum())
        return cls(names, *(np.append(each, NAN).astype(np.float32)[codes] for each in by_code))

    def same(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return 1 - np.minimum(np.abs(differences(self.codes, a, b)), 1)

    def comparison(self, name: str, a: np.ndarray, b: np.ndarray, prior: float) -> Comparison:
        """A rare agreement counts for more."""
        same = self.same(a, b)
        terms = [
            Term("same", same, prior),
            Term("same and rare", same * self.rarity.take(a), prior / 4),
        ]
        return Comparison(name, terms)

    def column(self) -> np.ndarray:
        return self.codes * _CATEGORY_STEP

    def with_unknown(self) -> "Label":
        return Label(self.names, np.append(self.codes, NAN), np.append(self.rarity, NAN))

    def spelt(self, a: np.ndarray, b: np.ndarray, same: str, other: str) -> pl.Series:
        """`same` with their category, or else `other` with each one's."""
        return both(self.codes[a], self.codes[b], same, other, self.names.cast(pl.String))


def both(
    first: np.ndarray, second: np.ndarray, same: str, other: str, names: pl.Series | None = None
) -> pl.Series:
    """The template `same` filled with each pair's one value, or `other` with its two.

    Values are numbers, or places in `names`. Each distinct clause is made once.
    """
    sides = first.astype(np.float32), second.astype(np.float32)
    firsts, place = distinct_rows(*sides)
    x, y = (pl.Series(side[firsts]) for side in sides)
    if names is None:
        x, y = (side.cast(pl.String).str.strip_suffix(".0") for side in (x, y))
    else:
        x, y = (names[side.cast(pl.UInt32, strict=False)] for side in (x, y))
    clause = pl.when(x == y).then(pl.format(same, x)).otherwise(pl.format(other, x, y))
    return picked(pl.select(clause).to_series(), place)


def either(is_true: np.ndarray, yes: str | None, no: str | None) -> pl.Series:
    return picked(pl.Series([no, yes], dtype=pl.String), is_true)


def weightiest(
    weights: Mapping[str, np.ndarray],
    clause: Callable[[str, np.ndarray], pl.Series],
    n: int = MAX_CLAUSES,
) -> list[pl.Series]:
    """The `n` weightiest topics of each pair that point the same way as their sum, in words.

    `clause` words a topic for some of the pairs, which it is given by their places.
    """
    stacked = np.array(list(weights.values()))
    chosen = _largest(stacked, n)
    clauses, place = [pl.Series([None], dtype=pl.Categorical)], np.zeros(chosen.size, np.uint32)
    for number, topic in enumerate(weights):
        cells = np.flatnonzero(chosen == number)
        if len(cells):
            place[cells] = np.arange(len(cells)) + sum(map(len, clauses))
            clauses.append(clause(topic, cells % chosen.shape[1]).cast(pl.Categorical))
    every = pl.concat(clauses, rechunk=True)
    return [every[slot] for slot in place.reshape(chosen.shape)]


@kernel
def _largest(weights: np.ndarray, n: int) -> np.ndarray:
    chosen = np.full((n, weights.shape[1]), -1, np.int8)
    for pair in range(weights.shape[1]):
        total = 0.0
        for topic in range(len(weights)):
            total += weights[topic, pair]
        sign = 1 if total > 0 else -1
        for slot in range(n):
            best, least = -1, FAINT if slot else 0.0
            for topic in range(len(weights)):
                if sign * weights[topic, pair] > least:
                    best, least = topic, sign * weights[topic, pair]
            if best < 0:
                break
            chosen[slot, pair], weights[best, pair] = best, 0
    return chosen


def by_topic(
    contributions: Mapping[str, np.ndarray], topics: Mapping[str, Sequence[str]]
) -> dict[str, np.ndarray]:
    """The contributions, with each topic's comparisons added together under its name."""
    merged = dict(contributions)
    for topic, names in topics.items():
        if parts := [merged.pop(name) for name in names if name in merged]:
            merged[topic] = np.sum(parts, axis=0)
    return merged
