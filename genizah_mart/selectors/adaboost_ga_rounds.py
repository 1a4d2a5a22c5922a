"""Selection for one class against the rest: genetic searches, each among the last's survivors."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.learning.kernels import in_place
from genizah_mart.selectors.adaboost_ga_stumps import Bins
from genizah_mart.selectors.folds import Rows
from genizah_mart.selectors.genetic import genetic
from genizah_mart.selectors.ledger import Masks

Votes = NDArray[np.float32]


class Sides(NamedTuple):
    """Some rows of the class, and some of the rest."""

    positive: Rows
    negative: Rows


class Round(NamedTuple):
    """The outcome of one genetic search. A class's first is no search: it has every feature."""

    features: Rows  # The columns that survived.
    error: float  # Their balanced error on the fitness rows.
    validation_rate: float  # Their balanced accuracy on the validation rows.
    n_evaluations: int  # The subsets that the search scored.
    accepted: bool = True  # False where the validation rate fell, and the round was undone.


class RoundSettings(NamedTuple):
    """How each round searches."""

    penalty: float
    min_features: int
    n_flips: float
    breeding: dict[str, Any]  # Further arguments for `genetic`.


class _Side(NamedTuple):
    """Some features' votes on some rows, features by rows, and those rows' weights if any."""

    votes: Votes
    weights: NDArray[np.float64] | None

    def share(self, marked: Masks) -> NDArray[np.float64]:
        """The share of the weight that each row of `marked` marks."""
        if self.weights is None:
            return marked.sum(axis=1, dtype=np.int32) / marked.shape[1]
        return marked @ self.weights / self.weights.sum()


class Rounds:
    """One class's rounds so far."""

    def __init__(
        self,
        bins: Bins,
        votes: Votes,
        fitness: Sides,
        validation: Sides,
        weights: NDArray[np.float64],
        plan: RoundSettings,
    ) -> None:
        self.bins, self.votes, self.plan = bins, votes, plan
        self.fitness, self.validation = fitness, validation
        self.weights = None if (weights == 1).all() else weights
        self.history = [self._judge(np.arange(len(bins)), 0)]

    @property
    def features(self) -> Rows:
        """The survivors of the last accepted round."""
        return next(done.features for done in reversed(self.history) if done.accepted)

    def run(self, max_rounds: int, tolerance: float) -> None:
        """Search again until the validation rate falls below its best. The first round stands."""
        best = 0.0
        for _ in range(max_rounds):
            before = len(self.features)
            done = self._search(self.features, None)
            self.history.append(done._replace(accepted=done.validation_rate >= best - tolerance))
            best = max(best, done.validation_rate)
            if len(self.features) in (before, 1):
                return

    def shrink(self, size: int, among: Rows | None = None) -> None:
        """Keep at most `size` features, whatever that costs."""
        self.history.append(self._search(self.features if among is None else among, size))

    def _search(self, features: Rows, cap: int | None) -> Round:
        votes = self._look_up(features, self.fitness)
        least = min(self.plan.min_features, cap or len(features))
        whole = np.ones((1, len(features)), dtype=bool)
        ceiling = _errors(whole, *votes)[0] + self.plan.penalty * len(features) + 1e-6

        def merits(masks: Masks) -> NDArray[np.float64]:
            sizes = masks.sum(axis=1)
            costs = _errors(masks, *votes) + self.plan.penalty * sizes
            # Too few features cost more than all of them do, but not so much more that every
            # other subset would look alike to the roulette.
            return -np.where(sizes < least, np.maximum(costs, ceiling), costs)

        found = genetic(
            merits,
            len(features),
            max_features=cap,
            start=whole,
            mutation=min(0.5, self.plan.n_flips / len(features)),
            **self.plan.breeding,
        )
        return self._judge(features[found.support], len(found.merits))

    def _judge(self, features: Rows, n_evaluations: int) -> Round:
        whole = np.ones((1, len(features)), dtype=bool)
        error, validation_error = (
            float(_errors(whole, *self._look_up(features, sides))[0])
            for sides in (self.fitness, self.validation)
        )
        return Round(features, error, 1 - validation_error, n_evaluations)

    def _look_up(self, features: Rows, sides: Sides) -> list[_Side]:
        return [
            _Side(
                _votes_of_rows(self.votes, self.bins, features, rows),
                None if self.weights is None else self.weights[rows],
            )
            for rows in sides
        ]


def _errors(masks: Masks, positive: _Side, negative: _Side) -> NDArray[np.float64]:
    """The balanced error of each subset's mean vote, which has the sign of their sum."""
    weights = masks.astype(np.float32)
    missed = positive.share(weights @ positive.votes < 0)
    false = negative.share(weights @ negative.votes >= 0)
    return (missed + false) / 2


def _votes_of_rows(votes: Votes, bins: Bins, features: Rows, rows: Rows) -> Votes:
    """The decision functions of some features on some rows, features by rows."""
    found = np.empty((len(features), len(rows)), dtype=np.float32)
    _look_up(votes, bins, features, rows, found)
    return found


@in_place
def _look_up(votes: Votes, bins: Bins, features: Rows, rows: Rows, found: Votes) -> None:
    for i in range(len(features)):
        for j in range(len(rows)):
            found[i, j] = votes[features[i], bins[features[i], rows[j]]]
