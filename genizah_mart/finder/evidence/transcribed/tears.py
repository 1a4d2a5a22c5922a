"""Whether the lines of one piece run on into another's.

If a leaf was torn from top to bottom, each line of the right-hand piece runs on, past the tear,
into a line of the left-hand piece. That line's end then leads to the next line on the right.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.finder.evidence.transcribed.edges import (
    ACROSS,
    AROUND,
    MAX_LINES,
    MIN_LINES,
    Edges,
)
from genizah_mart.learning.kernels import inlined, kernel, subkernel
from genizah_mart.texts.junctions import (
    HEADS,
    N_COUPLES,
    STEPS,
    TAILS,
    Ratios,
    log_ratio,
    prefetch_ratio,
)

# Every offset is tried by couples of letters. So many of the best are read in full if they reach
# these log odds, and a reading stops once it is hopeless.
_N_READ, _PROMISING, _HOPELESS = 2, -2.0, -5.0
# Edges that fall between words are seldom torn. Less likely kinds of fit than this are not tried.
_TORN_BETWEEN_WORDS, _UNLIKELY = 0.1, 0.03
# A line's counts are fetched from memory so many lines before it is read.
_AHEAD = 3
# Strangers have about so many lines.
_USUAL_LINES = 15
_NO_OFFSET = -MAX_LINES


def _overhangs() -> np.ndarray:
    """The log chance that one piece has so many lines more than the other, above or below.

    Both may reach the leaf's first or last line, or be torn at about one height, or neither.
    """
    lines = np.arange(2 * MAX_LINES)
    level, ragged, anywhere = lines == 0, 0.5**lines / 3, np.exp(-lines / 8) / 16
    return np.log(0.3 * level + 0.3 * ragged + 0.4 * anywhere, dtype=np.float32)


_OVERHANGS = _overhangs()


class Fits(NamedTuple):
    """For each pair, the log likelihood ratio of its best fit, or -inf, and that fit's blocks.

    Line `i` of the `right` block runs on into line `i + offset` of the `left`.
    """

    odds: np.ndarray
    right: np.ndarray
    left: np.ndarray
    offset: np.ndarray


@inlined
def offset_odds(n_right: int, n_left: int, offset: int) -> float:
    """The log odds of an offset and of the two numbers of lines, before any letter is read."""
    by_chance = -(n_right + n_left) / (2 * _USUAL_LINES) - np.log(_USUAL_LINES)
    above, below = np.uint64(abs(offset)), np.uint64(abs(n_left - offset - n_right))
    return _OVERHANGS[above] + _OVERHANGS[below] - by_chance


@inlined
def _add_coarse(
    sums: np.ndarray, coarse: np.ndarray, tails: np.ndarray, heads: np.ndarray, sign: int, zero: int
) -> None:
    """Add each tail's and head's ratio to the sum of the offset that would bring them together.

    A head of -1 gives a couple of no letters, which adds nothing.
    """
    for i in range(len(tails)):
        if tails[i] >= 0:
            row = coarse[tails[i] % N_COUPLES]
            for j in range(len(heads)):
                sums[np.uint64(zero + sign * (j - i))] += row[heads[j] & N_COUPLES - 1]


@inlined
def _junction(
    edges: Edges, ratios: Ratios, kind: int, triples: np.ndarray, ending: int, beginning: int
) -> float:
    """The log ratio that one line leads to another, or NaN if `triples` leaves either out."""
    if triples[TAILS, ending] < 0 or triples[HEADS, beginning] < 0:
        return np.nan
    return log_ratio(ratios, edges.symbols, edges.levels[kind], ending, beginning)


@subkernel
def _read(
    edges: Edges,
    ratios: Ratios,
    kind: int,
    triples: np.ndarray,
    lines: tuple[int, int, int],
    least: float,
) -> float:
    """The sum for `lines`: a first ending, a first beginning and how many. -inf below `least`."""
    (ending, beginning, n), total = lines, 0.0
    for i in range(-_AHEAD, n):
        if i + _AHEAD < n:
            prefetch_ratio(ratios, edges.symbols, ending + i + _AHEAD, beginning + i + _AHEAD)
        if i >= 0:
            odds = _junction(edges, ratios, kind, triples, ending + i, beginning + i)
            total += 0 if np.isnan(odds) else odds
            if total < least:
                return -np.inf
    return total


@subkernel
def _take_best(sums: np.ndarray, n_right: int, n_left: int) -> tuple[float, int]:
    """The most promising offset, which is then struck from `sums`."""
    best, found = _PROMISING, _NO_OFFSET
    for offset in range(MIN_LINES - n_right, n_left - MIN_LINES + 1):
        value = sums[np.uint64(n_right + offset)] / STEPS + offset_odds(n_right, n_left, offset)
        if value > best:
            best, found = value, offset
    if found != _NO_OFFSET:
        sums[n_right + found] = -(2**30)
    return best, found


@subkernel
def _fit(
    edges: Edges, across: Ratios, around: Ratios, kind: int, right: int, left: int, sums: np.ndarray
) -> tuple[float, int]:
    r0, r1 = edges.blocks[right, 0], edges.blocks[right, 1]
    l0, l1 = edges.blocks[left, 0], edges.blocks[left, 1]
    torn, whole, n_right, n_left = edges.torn, edges.whole, r1 - r0, l1 - l0
    for at in range(n_right + n_left + 1):
        sums[at] = 0
    _add_coarse(sums, across.coarse, torn[TAILS, r0:r1], torn[HEADS, l0:l1], 1, n_right)
    _add_coarse(sums, around.coarse, whole[TAILS, l0:l1], whole[HEADS, r0:r1], -1, n_right + 1)
    best, found = -np.inf, 0
    for _ in range(_N_READ):
        promise, offset = _take_best(sums, n_right, n_left)
        if offset == _NO_OFFSET:
            break
        i, j = r0 + max(0, -offset), l0 + max(0, offset)
        odds = _read(edges, across, kind, torn, (i, j, min(r1 - i, l1 - j)), _HOPELESS - promise)
        if odds > -np.inf:
            lines = j, i + 1, min(r1 - i - 1, l1 - j)
            leading = _read(edges, around, AROUND, whole, lines, _HOPELESS)
            # A third piece may lie beyond either, and then the lines do not lead around.
            odds += np.logaddexp(0, leading) - np.log(2) + offset_odds(n_right, n_left, offset)
        if odds > best:
            best, found = odds, offset
    return best, found


@inlined
def kind_of_tear(edges: Edges, right: int, left: int) -> tuple[int, float]:
    """The kind of junctions that a tear between two blocks would make, and how likely it is."""
    tail, head = edges.cut[TAILS, right], edges.cut[HEADS, left]
    through, between = tail * head, _TORN_BETWEEN_WORDS * (1 - tail) * (1 - head)
    is_open = edges.is_open[TAILS, right] and edges.is_open[HEADS, left]
    is_possible = is_open and edges.scripts[right] == edges.scripts[left]
    return ACROSS if through >= between else AROUND, max(through, between) * is_possible


@kernel
def best_fits(edges: Edges, across: Ratios, around: Ratios, a: np.ndarray, b: np.ndarray) -> Fits:
    """Any block of either text may be the right-hand one."""
    n = len(a)
    odds, sums = np.full(n, -np.inf, np.float32), np.empty(2 * MAX_LINES + 2, np.int32)
    rights, lefts, offsets = np.zeros(n, np.int32), np.zeros(n, np.int32), np.zeros(n, np.int32)
    for pair in range(n):
        for own in range(edges.first_blocks[a[pair]], edges.first_blocks[a[pair] + 1]):
            for other in range(edges.first_blocks[b[pair]], edges.first_blocks[b[pair] + 1]):
                for right, left in ((own, other), (other, own)):
                    kind, chance = kind_of_tear(edges, right, left)
                    if chance > _UNLIKELY:
                        ratios = across if kind == ACROSS else around
                        value, offset = _fit(edges, ratios, around, kind, right, left, sums)
                        if value + np.log(chance) > odds[pair]:
                            odds[pair], offsets[pair] = value + np.log(chance), offset
                            rights[pair], lefts[pair] = right, left
    return Fits(odds, rights, lefts, offsets)


@kernel
def line_odds(
    edges: Edges, across: Ratios, around: Ratios, right: int, left: int, offset: int
) -> np.ndarray:
    """For each right-hand line, the log ratios that it runs on, and that it then leads around."""
    r0, r1 = edges.blocks[right, 0], edges.blocks[right, 1]
    l0, l1 = edges.blocks[left, 0], edges.blocks[left, 1]
    kind = kind_of_tear(edges, right, left)[0]
    ratios = across if kind == ACROSS else around
    odds = np.full((r1 - r0, 2), np.nan)
    for i in range(max(0, -offset), min(r1 - r0, l1 - l0 - offset)):
        odds[i, 0] = _junction(edges, ratios, kind, edges.torn, r0 + i, l0 + i + offset)
        if r0 + i + 1 < r1:
            odds[i, 1] = _junction(edges, around, AROUND, edges.whole, l0 + i + offset, r0 + i + 1)
    return odds
