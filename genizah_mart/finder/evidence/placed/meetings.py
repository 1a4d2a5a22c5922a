"""How two fragments' pieces meet in a work: line by line, end to end, or on the same letters."""

from typing import NamedTuple

import numpy as np

from genizah_mart.finder.evidence.placed.pieces import Pieces
from genizah_mart.learning.kernels import kernel, subkernel

# A tear usually takes about so many letters from a line, and a line's place is so far out.
_TORN_OFF, _SPREAD = 2.0, 1.5
# So many lines are misplaced, or differ from the work.
_ASTRAY = 0.25
# One page may seem to run so many letters into the next, by a catchword or a repeated phrase.
_OVERRUN = 60
# Under one in a hundred pairs of copies of a passage reach these log odds of interleaving.
_INTERLEAVED = 6
# Lines that do not interleave are two copies if so many letters are in both, or if their log odds
# are this low.
_TWICE, _CLASH = 25, -6.0
_MOST_LINES = 100


class Meetings(NamedTuple):
    """For each pair of fragments. `ours` and `theirs` are its closest pieces.

    `gap` is the letters between those: negative if they overlap, and infinite in two works. Where
    any pieces cover the same passage the pair `is_overlaid`, and `odds` are the log odds that
    their lines interleave.
    """

    ours: np.ndarray
    theirs: np.ndarray
    gap: np.ndarray
    odds: np.ndarray
    is_overlaid: np.ndarray
    is_repeat: np.ndarray

    @property
    def is_interleaved(self) -> np.ndarray:
        return (self.odds >= _INTERLEAVED) & ~self.is_repeat

    def log_ratio(self, values: np.ndarray) -> np.ndarray:
        """Of some number about the closest pieces."""
        return np.log(values[self.ours] / values[self.theirs])


def meet(pieces: Pieces, a: np.ndarray, b: np.ndarray) -> Meetings:
    n = len(a)
    found = Meetings(
        *(pieces.starts[a], pieces.starts[b], np.full(n, np.inf, np.float32)),
        *(np.zeros(n, np.float32), np.zeros(n, np.bool_), np.zeros(n, np.bool_)),
    )
    _meet(pieces, a, b, found, np.empty(_MOST_LINES, np.int32))
    return found


@kernel
def _meet(
    pieces: Pieces, a: np.ndarray, b: np.ndarray, found: Meetings, losses: np.ndarray
) -> None:
    """Both fragments' pieces are in order, so one pass meets each with its neighbours."""
    for pair in range(len(a)):
        i, j = pieces.starts[a[pair]], pieces.starts[b[pair]]
        while i < pieces.starts[a[pair] + 1] and j < pieces.starts[b[pair] + 1]:
            is_ours_first = pieces.work[i] < pieces.work[j]
            if pieces.work[i] == pieces.work[j]:
                is_ours_first = pieces.end[i] < pieces.end[j]
                gap = max(pieces.first[i], pieces.first[j]) - min(pieces.end[i], pieces.end[j])
                if gap < found.gap[pair]:
                    found.gap[pair], found.ours[pair], found.theirs[pair] = gap, i, j
                shorter = min(pieces.end[i] - pieces.first[i], pieces.end[j] - pieces.first[j])
                if -gap > min(_OVERRUN, shorter // 2):
                    _overlay(pieces, i, j, found, pair, losses)
            i, j = i + is_ours_first, j + (not is_ours_first)


@subkernel
def _overlay(
    pieces: Pieces, i: int, j: int, found: Meetings, pair: int, losses: np.ndarray
) -> None:
    odds = _seam(pieces, i, j, losses) + _seam(pieces, j, i, losses)
    found.odds[pair] += odds
    found.is_overlaid[pair] = True
    if odds < _CLASH or (odds < 0 and _letters_in_both(pieces, i, j) >= _TWICE):
        found.is_repeat[pair] = True


@subkernel
def _seam(pieces: Pieces, i: int, j: int, losses: np.ndarray) -> float:
    """The log odds that piece j's lines take up piece i's.

    On one leaf the same few letters are lost between the two in each line, or more if a strip is
    missing. In another copy a line begins anywhere.
    """
    pitch = max(pieces.pitch[i], pieces.pitch[j])
    n = _list_losses(pieces, i, j, pitch, losses)
    usual, odds = max(losses[max(n - 1, 0) // 2] + losses[n // 2], 0) / 2, 0.0
    for line in range(n):
        odds += _line_odds(losses[line], usual, pitch)
    return odds


@subkernel
def _list_losses(pieces: Pieces, i: int, j: int, pitch: float, losses: np.ndarray) -> int:
    """Fill `losses` with the letters lost before piece j's lines, least first, and count them."""
    n, p, last = 0, pieces.line_starts[i], pieces.line_starts[i + 1] - 1
    for q in range(pieces.line_starts[j], pieces.line_starts[j + 1]):
        start = pieces.line_first[q]
        while p < last and pieces.line_first[p + 1] <= start:
            p += 1
        # A line counts only if piece i has the line before it.
        step, lost = start - pieces.line_first[p], start - pieces.line_end[p]
        if step >= 0 and (step < pitch or lost < 0) and n < len(losses):
            place = n
            while place > 0 and losses[place - 1] > lost:
                losses[place], place = losses[place - 1], place - 1
            losses[place], n = lost, n + 1
    return n


@subkernel
def _line_odds(lost: int, usual: float, pitch: float) -> float:
    spread = _SPREAD + usual / 8
    off = abs(lost - usual) / spread + max(-lost - 1, 0) / _SPREAD
    odds = np.log(_ASTRAY + pitch * np.exp(-off) / (2 * spread))
    # Two copies with lines of one length keep in step for a while, so a wide strip proves less.
    return odds / (1 + max(usual - 2 * _TORN_OFF, 0) / 6) if odds > 0 else odds


@subkernel
def _letters_in_both(pieces: Pieces, i: int, j: int) -> int:
    n, p, q = 0, pieces.line_starts[i], pieces.line_starts[j]
    while p < pieces.line_starts[i + 1] and q < pieces.line_starts[j + 1]:
        end = min(pieces.line_end[p], pieces.line_end[q])
        n += max(end - max(pieces.line_first[p], pieces.line_first[q]), 0)
        p, q = p + (pieces.line_end[p] == end), q + (pieces.line_end[q] == end)
    return n
