"""Which of a side's alignments to believe, and how firmly.

The strongest is taken first, and claims its letters. An alignment that has lost half of its
evidence to such claims is only a parallel passage, and is dropped.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import standalone, subkernel
from genizah_mart.texts.identifying.library import WorkIndex
from genizah_mart.texts.matching.alignment import LONG_ADDITION, Matches
from genizah_mart.texts.writing import Writing

# All in natural logarithms of odds. Evidence must pass the log of the library's size by _MARGIN,
# and by more for each letter of the side that it leaves over, up to a limit.
_MARGIN, _LEFT_OVER, _MOST_LEFT_OVER = 2.0, 0.5, 11.0
# A smaller library than this knows less of which phrases are common, so it asks as much evidence.
_USUAL_LETTERS = 10_000_000
# A later work is taken for an earlier one that it quotes, unless it fits far better (by _QUOTING
# and a share of its evidence), or has letters of its own (worth _OWN and a share, up to a limit).
_QUOTING, _QUOTING_SHARE = 4.0, 0.25
_OWN, _OWN_SHARE, _MOST_OWN = 8.0, 0.2, 70.0
# Letters are not independent, so evidence is divided by this before it is read as odds.
_TEMPERATURE = 4.0
_CLAIMED_COST, _WEAK_END, _CLAUSE = 0.5, 0.4, 120


class Choice(NamedTuple):
    """For each letter of the sides, the band that `owns` it or -1, its place, and if it is paired.

    For each band, the `evidence` for it and the chance that it is right. Both are 0 unless chosen.
    """

    owners: np.ndarray
    places: np.ndarray
    is_paired: np.ndarray
    evidence: np.ndarray
    scores: np.ndarray


class _Contest(NamedTuple):
    """For each band, its work's age and its whole evidence, and the best that is `left` of that.

    What is left lies between the side's letters `firsts` and `ends`.
    """

    ages: np.ndarray
    whole: np.ndarray
    left: np.ndarray
    firsts: np.ndarray
    ends: np.ndarray


def choose(library: WorkIndex, sides: Writing, found: Matches) -> Choice:
    n_letters, n_bands = len(sides.letters), len(found.bands.texts)
    ages = library.works["age"].to_numpy()[found.bands.texts]
    contest = _Contest(ages, found.evidence, found.evidence, *np.zeros((2, n_bands), np.int64))
    owners, places = np.full((2, n_letters), -1, np.int32)
    choice = Choice(owners, places, np.zeros(n_letters, np.bool_), *np.zeros((2, n_bands)))
    least = np.log(max(len(library.index.letters), _USUAL_LETTERS)) + _MARGIN
    _choose(
        found, sides.text_starts, sides.lines, library.index.text_starts, least, contest, choice
    )
    return choice


@subkernel
def _row(found: Matches, band: int, at: int) -> int:
    return found.bands.offsets[band] + at - found.bands.firsts[band]


@subkernel
def _weigh_what_is_left(
    found: Matches, owners: np.ndarray, contest: _Contest, band: int, toll: float
) -> None:
    """Find a band's best run of unclaimed letters, each less a `toll`, by Kadane's method."""
    first = start = found.bands.firsts[band]
    best, total, offset = 0.0, 0.0, found.bands.offsets[band]
    for row in range(offset, found.bands.offsets[band + 1]):
        at = first + row - offset
        if total <= 0:
            start, total = at, 0.0
        if found.places[row] >= 0:
            total += found.gains[row] - toll if owners[at] < 0 else -_CLAIMED_COST
        if total > best:
            best, contest.firsts[band], contest.ends[band] = total, start, at + 1
    contest.left[band] = best if 2 * best >= contest.whole[band] else 0


@subkernel
def _overlap(found: Matches, contest: _Contest, a: int, b: int) -> tuple[float, float, bool]:
    """Each band's evidence on the letters that both place, and if they are at one place."""
    of_a, of_b, n_shared, n_same = 0.0, 0.0, 0, 0
    for at in range(
        max(contest.firsts[a], contest.firsts[b]), min(contest.ends[a], contest.ends[b])
    ):
        i, j = _row(found, a, at), _row(found, b, at)
        if found.places[i] >= 0 and found.places[j] >= 0:
            of_a, of_b = of_a + found.gains[i], of_b + found.gains[j]
            n_shared, n_same = n_shared + 1, n_same + (found.places[i] == found.places[j])
    return of_a, of_b, 3 * n_same > n_shared


@subkernel
def _lead_of_later(later: float, earlier: float, own: float) -> float:
    by_fit = (1 - _QUOTING_SHARE) * later - _QUOTING - earlier
    return max(by_fit, min(own, later - earlier) - _OWN - min(_OWN_SHARE * later, _MOST_OWN))


@subkernel
def _lead(found: Matches, contest: _Contest, a: int, b: int) -> float:
    """The log odds of `a` against `b`, or infinity if they are no rivals for the same letters."""
    of_a, of_b, is_same = _overlap(found, contest, a, b)
    left_a, left_b = contest.left[a], contest.left[b]
    if is_same or 2 * of_b < left_b:
        return np.inf
    own = (left_a - of_a) - (left_b - of_b)
    if contest.ages[a] > contest.ages[b]:
        return _lead_of_later(left_a, left_b, own)
    if contest.ages[a] < contest.ages[b]:
        return -_lead_of_later(left_b, left_a, -own)
    return left_a - left_b


@subkernel
def _quoted(found: Matches, contest: _Contest, band: int, first: int, end: int) -> int:
    """The band of an earlier work that this one only quotes, or else itself."""
    source, least = band, 0.0
    for other in range(first, end):
        if contest.left[other] > 0 and contest.ages[other] < contest.ages[band]:
            lead = _lead(found, contest, band, other)
            if lead < least:
                source, least = other, lead
    return source


@subkernel
def _claim(found: Matches, contest: _Contest, choice: Choice, band: int, n_letters: int) -> None:
    """Claim a band's letters. Unless the side is a scrap, ends that agree badly are left out."""
    if n_letters > _CLAUSE:
        usual = contest.left[band] / (contest.ends[band] - contest.firsts[band])
        _weigh_what_is_left(found, choice.owners, contest, band, _WEAK_END * usual)
    for at in range(contest.firsts[band], contest.ends[band]):
        row = _row(found, band, at)
        if choice.owners[at] < 0 and found.places[row] >= 0:
            choice.owners[at], choice.places[at] = band, found.places[row]
            choice.is_paired[at] = found.is_paired[row]


@subkernel
def _finish_line(choice: Choice, lines: np.ndarray, last: int, step: int, limit: int) -> None:
    """Give a stretch the few misread letters between its `last` and the edge of that line."""
    n = 1
    while 0 <= last + n * step < len(lines) and lines[last + n * step] == lines[last]:
        if choice.owners[last + n * step] >= 0 or n == LONG_ADDITION:
            return
        n += 1
    for i in range(1, min(n, abs(limit - choice.places[last]) + 1)):
        choice.owners[last + i * step] = choice.owners[last]
        choice.places[last + i * step] = choice.places[last] + i * step


@subkernel
def _doubt(part: int, whole: int) -> float:
    """A few letters out of many are likely a common phrase, and had many places to occur in."""
    return min(_LEFT_OVER * (whole - part), _MOST_LEFT_OVER) + np.log(whole / part)


@subkernel
def _strongest(found: Matches, owners: np.ndarray, contest: _Contest, first: int, end: int) -> int:
    best = first
    for band in range(first, end):
        if contest.left[band] > 0:
            _weigh_what_is_left(found, owners, contest, band, 0.0)
        if contest.left[band] > contest.left[best]:
            best = band
    return best


@subkernel
def _is_variant(found: Matches, contest: _Contest, host: int, band: int) -> bool:
    """Whether a band is only a clause that this copy of `host` shares with a work no earlier."""
    first, end = contest.firsts[band], contest.ends[band]
    is_within = contest.firsts[host] < first and end < contest.ends[host] and end - first < _CLAUSE
    is_elsewhere = found.bands.texts[band] != found.bands.texts[host]
    return is_within and is_elsewhere and contest.ages[band] >= contest.ages[host]


@subkernel
def _choose_in_side(
    found: Matches, side: int, n_letters: int, least: float, contest: _Contest, choice: Choice
) -> None:
    first, end, host = found.bands.side_starts[side], found.bands.side_starts[side + 1], -1
    while first < end:
        band = _strongest(found, choice.owners, contest, first, end)
        evidence = contest.left[band]
        if evidence < least:
            break
        over_chance = (
            evidence - least - _doubt(contest.ends[band] - contest.firsts[band], n_letters)
        )
        for _ in range(contest.ages[band] * (over_chance > 0)):  # The quoted may quote in turn.
            band = _quoted(found, contest, band, first, end)
        if over_chance > 0 and (host < 0 or not _is_variant(found, contest, host, band)):
            against = np.exp(-over_chance / _TEMPERATURE)
            for rival in range(first, end):
                if rival != band and contest.left[rival] > 0:
                    against += np.exp(-_lead(found, contest, band, rival) / _TEMPERATURE)
            choice.evidence[band], choice.scores[band] = evidence, 1 / (1 + against)
            _claim(found, contest, choice, band, n_letters)
            host = band if host < 0 else host
        contest.left[band] = 0


@standalone
def _choose(
    found: Matches,
    starts: np.ndarray,
    lines: np.ndarray,
    work_starts: np.ndarray,
    least: float,
    contest: _Contest,
    choice: Choice,
) -> None:
    for side in range(len(starts) - 1):
        _choose_in_side(found, side, starts[side + 1] - starts[side], least, contest, choice)
        for band in range(found.bands.side_starts[side], found.bands.side_starts[side + 1]):
            first, end, work = contest.firsts[band], contest.ends[band], found.bands.texts[band]
            if choice.evidence[band] > 0 and 2 * (end - first) > starts[side + 1] - starts[side]:
                _finish_line(choice, lines, first, np.int64(-1), work_starts[work])
                _finish_line(choice, lines, end - 1, np.int64(1), work_starts[work + 1] - 1)
