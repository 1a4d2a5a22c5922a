"""Where a side may stand in an index, found from *seeds*: the runs of letters that both have.

A chain is a row of seeds that are in order in both. Each good chain gives a band, which says for
each letter of the side which letters of the text it may be.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import standalone, subkernel
from genizah_mart.texts.index import BITS, LEFT_OUT, RUN, SKELETON, LetterIndex
from genizah_mart.texts.odds import MOST_LOST, UNKNOWN_LOSS
from genizah_mart.texts.writing import GAP_AFTER, GAP_BEFORE, Writing

# A band's limits, so that a cell's number has 31 bits.
MAX_WIDTH, _MAX_ROWS = 2**10 - 1, 2**21
# A seed in a small index is weighed as if the index had this many letters.
_LEAST_LETTERS = 200_000

# A side of up to _PAGE letters looks up its rarest seeds, until its hits are _HITS times the
# square root of the index's letters. A longer side gets as much for each page's worth.
_PAGE, _HITS, _LEAST_HITS = 1500, 2.8, 6000
_CHAINS_PER_PAGE, _CELLS_PER_PAGE, _CELLS_PER_LETTER = 32, 50_000, 40
# A first glance looks up this many times fewer. That is enough if it finds a chain so far above
# chance, which leaves about so many letters over. Then the weakest chains are ignored too.
_GLANCE, _PLAIN, _ROOM = 6, 20.0, 70
# A longer side than this has more chains by chance, so its chains must be stronger.
_SCRAP = 40
# Where the side has this many letters more than the text, something else is written between.
_OTHER_TEXT = 12
# A link skips at most so many letters of the text and of the side, and so many other hits.
_TEXT_REACH, _SIDE_REACH, _LOOK_BACK = 300, 400, 32
_LOGS = np.log1p(np.arange(_SIDE_REACH + 1)).astype(np.float32)
# A chain is not followed up if one this many times as strong lies over it.
_OUTDONE = 4.0
_SLACK, _LINES_BEYOND, _LEAST_BEYOND, _MOST_BEYOND = 6, 4, 40, 120
_LOW, _DIGIT = 2**32 - 1, 9


class Bands(NamedTuple):
    """Band `b` is in `texts[b]`, and covers letters of the side from `firsts[b]` on.

    Those letters are its *rows*, `offsets[b]` to `offsets[b + 1]`. Each row may be a letter of
    the index from `lows` up to `highs`. `losses[b]` is the usual number of letters lost between
    lines, or UNKNOWN_LOSS. A side's bands begin at its place in `side_starts`, (n_sides + 1,).
    """

    side_starts: np.ndarray
    texts: np.ndarray
    firsts: np.ndarray
    losses: np.ndarray
    offsets: np.ndarray
    lows: np.ndarray
    highs: np.ndarray


class _Seeds(NamedTuple):
    """One side's seeds: the letter at which each begins, its run, and how much of that is used."""

    at: np.ndarray
    runs: np.ndarray
    lengths: np.ndarray
    weights: np.ndarray
    strongest: np.ndarray


class _Hits(NamedTuple):
    """`keys` have a hit's place in the index above its seed. A chain goes back through `links`."""

    keys: np.ndarray
    scores: np.ndarray
    links: np.ndarray
    is_used: np.ndarray
    ends: np.ndarray
    spare: np.ndarray
    counts: np.ndarray


def find_bands(index: LetterIndex, sides: Writing, effort: int = 1) -> Bands:
    """The likeliest places of each side. `effort` multiplies how many are followed up."""
    lengths = np.diff(sides.text_starts)
    pages = np.maximum(1, lengths / _PAGE)
    hits = pages * max(_LEAST_HITS, _HITS * len(index.letters) ** 0.5)
    cells = effort * (_CELLS_PER_PAGE + _CELLS_PER_LETTER * lengths)
    budgets = np.column_stack([hits, pages * effort * _CHAINS_PER_PAGE, cells]).astype(np.int64)
    n_seeds, n_hits = lengths.max(initial=0), budgets[:, 0].max(initial=0)
    n_bands, n_rows = budgets[:, 1].sum(), (cells // _SLACK + lengths).sum()
    seeds = _Seeds(*np.empty((3, n_seeds), np.int64), *np.empty((2, n_seeds), np.float32))
    keys, links, ends, spare = np.empty((4, n_hits), np.int64)
    scores, is_used = np.empty(n_hits, np.float32), np.empty(n_hits, np.bool_)
    work = _Hits(keys, scores, links, is_used, ends, spare, np.empty(2**_DIGIT, np.int64))
    bands = Bands(
        np.zeros(len(lengths) + 1, np.int64),
        *np.zeros((4, n_bands + 1), np.int64),
        *np.empty((2, n_rows), np.int32),
    )
    _find(
        index,
        sides.letters,
        sides.gaps,
        sides.lines,
        sides.text_starts,
        budgets,
        seeds,
        work,
        bands,
    )
    side_starts, texts, firsts, losses, offsets, lows, highs = bands
    n, rows = side_starts[-1], slice(offsets[side_starts[-1]])
    return Bands(
        side_starts, texts[:n], firsts[:n], losses[:n], offsets[: n + 1], lows[rows], highs[rows]
    )


@subkernel
def _read_seeds(letters: np.ndarray, gaps: np.ndarray, first: int, end: int, seeds: _Seeds) -> int:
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
def _look_up(index: LetterIndex, seeds: _Seeds, n_seeds: int, budget: int, keys: np.ndarray) -> int:
    """Gather the hits of the rarest seeds, and weigh each seed by its rarity."""
    most, total = budget // 4, budget + 1
    while total > budget:
        most, total = most * 3 // 4, 0
        for seed in range(n_seeds):
            start, end, _ = _listed(index.run_starts, seeds.runs[seed], seeds.lengths[seed], most)
            total += end - start
    n, size = 0, max(len(index.letters), _LEAST_LETTERS)
    for seed in range(n_seeds):
        start, end, length = _listed(index.run_starts, seeds.runs[seed], seeds.lengths[seed], most)
        seeds.lengths[seed], seeds.weights[seed] = length, np.log(size / (end - start + 1)) - 1
        for at in range(start, end):
            keys[n] = np.int64(index.places[at]) << 32 | seed
            n += 1
    return n


@subkernel
def _sort(keys: np.ndarray, n: int, highest: int, spare: np.ndarray, counts: np.ndarray) -> None:
    """A stable radix sort by the keys' upper halves, which are at most `highest`."""
    shift = 32
    while highest >> shift - 32:
        for digit in range(len(counts)):
            counts[digit] = 0
        for i in range(n):
            spare[i] = keys[i]
            counts[keys[i] >> shift & 2**_DIGIT - 1] += 1
        total = 0
        for digit in range(len(counts)):
            counts[digit], total = total, total + counts[digit]
        for i in range(n):
            digit = spare[i] >> shift & 2**_DIGIT - 1
            keys[counts[digit]] = spare[i]
            counts[digit] += 1
        shift += _DIGIT


@subkernel
def _text_of(text_starts: np.ndarray, place: int) -> int:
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
def _link(text_starts: np.ndarray, lines: np.ndarray, seeds: _Seeds, hits: _Hits, n: int) -> int:
    """Give each hit the score of the best chain that ends in it. Returns the best hit of all."""
    keys, scores, text_start, text_end = hits.keys, hits.scores, 0, 0
    highest = 0
    for hit in range(n):
        place, seed = keys[hit] >> 32, keys[hit] & _LOW
        if place >= text_end:
            text = _text_of(text_starts, place)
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
            other = keys[before] & _LOW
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
def _skipped(seeds: _Seeds, key: int, next_key: int) -> int:
    """How many more letters the side has between two hits than the text has."""
    in_side = seeds.at[next_key & _LOW] - seeds.at[key & _LOW]
    return in_side - ((next_key >> 32) - (key >> 32))


@subkernel
def _is_plain(seeds: _Seeds, hits: _Hits, last: int, n_letters: int, by_chance: float) -> bool:
    """Whether the chain that ends in this hit is strong, and leaves room for no other text."""
    hit, left_over = last, n_letters
    while hits.links[hit] >= 0:
        key, next_key = hits.keys[hits.links[hit]], hits.keys[hit]
        if _skipped(seeds, key, next_key) < _OTHER_TEXT:
            left_over -= seeds.at[next_key & _LOW] - seeds.at[key & _LOW]
        hit = hits.links[hit]
    return hits.scores[last] > by_chance + _PLAIN and left_over < _ROOM + n_letters // 5


@subkernel
def _rank_ends(hits: _Hits, n_hits: int, least: float) -> int:
    """Put the hits that end a chain of at least this score into `ends`, the best last."""
    n, highest = 0, 0
    for hit in range(n_hits):
        if hits.scores[hit] >= least:
            score = int(4 * hits.scores[hit])
            hits.ends[n], highest = score << 32 | hit, max(highest, score)
            n += 1
    _sort(hits.ends, n, highest, hits.spare, hits.counts)
    return n


@subkernel
def _take_chain(hits: _Hits, last: int) -> tuple[int, float]:
    """Put a chain's unused keys into `spare`, the last first. Returns their number and score."""
    n, hit = 0, last
    while hit >= 0 and not hits.is_used[hit]:
        hits.spare[n], hits.is_used[hit] = hits.keys[hit], True
        n, hit = n + 1, hits.links[hit]
    return n, hits.scores[last] - (hits.scores[hit] if hit >= 0 else 0.0)


@subkernel
def _is_outdone(seeds: _Seeds, chain: np.ndarray, n: int, score: float) -> bool:
    """Whether far stronger chains lie over both its ends. If not, it is noted for weaker ones."""
    last, first = chain[0] & _LOW, chain[n - 1] & _LOW
    if min(seeds.strongest[first], seeds.strongest[last]) > _OUTDONE * score:
        return True
    for i in range(1, n):
        if _skipped(seeds, chain[i], chain[i - 1]) < _OTHER_TEXT:
            for seed in range(chain[i - 1] & _LOW, (chain[i] & _LOW) + 1):
                seeds.strongest[seed] = max(seeds.strongest[seed], score)
    return False


@subkernel
def _usual_loss(lines: np.ndarray, seeds: _Seeds, hits: _Hits, n: int) -> int:
    """The median number of letters that the chain skips at a break of lines."""
    chain, counts, total = hits.spare, hits.counts, 0
    for loss in range(MOST_LOST):
        counts[loss] = 0
    for i in range(1, n):
        at, before = seeds.at[chain[i - 1] & _LOW], seeds.at[chain[i] & _LOW]
        n_lines = lines[at] - lines[before]
        if n_lines > 0:
            loss = -_skipped(seeds, chain[i], chain[i - 1]) // n_lines
            counts[min(max(0, loss), MOST_LOST - 1)] += 1
            total += 1
    below = 0
    for loss in range(MOST_LOST):
        below += counts[loss]
        if 2 * below > total:
            return loss if loss > 2 else 0
    return UNKNOWN_LOSS


@subkernel
def _reach(lines: np.ndarray, at: int, limit: int, step: int, most: int) -> int:
    """The furthest letter from `at` towards `limit` that a band goes on to."""
    far = at
    while (
        far != limit
        and abs(far - at) < most
        and abs(lines[far + step] - lines[at]) <= _LINES_BEYOND
    ):
        far += step
    return far


@subkernel
def _beyond(n_letters: int, n_lines: int, loss: int, is_mixed: bool) -> tuple[int, int]:
    """The least and the most of the text that so much of the side may take up."""
    least, most = (0, 45) if loss == UNKNOWN_LOSS else (loss // 2, loss * 3 // 2 + 4 * (loss > 0))
    fewest = 0 if is_mixed else n_letters * 7 // 8 + n_lines * least
    return fewest, n_letters * 9 // 8 + n_lines * most


@subkernel
def _draw_band(
    lines: np.ndarray,
    seeds: _Seeds,
    chain: np.ndarray,
    n: int,
    bands: Bands,
    band: int,
    text: tuple,
) -> int:
    """Fill a band's rows, whose limits never fall. Returns the number of its cells."""
    loss, ahead, n_cells, low, high = bands.losses[band], n - 1, 0, text[0], text[0] + 1
    n_others = 0  # Another text runs between this one's parts, as a Targum or a column does.
    for i in range(1, n):
        n_others += _skipped(seeds, chain[i], chain[i - 1]) >= _OTHER_TEXT
    for row in range(bands.offsets[band], bands.offsets[band + 1]):
        at = bands.firsts[band] + row - bands.offsets[band]
        ahead -= ahead >= 0 and seeds.at[chain[ahead] & _LOW] < at
        next_key, last_key = chain[max(ahead, 0)], chain[min(ahead + 1, n - 1)]
        next_at, next_place = seeds.at[next_key & _LOW], next_key >> 32
        last_at, last_place = seeds.at[last_key & _LOW], last_key >> 32
        if ahead < 0:
            least, most = _beyond(at - last_at, lines[at] - lines[last_at], loss, n_others > 2)
            start, end = last_place + least, last_place + most
        elif ahead == n - 1:
            least, most = _beyond(next_at - at, lines[next_at] - lines[at], loss, n_others > 2)
            start, end = next_place - most, next_place - least
        else:
            onward, backward = last_place + at - last_at, next_place + at - next_at
            start, end = (
                max(last_place, min(onward, backward)),
                min(next_place, max(onward, backward)),
            )
        low = min(max(low, start - _SLACK), text[1] - 1)
        high = min(max(high, end + _SLACK + 1), text[1], low + MAX_WIDTH)
        bands.lows[row], bands.highs[row] = low, high
        n_cells += max(high - low, _SLACK)
    return n_cells


@standalone
def _find(
    index: LetterIndex,
    letters: np.ndarray,
    gaps: np.ndarray,
    lines: np.ndarray,
    starts: np.ndarray,
    budgets: np.ndarray,
    seeds: _Seeds,
    hits: _Hits,
    bands: Bands,
) -> None:
    """`budgets`, (n_sides, 3), has each side's most hits, bands and cells."""
    band, by_chance = 0, np.log(max(len(index.letters), _LEAST_LETTERS)) - 3.5
    for side in range(len(starts) - 1):
        first, end, n_cells = starts[side], starts[side + 1], 0
        for budget in (budgets[side, 0] // _GLANCE, budgets[side, 0]):
            n_seeds = _read_seeds(letters, gaps, first, end, seeds)
            n_hits = _look_up(index, seeds, n_seeds, budget, hits.keys)
            _sort(hits.keys, n_hits, np.int64(len(index.letters)), hits.spare, hits.counts)
            best = _link(index.text_starts, lines, seeds, hits, n_hits)
            is_plain = n_hits > 0 and _is_plain(seeds, hits, best, end - first, by_chance)
            if is_plain:
                break
        least = by_chance + np.log1p((end - first) / _SCRAP) + _PLAIN / 3 * is_plain
        for rank in range(_rank_ends(hits, n_hits, least) - 1, -1, -1):
            if band - bands.side_starts[side] == budgets[side, 1] or n_cells >= budgets[side, 2]:
                break
            n, score = _take_chain(hits, hits.ends[rank] & _LOW)
            chain = hits.spare
            if score < least or _is_outdone(seeds, chain, n, score):
                continue
            most = min(max(_LEAST_BEYOND, int(2 * score)), _MOST_BEYOND)
            top = _reach(lines, seeds.at[chain[n - 1] & _LOW], first, np.int64(-1), most)
            bottom = _reach(lines, seeds.at[chain[0] & _LOW], end - 1, np.int64(1), most)
            text = _text_of(index.text_starts, chain[0] >> 32)
            bands.texts[band], bands.firsts[band] = text, top
            bands.losses[band] = _usual_loss(lines, seeds, hits, n)
            bands.offsets[band + 1] = bands.offsets[band] + min(bottom + 1 - top, _MAX_ROWS)
            limits = index.text_starts[text], index.text_starts[text + 1]
            n_cells += _draw_band(lines, seeds, chain, n, bands, band, limits)
            band += 1
        bands.side_starts[side + 1] = band
