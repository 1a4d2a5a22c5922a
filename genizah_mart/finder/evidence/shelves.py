"""Where two fragments are kept. What was found together was often boxed together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.gallery import Gallery


@dataclass
class Shelves(Family):
    """`folder` numbers the folders, and `position` is the place in one. Both may be NaN."""

    name = "shelf"

    folder: np.ndarray
    position: np.ndarray

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        places = gallery.entries.select(pl.col("folder").rank("dense"), "shelf_position")
        folder, position = places.cast(pl.Float32).to_numpy().T
        return None if np.isnan(folder).all() else cls(folder, position)

    def has_data(self) -> np.ndarray:
        return ~np.isnan(self.folder)

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        same = 1 - np.sign(np.abs(self.folder[a] - self.folder[b]))
        near = np.nan_to_num(same / (1 + np.abs(self.position[a] - self.position[b])))
        yield Comparison("place", [Term("same folder", same, 2.0), Term("near", near, 2.0)])

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        same = (self.folder[a] == self.folder[b]).astype(np.int32)
        return [pl.Series(["in different folders", "in one folder"]).gather(same)]

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        nowhere = np.float32(np.nan)
        return replace(
            self, folder=np.append(self.folder, nowhere), position=np.append(self.position, nowhere)
        )
