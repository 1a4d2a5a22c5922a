"""The two edges of each block of lines: where its lines begin, and where they end."""

from typing import NamedTuple

import numpy as np

from genizah_mart.finder.evidence.transcribed.corpus import Texts
from genizah_mart.learning.kernels import kernel, subkernel
from genizah_mart.texts.junctions import (
    HEADS,
    N_TRIPLES,
    TAILS,
    Junctions,
    Ratios,
    log_ratio,
    window,
)
from genizah_mart.texts.letters import END, GAP, N_SYMBOLS, SCRIPT, SPACE

# The kinds of junctions: a tear that may go through a word, and a break between words.
ACROSS, AROUND = 0, 1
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
# Two lines repeat each other if so many of their outermost symbols are the same.
_REPEATED = 4


class Edges(NamedTuple):
    """Lines, numbered through the corpus, in blocks; a text's blocks begin at `first_blocks`.

    `spans` are the lines' places in the codes and `blocks` the blocks' among the lines. `symbols`
    has the lines' heads and tails, and `levels` says how common they are in each kind of junction.
    `torn` has the outermost triple of each if it may border on a tear, and `whole` if it may be the
    true end of the line, or else -1. `is_open` tells the edges with enough torn lines, and `cut` is
    the probability that one goes through words rather than between them.
    """

    spans: np.ndarray
    blocks: np.ndarray
    first_blocks: np.ndarray
    levels: np.ndarray
    symbols: np.ndarray
    scripts: np.ndarray
    torn: np.ndarray
    whole: np.ndarray
    is_open: np.ndarray
    cut: np.ndarray


def find_edges(corpus: Texts, across: Junctions, around: Junctions) -> Edges:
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
    symbols = _outermost(corpus.codes, spans)
    levels = np.stack([across.levels(symbols), around.levels(symbols)])
    within_word = _log_shares(across.triples) - _log_shares(around.triples)
    found = _read(corpus.codes, spans, blocks, symbols, levels[AROUND], around.ratios, within_word)
    return Edges(spans, blocks, first_blocks, levels, symbols, *found)


def _log_shares(counts: np.ndarray) -> np.ndarray:
    """Rare triples say little."""
    return np.log(counts / counts.sum(axis=1, keepdims=True).clip(1) + 1 / N_TRIPLES)


def joined(first: Edges, second: Edges, n_codes: int) -> Edges:
    """The edges of two corpora, the first of which has `n_codes` codes."""
    return Edges(
        np.vstack([first.spans, second.spans + n_codes]),
        np.vstack([first.blocks, second.blocks + len(first.spans)]),
        np.append(first.first_blocks[:-1], second.first_blocks + len(first.blocks)),
        np.concatenate([first.levels, second.levels], axis=2),
        *(np.concatenate(both, axis=-1) for both in zip(first[4:], second[4:], strict=True)),
    )


@kernel
def _outermost(codes: np.ndarray, spans: np.ndarray) -> np.ndarray:
    symbols = np.empty((2, len(spans)), np.int32)
    for line in range(len(spans)):
        for edge in (HEADS, TAILS):
            at, step = spans[line, edge] - edge, 1 if edge == HEADS else -1
            while codes[at] == GAP or codes[at] == SPACE:
                at += step
            symbols[edge, line] = window(codes, at, step)
    return symbols


@subkernel
def _drop_repeats(triples: np.ndarray, symbols: np.ndarray) -> int:
    """Count the distinct ends. The same letters down an edge, as in a list, tell only once."""
    n = 0
    for line in range(len(triples)):
        for earlier in range(line):
            if (
                triples[earlier] >= 0
                and (symbols[earlier] ^ symbols[line]) % N_SYMBOLS**_REPEATED == 0
            ):
                triples[line] = -1
        n += triples[line] >= 0
    return n


@kernel
def _read(
    codes: np.ndarray,
    spans: np.ndarray,
    blocks: np.ndarray,
    symbols: np.ndarray,
    levels: np.ndarray,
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
                torn[edge, line] = (
                    symbols[edge, line] % N_TRIPLES if symbols[edge, line] >= 0 else -1
                )
                whole[edge, line] = -1 if codes[at] == GAP else torn[edge, line]
            if line > first and whole[TAILS, line - 1] >= 0 and whole[HEADS, line] >= 0:
                reading_on += log_ratio(around, symbols, levels, line - 1, line)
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
            n_torn = _drop_repeats(torn[edge, first:end], symbols[edge, first:end])
            is_open[edge, block] = n_torn >= max(MIN_LINES, _TORN_SHARE * (end - first)) and (
                odds > 0 or reading_on < _READS_ON_IN_WORDS
            )
            _drop_repeats(whole[edge, first:end], symbols[edge, first:end])
    return scripts, torn, whole, is_open, cut
