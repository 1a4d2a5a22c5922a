"""Each family's contribution to a pair's weight, and its words for it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from genizah_mart.finder.clauses import distinct_rows
from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.evidence.family import MAX_CLAUSES, Family
from genizah_mart.finder.training.model import JoinModel, zero_for_nan

CLAUSES = [f"clause_{n + 1}" for n in range(MAX_CLAUSES)]
MARKS = ("is_copied", "is_retold", "repeats_passage", "is_one_leaf", "is_other_leaf")
_CONTRIBUTIONS = pl.Schema(
    {"pair": pl.Int32, "family_id": pl.UInt8, "hundredths": pl.Int16}
    | dict.fromkeys(CLAUSES, pl.Int32)
)
_WORDS = pl.Schema({"words": pl.String, "family_id": pl.UInt8})
_NO_CLAUSE = np.iinfo(np.uint32).max
_MOST = np.iinfo(np.int16).max
# A pair is thin if, shelves apart, it has neither so many comparisons nor so much weight.
_ENOUGH_COMPARISONS = 4
_ENOUGH_WEIGHT = 6


class Finding(NamedTuple):
    """What a family made of the pairs at `rows`: those where it could compare anything."""

    family: Family
    rows: np.ndarray
    items: tuple[np.ndarray, np.ndarray]
    parts: dict[str, np.ndarray]
    n_made: np.ndarray

    @property
    def contribution(self) -> np.ndarray:
        return np.sum(list(self.parts.values()), axis=0)

    def clauses(self) -> list[pl.Series]:
        found = self.family.words(*self.items, self.parts)[:MAX_CLAUSES]
        return [clause.cast(pl.Categorical) for clause in found]


class Explained(NamedTuple):
    """Rows of `finder_contributions`, the clauses that they number, and each pair's marks."""

    contributions: pl.DataFrame
    clauses: pl.DataFrame
    marks: pl.DataFrame


def findings(model: JoinModel, corpus: Corpus, a: np.ndarray, b: np.ndarray) -> Iterator[Finding]:
    for family in corpus.families:
        rows, (x, y) = corpus.items(family, a, b)
        parts = {found.name: model.contribution(family, found) for found in family.compare(x, y)}
        n_made = np.sum([~np.isnan(part) for part in parts.values()], axis=0)
        if (made := n_made > 0).any():
            parts = {name: zero_for_nan(part)[made] for name, part in parts.items()}
            yield Finding(family, rows[made], (x[made], y[made]), parts, n_made[made])


def explain(model: JoinModel, corpus: Corpus, a: np.ndarray, b: np.ndarray) -> Explained:
    """The pairs of entries, numbered from 0, as they are stored."""
    names = [family.name for family in corpus.families]
    tables, clauses = [pl.DataFrame(schema=_CONTRIBUTIONS)], [pl.DataFrame(schema=_WORDS)]
    marks = {name: np.zeros(len(a), bool) for name in MARKS}
    n_made, weight = np.zeros((2, len(a)), np.float32)
    for finding in findings(model, corpus, a, b):
        family, rows, contribution = finding.family, finding.rows, finding.contribution
        family_id = pl.lit(names.index(family.name), pl.UInt8).alias("family_id")
        words, numbers = _numbered(finding.clauses(), sum(table.height for table in clauses))
        hundredths = np.rint(contribution * 100).clip(-_MOST, _MOST).astype(np.int16)
        columns = {"pair": rows.astype(np.int32), "hundredths": hundredths} | numbers
        tables.append(pl.DataFrame(columns).with_columns(family_id))
        clauses.append(words.to_frame("words").with_columns(family_id))
        for name, values in family.marks(*finding.items).items():
            marks[name][rows] |= values
        if not family.is_circumstantial:
            n_made[rows] += finding.n_made
            weight[rows] += contribution
    marks["is_circumstantial"] = n_made == 0
    marks["is_thin"] = (n_made < _ENOUGH_COMPARISONS) & (weight < _ENOUGH_WEIGHT)
    return Explained(
        pl.concat(tables, how="diagonal", rechunk=True), pl.concat(clauses), pl.DataFrame(marks)
    )


def _numbered(clauses: list[pl.Series], first: int) -> tuple[pl.Series, dict[str, pl.Series]]:
    """The distinct clauses, and each column of them as their numbers, counted from `first`."""
    said = pl.concat([pl.Series([None], dtype=pl.Categorical), *clauses])
    firsts, places = distinct_rows(said.to_physical().fill_null(_NO_CLAUSE).to_numpy())
    # The null in front takes place 0.
    numbers = pl.Series([None], dtype=pl.Int32).append(
        pl.Series(np.arange(first, first + len(firsts) - 1, dtype=np.int32))
    )
    columns = places[1:].reshape(len(clauses), len(clauses[0]) if clauses else 0)
    numbered = {name: numbers[column] for name, column in zip(CLAUSES, columns, strict=False)}
    return said[firsts[1:]].cast(pl.String), numbered


def in_full(model: JoinModel, corpus: Corpus, a: int, b: int) -> pl.DataFrame:
    """One pair of entries: a row for each family, weightiest first, with any detail."""
    rows = [
        (
            found.family.name,
            round(float(found.contribution[0]), 2),
            ", ".join(clause[0] for clause in found.clauses() if clause[0]),
            found.family.detail(*(int(side[0]) for side in found.items)),
        )
        for found in findings(model, corpus, np.array([a], np.int32), np.array([b], np.int32))
    ]
    schema = {
        "family": pl.String,
        "contribution": pl.Float64,
        "words": pl.String,
        "detail": pl.String,
    }
    return pl.DataFrame(rows, schema, orient="row").sort(
        "contribution", "family", descending=[True, False]
    )
