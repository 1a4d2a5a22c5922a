"""A finder, and the rows that it gives the result tables."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Knowledge
from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.ranking.calibration import Calibration, with_scores
from genizah_mart.finder.ranking.explanation import CLAUSES, Explained, explain
from genizah_mart.finder.ranking.ranker import Ranker, chunks, spread
from genizah_mart.finder.training.model import JoinModel
from genizah_mart.mart.frames import append

N_BEST_PAIRS = 20_000
# Probabilities are stored to this step, and never as 0.
_STEP = 1e-6
_ROWS_AT_ONCE = 2**20
_CHUNKS_AT_ONCE = 25


class Finder(NamedTuple):
    """All that answers questions: what was known, and what was learnt from it."""

    corpus: Corpus
    knowledge: Knowledge
    model: JoinModel
    calibrations: dict[str, Calibration]

    def describe(self, connection: DuckDBPyConnection) -> None:
        """Write the rows that describe it."""
        corpus, none = self.corpus, np.empty(0, np.int32)
        pairs, families = corpus.partners(self.knowledge), []
        for number, family in enumerate(corpus.families):
            having = corpus.fragments(corpus.has_data[family.name] & corpus.is_asked)
            joined = pairs.filter(
                np.isin(pairs["fragment"], having) & np.isin(pairs["partner"], having)
            )
            families.append((number, family.name, len(having), joined["fragment"].n_unique()))
        priors = {
            (family.name, comparison.name, term.name): term.prior
            for family, _, comparison in corpus.compare(none, none)
            for term in comparison.terms
        }
        weights = [
            (family, comparison, term, weight, priors.get((family, comparison, term)))
            for family, comparisons in self.model.weights.items()
            for comparison, terms in comparisons.items()
            for term, weight in terms.items()
        ]
        scopes = [
            (s, c.n_groups, c.n_found, c.is_calibrated, c.basis())
            for s, c in self.calibrations.items()
        ]
        tables: dict[str, tuple[list[Any], str]] = {
            "finder_families": (families, "family_id family n_fragments n_joined"),
            "finder_weights": (weights, "family comparison term weight prior"),
            "finder_scopes": (scopes, "scope n_groups n_found is_calibrated basis"),
        }
        for name, (rows, columns) in tables.items():
            append(connection, name, pl.DataFrame(rows, columns.split(), orient="row"))


class _Evidence(NamedTuple):
    """A chunk's contributions in its own small numbers, and what those stand for in the run."""

    rows: pl.DataFrame
    first_pair: int
    clause_ids: pl.Series

    def renumbered(self) -> pl.DataFrame:
        clauses = (self.clause_ids.gather(self.rows[name]).alias(name) for name in CLAUSES)
        return self.rows.with_columns(*clauses, pl.col("pair").cast(pl.Int32) + self.first_pair)


class Suggestions(NamedTuple):
    """Rankings with their evidence, all as numbers, and the words of the clauses."""

    finder: Finder
    ranked: pl.DataFrame
    evidence: list[_Evidence]
    words: pl.Series

    def scored(self, calibrations: dict[str, Calibration]) -> "Suggestions":
        finder = self.finder._replace(calibrations=calibrations)
        ranked = with_scores(self.ranked, finder.corpus, calibrations)
        return self._replace(finder=finder, ranked=ranked.drop("fragment", "candidate", "field"))

    def write(self, connection: DuckDBPyConnection, run_id: int) -> None:
        """The candidates, for which the finder's gallery is enough."""
        append(connection, "finder_clauses", self.words.to_frame().with_row_index("clause_id"))
        for rows in self.contributions():
            append(connection, "finder_contributions", rows)
        for rows in self.history():
            append(connection, "candidate_history", rows.with_columns(run_id=run_id))

    def contributions(self) -> Iterator[pl.DataFrame]:
        """Rows of `finder_contributions`, a slice at a time."""
        for start in range(0, len(self.evidence), _CHUNKS_AT_ONCE):
            yield pl.concat(e.renumbered() for e in self.evidence[start : start + _CHUNKS_AT_ONCE])

    def history(self) -> Iterator[pl.DataFrame]:
        """Rows of `candidate_history`, a slice at a time, since ids take more room than numbers."""
        image = pl.col("image_id")
        names = self.finder.corpus.gallery.entries.select(
            "fragment_id",
            pl.when(image != pl.col("fragment_id")).then(image),
            pl.when(pl.col("precedence") > 1).then("record_id"),
        ).rechunk()
        theirs = names.rename(lambda name: f"candidate_{name}".replace("_fragment", ""))
        for rows in list(self.ranked.iter_slices(_ROWS_AT_ONCE)) or [self.ranked]:
            ids = [*names[rows["entry"]], *theirs[rows["candidate_entry"]]]
            rows = rows.drop("entry", "candidate_entry", "promise", "is_one_leaf", "is_other_leaf")
            yield rows.with_columns(
                *(column for column in ids if column.count()),
                pl.col("scope").cast(pl.String),
                pl.col("score").cast(pl.Float64).clip(_STEP, 1 - _STEP).round(6),
                pl.col("weight").cast(pl.Float64).round(2),
            )


def suggest(
    finder: Finder, ranker: Ranker, fragments: np.ndarray, top: int, progress: str = ""
) -> Suggestions:
    """Rank and explain the candidates of `fragments`, chunk by chunk."""
    jobs = [(chunk, top) for chunk in chunks(finder.corpus.gallery, fragments)]
    rankings, batches, said, n_pairs = [], [], [], 0
    for ranked, explained in spread(_suggest, ranker, jobs, progress):
        rankings.append(ranked.with_columns(pl.col("pair") + n_pairs))
        batches.append((explained.contributions, n_pairs, explained.clauses.height))
        said.append(explained.clauses)
        n_pairs += explained.marks.height
    words, numbers = _distinct(pl.concat(said))
    ends = np.cumsum([n_clauses for *_, n_clauses in batches]).tolist()
    evidence = [
        _Evidence(rows, first_pair, numbers[end - n_clauses : end])
        for (rows, first_pair, n_clauses), end in zip(batches, ends, strict=True)
    ]
    return Suggestions(finder, pl.concat(rankings, rechunk=False), evidence, words)


def _distinct(said: pl.DataFrame) -> tuple[pl.Series, pl.Series]:
    """The distinct clauses, and each row's number among them.

    Each family's clauses get neighbouring numbers, which take fewer bits to store.
    """
    clauses = said.unique(maintain_order=True).sort("family_id", maintain_order=True)
    listed = said.join(clauses.with_row_index(), said.columns, "left", maintain_order="left")
    return clauses["words"], listed["index"].cast(pl.Int32).rechunk()


def _suggest(ranker: Ranker, fragments: np.ndarray, top: int) -> tuple[pl.DataFrame, Explained]:
    ranked = ranker.rank(fragments, top)
    # A pair that is in several scopes is explained once.
    keys = ranked["entry"].to_numpy().astype(np.int64) << 32 | ranked["candidate_entry"].to_numpy()
    keys, pair = np.unique(keys, return_inverse=True)
    explained = explain(
        ranker.model, ranker.corpus, (keys >> 32).astype(np.int32), keys.astype(np.int32)
    )
    ranked = ranked.with_columns(pair=pair.astype(np.int32))
    # Tens of millions of these rows may wait in memory.
    rows = explained.contributions
    small = [rows[name].cast(pl.UInt32).shrink_dtype() for name in ("pair", *CLAUSES)]
    explained = explained._replace(contributions=rows.with_columns(small))
    return ranked.hstack(explained.marks[pair]), explained


def with_overall_ranks(suggestions: Suggestions) -> Suggestions:
    """Number each scope's best pairs. A pair listed under both its fragments is numbered once."""
    ranked, gallery = suggestions.ranked, suggestions.finder.corpus.gallery
    ranks = pl.Series("overall_rank", dtype=pl.Int32).clear(ranked.height)
    # The leaves of a part are one suggestion on this side too.
    unit = gallery.unit[gallery.fragment]
    listed = ranked.select("scope", "promise", "entry", "candidate_entry").with_row_index()
    for scope in suggestions.finder.corpus.scopes:
        best = listed.filter(pl.col("promise").is_not_null(), scope=scope)
        best = best.top_k(4 * N_BEST_PAIRS, by=["promise", "index"], reverse=[False, True])
        best = best.sort("promise", "index", descending=[True, False])
        a, b = unit[best["entry"]], unit[best["candidate_entry"]]
        best = best.with_columns(low=np.minimum(a, b), high=np.maximum(a, b))
        best = best.unique(["low", "high"], keep="first", maintain_order=True).head(N_BEST_PAIRS)
        ranks = ranks.scatter(best["index"], np.arange(1, best.height + 1, dtype=np.int32))
    return suggestions._replace(ranked=ranked.with_columns(ranks))
