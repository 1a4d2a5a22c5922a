"""A leaf has one next leaf, and a half has one other half. So pieces compete for each other."""

import numpy as np

from genizah_mart.finder.evidence.placed.meetings import Meetings
from genizah_mart.finder.evidence.placed.pieces import Pieces

_BEFORE, _AFTER, _BESIDE = range(3)


def no_rivals(n_pieces: int) -> np.ndarray:
    """The weight of each piece's best match before, after and beside it: (n_pieces, 3)."""
    return np.full((n_pieces, 3), -np.inf, np.float32)


def enter(best: np.ndarray, pieces: Pieces, met: Meetings, weights: np.ndarray) -> None:
    """Raise what is `best` for our pieces, where these pairs outweigh it."""
    np.maximum.at(best, (met.ours, _directions(pieces, met)[0]), weights)


def behind(best: np.ndarray, pieces: Pieces, met: Meetings, weights: np.ndarray) -> np.ndarray:
    """How far each pair falls short of the best that our piece has there, and theirs: (2, n)."""
    return (best[[met.ours, met.theirs], _directions(pieces, met)] - weights).clip(0)


def _directions(pieces: Pieces, met: Meetings) -> np.ndarray:
    """Where their piece lies from ours, and ours from theirs: (2, n)."""
    is_ours_first = pieces.first[met.ours] <= pieces.first[met.theirs]
    in_line = np.where([is_ours_first, ~is_ours_first], _AFTER, _BEFORE)
    return np.where(met.is_overlaid, _BESIDE, in_line)
