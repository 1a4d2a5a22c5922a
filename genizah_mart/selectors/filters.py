"""Selectors that score each feature on its own."""

from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from genizah_mart.learning.parameters import (
    FOLDS,
    NONE,
    SEED,
    THREADS,
    Parameters,
    check_parameters,
    one_of,
    whole,
)
from genizah_mart.selectors.base import KEEP, Selector
from genizah_mart.selectors.data import Data, Floats, encode_data
from genizah_mart.selectors.discretise import discretise
from genizah_mart.selectors.folds import Rows, training_rows

MEASURES = ("chi_squared", "info_gain", "gain_ratio")


class Ranking(NamedTuple):
    """One measure's scores and ranks by column. Rank 1 is best; ties go to the earlier column."""

    scores: NDArray[np.float64]  # On all rows.
    ranks: NDArray[np.intp]
    fold_scores: NDArray[np.float64]  # Folds by columns, each on the fold's training rows.
    fold_ranks: NDArray[np.intp]

    @property
    def mean_score(self) -> NDArray[np.float64]:
        return self.fold_scores.mean(axis=0)

    @property
    def std_score(self) -> NDArray[np.float64]:
        return self.fold_scores.std(axis=0)

    @property
    def mean_rank(self) -> NDArray[np.float64]:
        return self.fold_ranks.mean(axis=0)

    @property
    def std_rank(self) -> NDArray[np.float64]:
        return self.fold_ranks.std(axis=0)


def rank_features(
    X: Any,
    y: Any,
    cv: Any = 10,
    groups: Any = None,
    random_state: Any = 1,
    n_jobs: int | None = None,
    sample_weight: Any = None,
) -> dict[str, Ranking]:
    """Rank by "chi_squared", "info_gain" and "gain_ratio", from one discretisation per fold."""
    data = encode_data(BaseEstimator(), X, y, sample_weight)
    bins = discretise(data, training_rows(cv, data.labels.codes, groups, random_state), n_jobs)
    return {name: _rank(bins.scores(name)) for name in MEASURES}


def _rank(scores: Floats) -> Ranking:
    """From scores on all rows, and then on each fold."""
    ranks = 1 + np.argsort(-scores, kind="stable").argsort()
    return Ranking(scores[0], ranks[0], scores[1:], ranks[1:])


RANKING_DOCS = """k : int or "all"
        How many features to keep, with those in `keep`. All are kept if there are fewer.
    keep : list of names, positions or booleans, or None
        Features that stay, whatever their rank.
    cv : int, splitter, iterable of (train, test) or None
        Also rank on the training rows of each fold, to show how stable the ranking is.
    random_state : int, RandomState or None
        Shuffles the folds when `cv` is a number.
    n_jobs : int or None
        The number of threads; None is every core.

    Attributes
    ----------
    scores_, ranking_ : ndarray of shape (n_features,)
        Each feature's score and rank on all rows. Rank 1 is best.
    mean_score_, std_score_, mean_rank_, std_rank_ : ndarray of shape (n_features,)
        Their mean and standard deviation over the folds. Only with `cv`.
    """


class RankingSelector(Selector):
    """Keeps the `k` features that score highest."""

    _allowed: ClassVar[Parameters] = {
        "k": whole(1) | one_of("all"),
        "keep": KEEP,
        "cv": FOLDS | NONE,
        "random_state": SEED,
        "n_jobs": THREADS,
    }

    def __init__(
        self,
        k: int | str = "all",
        *,
        keep: Any = None,
        cv: Any = None,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.keep = keep
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Score the features. Rows of one of `groups` stay in one fold."""
        check_parameters(self)
        data = encode_data(self, X, y, sample_weight)
        most = self.n_features_in_ if isinstance(self.k, str) else self.k
        support = self._kept(most)
        row_sets = training_rows(self.cv, data.labels.codes, groups, self.random_state)
        ranking = _rank(self._score(data, row_sets))
        self.scores_, self.ranking_ = ranking.scores, ranking.ranks
        support[np.lexsort((self.ranking_, ~support))[:most]] = True
        self.support_ = support
        if self.cv is not None:
            self.mean_score_, self.std_score_ = ranking.mean_score, ranking.std_score
            self.mean_rank_, self.std_rank_ = ranking.mean_rank, ranking.std_rank
        return self

    def _score(self, data: Data, row_sets: list[Rows]) -> Floats:
        """Each feature's score on all rows, and then on each of `row_sets`."""
        raise NotImplementedError


class _TableSelector(RankingSelector):
    """Scores each feature's table against the class, with numeric features discretised by MDL."""

    _measure: ClassVar[str]  # One of `MEASURES`.

    def _score(self, data: Data, row_sets: list[Rows]) -> Floats:
        bins = discretise(data, row_sets, self.n_jobs)
        if self._measure == "chi_squared":
            self.pvalues_ = bins.p_values()
        return bins.scores(self._measure)


_PARAMETERS = f"\n\n    Parameters\n    ----------\n    {RANKING_DOCS}"


class ChiSquaredSelector(_TableSelector):
    __doc__ = f"""Pearson's chi-squared of each feature's table.{_PARAMETERS}\
pvalues_ : ndarray of shape (n_features,)
        The chance of so high a score without association. Too low for a numeric feature, whose
        cuts were chosen by the class.
    """
    _measure = "chi_squared"


class InfoGainSelector(_TableSelector):
    __doc__ = f"The bits that each feature tells of the class.{_PARAMETERS}"
    _measure = "info_gain"


class GainRatioSelector(_TableSelector):
    __doc__ = f"Information gain over the feature's own entropy.{_PARAMETERS}"
    _measure = "gain_ratio"
