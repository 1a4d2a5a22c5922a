"""How much likelier than chance it is that some letters follow some others.

The six symbols before a junction are its *tail*, and the six after it its *head*. A *view* looks at
a few of each. Its ratio is the number of times that those were seen together over the number
expected of strangers, drawn towards 1 where both are small, so a small corpus claims little. A
junction's log ratio is a weighted sum over the views. A misread letter spoils only the views that
look at it, and mostly makes them unknown, so nobody need say how well a text was read.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from genizah_mart.learning.kernels import inlined, kernel
from genizah_mart.learning.prefetching import prefetch
from genizah_mart.texts.letters import FIRST_LETTER, GAP, N_SYMBOLS, SPACE, SYMBOL

HEADS, TAILS = 0, 1
N_TRIPLES, N_COUPLES = N_SYMBOLS**3, N_SYMBOLS**2
# Logarithms of ratios are kept in a byte, as this many steps to 1.
STEPS = 16
MAX_LOST_LETTERS = 2

# Each view in the order of reading, with x for a symbol that it looks at.
_VIEWS = [
    *("xxxx|xx", "xxxxxx|x", "xxxxx|.xx", "xxx|.xxx"),
    *("xx|xxxx", "x|xxxxxx", "xx.|xxxxx", "xxx.|xxx"),
]
N_VIEWS, _WIDTH = len(_VIEWS), 6
# The views overlap, so each has this weight. A ratio of 1 counts as so many observations.
_VIEW_WEIGHT, _LEANING = 0.28, 0.7
# Any two deeds fit where both have a formula, and in several lines at once. So no line tells more.
_MOST_TOLD = 4.0
# Triples favour each other if they meet so many times as often as strangers would.
_FAVOURED = 2.7

# A hash table has a slot for so many letters: of tears, of junctions of words, and of their sides.
_PER_TEAR, _PER_SPACE, _PER_SIDE = 3, 8, 32
_FEWEST_SLOTS = 4096
# Keys are hashed in batches, and a slot is fetched so many keys before it is needed.
_BATCH, _AHEAD = 2048, 32
# About this share of the counts outlasts the other keys that fall in a slot.
_KEPT = 0.7
# A level is the logarithm of a count, in so many steps to 1.
_LEVELS = 12
_MOST_SEEN = 255
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


def _mask(side: str) -> int:
    return sum(N_SYMBOLS - 1 << 5 * place for place, mark in enumerate(side) if mark == "x")


# Of shape (2, N_VIEWS). A junction is its tail's 32 bits and then its head's.
_MASKS = np.array(
    [(_mask(head), _mask(tail[::-1]) << 32) for tail, head in (v.split("|") for v in _VIEWS)],
    np.uint64,
).T.copy()
_LOG_SEEN = np.log(np.arange(_MOST_SEEN + 1) + _LEANING, dtype=np.float32)


class Ratios(NamedTuple):
    """Tails and heads are packed with the letter nearest the junction lowest.

    For each view, `seen` is a hash table of junctions, and `shares` one of heads and one of tails.
    Those give *levels*, and the sum of two is a place in `log_expected`. `coarse` has a rough log
    ratio, in steps, for a tail's and a head's nearest couples.
    """

    seen: np.ndarray
    shares: np.ndarray
    log_expected: np.ndarray
    coarse: np.ndarray


class Partners(NamedTuple):
    """For each triple, `starts` points to the `triples` that it favours, and their log `ratios`."""

    starts: np.ndarray
    triples: np.ndarray
    ratios: np.ndarray


@dataclass
class Junctions:
    """`onward` leads from tails to heads. `triples`, (2, N_TRIPLES), counts heads and tails."""

    ratios: Ratios
    onward: Partners
    triples: np.ndarray

    @classmethod
    def learn(cls, codes: np.ndarray, *, between_words: bool) -> Self:
        """Junctions of words, or tears anywhere, with lost letters. None spans two lines."""
        found = _junctions(codes, between_words)
        n_slots = _FEWEST_SLOTS + len(codes) // (_PER_SPACE if between_words else _PER_TEAR)
        seen = np.zeros((N_VIEWS, n_slots), np.uint16)
        for table, mask in zip(seen, _MASKS.sum(axis=0), strict=True):
            _count(found, mask, table, _MOST_SEEN)
        # A tail or a head comes once for each number of lost letters, so one in so many will do.
        stride = 1 if between_words else 1 + MAX_LOST_LETTERS
        sample = found[::stride].copy()
        shares = _shares(sample, _FEWEST_SLOTS + len(codes) // _PER_SIDE)
        expected = _KEPT * stride * np.exp(np.arange(2 * 256) / _LEVELS) / max(len(sample), 1)
        log_expected = np.log(expected.clip(max=_MOST_SEEN) + _LEANING, dtype=np.float32)
        near, triples, couples = _nearest(found)
        near.sort()
        onward = Partners(*(part.copy() for part in _partners(near, triples)))
        return cls(Ratios(seen, shares, log_expected, _coarse(couples)), onward, triples)

    @cached_property
    def backward(self) -> Partners:
        """From heads to tails."""
        starts, heads, ratios = self.onward
        tails = np.arange(N_TRIPLES, dtype=np.uint16).repeat(np.diff(starts))
        order = np.argsort(heads, kind="stable")
        starts = np.append(0, np.bincount(heads, minlength=N_TRIPLES).cumsum())
        return Partners(starts, tails[order], ratios[order])

    def levels(self, symbols: np.ndarray) -> np.ndarray:
        """How common heads and tails are in each view: (2, n, N_VIEWS) for `symbols` of (2, n)."""
        return _levels(self.ratios.shares, symbols)


def _shares(found: np.ndarray, n_slots: int) -> np.ndarray:
    counts = np.zeros((2 * N_VIEWS, n_slots), np.uint32)
    for table, mask in zip(counts, _MASKS.flat, strict=True):
        _count(found, mask, table, 2**24 - 1)
    levels = np.rint(_LEVELS * np.log((counts >> 8).clip(1), dtype=np.float32)).astype(np.uint16)
    return (levels << 8 | counts.astype(np.uint8)).reshape(2, N_VIEWS, n_slots)


def _coarse(couples: np.ndarray) -> np.ndarray:
    expected = np.outer(couples.sum(axis=1), couples.sum(axis=0)) / max(couples.sum(), 1)
    ratios = 0.2 + 0.8 * (couples + 2) / (expected + 2)  # A fifth are misread.
    return np.rint(STEPS * np.log(ratios)).clip(max=127).astype(np.int8)


@inlined
def window(codes: np.ndarray, at: int, step: int) -> np.int64:
    """The letter at `at` and the symbols beyond it up to a gap, or -1 if they are not three."""
    if codes[at] < FIRST_LETTER:
        return np.int64(-1)
    packed = np.int64(0)
    for place in range(_WIDTH):
        if codes[at + place * step] <= GAP:
            return packed if place >= 3 else np.int64(-1)
        packed |= np.int64(SYMBOL[codes[at + place * step]]) << 5 * place
    return packed


@inlined
def log_ratio(
    ratios: Ratios, symbols: np.ndarray, levels: np.ndarray, ending: int, beginning: int
) -> float:
    """That the tail of line `ending` leads to the head of line `beginning`."""
    total = np.float32(0)
    for view in range(N_VIEWS):
        seen = _look_up(ratios.seen[view], _key(symbols, ending, beginning, view))
        level = np.uint64(levels[TAILS, ending, view]) + levels[HEADS, beginning, view]
        total += _LOG_SEEN[seen] - ratios.log_expected[level]
    return min(_VIEW_WEIGHT * float(total), _MOST_TOLD)


@inlined
def prefetch_ratio(ratios: Ratios, symbols: np.ndarray, ending: int, beginning: int) -> None:
    """Begin to fetch the counts that `log_ratio` will read for these lines."""
    for view in range(N_VIEWS):
        table = ratios.seen[view]
        prefetch(table, _slot(_key(symbols, ending, beginning, view), len(table))[0])


@inlined
def _key(symbols: np.ndarray, ending: int, beginning: int, view: int) -> np.uint64:
    tail, head = np.uint64(symbols[TAILS, ending]), np.uint64(symbols[HEADS, beginning])
    return (tail << np.uint64(32) | head) & (_MASKS[0, view] | _MASKS[1, view])


@inlined
def _slot(key: np.uint64, n_slots: int) -> tuple[np.uint64, np.int64]:
    """A key's place in a hash table, and a byte that tells it from most others that fall there."""
    hashed = (key ^ key >> np.uint64(29)) * _SCATTER >> np.uint64(32)
    return hashed * np.uint64(n_slots) >> np.uint64(32), np.int64(hashed) & 255


@inlined
def _look_up(table: np.ndarray, key: np.uint64) -> np.uint64:
    slot, mark = _slot(key, len(table))
    return np.uint64((table[slot] >> 8) * (table[slot] & 255 == mark))


@kernel
def _junctions(codes: np.ndarray, between_words: bool) -> np.ndarray:
    n_tries = 1 if between_words else 1 + MAX_LOST_LETTERS
    found, n = np.empty(len(codes) * n_tries, np.uint64), 0
    for last in range(len(codes) - 2):
        if between_words and codes[last + 1] != SPACE:
            continue
        first, tail = last, window(codes, last, -1)
        for _ in range(n_tries * (tail >= 0)):
            first += 1 + (codes[first + 1] == SPACE)
            head = window(codes, first, 1)
            if head < 0:
                break
            found[n] = tail << 32 | head
            n += 1
    return found[:n]


@kernel
def _count(found: np.ndarray, mask: np.uint64, table: np.ndarray, most: int) -> None:
    """An entry is a count and then a mark. Keys in one slot wear each other down.

    Hashing a batch first, and choosing without a branch, let many reads be under way at once.
    """
    slots, marks = np.zeros(_BATCH + _AHEAD, np.uint32), np.empty(_BATCH, np.uint8)
    for start in range(0, len(found), _BATCH):
        some = found[start : start + _BATCH]
        for at in range(len(some)):
            slots[at], marks[at] = _slot(some[at] & mask, len(table))
        for at in range(len(some)):
            prefetch(table, slots[at + _AHEAD])
            entry, mark = np.int64(table[slots[at]]), np.int64(marks[at])
            raised = entry + 256 * (entry >> 8 < most)
            worn = entry - 256 if entry >> 8 > 1 else 256 + mark
            table[slots[at]] = worn ^ (-np.int64(entry & 255 == mark) & (raised ^ worn))


@kernel
def _levels(shares: np.ndarray, symbols: np.ndarray) -> np.ndarray:
    levels = np.empty((2, symbols.shape[1], N_VIEWS), np.uint8)
    for edge in (HEADS, TAILS):
        for view in range(N_VIEWS):
            for line in range(symbols.shape[1]):
                key = np.uint64(np.int64(symbols[edge, line]) << 32 * edge) & _MASKS[edge, view]
                levels[edge, line, view] = _look_up(shares[edge, view], key)
    return levels


@kernel
def _nearest(found: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each junction's two triples as one number, the counts of triples, and of pairs of couples."""
    near, triples = np.empty(len(found), np.uint32), np.zeros((2, N_TRIPLES), np.int64)
    couples = np.zeros((N_COUPLES, N_COUPLES), np.int32)
    for at, junction in enumerate(found):
        tail, head = np.int64(junction) >> 32 & N_TRIPLES - 1, np.int64(junction) & N_TRIPLES - 1
        near[at] = tail * N_TRIPLES + head
        triples[TAILS, tail] += 1
        triples[HEADS, head] += 1
        couples[tail % N_COUPLES, head % N_COUPLES] += 1
    return near, triples, couples


@kernel
def _partners(near: np.ndarray, triples: np.ndarray) -> tuple[np.ndarray, ...]:
    starts = np.zeros(N_TRIPLES + 1, np.int64)
    heads, ratios = np.empty(len(near), np.uint16), np.empty(len(near), np.int8)
    n = seen = 0
    for at in range(len(near)):
        seen += 1
        if at + 1 == len(near) or near[at + 1] != near[at]:
            tail, head = near[at] // N_TRIPLES, near[at] % N_TRIPLES
            expected = triples[TAILS, tail] * triples[HEADS, head] / len(near)
            ratio = (seen + 1) / (expected + 1)
            if ratio >= _FAVOURED:
                heads[n], ratios[n] = head, min(round(STEPS * np.log(ratio)), 127)
                starts[tail + 1] += 1
                n += 1
            seen = 0
    return starts.cumsum(), heads[:n], ratios[:n]
