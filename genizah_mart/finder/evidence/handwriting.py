"""The scribe's hand, from the signatures of photographs. Only a newcomer needs OpenCV."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Gallery
from genizah_mart.finder.dense import highest_rows, shortened
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Pairs, Term
from genizah_mart.learning.kernels import kernel
from genizah_mart.mart.frames import frame

N_NEIGHBOURS = 64
# How fast the log odds of one hand rise with the cosine, as in docs/internals/photographs.md.
PRIOR = 18.0
# Above this contribution hands are called very alike, and as far below 0 not alike.
_STRONG = 3.0


@dataclass
class Hands(Family):
    """Fragment i has the `signatures` from `starts[i]` to `starts[i + 1]`, made by `model`."""

    name = "handwriting"
    of_fragments = True

    signatures: np.ndarray
    starts: np.ndarray
    model: np.ndarray

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        signed = frame(connection, "finder/signatures", {"sources": gallery.sources})
        if signed.is_empty():
            return None
        owners = gallery.numbers(signed["fragment_id"])
        order = np.argsort(owners, kind="stable")
        return cls(
            signed["signature"].to_numpy().astype(np.float16)[order],
            np.searchsorted(owners[order], np.arange(len(gallery.fragment_ids) + 1)),
            np.frombuffer(frame(connection, "finder/hand_model").item(), np.uint8),
        )

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.signatures.astype(np.float32)

    @cached_property
    def searched(self) -> np.ndarray:
        return shortened(self.vectors)

    @cached_property
    def owners(self) -> np.ndarray:
        """Each signature's fragment."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def has_data(self) -> np.ndarray:
        return np.diff(self.starts) > 0

    def neighbours(self, queries: np.ndarray, scopes: np.ndarray) -> Pairs:
        rows = np.flatnonzero(np.isin(self.owners, queries))
        found = highest_rows(self.searched, rows, scopes.take(self.owners, axis=1), N_NEIGHBOURS)
        asking = np.broadcast_to(self.owners[rows, None, None], found.shape)
        return asking[found >= 0], self.owners[found[found >= 0]]

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        yield Comparison(
            "hand", [Term("likeness", _likeness(self.vectors, self.starts, a, b), PRIOR)]
        )

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        weight = contributions["hand"]
        level = np.sum([weight >= -_STRONG, weight >= 0, weight > 0, weight > _STRONG], axis=0)
        clauses = [
            "handwriting is not alike",
            # Where many rivals are in one hand, even that hand weighs a little less than nothing.
            "handwriting is no more alike than rivals'",
            None,
            "like handwriting",
            "very like handwriting",
        ]
        return [pl.Series(clauses).gather(level)]

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        signatures = self.signatures
        if newcomer.photograph:
            from genizah_mart.photographs import HandModel
            from genizah_mart.photographs.given import examine_given

            if sample := examine_given(newcomer.photograph).handwriting:
                signature = HandModel.from_bytes(self.model.tobytes()).sign(sample)
                signatures = np.vstack([signatures, signature.astype(np.float16)])
        return replace(self, signatures=signatures, starts=np.append(self.starts, len(signatures)))


@kernel(fastmath={"reassoc", "contract"})
def _likeness(vectors: np.ndarray, starts: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The cosine of two fragments' signatures or, of several, the one that gives their mean odds.

    So one like side counts although the other is in another hand. But unlike the highest cosine,
    this does not favour a fragment for having more photographs.
    """
    likeness = np.empty(len(a), np.float32)
    for pair in range(len(a)):
        odds, n = 0.0, 0
        for first in range(starts[a[pair]], starts[a[pair] + 1]):
            for second in range(starts[b[pair]], starts[b[pair] + 1]):
                cosine = np.float32(0)
                for k in range(vectors.shape[1]):
                    cosine += vectors[first, k] * vectors[second, k]
                odds += np.exp(PRIOR * cosine)
                n += 1
        likeness[pair] = np.log(odds / n) / PRIOR
    return likeness
