"""Texts as bare runs of Hebrew or Arabic letters, one byte each, with their lines.

Spaces take no room: a letter's byte says whether it starts a word, and whether a sign of
abbreviation follows it. So a place in a text is a count of letters.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from genizah_mart.learning.kernels import in_place
from genizah_mart.texts.letters import (
    ARABIC,
    END,
    FIRST_LETTER,
    FIRST_MARK,
    GAP,
    HEBREW,
    MARKS,
    SYMBOL,
    encode,
)

STARTS_WORD = 128
GAP_BEFORE, GAP_AFTER = 1, 2

_N_HEBREW, _N_PLAIN = len(HEBREW), len(HEBREW + ARABIC)
_SPELT = [*HEBREW, *ARABIC, *(letter + mark for mark in MARKS for letter in HEBREW)]
_SPELT += [""] * (STARTS_WORD - len(_SPELT))
_SPELT += [f" {letter}" for letter in _SPELT]

# For each byte, its letter's place in HEBREW. Arabic is read as Judaeo-Arabic writes it.
LETTER = np.resize(np.arange(_N_HEBREW, dtype=np.uint8), 2 * STARTS_WORD)
LETTER[:_N_PLAIN] = SYMBOL[FIRST_LETTER:][:_N_PLAIN] - FIRST_LETTER
LETTER[_N_PLAIN:STARTS_WORD] = np.arange(STARTS_WORD - _N_PLAIN) % _N_HEBREW
LETTER[STARTS_WORD:] = LETTER[:STARTS_WORD]
IS_MARKED = np.arange(2 * STARTS_WORD) % STARTS_WORD >= _N_PLAIN


class Writing(NamedTuple):
    """Texts, end to end. Blank lines are not counted, but a line with no legible letter is.

    `letters` and `gaps` have shape (n_letters,); `gaps` has GAP_BEFORE and GAP_AFTER as bits.
    `line_starts`, (n_lines + 1,), are places in `letters`. `first_lines`, (n_texts + 1,), are
    places in `line_starts`.
    """

    letters: np.ndarray
    gaps: np.ndarray
    line_starts: np.ndarray
    first_lines: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str | None] | pl.Series) -> Self:
        codes, starts = encode(pl.Series(texts, dtype=pl.String), with_marks=True)
        letters, gaps = np.zeros((2, len(codes)), np.uint8)
        line_starts = np.zeros(np.count_nonzero(codes == END) + 1, np.int64)
        first_lines = np.zeros(len(starts), np.int64)
        n = _read(codes, starts.astype(np.int64), letters, gaps, line_starts, first_lines)
        return cls(letters[:n], gaps[:n], line_starts[: first_lines[-1] + 1], first_lines)

    @property
    def text_starts(self) -> np.ndarray:
        """Places in `letters`, of shape (n_texts + 1,)."""
        return self.line_starts[self.first_lines]

    @property
    def lines(self) -> np.ndarray:
        """Each letter's place in `line_starts`, of shape (n_letters,)."""
        lengths = np.diff(self.line_starts)
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def spell(letters: np.ndarray) -> str:
    """A run of letters as words."""
    return "".join([_SPELT[letter] for letter in letters.tolist()]).lstrip()


@in_place
def _read(
    codes: np.ndarray,
    starts: np.ndarray,
    letters: np.ndarray,
    gaps: np.ndarray,
    line_starts: np.ndarray,
    first_lines: np.ndarray,
) -> int:
    n, line, before, is_apart, is_after_gap = 0, 0, END, True, False
    for text in range(len(starts) - 1):
        for at in range(starts[text], starts[text + 1]):
            code = np.int64(codes[at])
            if FIRST_LETTER <= code < FIRST_LETTER + _N_PLAIN:
                letters[n] = code - FIRST_LETTER + STARTS_WORD * is_apart
                gaps[n] = GAP_BEFORE * is_after_gap
                n, is_apart, is_after_gap = n + 1, False, False
            elif code >= FIRST_MARK:
                # At a word's end, ״ closes a quotation. A text ends in END, so there is a next code.
                is_sign = code == FIRST_MARK or codes[at + 1] >= FIRST_LETTER
                if is_sign and FIRST_LETTER <= before < FIRST_LETTER + _N_HEBREW:
                    letters[n - 1] += _N_PLAIN + _N_HEBREW * (code - FIRST_MARK)
            else:
                is_apart = True
                if code == GAP:
                    is_after_gap = True
                    if n > line_starts[line]:
                        gaps[n - 1] |= GAP_AFTER
                elif code == END and before != END:
                    line, is_after_gap = line + 1, False
                    line_starts[line] = n
            before = code
        first_lines[text + 1] = line
    return n
