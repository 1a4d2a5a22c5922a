"""Where two fragments are kept. What was found together was often boxed together.

Another library is simply another collection: no term asks which library holds a fragment.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.clauses import picked
from genizah_mart.finder.data.gallery import Gallery
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.terms import NAN, Label, closeness, differences

# Distances at which nearness is worth a half.
_FOLDERS_APART = (1, 8)
_PLACES_APART = (1, 5, 40)
_RECORDS_APART = 3
# In the joint search, so many records apart are as far as strangers are.
_NEAR_AND_FAR = (24, 768)


@dataclass
class Shelves(Family):
    """`folder` is numbered in shelf order, and `order` counts records in that order.

    A series is the collections that came together, and whose names begin alike: all of T-S.
    """

    name = "shelf"
    reads_mart = False
    is_circumstantial = True

    folder: Label
    collection: Label | None
    series: Label | None
    position: np.ndarray
    order: np.ndarray

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        is_shelved = pl.col("folder").is_not_null()
        is_first = pl.col("is_counted") & pl.col("fragment_id").is_first_distinct()
        places = gallery.entries.select(
            "collection",
            folder=pl.when(is_shelved).then(pl.min("sort_key").over("folder")),
            position=pl.col("shelf_position").cast(pl.Float32),
            order=pl.when(is_shelved).then(is_first.cum_sum().over(1, order_by="sort_key")),
        )
        if not (folder := Label.of(places["folder"], gallery.is_counted)):
            return None
        return cls(
            folder,
            Label.of(places["collection"], gallery.is_counted),
            Label.of(places["collection"].str.extract(r"^\S+", 0), gallery.is_counted),
            *(places[n].cast(pl.Float32).to_numpy(writable=True) for n in ("position", "order")),
        )

    def has_data(self) -> np.ndarray:
        return ~np.isnan(self.folder.codes)

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        same, together = self.folder.same(a, b), self._same_collection(a, b)
        folders = differences(self.folder.codes, a, b)
        places = np.fmin(np.abs(differences(self.position, a, b)), 1e6)
        nearby = together - together * same
        terms = [
            Term("same folder", same, 1.0),
            Term("same small folder", same * self.folder.rarity.take(a), 0.2),
            Term("neighbours", closeness(differences(self.order, a, b), _RECORDS_APART), 0.5),
            *(
                Term(f"within {n} folders", closeness(folders, n) * nearby, 0.7)
                for n in _FOLDERS_APART
            ),
            *(Term(f"within {n} places", closeness(places, n) * same, 0.7) for n in _PLACES_APART),
        ]
        if self.collection:
            terms.append(Term("same collection", together * self.collection.rarity.take(a), 0.3))
        if self.series:
            terms.append(
                Term("same series", self.series.same(a, b) * self.series.rarity.take(a), 0.3)
            )
        yield Comparison("place", terms)

    def _same_collection(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return self.collection.same(a, b) if self.collection else np.ones(len(a), np.float32)

    def columns(self) -> list[np.ndarray]:
        labels = [label.column() for label in (self.folder, self.collection) if label]
        return [*(self.order / distance for distance in _NEAR_AND_FAR), *labels]

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        places = np.fmin(np.abs(differences(self.position, a, b)), _PLACES_APART[-1] + 1)
        in_folder = [
            *["side by side in one folder"] * 2,
            *(f"{n} places apart in one folder" for n in range(2, _PLACES_APART[-1] + 1)),
            "in one folder",
        ]
        apart = ["shelved apart", "in one collection", "in nearby folders"]
        is_for = (contributions["place"] > 0) * self._same_collection(a, b)
        is_near = np.abs(differences(self.folder.codes, a, b)) <= _FOLDERS_APART[-1]
        choice = np.where(self.folder.same(a, b), len(apart) + places, is_for * (1 + is_near))
        return [picked(pl.Series(apart + in_folder), np.nan_to_num(choice))]

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        return type(self)(
            self.folder.with_unknown(),
            self.collection and self.collection.with_unknown(),
            self.series and self.series.with_unknown(),
            np.append(self.position, NAN),
            np.append(self.order, NAN),
        )
