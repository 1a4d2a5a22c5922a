"""Which pieces are worth trying against a torn edge, found without trying them all.

Each line votes for the lines elsewhere that would continue it best. Chance votes scatter, but
those for the true partner all fall at one offset. A line has a fixed number of votes, so the work
for one query does not grow with the corpus.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.finder.evidence.transcribed.edges import HEADS, MAX_LINES, TAILS, Edges
from genizah_mart.finder.evidence.transcribed.shortlist import keep_best
from genizah_mart.learning.kernels import kernel, subkernel
from genizah_mart.texts.junctions import N_TRIPLES, STEPS, Junctions, Ratios

_VOTES = 1_000
_LEAST_VOTE = STEPS


class Poll(NamedTuple):
    """Each line's votes, by way of its `triples`, for junctions of one kind.

    A triple's votes begin at `starts`. Each has a weight, and goes to a span of `lines`, which
    belong to `texts`. Those lines are numbered as if they stood beside the voter.
    """

    triples: np.ndarray
    starts: np.ndarray
    weights: np.ndarray
    spans: np.ndarray
    lines: np.ndarray
    texts: np.ndarray


def polls(
    edges: Edges, across: Junctions, around: Junctions, edge: int, voters: np.ndarray
) -> tuple[Poll, Poll]:
    """The votes across a torn `edge`, and around from the other end of its lines, for `voters`."""
    facing = HEADS if edge == TAILS else TAILS
    lines, texts = _lines(edges, facing)
    own, own_texts = _lines(edges, edge)
    own = own[np.isin(own_texts, voters)]

    def poll(junctions: Junctions, triples: np.ndarray, end: int, shift: int) -> Poll:
        ratios = junctions.onward if end == TAILS else junctions.backward
        offered = triples[1 - end, lines]
        order = np.argsort(offered, kind="stable")
        firsts = np.searchsorted(offered[order], np.arange(N_TRIPLES + 1))
        starts, weights, spans = _votes(ratios, firsts, np.setdiff1d(triples[end, own], -1))
        return Poll(
            triples[end], starts, weights, spans, lines[order] + np.int32(shift), texts[order]
        )

    return poll(across, edges.torn, edge, 0), poll(around, edges.whole, facing, edge - facing)


def _lines(edges: Edges, edge: int) -> tuple[np.ndarray, np.ndarray]:
    """The lines of the blocks in which `edge` is open, and their texts."""
    blocks = np.flatnonzero(edges.is_open[edge])
    first, end = edges.blocks[blocks].T
    lines = np.arange((end - first).sum()) + np.repeat(end - np.cumsum(end - first), end - first)
    texts = np.repeat(np.searchsorted(edges.first_blocks, blocks, "right") - 1, end - first)
    return lines.astype(np.int32), texts.astype(np.int32)


@kernel
def _votes(ratios: Ratios, firsts: np.ndarray, triples: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each of `triples`, its best partners, as far as `_VOTES` lines have them."""
    starts, n = np.zeros(N_TRIPLES + 1, np.int64), 0
    weights, spans = np.empty_like(ratios.fine), np.empty((len(ratios.fine), 2), np.uint32)
    for own in triples:
        room, least, n_lines = _VOTES, 128, np.zeros(128, np.int64)
        for k in range(ratios.starts[own], ratios.starts[own + 1]):
            partner = ratios.partners[k]
            n_lines[max(ratios.fine[k], 0)] += firsts[partner + 1] - firsts[partner]
        while least > _LEAST_VOTE and n_lines[least - 1] <= room:
            least -= 1
            room -= n_lines[least]
        for k in range(ratios.starts[own], ratios.starts[own + 1]):
            first, end = firsts[ratios.partners[k]], firsts[ratios.partners[k] + 1]
            is_spare = ratios.fine[k] == least - 1 >= _LEAST_VOTE and end - first <= room
            if end > first and (ratios.fine[k] >= least or is_spare):
                weights[n], spans[n, 0], spans[n, 1] = ratios.fine[k], first, end
                n, room = n + 1, room - (end - first) * is_spare
                starts[own + 1] += 1
    return starts.cumsum(), weights[:n].copy(), spans[:n].copy()


@subkernel
def _cast(poll: Poll, first: int, end: int, sums: np.ndarray, cast: np.ndarray, n: int) -> int:
    """Add a block's votes to `sums`, and list where each fell and for which text.

    An offset is named by the line that would stand beside the block's first.
    """
    for line in range(first, end):
        own = poll.triples[line]
        for k in range(poll.starts[own], poll.starts[own + 1] if own >= 0 else 0):
            for m in range(poll.spans[k, 0], poll.spans[k, 1]):
                at = np.uint32(poll.lines[m] + MAX_LINES + first - line)
                sums[at] += poll.weights[k]
                cast[np.uint32(n), 0], cast[np.uint32(n), 1] = at, poll.texts[m]
                n += 1
    return n


@kernel
def most_voted(
    edges: Edges,
    edge: int,
    both: tuple[Poll, Poll],
    queries: np.ndarray,
    scopes: np.ndarray,
    n: int,
) -> np.ndarray:
    """For each query and scope, the `n` texts that its `edge` gives most votes at one offset."""
    best, heights = np.full((len(queries), len(scopes), n), -1, np.int32), np.empty(n, np.float32)
    tally, met = np.zeros(scopes.shape[1], np.float32), np.empty(scopes.shape[1] + 1, np.int32)
    sums = np.zeros(len(edges.spans) + MAX_LINES + 1, np.int16)
    cast = np.empty((2 * MAX_LINES * _VOTES, 2), np.uint32)
    for index, query in enumerate(queries):
        n_met = 0
        for block in range(edges.first_blocks[query], edges.first_blocks[query + 1]):
            if not edges.is_open[edge, block]:
                continue
            n_cast = 0
            for poll in both:
                n_cast = _cast(
                    poll, edges.blocks[block, 0], edges.blocks[block, 1], sums, cast, n_cast
                )
            for vote in range(n_cast):
                text = met[n_met] = cast[vote, 1]
                n_met += tally[text] == 0
                tally[text] = max(tally[text], sums[cast[vote, 0]])
            for vote in range(n_cast):
                sums[cast[vote, 0]] = 0
        keep_best(best[index], heights, met[:n_met], tally, scopes, query)
    return best
