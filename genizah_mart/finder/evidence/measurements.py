"""Sizes, lines and margins, from a catalogue or from measured images."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Gallery
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.terms import (
    NAN,
    Measure,
    both,
    by_topic,
    closeness,
    differences,
    either,
    weightiest,
)

_MOST_LINES = pl.coalesce("n_lines_max", "n_lines")
# What is compared by ratio, and the prior of each tolerance.
_RATIOS = {
    "height": (pl.col("height_cm"), 0.7),
    "width": (pl.col("width_cm"), 0.3),
    "leaf width": (pl.col("leaf_width_cm"), 0.5),
    "lines": (pl.col("n_lines"), 0.4),
    "lines on recto": (pl.col("n_lines_recto"), 0.1),
    "lines on verso": (pl.col("n_lines_verso"), 0.1),
    "evenness of sides": (pl.col("n_lines_min") / pl.col("n_lines_max"), 0.1),
    "height per line": (10 * pl.col("height_cm") / _MOST_LINES, 0.5),
    "line height": (pl.col("line_height_mm"), 0.7),
    "line spacing": (pl.col("line_spacing_mm"), 0.7),
    "written width": (pl.col("written_width_cm"), 0.3),
    "written height": (pl.col("written_height_cm"), 0.3),
}
_MARGINS = ("top", "bottom", "narrower", "wider")
_MARGIN_PRIOR = 0.2
# A leaf narrower than this share of the whole is one of two.
_LEAF_SHARE = 0.9
# The joint search leaves out what follows from the other measures.
_DERIVED = ("lines on recto", "lines on verso", "evenness of sides")

# Each topic's comparisons, the measure that is quoted, and its words for one value and for two.
_TOPICS = {
    "height": ["height"],
    "width": ["width", "leaf width"],
    "lines": ["lines", *_DERIVED],
    "margins": [f"{side} margin" for side in _MARGINS],
}
_WORDS = {
    "height": ("both {} cm high", "{} and {} cm high"),
    "width": ("both {} cm wide", "{} and {} cm wide"),
    "lines": ("both {} lines", "{} and {} lines"),
    "height per line": ("both {} mm of height to a line", "{} and {} mm of height to a line"),
    "line height": ("writing {} mm tall in both", "writing {} and {} mm tall"),
    "line spacing": ("lines {} mm apart in both", "lines {} and {} mm apart"),
    "written width": ("both written {} cm wide", "written {} and {} cm wide"),
    "written height": ("both written {} cm high", "written {} and {} cm high"),
}
_UNQUOTED = {
    "margins": ("like margins", "unlike margins"),
    "state": ("whole enough to trust the measurements", "too damaged to trust the measurements"),
}


@dataclass
class Measurements(Family):
    """`is_whole` (not called torn) and `is_clear` (of the usual quality) are 1, 0 or NaN."""

    name = "measurements"
    reads_mart = False

    measures: dict[str, Measure]
    is_whole: np.ndarray
    completeness: np.ndarray
    is_clear: np.ndarray

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        entries, quality = gallery.entries, pl.col("quality")
        found = {name: Measure.of(v, gallery.is_counted) for name, v in _values(entries).items()}
        measures = {name: measure for name, measure in found.items() if measure}
        state = entries.select(
            ~pl.col("is_torn"),
            pl.col("completeness").clip(0, 1),
            quality == quality.drop_nulls().mode().min(),
        )
        states = (column.cast(pl.Float32).to_numpy(writable=True) for column in state)
        return cls(measures, *states) if measures else None

    def has_data(self) -> np.ndarray:
        return ~np.all([np.isnan(measure.values) for measure in self.measures.values()], axis=0)

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        has_state = not np.isnan(self.completeness).all()
        agreement = np.zeros(len(a), np.float32)
        for name, measure in self.measures.items():
            terms = measure.terms(a, b, _RATIOS[name][1] if name in _RATIOS else _MARGIN_PRIOR)
            if has_state:
                agreement += np.fmax(terms[1].values, 0)
            yield Comparison(name, terms)
        if {"height", "leaf width"} <= self.measures.keys():
            yield Comparison("outline", self._outline(a, b))
        if has_state:
            yield Comparison("state", self._state(agreement, a, b))

    def _outline(self, a: np.ndarray, b: np.ndarray) -> list[Term]:
        """Torn halves share one dimension, whole leaves both, and a torn leaf is the smaller."""
        height, width = (
            differences(measure.values, a, b) * np.float32(measure.spread)
            for measure in (self.measures["height"], self.measures["leaf width"])
        )
        nearer = np.minimum(np.abs(height), np.abs(width))
        farther = np.maximum(np.abs(height), np.abs(width))
        whole_a, whole_b = np.fmax(self.is_whole.take(a), 0), np.fmax(self.is_whole.take(b), 0)
        excess = sum(np.maximum(d * whole_b, -d * whole_a) for d in (height, width))
        # The scales are ratios: 0.02 is a difference of 2%.
        both_close = closeness(farther, 0.1)
        return [
            Term("one dimension equal", closeness(nearer, 0.02), 0.3),
            Term("one dimension close", closeness(nearer, 0.08), 0.3),
            Term("both dimensions equal", closeness(farther, 0.03), 0.3),
            Term("both dimensions close", both_close, 0.3),
            Term("both whole and close", both_close * whole_a * whole_b, 0.3),
            Term("larger than a whole leaf", np.minimum(excess, 0.5), -2.0),
        ]

    def _state(self, agreement: np.ndarray, a: np.ndarray, b: np.ndarray) -> list[Term]:
        """As in the thesis, completeness and quality say how far to trust the measurements."""
        complete = self.completeness[a] * self.completeness[b]
        clear = np.fmax(self.is_clear[a] * self.is_clear[b], 0)
        gap = differences(self.completeness, a, b)
        return [
            Term("both complete", complete, 0),
            Term("equally complete", closeness(gap, 0.1), 0),
            Term("both clear", clear, 0),
            Term("agreement where complete", complete * agreement, 0.1),
            Term("agreement where clear", clear * agreement, 0.1),
        ]

    def columns(self) -> list[np.ndarray]:
        return [measure.values for name, measure in self.measures.items() if name not in _DERIVED]

    def flaws(self) -> list[np.ndarray]:
        return [np.fmax(1 - self.completeness, 0), np.fmax(1 - self.is_clear, 0)]

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        weights = by_topic(contributions, _TOPICS)
        if "outline" in weights:
            # The outline is made of the height and the width, which a reader would rather see.
            half = weights.pop("outline") / 2
            weights |= {name: weights[name] + half for name in ("height", "width")}

        def clause(topic: str, rows: np.ndarray) -> pl.Series:
            if topic in _WORDS and topic in self.measures:
                x, y = a[rows], b[rows]
                values = self._stated(topic, x), self._stated(topic, y)
                stated = both(*values, *_WORDS[topic])
                if topic == "width" and "leaf width" in self.measures:
                    is_halved = self._is_halved(x) != self._is_halved(y)
                    same, other = (f"{w} (one is a bifolium, opened out)" for w in _WORDS[topic])
                    return both(*values, same, other).zip_with(pl.Series(is_halved), stated)
                return stated
            like, unlike = _UNQUOTED.get(topic, (f"like {topic}", f"unlike {topic}"))
            return either(weights[topic][rows] > 0, like, unlike)

        return weightiest(weights, clause)

    def _stated(self, name: str, entries: np.ndarray) -> np.ndarray:
        """A measure in its own unit, to a tenth. A width is as measured, never halved."""
        measure = self.measures[name]
        values = np.exp(measure.values[entries] * measure.spread + measure.centre)
        return (values + 1e-3).round(1)

    def _is_halved(self, entries: np.ndarray) -> np.ndarray:
        return self._stated("leaf width", entries) < _LEAF_SHARE * self._stated("width", entries)

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        given = {
            "height_cm": newcomer.height_cm,
            "width_cm": newcomer.width_cm,
            "leaf_width_cm": newcomer.width_cm,
            "n_lines": newcomer.n_lines,
        }
        needed = {name for value, _ in _RATIOS.values() for name in value.meta.root_names()}
        row = dict.fromkeys([*needed, *(f"{side}_margin_cm" for side in _MARGINS)]) | given
        values = _values(pl.DataFrame([row], dict.fromkeys(row, pl.Float64)))
        return replace(
            self,
            measures={name: m.with_value(values[name][0]) for name, m in self.measures.items()},
            is_whole=np.append(self.is_whole, NAN),
            completeness=np.append(self.completeness, NAN),
            is_clear=np.append(self.is_clear, NAN),
        )


def _values(entries: pl.DataFrame) -> dict[str, np.ndarray]:
    """Ratios as logarithms, and margins, which may be 0, as they are."""
    ratios = {
        name: pl.when((value > 0) & value.cast(pl.Float64).is_finite()).then(value).log()
        for name, (value, _) in _RATIOS.items()
    }
    margins = {f"{side} margin": pl.col(f"{side}_margin_cm") for side in _MARGINS}
    return {c.name: c.cast(pl.Float64).to_numpy() for c in entries.select(**ratios, **margins)}
