"""Rank and select features, on the pairs that the design sets aside for it."""

import time
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.selectors import (
    AdaBoostGASelector,
    CfsSelector,
    ReliefFSelector,
    SubsetScorer,
    rank_features,
)
from genizah_mart.selectors.ledger import Masks, Merits
from genizah_mart.selectors.search import run_search
from genizah_mart.study.checkpoint import Checkpoint, Record
from genizah_mart.study.learners import LEARNERS
from genizah_mart.study.pairs import StudyPairs
from genizah_mart.study.scoring import Flags
from genizah_mart.study.splits import Design
from genizah_mart.support.progress import log

MAX_EXHAUSTIVE_FEATURES = 20
# ReliefF compares this many pairs of each fold with all the others. All would take quadratic time.
_RELIEF_SAMPLES = 1000


def select(
    pairs: StudyPairs,
    design: Design,
    wrappers: Sequence[tuple[str, str]],
    seed: int,
    saved: Checkpoint,
) -> dict[str, pl.DataFrame]:
    """Rows for the tables of rankings, subsets, votes and search history."""
    features, is_join = pairs.features[design.selection], pairs.is_join[design.selection]
    if features.width > MAX_EXHAUSTIVE_FEATURES and any(
        search == "exhaustive" for _, search in wrappers
    ):
        raise GenizahError(
            f"--exhaustive would try all subsets of {features.width} features, and the limit is "
            f"{MAX_EXHAUSTIVE_FEATURES}. Drop the flag, or map fewer extra columns."
        )
    log.info("Ranking and selecting %d features on %s pairs", features.width, f"{len(is_join):,}")
    rankings = _rank(features, is_join, design, seed)
    best = rankings.filter(method="chi_squared")["feature"].to_list()
    subsets = [_subset("all", "none", features.columns)]
    for n in range(1, len(best) + 1):
        subsets.append(_subset(f"top_{n}", "chi_squared", best[:n]))
    cfs, votes = _cfs(features, is_join, design)
    groups = pairs.blocks[design.selection, 0] if design.split == "group" else None
    boosted = AdaBoostGASelector(max_loss=None, random_state=seed)
    boosted.fit(features, is_join, groups=groups)
    subsets += [cfs, _subset("adaboost_ga", "adaboost_ga", boosted.get_feature_names_out())]

    scorers: dict[str, SubsetScorer] = {}
    histories = []
    for classifier, search in wrappers:
        if classifier not in scorers:
            model = LEARNERS[classifier].make(seed)
            scorers[classifier] = SubsetScorer(model, features, is_join, cv=[design.holdout])
        subset, history = _wrap(
            scorers[classifier], features.columns, classifier, search, seed, saved
        )
        subsets.append(subset)
        histories.append(history)
    return {
        "feature_rankings": rankings,
        "feature_subsets": pl.DataFrame(subsets, infer_schema_length=None),
        "feature_votes": votes,
        "search_history": pl.concat(histories),
    }


def _subset(name: str, selector: str, features: Iterable[str], **details: object) -> Record:
    names = list(features)
    row = {"subset": name, "selector": selector, "features": names, "n_features": len(names)}
    return row | details


def _rank(features: pl.DataFrame, is_join: Flags, design: Design, seed: int) -> pl.DataFrame:
    columns = ("mean_rank", "std_rank", "mean_score", "std_score")
    rankings = {
        method: {name: getattr(ranking, name) for name in columns}
        for method, ranking in rank_features(features, is_join, cv=design.folds).items()
    }
    relief = ReliefFSelector(n_samples=_RELIEF_SAMPLES, cv=design.folds, random_state=seed)
    relief.fit(features, is_join)
    rankings["relieff"] = {name: getattr(relief, f"{name}_") for name in columns}
    return pl.concat(
        pl.DataFrame({"method": method, "feature": features.columns} | figures)
        .sort("mean_rank", -pl.col("mean_score"), "feature")
        .with_columns(rank=np.arange(features.width) + 1)
        for method, figures in rankings.items()
    )


def _cfs(features: pl.DataFrame, is_join: Flags, design: Design) -> tuple[Record, pl.DataFrame]:
    is_exhaustive = features.width <= MAX_EXHAUSTIVE_FEATURES
    cfs = CfsSelector("exhaustive" if is_exhaustive else "best_first", cv=design.folds)
    cfs.fit(features, is_join)
    votes = {"feature": features.columns, "n_chosen": cfs.fold_counts_}
    votes |= {"n_folds": len(design.folds), "is_selected": cfs.get_support()}
    search = "exhaustive" if is_exhaustive else "forward"
    subset = _subset("cfs", "cfs", cfs.get_feature_names_out(), search=search, merit=cfs.merit_)
    return subset, pl.DataFrame(votes)


def _wrap(
    scorer: SubsetScorer,
    names: list[str],
    classifier: str,
    search: str,
    seed: int,
    saved: Checkpoint,
) -> tuple[Record, pl.DataFrame]:
    """One wrapper search. When resumed, it replays its saved batches along the same path."""
    name = f"{classifier}_{search}"
    seconds: list[float] = []
    n_scored = 0

    def score(masks: Masks) -> Merits:
        nonlocal n_scored
        key = (name, masks.tobytes())
        if (batch := saved.get(key)) is None:
            start = time.perf_counter()
            batch = saved.put(
                key, {"merits": scorer(masks), "seconds": time.perf_counter() - start}
            )
        n_scored += len(masks)
        if (sum(seconds) + batch["seconds"]) // 15 > sum(seconds) // 15:
            log.info("  %s subsets scored", f"{n_scored:,}")
        seconds.append(batch["seconds"])
        return np.array(batch["merits"])

    log.info("Searching with the %s wrapper: %s", classifier, search)
    if search in ("forward", "backward"):
        found = run_search("best_first", score, len(names), direction=search)
    else:
        found = run_search(search, score, len(names), random_state=seed)
    subset = _subset(name, "wrapper", compress(names, found.support), merit=found.merit)
    subset |= {"classifier": classifier, "search": search}
    subset |= {"n_subsets": n_scored, "search_seconds": sum(seconds)}
    history = {
        "subset": name,
        "position": np.arange(n_scored) + 1,
        "step": found.steps,
        "features": [list(compress(names, mask)) for mask in found.subsets],
        "merit": found.merits,
    }
    return subset, pl.DataFrame(history)
