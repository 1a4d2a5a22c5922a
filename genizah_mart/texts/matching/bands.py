"""Where a side may stand in an index.

Each good chain gives a *band*, which says for each letter of the side which letters of the text it
may be.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import standalone, subkernel
from genizah_mart.texts.index import LetterIndex
from genizah_mart.texts.matching.chains import (
    OTHER_TEXT,
    PLAIN,
    Hits,
    is_outdone,
    is_plain_match,
    link_hits,
    rank_ends,
    skipped,
    take_chain,
    text_of,
)
from genizah_mart.texts.matching.seeds import (
    DIGIT,
    LEAST_LETTERS,
    LOW,
    Seeds,
    look_up,
    read_seeds,
    sort_keys,
)
from genizah_mart.texts.odds import MOST_LOST, UNKNOWN_LOSS
from genizah_mart.texts.writing import Writing

# A band's limits, so that a cell's number has 31 bits.
MAX_WIDTH, _MAX_ROWS = 2**10 - 1, 2**21
# A side of up to _PAGE letters looks up its rarest seeds, until its hits are _HITS times the
# square root of the index's letters. A longer side gets as much for each page's worth.
_PAGE, _HITS, _LEAST_HITS = 1500, 2.8, 6000
_CHAINS_PER_PAGE, _CELLS_PER_PAGE, _CELLS_PER_LETTER = 32, 50_000, 40
# A first glance looks up this many times fewer. That is enough if it finds a plain match, and then
# the weakest chains are ignored too.
_GLANCE = 6
# A longer side than this has more chains by chance, so its chains must be stronger.
_SCRAP = 40
_SLACK, _LINES_BEYOND, _LEAST_BEYOND, _MOST_BEYOND = 6, 4, 40, 120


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


def find_bands(index: LetterIndex, sides: Writing, effort: int = 1) -> Bands:
    """The likeliest places of each side. `effort` multiplies how many are followed up."""
    lengths = np.diff(sides.text_starts)
    pages = np.maximum(1, lengths / _PAGE)
    hits = pages * max(_LEAST_HITS, _HITS * len(index.letters) ** 0.5)
    cells = effort * (_CELLS_PER_PAGE + _CELLS_PER_LETTER * lengths)
    budgets = np.column_stack([hits, pages * effort * _CHAINS_PER_PAGE, cells]).astype(np.int64)
    n_seeds, n_hits = lengths.max(initial=0), budgets[:, 0].max(initial=0)
    n_bands, n_rows = budgets[:, 1].sum(), (cells // _SLACK + lengths).sum()
    seeds = Seeds(*np.empty((3, n_seeds), np.int64), *np.empty((2, n_seeds), np.float32))
    keys, links, ends, spare = np.empty((4, n_hits), np.int64)
    scores, is_used = np.empty(n_hits, np.float32), np.empty(n_hits, np.bool_)
    work = Hits(keys, scores, links, is_used, ends, spare, np.empty(2**DIGIT, np.int64))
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
def _usual_loss(lines: np.ndarray, seeds: Seeds, hits: Hits, n: int) -> int:
    """The median number of letters that the chain skips at a break of lines."""
    chain, counts, total = hits.spare, hits.counts, 0
    for loss in range(MOST_LOST):
        counts[loss] = 0
    for i in range(1, n):
        at, before = seeds.at[chain[i - 1] & LOW], seeds.at[chain[i] & LOW]
        n_lines = lines[at] - lines[before]
        if n_lines > 0:
            loss = -skipped(seeds, chain[i], chain[i - 1]) // n_lines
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
    seeds: Seeds,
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
        n_others += skipped(seeds, chain[i], chain[i - 1]) >= OTHER_TEXT
    for row in range(bands.offsets[band], bands.offsets[band + 1]):
        at = bands.firsts[band] + row - bands.offsets[band]
        ahead -= ahead >= 0 and seeds.at[chain[ahead] & LOW] < at
        next_key, last_key = chain[max(ahead, 0)], chain[min(ahead + 1, n - 1)]
        next_at, next_place = seeds.at[next_key & LOW], next_key >> 32
        last_at, last_place = seeds.at[last_key & LOW], last_key >> 32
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
    seeds: Seeds,
    hits: Hits,
    bands: Bands,
) -> None:
    """`budgets`, (n_sides, 3), has each side's most hits, bands and cells."""
    band, by_chance = 0, np.log(max(len(index.letters), LEAST_LETTERS)) - 3.5
    for side in range(len(starts) - 1):
        first, end, n_cells = starts[side], starts[side + 1], 0
        for budget in (budgets[side, 0] // _GLANCE, budgets[side, 0]):
            n_seeds = read_seeds(letters, gaps, first, end, seeds)
            n_hits = look_up(index, seeds, n_seeds, budget, hits.keys)
            sort_keys(hits.keys, n_hits, np.int64(len(index.letters)), hits.spare, hits.counts)
            best = link_hits(index.text_starts, lines, seeds, hits, n_hits)
            is_plain = n_hits > 0 and is_plain_match(seeds, hits, best, end - first, by_chance)
            if is_plain:
                break
        least = by_chance + np.log1p((end - first) / _SCRAP) + PLAIN / 3 * is_plain
        for rank in range(rank_ends(hits, n_hits, least) - 1, -1, -1):
            if band - bands.side_starts[side] == budgets[side, 1] or n_cells >= budgets[side, 2]:
                break
            n, score = take_chain(hits, hits.ends[rank] & LOW)
            chain = hits.spare
            if score < least or is_outdone(seeds, chain, n, score):
                continue
            most = min(max(_LEAST_BEYOND, int(2 * score)), _MOST_BEYOND)
            top = _reach(lines, seeds.at[chain[n - 1] & LOW], first, np.int64(-1), most)
            bottom = _reach(lines, seeds.at[chain[0] & LOW], end - 1, np.int64(1), most)
            text = text_of(index.text_starts, chain[0] >> 32)
            bands.texts[band], bands.firsts[band] = text, top
            bands.losses[band] = _usual_loss(lines, seeds, hits, n)
            bands.offsets[band + 1] = bands.offsets[band] + min(bottom + 1 - top, _MAX_ROWS)
            limits = index.text_starts[text], index.text_starts[text + 1]
            n_cells += _draw_band(lines, seeds, chain, n, bands, band, limits)
            band += 1
        bands.side_starts[side + 1] = band
