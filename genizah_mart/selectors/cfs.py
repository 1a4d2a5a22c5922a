"""Hall's (1999) correlation-based feature selection."""

from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from genizah_mart.learning.encoding import column_names
from genizah_mart.learning.parameters import BOOLEAN, FOLDS, NONE, Parameters, check_parameters
from genizah_mart.learning.threads import thread_map
from genizah_mart.selectors.correlations import (
    add_locally_predictive,
    class_correlations,
    correlate,
    merits,
)
from genizah_mart.selectors.data import Data, Floats, encode_data
from genizah_mart.selectors.discretise import Bins, discretise
from genizah_mart.selectors.folds import training_rows
from genizah_mart.selectors.searching import SEARCH_DOCS, SEARCH_PARAMETERS, SearchingSelector

MAX_TABLE_CELLS = 25_000_000


class CfsSelector(SearchingSelector):
    __doc__ = f"""Choose features that correlate with the class and not with each other.

    Parameters
    ----------
    {SEARCH_DOCS}
    locally_predictive : bool
        After the search, add features that tell more of the class than of any chosen feature.
        Not with `n_features_to_select`.
    cv : int, splitter, iterable of (train, test) or None
        Also select on the training rows of each fold, to show how stable the choice is.
    random_state : int, RandomState or None
        Seeds the genetic search, and the folds when `cv` is a number.
    n_jobs : int or None
        The number of threads; None is every core.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Each feature's symmetrical uncertainty with the class.
    merit_ : float
        The merit of the subset that the search found, before the locally predictive step.
    history_ : SearchResult
        Every subset that the search on all rows scored.
    fold_supports_ : ndarray of shape (n_folds, n_features)
        Each fold's choice. Only with `cv`.
    fold_counts_ : ndarray of shape (n_features,)
        The number of folds that chose each feature. Only with `cv`.
    """

    _allowed: ClassVar[Parameters] = {
        **SEARCH_PARAMETERS,
        "locally_predictive": BOOLEAN,
        "cv": FOLDS | NONE,
    }

    def __init__(
        self,
        search: str = "best_first",
        *,
        n_features_to_select: int | None = None,
        keep: Any = None,
        locally_predictive: bool = True,
        cv: Any = None,
        direction: str = "forward",
        stale_limit: int = 5,
        population_size: int = 20,
        n_generations: int = 20,
        crossover: float = 0.6,
        mutation: float = 0.033,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        self.search = search
        self.n_features_to_select = n_features_to_select
        self.keep = keep
        self.locally_predictive = locally_predictive
        self.cv = cv
        self.direction = direction
        self.stale_limit = stale_limit
        self.population_size = population_size
        self.n_generations = n_generations
        self.crossover = crossover
        self.mutation = mutation
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Choose the features. Rows of one of `groups` stay in one fold."""
        check_parameters(self)
        data = encode_data(self, X, y, sample_weight)
        _check_table_size(data.n_levels, column_names(self, self.n_features_in_))
        folds = training_rows(self.cv, data.labels.codes, groups, self.random_state)
        row_sets, binning = (
            [np.arange(len(data.weights)), *folds],
            discretise(data, folds, self.n_jobs),
        )
        # Threads must not share one generator.
        seed = check_random_state(self.random_state).randint(2**31)
        # The merit would otherwise reward keeping a strong feature twice.
        original = _is_original(data, binning)

        def select(sample: int) -> NDArray[np.bool_]:
            scores = class_correlations(binning, sample)
            among = self._candidates(scores) if data.is_sparse else np.arange(len(scores))
            correlations = correlate(data, binning, sample, row_sets[sample], among)
            correlations = correlations._replace(with_class=(scores * original)[among])
            found = self._search(partial(merits, correlations), seed, among)
            if sample == 0:
                self.scores_, self.merit_, self.history_ = scores, found.merit, found
            support = found.support.copy()
            if self.locally_predictive and self.n_features_to_select is None:
                support[among] = add_locally_predictive(correlations, support[among])
            return support

        self.support_, *by_fold = thread_map(select, range(len(row_sets)), self.n_jobs)
        if folds:
            self.fold_supports_ = np.array(by_fold)
            self.fold_counts_ = self.fold_supports_.sum(axis=0)
        return self

    def _candidates(self, scores: Floats) -> NDArray[np.intp]:
        """The columns that tell something of the class or must stay, and enough to choose from."""
        is_needed = (scores > 0) | self._kept()
        n_needed = max(is_needed.sum(), self.n_features_to_select or 1)
        return np.sort(np.argsort(~is_needed, kind="stable")[:n_needed])


def _is_original(data: Data, binning: Bins) -> NDArray[np.bool_]:
    """False for each column with cuts that is an exact copy of an earlier one."""
    original, columns = (
        np.ones(len(data.n_levels), bool),
        np.flatnonzero(binning.n_cuts.any(axis=1)),
    )
    # Copies score alike, so few columns need to be read.
    scores = class_correlations(binning, 0)[columns]
    _, alike, counts = np.unique(scores, return_inverse=True, return_counts=True)
    first: dict[tuple[bytes, bytes], int] = {}
    for j in columns[counts[alike] > 1]:
        rows, values = data.stored(j)
        key = values.tobytes(), rows.tobytes() if data.is_sparse else b""
        original[j] = first.setdefault(key, j) == j
    return original


def _check_table_size(n_levels: NDArray[np.int32], names: tuple[str, ...]) -> None:
    largest = sorted(zip(n_levels.tolist(), names, strict=True))[-2:]
    (n_first, first), (n_second, second) = largest[0], largest[-1]
    if len(largest) == 2 and n_first * n_second > MAX_TABLE_CELLS:
        raise ValueError(
            f"Columns {first!r} and {second!r} have {n_first:,} and {n_second:,} levels, too many "
            "to tabulate against each other. Drop identifiers, or merge rare levels."
        )
