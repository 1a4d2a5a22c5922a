"""The record of a search: each subset that it scored, and the best."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Masks = NDArray[np.bool_]
Merits = NDArray[np.float64]
Score = Callable[[Masks], Any]

# Merits that agree to this many decimals are equal.
DECIMALS = 10


class SearchResult(NamedTuple):
    """The best subset, and every subset in the order in which it was scored."""

    support: Masks
    merit: float
    packed: NDArray[np.uint8]  # The `searched` columns of `subsets`, eight to a byte.
    merits: Merits
    steps: NDArray[np.intp]  # The step, generation or batch that scored each, from 0.
    searched: NDArray[np.intp]  # The features that the search chose among,
    kept: Masks  # and those that are in every subset.

    @property
    def subsets(self) -> Masks:
        """One mask to a row."""
        subsets = np.tile(self.kept, (len(self.packed), 1))
        subsets[:, self.searched] = np.unpackbits(self.packed, axis=1, count=len(self.searched))
        return subsets

    @staticmethod
    def empty(n_features: int) -> "SearchResult":
        """The result of scoring nothing."""
        ledger = SubsetLedger(len, n_features)
        ledger.record(np.zeros((0, n_features), bool))
        return ledger.result()

    def with_empty_subset(self, merit: float, is_best: bool) -> "SearchResult":
        """With one more step, which scored the subset of none of the searched features."""
        longer = self._replace(
            packed=np.pad(self.packed, ((0, 1), (0, 0))),
            merits=np.append(self.merits, merit),
            steps=np.append(self.steps, self.steps.max(initial=-1) + 1),
        )
        return longer._replace(support=self.kept, merit=merit) if is_best else longer

    def placed(self, searched: NDArray[np.intp], kept: Masks) -> "SearchResult":
        """As a search among these columns of a wider table."""
        support = kept.copy()
        support[searched] = self.support
        return self._replace(support=support, searched=searched, kept=kept)


class SubsetLedger:
    """Scores subsets, one step at a time, and remembers them. The best may need a certain size."""

    def __init__(self, score: Score, n_features: int, size: int | None = None) -> None:
        if size is not None and not 1 <= size <= n_features:
            raise ValueError(f"size must be from 1 to {n_features}, not {size}.")
        self.score, self.n_features, self.size = score, n_features, size
        self.known: dict[bytes, float] = {}
        self.batches: list[tuple[NDArray[np.uint8], Merits]] = []
        self.best = np.zeros(n_features, dtype=bool)
        self.merit = -np.inf

    def record(self, masks: Masks) -> Merits:
        """Score subsets that are all new."""
        merits = np.asarray(self.score(masks) if len(masks) else [], dtype=np.float64)
        if merits.shape != (len(masks),) or not np.isfinite(merits).all():
            raise ValueError("Each subset's score must be one finite number.")
        self.batches.append((np.packbits(masks, axis=1), merits))
        rounded = merits.round(DECIMALS)
        if self.size is not None:
            rounded[masks.sum(axis=1) != self.size] = -np.inf
        if rounded.max(initial=-np.inf) > -np.inf:
            tied = np.flatnonzero(rounded == rounded.max())
            top = tied[masks[tied].sum(axis=1).argmin()]
            if standing(merits[top], masks[top].sum()) < standing(self.merit, self.best.sum()):
                self.best, self.merit = masks[top].copy(), float(merits[top])
        return merits

    def look_up(self, masks: Masks) -> tuple[Merits, dict[bytes, int]]:
        """The merit of each subset, and the packed form and row of those that were new."""
        packed = np.ascontiguousarray(np.packbits(masks, axis=1))
        keys = packed.view(f"V{packed.shape[1]}").ravel().tolist()
        new = {key: row for row, key in enumerate(keys) if key not in self.known}
        merits = self.record(masks if len(new) == len(keys) else masks[list(new.values())])
        self.known.update(zip(new, merits.tolist(), strict=True))
        return np.array([self.known[key] for key in keys]), new

    def result(self) -> SearchResult:
        packed, merits = zip(*self.batches, strict=True)
        steps = np.repeat(np.arange(len(merits)), [len(batch) for batch in merits])
        history = np.vstack(packed), np.hstack(merits), steps
        every, none = np.arange(self.n_features), np.zeros(self.n_features, bool)
        return SearchResult(self.best, self.merit, *history, every, none)


def standing(merit: float, size: int) -> tuple[float, int]:
    """A key that sorts better subsets first."""
    return -round(float(merit), DECIMALS), int(size)
