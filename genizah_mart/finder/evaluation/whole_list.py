"""What a scholar would be shown if one fold's joins were unknown, and how much of it is right."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from genizah_mart.finder.data.gallery import among
from genizah_mart.finder.evaluation.folds import Folds
from genizah_mart.finder.ranking.appraisal import shortlist_all
from genizah_mart.finder.ranking.best import with_overall_ranks
from genizah_mart.finder.ranking.calibration import calibrate, with_scores
from genizah_mart.finder.ranking.ranker import Ranker

BANDS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)
N_BEST = (100, 500)
_KEPT = (
    *("fragment", "candidate", "entry", "candidate_entry", "scope", "rank", "weight"),
    *("promise", "score", "relation"),
)


def all_suggestions(folds: Folds, ranker: Ranker, fold: int) -> pl.DataFrame:
    """What `find` would store, with `is_partner`."""
    corpus, known = folds.hidden(fold)
    found = shortlist_all(ranker, corpus.fragments(corpus.is_asked))
    ranked = with_scores(found, corpus, calibrate(ranker, known, found, folds.seed))
    return corpus.with_partners(ranked.select(_KEPT), folds.knowledge)


def best_pairs(folds: Folds, shown: Mapping[int, pl.DataFrame]) -> pl.DataFrame:
    """Rows of `finder_evaluations`: the share of the best pairs that are hidden joins.

    `groups@n` counts each hidden group once. The interval runs from the worst fold to the best.
    """
    rows = []
    for fold, ranked in shown.items():
        ranked, (corpus, known) = _decided(folds, ranked), folds.hidden(fold)
        by_weight = ranked.with_columns(promise="weight", relation=pl.lit("codex"))
        for method, listed in ("finder", ranked), ("weight alone", by_weight):
            best = with_overall_ranks(listed, corpus, known.group)
            best = best.filter(pl.col("is_partner"), pl.col("relation") != "related")
            for scope in corpus.scopes:
                for n in N_BEST:
                    joins = best.filter(pl.col("overall_rank") <= n, scope=scope)["fragment"]
                    counts = len(joins), len(np.unique(folds.knowledge.group[joins]))
                    for name, count in zip(("pairs", "groups"), counts, strict=True):
                        rows.append((fold, method, scope, f"{name}@{n}", count / n))
    table = pl.DataFrame(rows, ["fold", "method", "scope", "measure", "value"], orient="row")
    return pl.concat(
        rows.group_by("method", "scope", "measure", maintain_order=True)
        .agg(pl.mean("value"), low=pl.min("value"), high=pl.max("value"))
        .with_columns(subset=pl.lit(name))
        for name, rows in folds.subsets(table).items()
    )


def reliability(folds: Folds, shown: Mapping[int, pl.DataFrame]) -> pl.DataFrame:
    """Rows of `finder_calibration`: the hidden joins among the suggestions of each band."""
    pairs = pl.concat(
        _decided(folds, ranked).select("scope", "score", "is_partner").drop_nulls("score")
        for ranked in shown.values()
    )
    band = np.digitize(pairs["score"], BANDS[1:-1])
    return (
        pairs.with_columns(bin_low=np.take(BANDS, band), bin_high=np.take(BANDS, band + 1))
        .group_by(pl.col("scope").cast(pl.String), "bin_low", "bin_high")
        .agg(
            n_pairs=pl.len().cast(pl.Int64),
            mean_score=pl.col("score").cast(pl.Float64).mean(),
            share_joined=pl.mean("is_partner"),
        )
        .sort("scope", "bin_low")
    )


def _decided(folds: Folds, ranked: pl.DataFrame) -> pl.DataFrame:
    """Without the uncertain links, which are neither right nor wrong."""
    a, b = ranked["fragment"].to_numpy(), ranked["candidate"].to_numpy()
    return ranked.filter(~among(a, b, folds.knowledge.uncertain))
