"""Whether the lines of one piece run on into another's.

If a leaf was torn from top to bottom, each line of the right-hand piece runs on, past the tear,
into a line of the left-hand piece. That line's end then leads to the next line on the right.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.finder.evidence.transcribed.edges import HEADS, MAX_LINES, MIN_LINES, TAILS, Edges
from genizah_mart.learning.kernels import kernel, subkernel
from genizah_mart.texts.junctions import N_COUPLES, STEPS, Ratios, log_ratio

# Every offset is tried by couples of letters, and the best by triples if it reaches these odds.
_PROMISING = 1.0
# An offset loses these log odds for each line of the shorter piece that it leaves over.
_OVERHANG = 0.25
# In half of all tears the pieces are of one height, give or take a few lines at each end.
_RAGGED = 0.5
# Edges that fall between words are seldom torn. Less likely kinds of fit than this are not tried.
_TORN_BETWEEN_WORDS, _UNLIKELY = 0.1, 0.03


class Fits(NamedTuple):
    """For each pair, the log likelihood ratio of its best fit, or -inf, and that fit's blocks.

    Line `i` of the `right` block runs on into line `i + offset` of the `left`.
    """

    odds: np.ndarray
    right: np.ndarray
    left: np.ndarray
    offset: np.ndarray


@subkernel
def _add_coarse(
    sums: np.ndarray, coarse: np.ndarray, tails: np.ndarray, heads: np.ndarray, sign: int, zero: int
) -> None:
    """Add each tail's and head's ratio to the sum of the offset that would bring them together."""
    for i in range(len(tails)):
        if tails[i] >= 0:
            row = coarse[tails[i] % N_COUPLES]
            for j in range(len(heads)):
                sums[np.uint64(zero + sign * (j - i))] += row[heads[j] & N_COUPLES - 1] * (
                    heads[j] >= 0
                )


@subkernel
def _sum_fine(ratios: Ratios, tails: np.ndarray, heads: np.ndarray, offset: int) -> float:
    total = 0.0
    for i in range(max(0, -offset), min(len(tails), len(heads) - offset)):
        if tails[i] >= 0 and heads[i + offset] >= 0:
            total += log_ratio(ratios, tails[i], heads[i + offset])
    return total


@subkernel
def _offset_odds(n_right: int, n_left: int, offset: int) -> float:
    """The log odds of an offset, before any letter is read."""
    n_over = min(n_right, n_left) - min(n_right, n_left - offset) + max(0, -offset)
    anywhere = -_OVERHANG * n_over - np.log(abs(n_right - n_left) + 2 / _OVERHANG)
    level = -_RAGGED * (abs(offset) + abs(n_left - offset - n_right))
    return np.logaddexp(anywhere, level) - np.log(2)


@subkernel
def _fit(
    edges: Edges, across: Ratios, around: Ratios, right: int, left: int, sums: np.ndarray
) -> tuple[float, int]:
    r0, r1 = edges.blocks[right, 0], edges.blocks[right, 1]
    l0, l1 = edges.blocks[left, 0], edges.blocks[left, 1]
    tails, heads = edges.torn[TAILS, r0:r1], edges.torn[HEADS, l0:l1]
    ends, beginnings = edges.whole[TAILS, l0:l1], edges.whole[HEADS, r0:r1]
    zero, shorter = len(tails), min(len(tails), len(heads))
    for at in range(zero + len(heads) + 1):
        sums[at] = 0
    _add_coarse(sums, across.coarse, tails, heads, 1, zero)
    _add_coarse(sums, around.coarse, ends, beginnings, -1, zero + 1)
    best, found = _PROMISING, -MAX_LINES
    for offset in range(MIN_LINES - len(tails), len(heads) - MIN_LINES + 1):
        n_over = shorter - min(len(tails), len(heads) - offset) + max(0, -offset)
        value = sums[zero + offset] / STEPS - _OVERHANG * n_over
        if value > best:
            best, found = value, offset
    if found == -MAX_LINES:
        return -np.inf, 0
    # A third piece may lie beyond either, and then the lines do not lead around.
    leading = np.logaddexp(0, _sum_fine(around, ends, beginnings, 1 - found)) - np.log(2)
    odds = _sum_fine(across, tails, heads, found) + leading
    return odds + _offset_odds(len(tails), len(heads), found), found


@subkernel
def kind_of_tear(edges: Edges, right: int, left: int) -> tuple[bool, float]:
    """Whether a tear between two blocks would go through words, and how likely it then is."""
    tail, head = edges.cut[TAILS, right], edges.cut[HEADS, left]
    through, between = tail * head, _TORN_BETWEEN_WORDS * (1 - tail) * (1 - head)
    is_open = edges.is_open[TAILS, right] and edges.is_open[HEADS, left]
    is_possible = is_open and edges.scripts[right] == edges.scripts[left]
    return through >= between, max(through, between) * is_possible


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
                    is_cut, chance = kind_of_tear(edges, right, left)
                    if chance > _UNLIKELY:
                        ratios = across if is_cut else around
                        value, offset = _fit(edges, ratios, around, right, left, sums)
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
    ratios = across if kind_of_tear(edges, right, left)[0] else around
    odds = np.full((r1 - r0, 2), np.nan)
    for i in range(max(0, -offset), min(r1 - r0, l1 - l0 - offset)):
        tail, head = edges.torn[TAILS, r0 + i], edges.torn[HEADS, l0 + i + offset]
        if tail >= 0 and head >= 0:
            odds[i, 0] = log_ratio(ratios, tail, head)
        end = edges.whole[TAILS, l0 + i + offset]
        if end >= 0 and r0 + i + 1 < r1 and edges.whole[HEADS, r0 + i + 1] >= 0:
            odds[i, 1] = log_ratio(around, end, edges.whole[HEADS, r0 + i + 1])
    return odds
