"""What kind of thing a fragment is: its material, layout, damage, language and subject."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Change, Gallery
from genizah_mart.finder.data.wording import spellings_of
from genizah_mart.finder.evidence.bags import Bag, word_pairs
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.terms import Label, by_topic, either, weightiest

_USE_OF_SIDES = (
    pl.when(pl.col("layout_text").str.contains("verso is blank"))
    .then(pl.lit("one side"))
    .when(pl.col("n_lines_recto").is_not_null() | pl.col("n_lines_verso").is_not_null())
    .then(pl.lit("each side differently"))
    .when(pl.col("n_lines_min") < pl.col("n_lines_max"))
    .then(pl.lit("pages of varying length"))
    .when(pl.col("n_lines_min").is_not_null())
    .then(pl.lit("pages of one length"))
)
# Each category, and the prior of agreeing on it.
_LABELS = {
    "material": (pl.col("material"), 2.5),
    "columns": (pl.col("n_columns"), 1.0),
    "form": (pl.col("is_bifolio").replace_strict({True: "bifolium", False: "single leaf"}), 0.3),
    "torn": (pl.col("is_torn"), 0.3),
    "use of sides": (_USE_OF_SIDES, 0.3),
    "main language": (pl.col("main_language").str.replace("Judeo", "Judaeo"), 1.0),
    "subject": (pl.col("subject"), 0.7),
}
_WORDINGS = {
    "language": (pl.col("language"), 1.0),
    "condition": (pl.col("condition"), 1.0),
    "layout": (pl.concat_str("layout_text", "extent_text", separator=" ", ignore_nulls=True), 1.0),
}
_TOPICS = {
    "main language": ["main language", "language"],
    "condition": ["condition", "torn"],
    "layout": ["layout", "use of sides", "form"],
}
_QUOTED = {
    "material": ("both on {}", "{} and {}"),
    "columns": ("both of {}-column layout", "of {}-column and {}-column layout"),
    "main language": ("both in {}", "in {} and in {}"),
    "subject": ("both classed as {}", "classed as {} and as {}"),
}
_UNQUOTED = {"main language": "languages", "condition": "damage", "layout": "layouts"}
_NO_TERMS = pl.DataFrame(schema={"row": pl.UInt32, "term": pl.String})


@dataclass
class Makeup(Family):
    name = "make-up"
    reads_mart = False

    labels: dict[str, Label]
    wordings: dict[str, Bag]

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        labels, terms = _labels(gallery), _terms(gallery)
        wordings = {name: Bag.of(found, gallery.is_counted) for name, found in terms.items()}
        return cls(labels, wordings) if labels or wordings else None

    def updated(
        self, connection: DuckDBPyConnection, gallery: Gallery, change: Change
    ) -> Self | None:
        terms = _terms(change.added)
        if terms.keys() - self.wordings.keys() or not self.wordings:
            return self.load(connection, gallery)
        wordings = {
            name: bag.updated(terms.get(name, _NO_TERMS), change, gallery.is_counted)
            for name, bag in self.wordings.items()
        }
        return type(self)(_labels(gallery), wordings)

    def has_data(self) -> np.ndarray:
        labelled = [~np.isnan(label.codes) for label in self.labels.values()]
        return np.any([*labelled, *(bag.lengths > 0 for bag in self.wordings.values())], axis=0)

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        for name, label in self.labels.items():
            yield label.comparison(name, a, b, _LABELS[name][1])
        for name, bag in self.wordings.items():
            yield Comparison(name, [Term("like wording", bag.likeness(a, b), _WORDINGS[name][1])])

    def columns(self) -> list[np.ndarray]:
        return [label.column() for label in self.labels.values()]

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        weights = by_topic(contributions, _TOPICS)

        def clause(topic: str, rows: np.ndarray) -> pl.Series:
            is_for, noun = weights[topic][rows] > 0, _UNQUOTED.get(topic, topic)
            vague = either(is_for, f"like {noun}", f"unlike {noun}")
            if topic not in _QUOTED or topic not in self.labels:
                return vague
            label, pairs = self.labels[topic], (a[rows], b[rows])
            fits = pl.Series(label.same(*pairs) == is_for)
            return label.spelt(*pairs, *_QUOTED[topic]).zip_with(fits, vague)

        return weightiest(weights, clause)

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        return type(self)(
            {name: label.with_unknown() for name, label in self.labels.items()},
            {name: bag.with_rows(_NO_TERMS, 1) for name, bag in self.wordings.items()},
        )


def _labels(gallery: Gallery) -> dict[str, Label]:
    columns = gallery.entries.select(**{name: value for name, (value, _) in _LABELS.items()})
    return {c.name: label for c in columns if (label := Label.of(c, gallery.is_counted))}


def _terms(gallery: Gallery) -> dict[str, pl.DataFrame]:
    """The words and pairs of words of each wording that has any."""
    terms = {}
    for column in gallery.entries.select(**{n: value for n, (value, _) in _WORDINGS.items()}):
        words = spellings_of(column.str.to_lowercase(), r"[\p{L}\p{M}]+")
        words = words.rename({"spelling": "term"})
        if words.height:
            terms[column.name] = pl.concat([words, word_pairs(words)])
    return terms
