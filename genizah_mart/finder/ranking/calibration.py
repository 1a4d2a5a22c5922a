"""Turn weights into the probability that a suggestion, as a scholar sees it, is a join.

Suggestions leave known partners out, and nobody knows which of the rest are joins. So we suppose
that the joins still to be found are a quarter as many as those known, and weigh as they do. The
probability at a weight is then a quarter of the known joins there, over the suggestions there.
Each scope has its own curve, or none if too few of its known joins can be rediscovered.
"""

from itertools import count
from math import gcd
from typing import NamedTuple

import numpy as np
import polars as pl

from genizah_mart.finder.data.gallery import Knowledge, among
from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.ranking.ranker import FIELD, Ranker

UNDISCOVERED_SHARE = 0.25
N_SAMPLED = 1000
_SAMPLED_SHARE = 10
# The fewest rediscovered groups of joins on which a scope's curve is fitted.
MIN_GROUPS = 25
# The curve bends where the known joins' weights and fields have these quantiles.
_KNOTS = (0.5, 0.85)
# Slopes in the weight and in the field, on each stretch in turn, and the intercept.
_GUESS = np.array([1.0, -0.5, 1.0, -0.5, 0.3, -0.15, -3.0])
# So many of the strongest suggestions are all fitted, and as many stand for the rest.
_N_FITTED = 10_000


class Calibration(NamedTuple):
    """A logistic curve in a candidate's weight and its list's field, each bent at two knots."""

    knots: np.ndarray
    curve: np.ndarray
    n_groups: int
    n_found: int

    @property
    def is_calibrated(self) -> bool:
        return self.n_found >= MIN_GROUPS

    def log_odds(self, ranked: pl.DataFrame) -> np.ndarray:
        parts = (_design(rows, self.knots) * self.curve for rows in ranked.iter_slices(2**16))
        return np.concatenate([np.empty(0), *(part.sum(axis=1) for part in parts)])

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
            score[rows] = _probability(promise[rows])
    scores = pl.DataFrame({"promise": promise, "score": score}, nan_to_null=True)
    return ranked.hstack(scores)


def _probability(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds))


def _design(ranked: pl.DataFrame, knots: np.ndarray) -> np.ndarray:
    values, (low, high) = ranked.select("weight", "field").to_numpy(), knots
    stretches = (
        np.minimum(values - low, 0),
        values.clip(low, high) - low,
        np.maximum(values - high, 0),
    )
    return np.column_stack([*stretches, np.ones(len(values))])


def calibrate(
    ranker: Ranker, knowledge: Knowledge, seed: int, ranked: pl.DataFrame | None = None
) -> dict[str, Calibration]:
    """Rank known joins as if they were unknown, and set them beside what a scholar is shown.

    That is `ranked`, if all have been. A sample is quicker, but sees few of the strongest.
    """
    from genizah_mart.finder.training.steps import sample

    corpus, rng = ranker.corpus, np.random.default_rng(seed)
    partners, everyone = corpus.partners(knowledge), corpus.fragments(corpus.is_asked)
    joined = np.unique(partners["fragment"])

    asked = sample(joined, N_SAMPLED, rng)
    found = corpus.with_partners(
        suggestions(ranker.forgetting(joined), knowledge, asked), knowledge
    )
    joins = found.filter("is_partner")
    join_weight = UNDISCOVERED_SHARE * len(joined) / max(len(asked), 1)

    shown_weight = 1.0
    if ranked is None:
        asked = sample(everyone, max(N_SAMPLED, len(everyone) // _SAMPLED_SHARE), rng)
        ranked, shown_weight = ranker.rank_all(asked, FIELD), len(everyone) / max(len(asked), 1)
    shown = _with_probability(ranked, corpus, knowledge)
    calibrations = {}
    for scope, codes in zip(
        corpus.scopes, corpus.scope_codes(np.arange(len(knowledge.group))), strict=True
    ):
        here = joins.filter(scope=scope)
        n_groups = partners.filter(codes[partners["fragment"]] != codes[partners["partner"]])[
            "group"
        ].n_unique()
        guess = Calibration(
            np.array([[0.0, 0.0], [10.0, 10.0]]),
            _GUESS,
            n_groups,
            len(np.unique(knowledge.group[here["fragment"]])),
        )
        fits = guess.is_calibrated
        calibrations[scope] = (
            _fit(guess, here, join_weight, shown.filter(scope=scope), shown_weight)
            if fits
            else guess
        )
    return calibrations


def suggestions(ranker: Ranker, knowledge: Knowledge, fragments: np.ndarray) -> pl.DataFrame:
    """What a scholar would get a probability for, less the uncertain links: they are neither."""
    return _with_probability(ranker.rank_all(fragments, FIELD), ranker.corpus, knowledge)


def _with_probability(ranked: pl.DataFrame, corpus: Corpus, knowledge: Knowledge) -> pl.DataFrame:
    ranked = ranked.select("fragment", "candidate", "scope", "rank", "weight", "field")
    first, second = ranked["fragment"].to_numpy(), ranked["candidate"].to_numpy()
    is_open = corpus.is_known[first] & ~among(first, second, knowledge.uncertain)
    return ranked.filter(pl.Series(is_open), pl.col("rank") <= FIELD)


def _fit(
    guess: Calibration,
    joins: pl.DataFrame,
    join_weight: float,
    shown: pl.DataFrame,
    shown_weight: float,
) -> Calibration:
    """Tell the two apart with odds equal to the probability, which is the ratio of their counts."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    knots = np.quantile(
        joins.select("weight", "field").to_numpy().astype(np.float64), _KNOTS, axis=0
    )
    is_strong = pl.col("weight") >= pl.col("weight").top_k(_N_FITTED).min()
    # A step that does not keep to one rank of each list.
    step = next(n for n in count(1 + shown.height // _N_FITTED) if gcd(n, FIELD) == 1)
    parts = joins, shown.filter(is_strong), shown.filter(~is_strong).gather_every(step)
    design = np.concatenate([_design(part, knots) for part in parts])
    is_join = np.arange(len(design)) < joins.height
    weight = np.repeat(
        [join_weight, shown_weight, shown_weight * step], [part.height for part in parts]
    )

    def loss(curve: np.ndarray) -> tuple[float, np.ndarray]:
        p, shift = _probability(np.einsum("ij,j", design, curve)) + 1e-300, curve - _GUESS
        value = (weight * (np.log1p(p) - is_join * np.log(p))).sum() + np.square(shift).sum() / 2
        return value, np.einsum("ij,i", design, weight * (p / (1 + p) - is_join) * (1 - p)) + shift

    # A rising curve keeps each fragment's candidates in the order of their weights.
    bounds = [(0.02, None), (None, None)] * 3 + [(None, None)]
    # BLAS's idle threads would spin for longer than the fit takes.
    with threadpool_limits(1, "blas"):
        curve = minimize(loss, _GUESS, jac=True, method="L-BFGS-B", bounds=bounds).x
    return guess._replace(knots=knots, curve=curve)
