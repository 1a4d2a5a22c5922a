"""How often a known partner is found, in folds that keep each group of joins whole."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from genizah_mart.finder.calibration import are_partners
from genizah_mart.finder.explanation import COPIED
from genizah_mart.finder.gallery import Gallery, Knowledge
from genizah_mart.finder.ranking import SCOPES, Ranker, chunks, rank_all, scope_codes
from genizah_mart.finder.vectors import cosines

N_FOLDS = 5
# Evidence and settings were chosen on the other folds of the default seed.
RESERVED_FOLDS = (3, 4)
DEFAULT_SEED = 1
CUTOFFS = (1, 10, 20, 100)
N_BOOTSTRAPS = 1000

# The score of each of some images with every image: a row per query image.
ScoreAll = Callable[[np.ndarray], np.ndarray]


class Trial(NamedTuple):
    """A gallery, all that is known of it, and each fragment's fold (-1 if it has no partner)."""

    gallery: Gallery
    knowledge: Knowledge
    fold: np.ndarray
    seed: int

    def held_out(self, fold: int) -> np.ndarray:
        return np.flatnonzero(self.fold == fold)

    def folds(self) -> list[int]:
        return np.unique(self.fold[self.fold >= 0]).tolist()

    def scope_codes(self) -> np.ndarray:
        """The scopes as `find` has them, with no join known."""
        return scope_codes(self.gallery, np.arange(len(self.fold)))


def make_trial(gallery: Gallery, knowledge: Knowledge, seed: int) -> Trial:
    return Trial(gallery, knowledge, assign_folds(gallery, knowledge, seed), seed)


def assign_folds(gallery: Gallery, knowledge: Knowledge, seed: int) -> np.ndarray:
    """A group's fold is a hash of its lowest id, so it does not depend on the other groups."""
    joined = knowledge.joined()
    members = pl.DataFrame({"id": gallery.fragment_ids[joined], "group": knowledge.group[joined]})
    fold = np.full(len(knowledge.group), -1)
    fold[joined] = [
        int(hashlib.md5(f"{seed}:{name}".encode()).hexdigest()[:8], 16) % N_FOLDS
        for name in members.select(pl.min("id").over("group"))["id"]
    ]
    return fold


def finder_ranks(trial: Trial, ranker: Ranker, fold: int) -> pl.DataFrame:
    """The rank of each held-out fragment's first partner, where it is within the last cut-off."""
    held_out = trial.held_out(fold)
    hidden = trial.knowledge.without(held_out)
    ranked = rank_all(ranker, trial.gallery, hidden, held_out, CUTOFFS[-1])
    found = ranked.filter(are_partners(ranked, trial.knowledge))
    return found.group_by("fragment", "scope").agg(pl.min("rank"))


def exhaustive_ranks(trial: Trial, score_all: ScoreAll, fragments: np.ndarray) -> pl.DataFrame:
    """The same for a method that scores every pair. Ties fall by the gallery's random order."""
    gallery, group = trial.gallery, trial.knowledge.group
    codes = trial.scope_codes()[:, gallery.starts[:-1]]
    rows = []
    for chunk in chunks(gallery, fragments, max(1, 2**21 // len(gallery.fragment))):
        images = gallery.images_of(chunk)
        by_image = np.maximum.reduceat(score_all(images), gallery.starts[:-1], axis=1)
        by_fragment = np.maximum.reduceat(by_image, np.searchsorted(images, gallery.starts[chunk]))
        for fragment, scores in zip(chunk, by_fragment, strict=True):
            for scope, code in zip(SCOPES, codes, strict=False):
                in_scope = code != code[fragment]
                partners = np.flatnonzero(in_scope & (group == group[fragment]))
                if len(partners):
                    best = partners[scores[partners].argmax()]
                    ahead = scores > scores[best]
                    ahead[:best] |= scores[:best] == scores[best]
                    rows.append((fragment, scope, 1 + np.count_nonzero(ahead & in_scope)))
    schema = {"fragment": pl.Int32, "scope": pl.String, "rank": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def queries(trial: Trial) -> pl.DataFrame:
    """The fragments that have a partner to find in each scope, and the scope that ranks them.

    `hard` is `distant` without the fragments that have a partner described in nearly their words.
    """
    joined = trial.knowledge.joined().astype(np.int32)
    members = pl.DataFrame(
        {"fragment": joined, "group": trial.knowledge.group[joined], "fold": trial.fold[joined]}
    )
    scopes = [members.with_columns(scope=pl.lit("all"), ranked_in=pl.lit("all"))]
    if trial.gallery.folder is not None:
        _, folder = trial.scope_codes()
        pairs = members.join(members, "group", maintain_order="left")
        a, b = (trial.gallery.starts[pairs[side]] for side in ("fragment", "fragment_right"))
        far = pairs.filter(folder[a] != folder[b])
        distant = members.join(far, "fragment", "semi").with_columns(ranked_in=pl.lit("distant"))
        scopes.append(distant.with_columns(scope=pl.lit("distant")))
        if texts := trial.gallery.texts:
            likeness = cosines(texts.words, a.astype(np.int32), b.astype(np.int32))
            copied = pairs.filter((likeness >= COPIED) & (a != b))
            hard = distant.join(copied, "fragment", "anti")
            scopes.append(hard.with_columns(scope=pl.lit("hard")))
    return pl.concat(scopes, how="diagonal").sort("scope", "fragment")


def summarise(trial: Trial, asked: pl.DataFrame, ranks: pl.DataFrame) -> pl.DataFrame:
    """Rows of `finder_evaluations`. A query with no rank, or one past the last cut-off, misses."""
    ranks = ranks.rename({"scope": "ranked_in"}).filter(pl.col("rank") <= CUTOFFS[-1])
    results = asked.join(ranks, ["fragment", "ranked_in"], "left", maintain_order="left")
    subsets = {"all": results}
    if trial.seed == DEFAULT_SEED and trial.gallery.texts:
        subsets["reserved"] = results.filter(pl.col("fold").is_in(RESERVED_FOLDS))
    return pl.concat(
        _measures(rows, trial.seed).with_columns(scope=pl.lit(scope), subset=pl.lit(subset))
        for subset, chosen in subsets.items()
        for (scope,), rows in chosen.group_by("scope", maintain_order=True)
    )


def _measures(results: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Each measure, with an interval from resampling whole groups."""
    rank = results["rank"].fill_null(0).to_numpy().astype(float)
    rank[rank == 0] = np.inf
    measures = {f"hit@{cutoff}": rank <= cutoff for cutoff in CUTOFFS} | {"mrr": 1 / rank}
    _, group, sizes = np.unique(results["group"], return_inverse=True, return_counts=True)
    draws = np.random.default_rng(seed).integers(len(sizes), size=(N_BOOTSTRAPS, len(sizes)))
    rows = []
    for name, values in measures.items():
        resampled = np.bincount(group, values)[draws].sum(axis=1) / sizes[draws].sum(axis=1)
        rows.append((name, values.mean(), *np.quantile(resampled, [0.025, 0.975])))
    table = pl.DataFrame(rows, ["measure", "value", "low", "high"], orient="row")
    return table.with_columns(n_queries=len(rank), n_groups=len(sizes))
