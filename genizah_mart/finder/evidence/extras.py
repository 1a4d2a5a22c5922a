"""The extra columns of a user's own table, such as a slant or a style of script."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Gallery
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer
from genizah_mart.finder.evidence.terms import Label, Measure, either, weightiest
from genizah_mart.mart.frames import frame

# Somebody thought the column worth mapping, so agreeing on it starts as modest support.
_PRIOR = 0.7


@dataclass
class Extras(Family):
    name = "extra columns"

    measures: dict[str, Measure]
    labels: dict[str, Label]

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        measures, labels = {}, {}
        images = gallery.entries.select("image_id")
        for (name,), rows in frame(connection, "finder/extras").group_by("name"):
            rows = images.join(rows.unique("image_id"), "image_id", "left", maintain_order="left")
            if measure := Measure.of(rows["number"].to_numpy(), gallery.is_counted):
                measures[name] = measure
            elif label := Label.of(rows["label"], gallery.is_counted):
                labels[name] = label
        if not measures and not labels:
            return None
        return cls(dict(sorted(measures.items())), dict(sorted(labels.items())))

    def has_data(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.columns()).all(axis=0))

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        for name, measure in self.measures.items():
            yield Comparison(name, measure.terms(a, b, _PRIOR))
        for name, label in self.labels.items():
            yield label.comparison(name, a, b, _PRIOR)

    def columns(self) -> list[np.ndarray]:
        numbers = [measure.values for measure in self.measures.values()]
        return numbers + [label.column() for label in self.labels.values()]

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        def clause(name: str, rows: np.ndarray) -> pl.Series:
            noun = name.replace("_", " ")
            return either(contributions[name][rows] > 0, f"alike in {noun}", f"unlike in {noun}")

        return weightiest(contributions, clause)

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        return type(self)(
            {name: measure.with_value(np.nan) for name, measure in self.measures.items()},
            {name: label.with_unknown() for name, label in self.labels.items()},
        )
