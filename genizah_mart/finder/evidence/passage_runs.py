"""Runs of text as chapter and verse give them: which two are closest, and whether they repeat."""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import kernel, subkernel

# Two pieces of one leaf may share this much of a chapter, and any two leaves may share a verse.
_SHARED = 0.1


class PassageRuns(NamedTuple):
    """Each entry's runs, in order. `name` is a number for each one's words.

    `first` and `last` count chapters through all the works, as if each had `n_verses`. With no
    verse they are a chapter's middle. The places are exact, as in `fragment_passages`: a thousand
    times the chapter, and the verse, or 0 and 999 where none is stated.
    """

    starts: np.ndarray
    name: np.ndarray
    work: np.ndarray
    first: np.ndarray
    last: np.ndarray
    first_place: np.ndarray
    last_place: np.ndarray
    n_verses: np.ndarray
    is_identified: np.ndarray


class Closest(NamedTuple):
    """Two runs of each pair of entries: any that repeat each other, or else the nearest.

    `gap` is the chapters between them, or minus their overlap. It is NaN where the lines of two
    transcriptions can say more, since verses cannot tell two copies from the halves of a leaf.
    """

    gap: np.ndarray
    ours: np.ndarray
    theirs: np.ndarray
    is_repeat: np.ndarray


@kernel
def closest_runs(runs: PassageRuns, a: np.ndarray, b: np.ndarray) -> Closest:
    n = len(a)
    found = Closest(
        np.empty(n, np.float32), np.zeros(n, np.int64), np.zeros(n, np.int64), np.zeros(n, np.bool_)
    )
    for pair in range(n):
        _find_closest(runs, a[pair], b[pair], found, pair)
    return found


@subkernel
def _find_closest(runs: PassageRuns, a: int, b: int, found: Closest, pair: int) -> None:
    least, has_repeat = np.nan, False
    for i in range(runs.starts[a], runs.starts[a + 1]):
        for j in range(runs.starts[b], runs.starts[b + 1]):
            gap = max(runs.first[i], runs.first[j]) - min(runs.last[i], runs.last[j])
            is_one_work = runs.work[i] == runs.work[j]
            is_repeat = is_one_work and gap < 1 and _repeats(runs, i, j, gap)
            if is_one_work and runs.is_identified[i] and runs.is_identified[j]:
                if is_repeat:
                    found.gap[pair] = np.nan
                    return
            elif is_repeat > has_repeat or (is_repeat == has_repeat and not gap >= least):
                least, has_repeat, found.ours[pair], found.theirs[pair] = gap, is_repeat, i, j
    found.gap[pair], found.is_repeat[pair] = least, has_repeat


@subkernel
def _repeats(runs: PassageRuns, i: int, j: int, gap: float) -> bool:
    """Whether they surely share more than a few verses, or one lies within the other."""
    first = max(_latest_start(runs, i), _latest_start(runs, j))
    last = min(_earliest_end(runs, i), _earliest_end(runs, j))
    n_shared = last - first + 1 if first // 1000 >= last // 1000 else -gap * runs.n_verses[i]
    is_much = n_shared > max(1.5, _SHARED * runs.n_verses[i])
    return is_much or _is_within(runs, i, j) or _is_within(runs, j, i)


@subkernel
def _is_within(runs: PassageRuns, i: int, j: int) -> bool:
    """A lone verse at the other's start or end is not: it may be the rest of that verse."""
    first, last = runs.first_place[i], runs.last_place[i]
    margin = first == last
    return _latest_start(runs, j) + margin <= first and last <= _earliest_end(runs, j) - margin


@subkernel
def _latest_start(runs: PassageRuns, i: int) -> int:
    return runs.first_place[i] + 999 * (runs.first_place[i] % 1000 == 0)


@subkernel
def _earliest_end(runs: PassageRuns, i: int) -> int:
    return runs.last_place[i] - 999 * (runs.last_place[i] % 1000 == 999)
