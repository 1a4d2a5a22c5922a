"""Genetic feature selection over one AdaBoost for each feature, after Chouaib and others."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_consistent_length, check_random_state
from threadpoolctl import threadpool_limits

from genizah_mart.learning.encoding import encode_groups
from genizah_mart.learning.parameters import (
    LIMIT,
    NONE,
    Parameters,
    check_parameters,
    number,
    whole,
)
from genizah_mart.learning.threads import thread_map
from genizah_mart.selectors.adaboost_ga_rounds import Rounds, RoundSettings, Sides
from genizah_mart.selectors.adaboost_ga_stumps import Bins, bin_columns, boost, count_bins
from genizah_mart.selectors.base import Selector
from genizah_mart.selectors.data import encode_data
from genizah_mart.selectors.folds import Rows, make_folds
from genizah_mart.selectors.restoring import restore
from genizah_mart.selectors.searching import SEARCH_PARAMETERS

# A class and its rest are each judged on at most this many rows: more only cost time.
_MAX_JUDGED_ROWS = 5000


class AdaBoostGASelector(Selector):
    """Select features with a genetic algorithm whose fitness needs no training.

    One AdaBoost of stumps is trained for each feature, once. A subset's fitness is the error of
    the mean of its features' decision functions. The search runs again on its survivors until
    the validation rate falls. With more than two classes, each is selected for against the rest,
    and the result is the union. Two fifths of the rows serve for boosting, two for fitness and
    one for validation, and in each the two sides weigh the same.

    Parameters
    ----------
    max_features : the most features to keep, over all classes. None for no budget.
    min_features : the fewest that a class keeps, unless the budget demands fewer. A mean of
        votes gains little from correlated features that a stronger classifier can use.
    keep : features that stay in any case, as names, positions or booleans. They use up budget.
    max_loss : without a budget, features are given back until, with 95% confidence, a Euclidean
        nearest-neighbour classifier loses at most this much of its accuracy on 10,000 new rows.
        None gives back none, as in the paper.
    n_stumps : the rounds of boosting for each feature.
    population_size, n_generations, crossover : the settings of each genetic search.
    n_flips : how many bits of a chromosome mutate, on average.
    penalty : what each feature adds to a subset's error.
    tolerance : how far the validation rate may fall below its best before a round is undone.
    max_rounds : the most searches for each class, apart from those that meet the budget.
    random_state : seeds the division of the rows and the searches.
    n_jobs : the number of threads; None for every core. It does not change the result.

    Attributes
    ----------
    classes_ : the labels, sorted.
    class_supports_ : a mask of features for each class. Two classes share one.
    history_ : for each class, a list of `Round`; the first has every feature.
    n_evaluations_ : the number of subsets that were scored.
    """

    _allowed: ClassVar[Parameters] = {
        **{
            name: SEARCH_PARAMETERS[name]
            for name in "keep population_size n_generations crossover random_state n_jobs".split()
        },
        "max_features": LIMIT,
        "min_features": whole(1),
        "max_loss": number(0, 1) | NONE,
        "n_stumps": whole(1),
        "n_flips": number(0),
        "penalty": number(0),
        "tolerance": number(0),
        "max_rounds": whole(1),
    }

    def __init__(
        self,
        max_features: int | None = None,
        *,
        min_features: int = 1,
        keep: Any = None,
        max_loss: float | None = 0.005,
        n_stumps: int = 10,
        population_size: int = 50,
        n_generations: int = 40,
        crossover: float = 0.8,
        n_flips: float = 1.5,
        penalty: float = 2.5e-5,
        tolerance: float = 0.01,
        max_rounds: int = 8,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.max_features = max_features
        self.min_features = min_features
        self.keep = keep
        self.max_loss = max_loss
        self.n_stumps = n_stumps
        self.population_size = population_size
        self.n_generations = n_generations
        self.crossover = crossover
        self.n_flips = n_flips
        self.penalty = penalty
        self.tolerance = tolerance
        self.max_rounds = max_rounds
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Select features. The rows of one of `groups` all serve the same purpose."""
        check_parameters(self)
        data = encode_data(self, X, y, sample_weight)
        labels, weights, kept = data.labels, data.weights, self._kept(self.max_features)
        present = np.flatnonzero(np.bincount(labels.codes, weights))
        n_classes = len(labels.classes)
        if len(present) < 2:
            raise ValueError("y has only one class. Selection needs at least two to tell apart.")
        rng = check_random_state(self.random_state)
        parts = [rows[weights[rows] > 0] for rows in _divide(labels.codes, groups, rng)]
        bins, nominal = bin_columns(data, self.n_jobs), data.n_levels > 0

        def select(task: tuple[int, int]) -> Rounds:
            code, seed = task
            return self._select(
                bins, nominal, _take_sides(parts, labels.codes == code), weights, seed
            )

        targets = present.tolist() if n_classes > 2 else [1]
        tasks = zip(targets, rng.randint(2**31 - 1, size=len(targets)), strict=True)
        # The classes run side by side, so their matrix products take one thread each.
        with threadpool_limits(1, user_api="blas"):
            problems = thread_map(select, tasks, self.n_jobs)
            if self.max_features is not None:
                _meet_budget(problems, self.max_features, np.flatnonzero(kept), self.n_jobs)
        self.n_evaluations_ = sum(done.n_evaluations for p in problems for done in p.history)
        problems = problems if n_classes > 2 else problems * 2
        self.classes_ = labels.classes[present]
        self.history_ = [problem.history for problem in problems]
        columns = np.arange(len(bins))
        self.class_supports_ = np.array([np.isin(columns, p.features) for p in problems])
        self.support_ = np.logical_or.reduce(self.class_supports_) | kept
        if self.max_features is None and self.max_loss is not None:
            # The validation rows go first, since no feature was chosen for its fit to them.
            rows = np.hstack([parts[2], parts[0], parts[1]])
            units = np.arange(len(weights)) if groups is None else encode_groups(groups)
            self.support_ = restore(data, self.support_, rows, units, self.max_loss, self.n_jobs)
        return self

    def _select(
        self,
        bins: Bins,
        nominal: NDArray[np.bool_],
        parts: list[Sides],
        weights: NDArray[np.float64],
        seed: int,
    ) -> Rounds:
        """Boost each feature for one class against the rest, and search."""
        boosting, *judging = parts
        positive, negative = (count_bins(bins, rows, weights) for rows in boosting)
        fitness, validation = (
            Sides(*(np.sort(rows[:_MAX_JUDGED_ROWS]) for rows in part)) for part in judging
        )
        breeding = {
            "population_size": self.population_size,
            "n_generations": self.n_generations,
            "crossover": self.crossover,
            "random_state": np.random.RandomState(seed),
        }
        votes = boost(positive, negative, nominal, self.n_stumps)
        plan = RoundSettings(self.penalty, self.min_features, self.n_flips, breeding)
        rounds = Rounds(bins, votes, fitness, validation, weights, plan)
        rounds.run(self.max_rounds, self.tolerance)
        return rounds


def _divide(codes: NDArray[np.int32], groups: Any, rng: np.random.RandomState) -> list[Rows]:
    """The rows for boosting, for fitness and for validation, each in random order."""
    check_consistent_length(codes, groups)
    n_units = len(codes) if groups is None else encode_groups(groups).max() + 1
    n_folds = int(min(5, n_units))
    if n_folds < 2:
        raise ValueError("groups holds only one group. Give at least two, or none.")
    folds = [test for _, test in make_folds(n_folds, codes, groups, rng)]
    none = np.arange(0)
    return [rng.permutation(np.hstack([none, *folds[start::3]])) for start in range(3)]


def _take_sides(parts: list[Rows], is_class: NDArray[np.bool_]) -> list[Sides]:
    """Each part's rows in the class and out of it. A side too small to share out is used whole."""
    sides = []
    for member in (is_class, ~is_class):
        shares = [rows[member[rows]] for rows in parts]
        sides.append(shares if all(map(len, shares)) else [np.hstack(shares)] * len(parts))
    return [Sides(*pair) for pair in zip(*sides, strict=True)]


def _meet_budget(problems: list[Rounds], budget: int, kept: Rows, n_jobs: int | None) -> None:
    """Shrink the classes' subsets, the largest first, until their union with `kept` fits."""
    while True:
        sizes = np.array([len(problem.features) for problem in problems])
        union, uses = np.unique(np.hstack([p.features for p in problems]), return_counts=True)
        if len(np.union1d(union, kept)) <= budget:
            return
        if sizes.max() == 1:
            # More classes than features: they make do with those that most of them chose.
            favourites = union[np.argsort(-uses, kind="stable")]
            favourites = favourites[~np.isin(favourites, kept)][: budget - len(kept)]
            for problem in problems:
                problem.shrink(1, among=np.union1d(favourites, kept))
            return
        # A cap far below a subset's size would discard features at random, so it falls by steps.
        keep = max(0.75, (budget / len(np.union1d(union, kept))) ** 0.7)
        caps = np.zeros_like(sizes)
        for _ in range(max(len(problems), int(sizes.sum() * keep))):
            caps[np.where(caps < sizes, caps, sizes.max()).argmin()] += 1
        over = [(p, cap) for p, cap in zip(problems, caps, strict=True) if cap < len(p.features)]
        thread_map(lambda task: task[0].shrink(int(task[1])), over, n_jobs)
