"""The ratios of junctions, against plain counts of the same letters."""

import math
import re
from collections import Counter

import numpy as np
import polars as pl
import pytest

from genizah_mart.learning.kernels import kernel
from genizah_mart.texts.junctions import Junctions, log_ratio, window
from genizah_mart.texts.letters import encode

# The places that each view looks at, counted outwards from the junction on either side.
HALF = [("0123", "01"), ("012345", "0"), ("01234", "12"), ("012", "123")]
VIEWS = [*HALF, *((head, tail) for tail, head in HALF)]

rng = np.random.default_rng(0)
WORDS = ["".join(rng.choice(list("אבגדהוזח"), rng.integers(3, 7))) for _ in range(10)]
# A word is mostly followed by one of the next two.
LINES = [
    " ".join(WORDS[at % 10] for at in rng.choice([1, 2], 8).cumsum() + rng.integers(10))
    for _ in range(60)
]


@kernel
def _windows(codes, end):
    return np.array([[window(codes, end + 2, 1)], [window(codes, end, -1)]], np.int32)


@kernel
def _ratio(ratios, symbols, levels):
    return log_ratio(ratios, symbols, levels, 0, 0)


def codes_of(lines):
    return encode(pl.Series(["\n".join(lines)]))[0]


def found(junctions, before, after):
    symbols = _windows(codes_of([f"{before} {after}"]), len(before) - 1)
    return _ratio(junctions.ratios, symbols, junctions.levels(symbols))


def counted(before, after):
    def seen(text, places):
        return "".join(text.ljust(6, "-")[int(place)] for place in places)

    breaks = [(x[: m.start()][::-1], x[m.end() :]) for x in LINES for m in re.finditer(" ", x)]
    total = 0
    for near, far in VIEWS:
        pairs = [(seen(tail, near), seen(head, far)) for tail, head in breaks]
        tail, head = seen(before[::-1], near), seen(after, far)
        tails, heads = (Counter(side) for side in zip(*pairs, strict=True))
        expected = 0.7 * tails[tail] * heads[head] / len(pairs)
        total += 0.28 * math.log((pairs.count((tail, head)) + 0.7) / (expected + 0.7))
    return min(total, 4)


@pytest.fixture(scope="module")
def junctions():
    return Junctions.learn(codes_of(LINES), between_words=True)


def test_ratios_are_those_of_plain_counts(junctions):
    phrases = [f"{WORDS[n - 1]} {WORDS[n]}" for n in range(10)]
    pairs = [(before, after) for before in phrases for after in phrases]
    expected = np.array([counted(*pair) for pair in pairs])
    errors = abs(np.array([found(junctions, *pair) for pair in pairs]) - expected)
    assert expected.min() < -1 and expected.max() > 2
    assert np.percentile(errors, 90) < 0.1  # A few counts are lost where two keys share a slot.


def test_letters_that_were_never_seen_say_nothing(junctions):
    assert found(junctions, "קרשתקר", "סעפצסע") == pytest.approx(0, abs=0.01)


def test_one_misread_letter_leaves_some_of_the_evidence(junctions):
    before, after = f"{WORDS[0]} {WORDS[1]}", f"{WORDS[2]} {WORDS[3]}"
    whole = found(junctions, before, after)
    assert 0 < found(junctions, before[:-1] + "ת", after) < whole
    assert 0 < found(junctions, before, "ת" + after[1:]) < whole


def test_no_formula_makes_one_junction_decisive():
    formula = Junctions.learn(codes_of(LINES * 20 + ["קרשתקר סעפצסע"] * 50), between_words=True)
    assert found(formula, "קרשתקר", "סעפצסע") == 4
