"""The two edges of each block of lines: where its lines begin, and where they end."""

from typing import NamedTuple

import numpy as np

from genizah_mart.finder.evidence.transcribed.corpus import Texts
from genizah_mart.learning.kernels import kernel, subkernel
from genizah_mart.texts.junctions import N_TRIPLES, Ratios, log_ratio, triple
from genizah_mart.texts.letters import END, GAP, SCRIPT, SPACE

HEADS, TAILS = 0, 1
MIN_LINES = 3
# A longer block is taken as several, since aligning two costs the product of their lengths.
MAX_LINES = 100

# A block is whole if its own lines follow on one another with these log odds. Less will do for an
# edge of whole words.
_READS_ON, _READS_ON_IN_WORDS = 6.0, 0.5
# An edge with a smaller share of torn lines is only frayed.
_TORN_SHARE = 0.3
# The log odds that an edge cuts through words: at the outset, and for each gap marked on it.
_CUT_PRIOR, _CUT_PER_GAP = -1.0, 1.5


class Edges(NamedTuple):
    """Lines, numbered through the corpus, in blocks; a text's blocks begin at `first_blocks`.

    `spans` are the lines' places in the codes and `blocks` the blocks' among the lines. For heads
    and for tails, `torn` has each line's triple if it may border on a tear, and `whole` if it may
    be the true end of the line, or else -1. `is_open` tells the edges with enough torn lines,
    and `cut` is the probability that one goes through words rather than between them.
    """

    spans: np.ndarray
    blocks: np.ndarray
    first_blocks: np.ndarray
    scripts: np.ndarray
    torn: np.ndarray
    whole: np.ndarray
    is_open: np.ndarray
    cut: np.ndarray


def find_edges(corpus: Texts, across: Ratios, around: Ratios) -> Edges:
    ends = np.flatnonzero(corpus.codes == END)
    spans = np.column_stack([np.append(0, ends[:-1] + 1), ends])
    is_line = spans[:, 1] > spans[:, 0]
    bounds = np.flatnonzero(np.diff(is_line, prepend=False)).reshape(-1, 2)
    parts = [
        (first, min(first + MAX_LINES, end))
        for start, end in bounds[bounds[:, 1] - bounds[:, 0] >= MIN_LINES].tolist()
        for first in range(start, end, MAX_LINES)
    ]
    blocks = np.array(parts, np.int64).reshape(-1, 2)
    first_blocks = np.searchsorted(spans[blocks[:, 0], 0], corpus.starts)
    within_word = np.stack(
        [_log_odds(across.other, around.other), _log_odds(across.own, around.own)]
    )
    return Edges(
        spans, blocks, first_blocks, *_read(corpus.codes, spans, blocks, around, within_word)
    )


def _log_odds(anywhere: np.ndarray, at_spaces: np.ndarray) -> np.ndarray:
    """For each triple, that it borders on a cut rather than on a space. Rare ones say little."""
    shares = [each / max(each.sum(), 1) + 1 / N_TRIPLES for each in (anywhere, at_spaces)]
    return np.log(shares[0] / shares[1])


def joined(first: Edges, second: Edges, n_codes: int) -> Edges:
    """The edges of two corpora, the first of which has `n_codes` codes."""
    return Edges(
        np.vstack([first.spans, second.spans + n_codes]),
        np.vstack([first.blocks, second.blocks + len(first.spans)]),
        np.append(first.first_blocks[:-1], second.first_blocks + len(first.blocks)),
        *(np.concatenate(both, axis=-1) for both in zip(first[3:], second[3:], strict=True)),
    )


@subkernel
def _outermost(codes: np.ndarray, at: int, step: int) -> int:
    while codes[at] == GAP or codes[at] == SPACE:
        at += step
    return triple(codes, at, step)


@subkernel
def _drop_repeats(triples: np.ndarray) -> int:
    """Count the distinct triples. The same letters down an edge, as in a list, tell only once."""
    n = 0
    for line in range(len(triples)):
        for earlier in range(line):
            if triples[earlier] == triples[line]:
                triples[line] = -1
        n += triples[line] >= 0
    return n


@kernel
def _read(
    codes: np.ndarray,
    spans: np.ndarray,
    blocks: np.ndarray,
    around: Ratios,
    within_word: np.ndarray,
) -> tuple[np.ndarray, ...]:
    torn, whole = np.full((2, len(spans)), -1, np.int16), np.full((2, len(spans)), -1, np.int16)
    scripts, is_open = np.empty(len(blocks), np.uint8), np.empty((2, len(blocks)), np.bool_)
    cut = np.empty((2, len(blocks)), np.float32)
    for block in range(len(blocks)):
        first, end = blocks[block, 0], blocks[block, 1]
        reading_on, n_letters = 0.0, np.zeros(4, np.int64)
        for line in range(first, end):
            for edge in (HEADS, TAILS):
                at = spans[line, edge] - edge
                torn[edge, line] = _outermost(codes, at, 1 if edge == HEADS else -1)
                whole[edge, line] = -1 if codes[at] == GAP else torn[edge, line]
            if line > first and whole[TAILS, line - 1] >= 0 and whole[HEADS, line] >= 0:
                reading_on += log_ratio(around, whole[TAILS, line - 1], whole[HEADS, line])
        for code in codes[spans[first, 0] : spans[end - 1, 1]]:
            n_letters[SCRIPT[code]] += 1
        scripts[block] = n_letters[1:].argmax()
        for edge in (HEADS, TAILS):
            odds = _CUT_PRIOR
            for line in range(first, end):
                if whole[edge, line] < 0:
                    odds += _CUT_PER_GAP * (torn[edge, line] >= 0)
                elif reading_on > _READS_ON:
                    torn[edge, line] = -1
                else:
                    odds += within_word[edge, torn[edge, line]]
            cut[edge, block] = 1 / (1 + np.exp(-odds))
            n_torn = _drop_repeats(torn[edge, first:end])
            is_open[edge, block] = n_torn >= max(MIN_LINES, _TORN_SHARE * (end - first)) and (
                odds > 0 or reading_on < _READS_ON_IN_WORDS
            )
            _drop_repeats(whole[edge, first:end])
    return scripts, torn, whole, is_open, cut
