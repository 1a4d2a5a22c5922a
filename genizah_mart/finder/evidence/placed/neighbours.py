"""The pieces that begin or end near a query's ends, at a fixed cost for each query."""

from typing import NamedTuple, Self

import numpy as np

from genizah_mart.finder.data.gallery import places_in
from genizah_mart.finder.evidence.family import Pairs
from genizah_mart.finder.evidence.placed.pieces import Pieces
from genizah_mart.finder.evidence.transcribed.shortlist import distinct_pairs

# Hundreds of copies may hold one verse, so a work's pieces are filed apart by their pitch, in steps
# of this ratio. A scrap's pitch may be far out, so the work's first file has them all again.
_PITCH_STEP, _N_FILES, _FILE = 1.2, 256, 1 << 32


class PieceEnds(NamedTuple):
    """Both ends of every piece, as `keys` in order, with their fragments."""

    keys: np.ndarray
    items: np.ndarray

    @classmethod
    def of(cls, pieces: Pieces) -> Self:
        files, sizes = _files(pieces, slice(None), [0]), np.diff(pieces.starts)
        keys = np.concatenate([files.T + pieces.first, files.T + pieces.end], axis=None)
        order = np.argsort(keys, kind="stable")
        items = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        return cls(keys[order], items[order % len(items)])

    def near(self, pieces: Pieces, queries: np.ndarray, reach: int, n_lost: int) -> Pairs:
        """Distinct pairs, in runs, from `reach` ends either way and beyond `n_lost` leaves.

        A query looks in the work's first file, in its own, and in the two beside its own.
        """
        own = places_in(pieces.starts, queries)
        lost = 2 * pieces.page[own, None].astype(int) * np.arange(n_lost + 1)
        places = np.hstack([(pieces.first[own, None] - lost).clip(0), pieces.end[own, None] + lost])
        files = _files(pieces, own, [-1, 0, 1])[..., None]
        found = np.searchsorted(self.keys, files + places[:, None])[..., None]
        found = (found + np.arange(-reach, reach)).clip(0, len(self.keys) - 1)
        is_filed = self.keys[found] // _FILE == files[..., None] // _FILE
        asking = np.repeat(queries, np.diff(pieces.starts)[queries])
        return distinct_pairs(
            np.repeat(asking, is_filed.sum(axis=(1, 2, 3))), self.items[found[is_filed]]
        )[0]


def _files(pieces: Pieces, chosen: np.ndarray | slice, shifts: list[int]) -> np.ndarray:
    """Where the work's first file begins, then the piece's own and others: (n, 1 + n_shifts)."""
    own = 2 + (np.log(pieces.pitch[chosen]) / np.log(_PITCH_STEP)).astype(np.int64)
    files = np.pad(own[:, None] + shifts, ((0, 0), (1, 0)))
    return (pieces.work[chosen, None].astype(np.int64) * _N_FILES + files) * _FILE
