"""Turn weights into the probability that a suggestion, as a scholar sees it, is a join.

Suggestions leave known partners out, and nobody knows which of the rest are joins. So we suppose
that the joins still to be found are a quarter as many as those known, and weigh as they do. The
probability at a weight is then a quarter of the known joins there, over the suggestions there.
Each scope has its own curve, or none if too few of its known joins can be rediscovered.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit

from genizah_mart.finder.corpus import Corpus
from genizah_mart.finder.gallery import Knowledge, among
from genizah_mart.finder.ranking import FIELD, Ranker

UNDISCOVERED_SHARE = 0.25
N_SAMPLED = 1000
# The fewest rediscovered groups of joins on which a scope's five numbers are fitted.
MIN_GROUPS = 25
# Slopes in the weight and in the field, below their knots and then above, and the intercept.
_GUESS = np.array([1.0, -0.5, 1.0, -0.5, -3.0])


class Calibration(NamedTuple):
    """A logistic curve in a candidate's weight and its list's field, each bent at a knot."""

    knots: np.ndarray
    curve: np.ndarray
    n_groups: int
    n_found: int

    @property
    def is_calibrated(self) -> bool:
        return self.n_found >= MIN_GROUPS

    def log_odds(self, ranked: pl.DataFrame) -> np.ndarray:
        return (_design(ranked, self.knots) * self.curve).sum(axis=1)

    def basis(self) -> str:
        """What a user is told of the scope."""
        groups = f"{self.n_groups:,} known group{'' if self.n_groups == 1 else 's'} of joins"
        if self.is_calibrated:
            return f"Probabilities rest on {groups} in this scope."
        return (
            f"This scope cannot be calibrated, so it has no probabilities: it has {groups}, the "
            f"finder rediscovers {self.n_found}, and {MIN_GROUPS} are needed. The order rests on "
            "built-in weights, adjusted by whatever joins the mart has."
        )


def with_scores(
    ranked: pl.DataFrame, corpus: Corpus, calibrations: dict[str, Calibration]
) -> pl.DataFrame:
    """With `score`, and with `promise`, which orders pairs across lists even where that is null.

    A fragment of which only the shelf is known has neither.
    """
    promise, score = np.full((2, ranked.height), np.nan, np.float32)
    is_known = corpus.is_known[ranked["fragment"].to_numpy()]
    for scope, calibration in calibrations.items():
        rows = (ranked["scope"] == scope).to_numpy() & is_known
        promise[rows] = calibration.log_odds(ranked.select("weight", "field").filter(rows))
        if calibration.is_calibrated:
            score[rows] = expit(promise[rows])
    scores = pl.DataFrame({"promise": promise, "score": score}, nan_to_null=True)
    return ranked.hstack(scores)


def _design(ranked: pl.DataFrame, knots: np.ndarray) -> np.ndarray:
    beyond = ranked.select("weight", "field").to_numpy() - knots
    return np.column_stack([np.minimum(beyond, 0), np.maximum(beyond, 0), np.ones(len(beyond))])


def calibrate(ranker: Ranker, knowledge: Knowledge, seed: int) -> dict[str, Calibration]:
    """Rank known joins as if they were unknown, and set them beside what a scholar is shown."""
    from genizah_mart.finder.training import sample

    corpus, rng = ranker.corpus, np.random.default_rng(seed)
    partners, everyone = corpus.partners(knowledge), corpus.fragments(corpus.is_asked)
    joined = np.unique(partners["fragment"])

    asked = sample(joined, N_SAMPLED, rng)
    found = corpus.with_partners(
        suggestions(ranker.forgetting(joined), knowledge, asked), knowledge
    )
    joins = found.filter("is_partner")
    join_weight = UNDISCOVERED_SHARE * len(joined) / max(len(asked), 1)

    asked = sample(everyone, N_SAMPLED, rng)
    shown, shown_weight = suggestions(ranker, knowledge, asked), len(everyone) / max(len(asked), 1)
    calibrations = {}
    for scope, codes in zip(
        corpus.scopes, corpus.scope_codes(np.arange(len(knowledge.group))), strict=True
    ):
        here = joins.filter(scope=scope)
        n_groups = partners.filter(codes[partners["fragment"]] != codes[partners["partner"]])[
            "group"
        ].n_unique()
        guess = Calibration(
            np.zeros(2), _GUESS, n_groups, len(np.unique(knowledge.group[here["fragment"]]))
        )
        fits = guess.is_calibrated
        calibrations[scope] = (
            _fit(guess, here, join_weight, shown.filter(scope=scope), shown_weight)
            if fits
            else guess
        )
    return calibrations


def suggestions(ranker: Ranker, knowledge: Knowledge, fragments: np.ndarray) -> pl.DataFrame:
    """What a scholar would be given a probability for, less the uncertain links: they are neither."""
    ranked = ranker.rank_all(fragments[ranker.corpus.is_known[fragments]], FIELD)
    pairs = ranked["fragment"].to_numpy(), ranked["candidate"].to_numpy()
    return ranked.filter(~among(*pairs, knowledge.uncertain))


def _fit(
    guess: Calibration,
    joins: pl.DataFrame,
    join_weight: float,
    shown: pl.DataFrame,
    shown_weight: float,
) -> Calibration:
    """Tell the two apart with odds equal to the probability, which is the ratio of their counts."""
    from scipy.optimize import minimize

    knots = joins.select("weight", "field").to_numpy().mean(axis=0, dtype=np.float64)
    design = np.concatenate([_design(joins, knots), _design(shown, knots)])
    is_join = np.arange(len(design)) < joins.height
    weight = np.where(is_join, join_weight, shown_weight)

    def loss(curve: np.ndarray) -> tuple[float, np.ndarray]:
        p, shift = expit(np.einsum("ij,j", design, curve)) + 1e-300, curve - _GUESS
        value = (weight * (np.log1p(p) - is_join * np.log(p))).sum() + np.square(shift).sum() / 2
        return value, np.einsum("ij,i", design, weight * (p / (1 + p) - is_join) * (1 - p)) + shift

    # A rising curve keeps each fragment's candidates in the order of their weights.
    bounds = [(0.05, None), (None, None)] * 2 + [(None, None)]
    curve = minimize(loss, _GUESS, jac=True, method="L-BFGS-B", bounds=bounds).x
    return guess._replace(knots=knots, curve=curve)
