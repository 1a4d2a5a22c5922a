"""*Seeds*: the runs of letters that a side and an index both have. Each place of one is a *hit*."""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import subkernel
from genizah_mart.texts.index import BITS, LEFT_OUT, RUN, SKELETON, LetterIndex
from genizah_mart.texts.writing import GAP_AFTER, GAP_BEFORE

# A seed in a small index is weighed as if the index had this many letters.
LEAST_LETTERS = 200_000
# A key has a hit's seed in its lower half. Keys are sorted by so many bits at a time.
LOW, DIGIT = 2**32 - 1, 9


class Seeds(NamedTuple):
    """One side's seeds: the letter at which each begins, its run, and how much of that is used."""

    at: np.ndarray
    runs: np.ndarray
    lengths: np.ndarray
    weights: np.ndarray
    strongest: np.ndarray


@subkernel
def read_seeds(letters: np.ndarray, gaps: np.ndarray, first: int, end: int, seeds: Seeds) -> int:
    """The runs that cross no gap, numbered from the side's end. Returns how many there are."""
    n, run, length = 0, 0, 0
    for at in range(end - 1, first - 1, -1):
        length *= gaps[at] & GAP_AFTER == 0
        letter = int(SKELETON[letters[at]])
        if letter != LEFT_OUT:
            run, length = run >> BITS | letter << BITS * (RUN - 1), min(length + 1, RUN)
            if length >= RUN - 1:
                seeds.at[n], seeds.runs[n], seeds.lengths[n] = at, run, length
                seeds.strongest[n] = 0
                n += 1
        length *= gaps[at] & GAP_BEFORE == 0
    return n


@subkernel
def _listed(run_starts: np.ndarray, run: int, length: int, most: int) -> tuple[int, int, int]:
    """The list of a run's first four letters or else of all five, if it has at most `most`."""
    four = run >> BITS << BITS
    start, end = run_starts[four], run_starts[four + 2**BITS]
    if end - start <= most:
        return start, end, RUN - 1
    start, end = run_starts[run], run_starts[run + 1]
    return start, end if length == RUN and end - start <= most else start, RUN


@subkernel
def look_up(index: LetterIndex, seeds: Seeds, n_seeds: int, budget: int, keys: np.ndarray) -> int:
    """Gather the hits of the rarest seeds, and weigh each seed by its rarity."""
    most, total = budget // 4, budget + 1
    while total > budget:
        most, total = most * 3 // 4, 0
        for seed in range(n_seeds):
            start, end, _ = _listed(index.run_starts, seeds.runs[seed], seeds.lengths[seed], most)
            total += end - start
    n, size = 0, max(len(index.letters), LEAST_LETTERS)
    for seed in range(n_seeds):
        start, end, length = _listed(index.run_starts, seeds.runs[seed], seeds.lengths[seed], most)
        seeds.lengths[seed], seeds.weights[seed] = length, np.log(size / (end - start + 1)) - 1
        for at in range(start, end):
            keys[n] = np.int64(index.places[at]) << 32 | seed
            n += 1
    return n


@subkernel
def sort_keys(
    keys: np.ndarray, n: int, highest: int, spare: np.ndarray, counts: np.ndarray
) -> None:
    """A stable radix sort by the keys' upper halves, which are at most `highest`."""
    shift = 32
    while highest >> shift - 32:
        for digit in range(len(counts)):
            counts[digit] = 0
        for i in range(n):
            spare[i] = keys[i]
            counts[keys[i] >> shift & 2**DIGIT - 1] += 1
        total = 0
        for digit in range(len(counts)):
            counts[digit], total = total, total + counts[digit]
        for i in range(n):
            digit = spare[i] >> shift & 2**DIGIT - 1
            keys[counts[digit]] = spare[i]
            counts[digit] += 1
        shift += DIGIT
