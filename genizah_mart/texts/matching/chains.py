"""*Chains*: rows of hits that are in order both in a side and in a text."""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import subkernel
from genizah_mart.texts.index import RUN
from genizah_mart.texts.matching.seeds import (
    LOW,
    Seeds,
    sort_keys,
)

# A chain is a plain match if it is so far above chance, and leaves about so many letters over.
PLAIN, _ROOM = 20.0, 70
# Where the side has this many letters more than the text, something else is written between.
OTHER_TEXT = 12
# A link skips at most so many letters of the text and of the side, and so many other hits.
_TEXT_REACH, _SIDE_REACH, _LOOK_BACK = 300, 400, 32
_LOGS = np.log1p(np.arange(_SIDE_REACH + 1)).astype(np.float32)
# A chain is not followed up if one this many times as strong lies over it.
_OUTDONE = 4.0


class Hits(NamedTuple):
    """`keys` have a hit's place in the index above its seed. A chain goes back through `links`."""

    keys: np.ndarray
    scores: np.ndarray
    links: np.ndarray
    is_used: np.ndarray
    ends: np.ndarray
    spare: np.ndarray
    counts: np.ndarray


@subkernel
def text_of(text_starts: np.ndarray, place: int) -> int:
    low, high = 0, len(text_starts) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if text_starts[middle] <= place else (low, middle)
    return low


@subkernel
def _link_cost(in_side: int, in_text: int, n_lines: int) -> float:
    """Minus the log chance that the next hit is so far on. Between lines, text may be torn off."""
    drift = in_text - in_side
    cost = 2 * _LOGS[abs(drift)]
    if n_lines > 0 and drift > 0:
        cost = min(cost, 3.5 + drift / (40 * n_lines) + _LOGS[min(n_lines - 1, _SIDE_REACH)])
    return cost + 0.7 * _LOGS[min(in_side, in_text)] + 0.01 * in_side


@subkernel
def link_hits(text_starts: np.ndarray, lines: np.ndarray, seeds: Seeds, hits: Hits, n: int) -> int:
    """Give each hit the score of the best chain that ends in it. Returns the best hit of all."""
    keys, scores, text_start, text_end = hits.keys, hits.scores, 0, 0
    highest = 0
    for hit in range(n):
        place, seed = keys[hit] >> 32, keys[hit] & LOW
        if place >= text_end:
            text = text_of(text_starts, place)
            text_start, text_end = text_starts[text], text_starts[text + 1]
        at, weight, lowest = (
            seeds.at[seed],
            seeds.weights[seed],
            max(text_start, place - _TEXT_REACH),
        )
        best, link = np.float64(weight), -1
        for before in range(hit - 1, max(-1, hit - _LOOK_BACK), -1):
            if keys[before] >> 32 < lowest:
                break
            other = keys[before] & LOW
            in_side, in_text = at - seeds.at[other], place - (keys[before] >> 32)
            if 0 < in_side <= _SIDE_REACH and in_text > 0 and scores[before] + weight > best:
                if other - seed < seeds.lengths[other] and in_side < 2 * RUN:
                    # The seeds overlap, so only the letters that this one adds are news.
                    added = other - seed + seeds.lengths[seed] - seeds.lengths[other]
                    gain = weight * min(1, added / seeds.lengths[seed])
                    gain -= 2 * _LOGS[abs(in_text - in_side)]
                else:
                    gain = weight - _link_cost(in_side, in_text, lines[at] - lines[at - in_side])
                if scores[before] + gain > best:
                    best, link = scores[before] + gain, before
                    if in_side == in_text < 2 * RUN:  # No link can be much better.
                        break
        scores[hit], hits.links[hit], hits.is_used[hit] = best, link, False
        highest = hit if best > scores[highest] else highest
    return highest


@subkernel
def skipped(seeds: Seeds, key: int, next_key: int) -> int:
    """How many more letters the side has between two hits than the text has."""
    in_side = seeds.at[next_key & LOW] - seeds.at[key & LOW]
    return in_side - ((next_key >> 32) - (key >> 32))


@subkernel
def is_plain_match(seeds: Seeds, hits: Hits, last: int, n_letters: int, by_chance: float) -> bool:
    """Whether the chain that ends in this hit is strong, and leaves room for no other text."""
    hit, left_over = last, n_letters
    while hits.links[hit] >= 0:
        key, next_key = hits.keys[hits.links[hit]], hits.keys[hit]
        if skipped(seeds, key, next_key) < OTHER_TEXT:
            left_over -= seeds.at[next_key & LOW] - seeds.at[key & LOW]
        hit = hits.links[hit]
    return hits.scores[last] > by_chance + PLAIN and left_over < _ROOM + n_letters // 5


@subkernel
def rank_ends(hits: Hits, n_hits: int, least: float) -> int:
    """Put the hits that end a chain of at least this score into `ends`, the best last."""
    n, highest = 0, 0
    for hit in range(n_hits):
        if hits.scores[hit] >= least:
            score = int(4 * hits.scores[hit])
            hits.ends[n], highest = score << 32 | hit, max(highest, score)
            n += 1
    sort_keys(hits.ends, n, highest, hits.spare, hits.counts)
    return n


@subkernel
def take_chain(hits: Hits, last: int) -> tuple[int, float]:
    """Put a chain's unused keys into `spare`, the last first. Returns their number and score."""
    n, hit = 0, last
    while hit >= 0 and not hits.is_used[hit]:
        hits.spare[n], hits.is_used[hit] = hits.keys[hit], True
        n, hit = n + 1, hits.links[hit]
    return n, hits.scores[last] - (hits.scores[hit] if hit >= 0 else 0.0)


@subkernel
def is_outdone(seeds: Seeds, chain: np.ndarray, n: int, score: float) -> bool:
    """Whether far stronger chains lie over both its ends. If not, it is noted for weaker ones."""
    last, first = chain[0] & LOW, chain[n - 1] & LOW
    if min(seeds.strongest[first], seeds.strongest[last]) > _OUTDONE * score:
        return True
    for i in range(1, n):
        if skipped(seeds, chain[i], chain[i - 1]) < OTHER_TEXT:
            for seed in range(chain[i - 1] & LOW, (chain[i] & LOW) + 1):
                seeds.strongest[seed] = max(seeds.strongest[seed], score)
    return False
