"""What the text between two pieces says: that one continues the other, or what lay between."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genizah_mart.finder.evidence.placed.meetings import Meetings
from genizah_mart.finder.evidence.placed.pieces import MOST_PAGE_LINES, Pieces
from genizah_mart.finder.evidence.terms import closeness

# The place of a piece's end is so many letters out.
_STRAY = 4.0
# The length of a line, and that of a leaf's text, vary by these shares within a book.
_RAGGED, _LEAVES_DIFFER = 0.2, 0.04


@dataclass
class Gaps:
    """Between each pair's closest pieces, the `earlier` and the `later`.

    A gap `is_open` if they are in one work, and one ends before the other begins.
    """

    pieces: Pieces
    letters: np.ndarray
    earlier: np.ndarray
    later: np.ndarray
    is_open: np.ndarray

    @classmethod
    def of(cls, pieces: Pieces, met: Meetings) -> "Gaps":
        is_ours = pieces.first[met.ours] <= pieces.first[met.theirs]
        earlier, later = np.where(is_ours, [met.ours, met.theirs], [met.theirs, met.ours])
        return cls(pieces, met.gap, earlier, later, np.isfinite(met.gap) & ~met.is_overlaid)

    @cached_property
    def continuation(self) -> np.ndarray:
        """From 0 to 2, how exactly one goes on where the other stops. Torn edges allow a gap."""
        slack = self.pieces.after[self.earlier] + self.pieces.before[self.later]
        excess = np.maximum(self.letters - slack, -self.letters).clip(0)
        allowed = closeness(excess, _STRAY) / (1 + slack / (3 * _STRAY))
        return closeness(self.letters, _STRAY) + allowed

    @cached_property
    def is_leaves(self) -> np.ndarray:
        """Whether either has both its sides, so that the gap is counted in leaves and not pages."""
        is_turned = self.pieces.is_turned
        return is_turned[self.earlier] | is_turned[self.later]

    def whole_leaves(self) -> tuple[np.ndarray, np.ndarray]:
        """How surely leaves or pages like these would fill the gap, from 0 to 1, and how many.

        The leaves of a book differ a little, so a long gap fits any number and shows nothing.
        """
        first, page = self.pieces.first, self.pieces.page[self.earlier]
        other = self.pieces.page[self.later]
        between = (first[self.later] - first[self.earlier]).astype(np.float32) - page
        count = between / np.where(self.is_leaves, page + other, (page + other) / 2)
        whole = np.rint(count).clip(1)
        doubt = _LEAVES_DIFFER * (whole + 1)
        alike = closeness(np.log(page / other), 3 * _LEAVES_DIFFER) * self.is_open
        return alike * closeness((count - whole) / doubt, 1.0) * (1 - 3 * doubt).clip(0), whole

    def is_on_one_leaf(self) -> np.ndarray:
        """Whether one lies between the two sides of the other, or finishes its last line."""
        is_between = self.pieces.has_next[self.earlier] | self.pieces.has_previous[self.later]
        return self.is_open & ~self._is_tall & (is_between | self._shares_line())

    def is_across_leaves(self) -> np.ndarray:
        """Whether one has all its leaf's lines, or no page could hold both."""
        pieces = self.pieces
        span = pieces.end[self.later] - pieces.first[self.earlier]
        pitch = np.maximum(pieces.pitch[self.earlier], pieces.pitch[self.later])
        is_far = (span > MOST_PAGE_LINES * pitch) & ~self.is_on_one_leaf()
        return self.is_open & (self._is_tall | is_far)

    @property
    def _is_tall(self) -> np.ndarray:
        return self.pieces.is_tall[self.earlier] | self.pieces.is_tall[self.later]

    def _shares_line(self) -> np.ndarray:
        """Between two full lines, a short last line and a short first line add up to one."""
        pieces = self.pieces
        last, first = pieces.line_starts[self.earlier + 1] - 1, pieces.line_starts[self.later]
        lines = np.array([last - 1, last, first, first + 1]).clip(0, len(pieces.line_first) - 1)
        lengths = pieces.line_end[lines] - pieces.line_first[lines]
        above, tail, head, below = lengths / pieces.pitch[self.earlier]
        is_full = np.abs(np.array([above, tail + head, below]) - 1) < _RAGGED
        is_short = np.maximum(tail, head) < 1 - _RAGGED
        is_bare = pieces.after[self.earlier] + pieces.before[self.later] <= 2 * _STRAY
        is_ruled = pieces.is_ruled[self.earlier] & pieces.is_ruled[self.later]
        return is_full.all(axis=0) & is_short & is_bare & is_ruled & (self.letters <= 2 * _STRAY)
