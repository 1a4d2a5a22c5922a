"""Which pieces are worth trying against a torn edge, found without trying them all.

Each line votes for the lines elsewhere that would continue it best. Chance votes scatter, but
those for the true partner all fall at one offset. A line has a fixed number of votes, so the work
for one query does not grow with the corpus.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.finder.evidence.transcribed.edges import MAX_LINES, Edges
from genizah_mart.finder.evidence.transcribed.shortlist import empty_shortlists, keep_best
from genizah_mart.finder.evidence.transcribed.tears import offset_odds
from genizah_mart.learning.kernels import kernel, subkernel
from genizah_mart.texts.junctions import HEADS, N_TRIPLES, STEPS, TAILS, Junctions, Partners

_VOTES = 2_000
_LEAST_VOTE = STEPS


class Poll(NamedTuple):
    """Each line's votes, by way of its `triples`, for junctions of one kind.

    A triple's votes begin at `starts`. Each has a weight, and goes to a span of `lines`, which
    belong to `blocks`. Those lines are numbered as if they stood beside the voter.
    """

    triples: np.ndarray
    starts: np.ndarray
    weights: np.ndarray
    spans: np.ndarray
    lines: np.ndarray
    blocks: np.ndarray


def polls(edges: Edges, across: Junctions, around: Junctions, edge: int) -> tuple[Poll, Poll]:
    """The votes across a torn `edge`, and around from the other end of its lines."""
    facing = HEADS if edge == TAILS else TAILS
    (own, _), (lines, blocks) = _lines(edges, edge), _lines(edges, facing)

    def poll(junctions: Junctions, triples: np.ndarray, end: int, shift: int) -> Poll:
        partners = junctions.onward if end == TAILS else junctions.backward
        offered = triples[1 - end, lines]
        order = np.argsort(offered, kind="stable")
        firsts = np.searchsorted(offered[order], np.arange(N_TRIPLES + 1))
        starts, weights, spans = _votes(partners, firsts, np.setdiff1d(triples[end, own], -1))
        return Poll(
            triples[end], starts, weights, spans, lines[order] + np.int32(shift), blocks[order]
        )

    return poll(across, edges.torn, edge, 0), poll(around, edges.whole, facing, edge - facing)


def _lines(edges: Edges, edge: int) -> tuple[np.ndarray, np.ndarray]:
    """The lines of the blocks in which `edge` is open, and each one's block."""
    blocks = np.flatnonzero(edges.is_open[edge])
    first, end = edges.blocks[blocks].T
    lines = np.arange((end - first).sum()) + np.repeat(end - np.cumsum(end - first), end - first)
    return lines.astype(np.int32), blocks.repeat(end - first).astype(np.int32)


@kernel
def _votes(partners: Partners, firsts: np.ndarray, triples: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each of `triples`, its best partners, as far as `_VOTES` lines have them."""
    starts, n = np.zeros(N_TRIPLES + 1, np.int64), 0
    weights, spans = np.empty_like(partners.ratios), np.empty((len(partners.ratios), 2), np.uint32)
    for own in triples:
        room, least, n_lines = _VOTES, 128, np.zeros(128, np.int64)
        for k in range(partners.starts[own], partners.starts[own + 1]):
            partner = partners.triples[k]
            n_lines[partners.ratios[k]] += firsts[partner + 1] - firsts[partner]
        while least > _LEAST_VOTE and n_lines[least - 1] <= room:
            least -= 1
            room -= n_lines[least]
        for k in range(partners.starts[own], partners.starts[own + 1]):
            first, end = firsts[partners.triples[k]], firsts[partners.triples[k] + 1]
            is_spare = partners.ratios[k] == least - 1 >= _LEAST_VOTE and end - first <= room
            if end > first and (partners.ratios[k] >= least or is_spare):
                weights[n], spans[n, 0], spans[n, 1] = partners.ratios[k], first, end
                n, room = n + 1, room - (end - first) * is_spare
                starts[own + 1] += 1
    return starts.cumsum(), weights[:n].copy(), spans[:n].copy()


class _Count(NamedTuple):
    """One block's `sums` of votes by offset, the offsets `cast` for, and those cast for `again`.

    An offset is named by the line that would stand beside the block's first, plus MAX_LINES. A row
    of `again` also has the block that was voted for.
    """

    sums: np.ndarray
    cast: np.ndarray
    again: np.ndarray


@subkernel
def _cast(both: tuple[Poll, Poll], first: int, end: int, count: _Count) -> tuple[int, int]:
    """Cast a block's votes, and return the lengths of the two lists."""
    sums, cast, again = count
    n_cast = n_again = 0
    for poll in both:
        for line in range(first, end):
            own = poll.triples[line]
            for k in range(poll.starts[own], poll.starts[own + 1] if own >= 0 else 0):
                weight = poll.weights[k]
                for m in range(poll.spans[k, 0], poll.spans[k, 1]):
                    at = np.uint32(poll.lines[m] + MAX_LINES + first - line)
                    cast[np.uint32(n_cast)] = again[np.uint32(n_again), 0] = at
                    again[np.uint32(n_again), 1] = poll.blocks[m]
                    n_cast, n_again = n_cast + 1, n_again + (sums[at] > 0)
                    sums[at] += weight
    return n_cast, n_again


@kernel
def most_voted(
    edges: Edges,
    edge: int,
    both: tuple[Poll, Poll],
    texts: np.ndarray,
    queries: np.ndarray,
    scopes: np.ndarray,
    n: int,
) -> np.ndarray:
    """For each query and scope, the `n` texts that its `edge` favours most at one offset.

    `texts` has each block's text. An offset needs two votes, and its own odds are added to them.
    """
    best = empty_shortlists(len(queries), len(scopes), n)
    tally, met = np.zeros(scopes.shape[1], np.float32), np.empty(scopes.shape[1] + 1, np.int32)
    most, blocks = 2 * MAX_LINES * _VOTES, edges.blocks
    sums = np.zeros(len(edges.spans) + MAX_LINES + 1, np.int16)
    count = _Count(sums, np.empty(most, np.uint32), np.empty((most, 2), np.uint32))
    for index, query in enumerate(queries):
        n_met = 0
        for own in range(edges.first_blocks[query], edges.first_blocks[query + 1]):
            if not edges.is_open[edge, own]:
                continue
            first, end = blocks[own, 0], blocks[own, 1]
            n_cast, n_again = _cast(both, first, end, count)
            for vote in range(n_again):
                at, block = count.again[vote, 0], count.again[vote, 1]
                offset = at - MAX_LINES - blocks[block, 0]
                odds = offset_odds(end - first, blocks[block, 1] - blocks[block, 0], offset)
                value, text = sums[at] / STEPS + odds, texts[block]
                met[n_met] = text
                n_met += (tally[text] == 0) & (value > 0)
                tally[text] = max(tally[text], value)
            for vote in range(n_cast):
                sums[count.cast[vote]] = 0
        keep_best(best, index, met[:n_met], tally, scopes, query)
    return best.texts
