"""Searches for the subset of features that a function scores highest.

The function takes a batch of boolean masks, one to a row, and returns a merit for each. It is
never given the empty subset, nor any subset twice. Of equal merits, the smaller subset wins.
With `size`, a search finds the best subset of just that many features.
"""

import heapq
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from genizah_mart.selectors.genetic import genetic
from genizah_mart.selectors.ledger import (
    DECIMALS,
    Masks,
    Merits,
    Score,
    SearchResult,
    SubsetLedger,
    standing,
)

SEARCHES = ("greedy", "best_first", "floating", "genetic", "exhaustive")
MAX_EXHAUSTIVE_FEATURES = 24

_BATCH = 16_384  # Trees that grow together share more of their work in larger batches.


def run_search(
    name: str,
    score: Score,
    n_features: int,
    *,
    direction: str = "forward",
    stale_limit: int = 5,
    size: int | None = None,
    max_features: int | None = None,
    **breeding: Any,
) -> SearchResult:
    """Run one of `SEARCHES` with the options that concern it. `breeding` is for `genetic`."""
    if name == "genetic":
        return genetic(score, n_features, size=size, max_features=max_features, **breeding)
    if max_features is not None:
        raise ValueError(f"max_features needs search='genetic', not {name!r}.")
    if name == "exhaustive":
        return exhaustive(score, n_features, size=size)
    if name == "greedy":
        return greedy(score, n_features, direction=direction, size=size)
    search = {"best_first": best_first, "floating": floating}[name]
    return search(score, n_features, direction=direction, stale_limit=stale_limit, size=size)


def greedy(
    score: Score, n_features: int, *, direction: str = "forward", size: int | None = None
) -> SearchResult:
    """Add ("forward") or drop ("backward") one feature at a time, while that helps."""
    return best_first(score, n_features, direction=direction, stale_limit=1, size=size)


def best_first(
    score: Score,
    n_features: int,
    *,
    direction: str = "forward",
    stale_limit: int = 5,
    size: int | None = None,
) -> SearchResult:
    """Expand the best subset not yet expanded, until `stale_limit` in a row bring no gain.

    It first goes straight to `size`, if that is given, and expands no subset of that size.
    """
    ledger = SubsetLedger(score, n_features, size)
    parent, backward = _start(ledger, direction)
    frontier, stale = _Frontier(), 0
    while stale < stale_limit and parent.sum() != size:
        best, children = ledger.best, _neighbours(parent, backward)
        merits, new = ledger.look_up(children)
        n_chosen = parent.sum() + (-1 if backward else 1)
        if size is not None and not best.any() and n_chosen != size:
            parent = children[merits.argmax()]
            others = {key: row for key, row in new.items() if row != merits.argmax()}
            frontier.add(merits, others, n_chosen)
            continue
        if n_chosen != size:
            frontier.add(merits, new, n_chosen)
        # Reaching the size is no gain, so a greedy search ends there.
        stale = stale + 1 if ledger.best is best or (size and not best.any()) else 0
        if not frontier.heap:
            break
        packed = np.frombuffer(frontier.pop(), dtype=np.uint8)
        parent = np.unpackbits(packed, count=n_features).view(np.bool_)
    return ledger.result()


class _Frontier:
    """Subsets that wait to be expanded. Only the best of each batch is on the heap."""

    def __init__(self) -> None:
        self.heap: list[tuple[float, int, int, bytes]] = []
        self.batches: list[Iterator[tuple[float, int, int, bytes]]] = []

    def add(self, merits: Merits, rows: dict[bytes, int], size: int) -> None:
        costs, keys, turn = (
            -merits[list(rows.values())].round(DECIMALS),
            list(rows),
            len(self.batches),
        )
        self.batches.append((costs[i], size, turn, keys[i]) for i in costs.argsort(kind="stable"))
        self._advance(turn)

    def pop(self) -> bytes:
        *_, turn, key = heapq.heappop(self.heap)
        self._advance(turn)
        return key

    def _advance(self, turn: int) -> None:
        if entry := next(self.batches[turn], None):
            heapq.heappush(self.heap, entry)


def floating(
    score: Score,
    n_features: int,
    *,
    direction: str = "forward",
    stale_limit: int = 5,
    size: int | None = None,
) -> SearchResult:
    """Pudil's floating search: after each step, step back while that beats the best of that size.

    It ends at `size` or, without one, after `stale_limit` steps in a row that bring no gain.
    """
    ledger = SubsetLedger(score, n_features, size)
    current, backward = _start(ledger, direction)
    origin = current.sum()
    records: dict[int, tuple[tuple[float, int], Masks]] = {}  # The best of each size.

    def step(subset: Masks, dropping: bool) -> Masks | None:
        """The best neighbour, if it is the best of its size so far."""
        children = _neighbours(subset, dropping)
        merits, _ = ledger.look_up(children)
        child, merit = children[merits.argmax()], standing(merits.max(), 0)
        if child.sum() in records and records[child.sum()][0] <= merit:
            return None
        records[child.sum()] = merit, child
        return child

    stale, goal = 0, size or (1 if backward else n_features)
    while current.sum() != goal and (size or stale < stale_limit):
        best = ledger.best
        step(current, backward)
        current = records[current.sum() + (-1 if backward else 1)][1]
        while abs(current.sum() - origin) > 2 and (back := step(current, not backward)) is not None:
            current = back
        stale = stale + 1 if ledger.best is best else 0
    return ledger.result()


def _start(ledger: SubsetLedger, direction: str) -> tuple[Masks, bool]:
    """The subset from which a search sets out, and whether it drops features."""
    backward = {"forward": False, "backward": True}[direction]
    start = np.full(ledger.n_features, backward)
    if backward:
        ledger.look_up(start[None])
    return start, backward


def _neighbours(parent: Masks, dropping: bool) -> Masks:
    """Each subset with one feature fewer or one more, but for the empty one."""
    changes = np.flatnonzero(parent == dropping)[: 0 if dropping and parent.sum() == 1 else None]
    children = np.tile(parent, (len(changes), 1))
    children[np.arange(len(changes)), changes] = not dropping
    return children


def exhaustive(score: Score, n_features: int, *, size: int | None = None) -> SearchResult:
    """Score every subset, in binary counting order with the first feature as the lowest bit."""
    ledger = SubsetLedger(score, n_features, size)
    if (math.comb(n_features, size) if size else 2**n_features) > 2**MAX_EXHAUSTIVE_FEATURES:
        raise ValueError(
            f"An exhaustive search takes at most {MAX_EXHAUSTIVE_FEATURES} features, or as many "
            f"subsets of one size, not {n_features}. Use search='best_first' or 'genetic', or "
            "rank and drop some first."
        )
    if size:
        combinations = itertools.combinations(range(n_features), size)
        while batch := list(itertools.islice(combinations, _BATCH)):
            masks = np.zeros((len(batch), n_features), bool)
            np.put_along_axis(masks, np.array(batch), True, axis=1)
            ledger.record(masks)
        return ledger.result()
    for first in range(0, 2**n_features, _BATCH):
        numbers = np.arange(max(first, 1), min(first + _BATCH, 2**n_features), dtype="<u4")
        octets = numbers.view(np.uint8).reshape(-1, 4)
        bits = np.unpackbits(octets, axis=1, count=n_features, bitorder="little")
        ledger.record(bits.view(np.bool_))
    return ledger.result()
