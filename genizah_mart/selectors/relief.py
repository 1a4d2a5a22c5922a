"""ReliefF (Kononenko 1994): a good feature differs between near rows of different classes."""

from typing import Any, ClassVar

import numpy as np
from sklearn.utils import check_random_state

from genizah_mart.learning.parameters import LIMIT, Parameters, whole
from genizah_mart.learning.threads import thread_map
from genizah_mart.selectors.data import Data, Floats
from genizah_mart.selectors.filters import RANKING_DOCS, RankingSelector
from genizah_mart.selectors.folds import Rows
from genizah_mart.selectors.neighbours import DenseSpace, Nearest, SparseSpace
from genizah_mart.support.progress import track

_QUERIES_PER_JOB = 128
_COMPARISONS_PER_STEP = 5e9  # About a second of work, for the progress bar.


class ReliefFSelector(RankingSelector):
    __doc__ = f"""Keep the `k` features that best tell rows from their nearest in other classes.

    Unlike the other rankings, it finds features that matter only together. Time grows with
    `n_samples` times rows times features.

    Parameters
    ----------
    n_neighbors : int
        The nearest rows of each class that a row is compared with (WEKA's -K).
    n_samples : int or None
        How many rows are compared with their neighbours (-M). None is all.
    {RANKING_DOCS}"""

    _allowed: ClassVar[Parameters] = {
        **RankingSelector._allowed,
        "n_neighbors": whole(1),
        "n_samples": LIMIT,
    }

    def __init__(
        self,
        k: int | str = "all",
        *,
        n_neighbors: int = 10,
        n_samples: int | None = None,
        keep: Any = None,
        cv: Any = None,
        random_state: Any = 1,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(k, keep=keep, cv=cv, random_state=random_state, n_jobs=n_jobs)
        self.n_neighbors = n_neighbors
        self.n_samples = n_samples

    def _score(self, data: Data, row_sets: list[Rows]) -> Floats:
        rng = check_random_state(self.random_state)
        every = np.arange(len(data.weights))
        return np.array([self._relieve(data, rows, rng) for rows in (every, *row_sets)])

    def _relieve(self, data: Data, rows: Rows, rng: np.random.RandomState) -> Floats:
        """The scores on some rows. Those are put in order of class, and otherwise keep theirs."""
        rows = rows[data.weights[rows] > 0]
        rows = rows[np.argsort(data.labels.codes[rows], kind="stable")]
        codes, weights = (
            np.unique(data.labels.codes[rows], return_inverse=True)[1],
            data.weights[rows],
        )
        starts, priors = np.append(0, np.bincount(codes).cumsum()), np.bincount(codes, weights)
        space = (
            SparseSpace(data.values, rows)
            if data.is_sparse
            else DenseSpace(data.values, data.n_levels, rows)
        )
        queries = np.sort(rng.permutation(len(rows))[: self.n_samples])
        # Hits count against a feature, and misses for it, each class by its share of the others.
        others = priors.sum() - priors
        factors = priors / np.where(others > 0, others, 1)[:, None]
        np.fill_diagonal(factors, -1)

        def compare(some: Rows) -> Floats:
            shape = len(some), len(priors), min(self.n_neighbors, np.diff(starts).max())
            nearest = Nearest(np.full(shape, -1), np.full(shape, np.inf), starts)
            space.find(some, nearest)
            pull = np.where(nearest.rows >= 0, weights[nearest.rows], 0)
            pull /= np.maximum(pull.sum(axis=2, keepdims=True), 1e-300)
            pull *= (weights[some, None] * factors[codes[some]])[:, :, None]
            pairs = np.nonzero(pull)
            return space.differences(some[pairs[0]], nearest.rows[pairs], pull[pairs])

        jobs = [
            queries[at : at + _QUERIES_PER_JOB] for at in range(0, len(queries), _QUERIES_PER_JOB)
        ]
        per_step = max(16, int(_COMPARISONS_PER_STEP / _QUERIES_PER_JOB / max(1, data.values.size)))
        steps: Any = range(0, len(jobs), per_step)
        if len(steps) > 2:
            steps = track(steps, f"Comparing {len(queries):,} rows", len(steps))
        parts = (thread_map(compare, jobs[at : at + per_step], self.n_jobs) for at in steps)
        return sum(part for step in parts for part in step) / weights[queries].sum()
