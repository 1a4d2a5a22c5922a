"""The genetic search for a subset of features."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from genizah_mart.selectors.ledger import Masks, Merits, Score, SearchResult, SubsetLedger


def genetic(
    score: Score,
    n_features: int,
    *,
    population_size: int = 20,
    n_generations: int = 20,
    crossover: float = 0.6,
    mutation: float = 0.033,
    max_features: int | None = None,
    size: int | None = None,
    start: Masks | None = None,
    random_state: Any = 1,
) -> SearchResult:
    """Goldberg's simple genetic algorithm, in which the best subset always survives.

    The first population holds the masks in `start`, and random subsets of every size. A
    chromosome with more than `max_features` loses features at random.
    """
    rng = check_random_state(random_state)
    ledger = SubsetLedger(score, n_features, size)
    least, cap = size or 1, min(size or max_features or n_features, n_features)
    density = rng.uniform(0, cap / n_features, size=(population_size, 1))
    population = rng.random((population_size, n_features)) < density
    if start is not None:
        given = np.atleast_2d(start).astype(bool)
        population = np.vstack([given, population[len(given) :]])
    merits, _ = ledger.look_up(_repair(population, least, cap, rng))
    for _generation in range(n_generations):
        children = _cross(population, merits, crossover, rng)
        population = children ^ (rng.random(children.shape) < mutation)
        population[0] = ledger.best
        merits, _ = ledger.look_up(_repair(population, least, cap, rng))
    return ledger.result()


def _cross(population: Masks, merits: Merits, rate: float, rng: np.random.RandomState) -> Masks:
    """Draw couples by roulette, and swap their tails at one point."""
    size, n_features = population.shape
    # Accuracies differ by little, so chances follow the lead over the worst, not the merit.
    lead = merits - merits.min()
    chances = lead / lead.sum() if lead.any() else None
    n_couples = (size + 1) // 2
    mothers, fathers = population[rng.choice(size, size=(2, n_couples), p=chances)]
    points = rng.randint(1, max(n_features, 2), size=(n_couples, 1))
    swap = (np.arange(n_features) >= points) & (rng.random((n_couples, 1)) < rate)
    return np.vstack([np.where(swap, fathers, mothers), np.where(swap, mothers, fathers)])[:size]


def _repair(population: Masks, least: int, cap: int, rng: np.random.RandomState) -> Masks:
    """Bring each chromosome to between `least` and `cap` features, in place."""
    sizes = population.sum(axis=1)
    empty = np.flatnonzero(sizes == 0)
    population[empty, rng.randint(population.shape[1], size=len(empty))] = True
    for row in np.flatnonzero(sizes > cap):
        population[row, rng.permutation(np.flatnonzero(population[row]))[cap:]] = False
    for row in np.flatnonzero(sizes < least) if least > 1 else ():
        absent = rng.permutation(np.flatnonzero(~population[row]))
        population[row, absent[: least - population[row].sum()]] = True
    return population
