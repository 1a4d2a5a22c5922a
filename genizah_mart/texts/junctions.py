"""How much likelier than chance it is that three letters follow three others.

The three before a junction are its *tail*, and the three after it its *head*. Their ratio is the
number of times that they were seen together over the number expected of strangers. Where those
numbers are small it leans on the ratio of the two nearest letters on each side, and that on the
ratio of one, and that on 1. So a small corpus claims little.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from genizah_mart.learning.kernels import kernel, subkernel
from genizah_mart.texts.letters import FIRST_LETTER, GAP, N_SYMBOLS, SPACE, SYMBOL

N_TRIPLES, N_COUPLES = N_SYMBOLS**3, N_SYMBOLS**2
# Logarithms of ratios are kept in a byte, as this many steps to 1.
STEPS = 16
MAX_LOST_LETTERS = 2

# The shorter context counts as this many observations.
_LEANING = 2.0
# This share of junctions is misread, or has lost too much to tell, and so has a ratio of 1.
_DOUBT = 0.1


class Ratios(NamedTuple):
    """Triples are packed with the letter nearest the junction lowest, so both sides look alike.

    `coarse` has the logarithm for any two couples. For each triple, `starts` points to its
    `partners` that were seen, in rising order, and to their `fine` logarithms. The product of a
    triple's `own` share and a partner's `other` is the number expected.
    """

    coarse: np.ndarray
    starts: np.ndarray
    partners: np.ndarray
    fine: np.ndarray
    own: np.ndarray
    other: np.ndarray


@dataclass
class Junctions:
    """`onward` leads from tails to heads."""

    onward: Ratios

    @classmethod
    def learn(cls, codes: np.ndarray, *, between_words: bool) -> Self:
        """Junctions of words, or tears anywhere, with lost letters. None spans two lines."""
        found = _junctions(codes, between_words)
        found.sort()
        tails, heads, couples = _marginals(found)
        coarse = _coarse(couples)
        scale = np.float32(np.sqrt(max(len(found), 1)))
        own, other = tails / scale, heads / scale
        starts, partners, fine = _fine(found, coarse, own, other)
        rounded = np.round(STEPS * np.log(_DOUBT + (1 - _DOUBT) * coarse)).clip(max=127)
        return cls(
            Ratios(rounded.astype(np.int8), starts, partners.copy(), fine.copy(), own, other)
        )

    @cached_property
    def backward(self) -> Ratios:
        """From heads to tails."""
        coarse, _, _, _, own, other = self.onward
        starts, partners, fine = _transposed(self.onward)
        return Ratios(coarse.T.copy(), starts, partners, fine, other, own)


def _coarse(couples: np.ndarray) -> np.ndarray:
    singles = couples.reshape((N_SYMBOLS,) * 4).sum(axis=(0, 2))
    ratios = np.ones((1, 1))
    for counts in (singles, couples):
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
        shorter = np.tile(ratios, (N_SYMBOLS, N_SYMBOLS))
        ratios = (counts + _LEANING) / (expected + _LEANING / shorter)
    return ratios.astype(np.float32)


@subkernel
def triple(codes: np.ndarray, at: int, step: int) -> int:
    """The letter at `at` and the next two symbols in that direction, or -1 if they are lost."""
    if codes[at] < FIRST_LETTER or codes[at + step] <= GAP or codes[at + 2 * step] <= GAP:
        return -1
    near, middle, far = SYMBOL[codes[at]], SYMBOL[codes[at + step]], SYMBOL[codes[at + 2 * step]]
    return (np.int64(far) * N_SYMBOLS + middle) * N_SYMBOLS + near


@subkernel
def log_ratio(ratios: Ratios, own: int, other: int) -> float:
    low, high = ratios.starts[own], ratios.starts[own + 1]
    end = high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ratios.partners[middle] < other else (low, middle)
    if low < end and ratios.partners[low] == other:
        return ratios.fine[low] / STEPS
    doubted = np.exp(ratios.coarse[own % N_COUPLES, other % N_COUPLES] / STEPS)
    shorter = max((doubted - _DOUBT) / (1 - _DOUBT), 1e-3)
    return _leaning_on(shorter, 0, ratios.own[own] * ratios.other[other])


@subkernel
def _leaning_on(shorter: float, seen: int, expected: float) -> float:
    return np.log(_DOUBT + (1 - _DOUBT) * (seen + _LEANING) / (expected + _LEANING / shorter))


@kernel
def _junctions(codes: np.ndarray, between_words: bool) -> np.ndarray:
    found = np.empty(len(codes) * (1 if between_words else 1 + MAX_LOST_LETTERS), np.uint32)
    n = 0
    for last in range(len(codes) - 2):
        tail = triple(codes, last, -1)
        if tail < 0 or (between_words and codes[last + 1] != SPACE):
            continue
        first = last
        for _ in range(1 if between_words else 1 + MAX_LOST_LETTERS):
            first += 1 + (codes[first + 1] == SPACE)
            head = triple(codes, first, 1)
            if head < 0:
                break
            found[n] = tail * N_TRIPLES + head
            n += 1
    return found[:n]


@kernel
def _marginals(found: np.ndarray) -> tuple[np.ndarray, ...]:
    tails, heads = np.zeros(N_TRIPLES, np.float32), np.zeros(N_TRIPLES, np.float32)
    couples = np.zeros((N_COUPLES, N_COUPLES), np.int32)
    for junction in found:
        tail, head = junction // N_TRIPLES, junction % N_TRIPLES
        tails[tail] += 1
        heads[head] += 1
        couples[tail % N_COUPLES, head % N_COUPLES] += 1
    return tails, heads, couples


@kernel
def _fine(
    found: np.ndarray, coarse: np.ndarray, own: np.ndarray, other: np.ndarray
) -> tuple[np.ndarray, ...]:
    starts = np.zeros(N_TRIPLES + 1, np.int64)
    partners, fine = np.empty(len(found), np.uint16), np.empty(len(found), np.int8)
    n = seen = 0
    for at in range(len(found)):
        seen += 1
        if at + 1 == len(found) or found[at + 1] != found[at]:
            tail, head = found[at] // N_TRIPLES, found[at] % N_TRIPLES
            shorter = coarse[tail % N_COUPLES, head % N_COUPLES]
            value = _leaning_on(shorter, seen, own[tail] * other[head])
            partners[n], fine[n] = head, min(round(STEPS * value), 127)
            starts[tail + 1] += 1
            n, seen = n + 1, 0
    return starts.cumsum(), partners[:n], fine[:n]


@kernel
def _transposed(ratios: Ratios) -> tuple[np.ndarray, ...]:
    starts = np.zeros(N_TRIPLES + 2, np.int64)
    for partner in ratios.partners:
        starts[partner + 2] += 1
    starts = starts.cumsum()
    partners, fine = np.empty_like(ratios.partners), np.empty_like(ratios.fine)
    for own in range(N_TRIPLES):
        for k in range(ratios.starts[own], ratios.starts[own + 1]):
            at = starts[ratios.partners[k] + 1]
            partners[at], fine[at] = own, ratios.fine[k]
            starts[ratios.partners[k] + 1] += 1
    return starts[:-1], partners, fine
