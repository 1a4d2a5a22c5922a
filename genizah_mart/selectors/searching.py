"""What the selectors that search among subsets share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genizah_mart.learning.parameters import LIMIT, SEED, THREADS, number, one_of, whole
from genizah_mart.selectors.base import KEEP, Selector
from genizah_mart.selectors.ledger import Masks, Score, SearchResult, standing
from genizah_mart.selectors.search import SEARCHES, run_search

SEARCH_PARAMETERS = {
    "search": one_of(*SEARCHES),
    "n_features_to_select": LIMIT,
    "keep": KEEP,
    "direction": one_of("forward", "backward"),
    "stale_limit": whole(1),
    "population_size": whole(2),
    "n_generations": whole(0),
    "crossover": number(0, 1),
    "mutation": number(0, 1),
    "random_state": SEED,
    "n_jobs": THREADS,
}
_OPTIONS = ("direction", "stale_limit", "population_size", "n_generations", "crossover", "mutation")

SEARCH_DOCS = """search : {"best_first", "greedy", "floating", "genetic", "exhaustive"}
    n_features_to_select : int or None
        How many features to choose, with those in `keep`. None leaves that to the search.
    keep : list of names, positions or booleans, or None
        Features that are in every subset.
    direction : {"forward", "backward"}
        Whether a greedy, floating or best-first search starts from no features or from all.
    stale_limit : int
        A best-first or floating search ends after this many steps in a row without gain.
    population_size, n_generations, crossover, mutation
        The genetic search's sizes and probabilities."""


class SearchingSelector(Selector):
    """A selector with the parameters of `SEARCH_PARAMETERS`."""

    search: str
    n_features_to_select: int | None

    def _search(self, score: Score, seed: Any, among: NDArray[np.intp]) -> SearchResult:
        """Search among some columns, which include the kept ones. `score` takes masks of those."""
        kept, wanted = self._kept(self.n_features_to_select), self.n_features_to_select
        base = kept[among]
        free = np.flatnonzero(~base)
        size = None if wanted is None else min(wanted, len(among)) - int(kept.sum())

        def score_with_kept(masks: Masks) -> Any:
            whole = np.tile(base, (len(masks), 1))
            whole[:, free] = masks
            return score(whole)

        found = SearchResult.empty(len(free))
        if len(free) and size != 0:
            options = {name: getattr(self, name) for name in _OPTIONS}
            scorer = score_with_kept if base.any() else score
            found = run_search(
                self.search, scorer, len(free), size=size, random_state=seed, **options
            )
        if base.any() and not size:  # No search tries adding nothing.
            merit = float(score(base[None])[0])
            found = found.with_empty_subset(
                merit, is_best=standing(merit, 0) < standing(found.merit, 1)
            )
        return found.placed(among[free], kept)
