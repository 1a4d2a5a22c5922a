"""Texts as bare runs of Hebrew or Arabic letters, one byte each, with their lines.

Spaces take no room: a letter's byte says whether it starts a word, and whether a sign of
abbreviation follows it. So a place in a text is a count of letters.
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from genizah_mart.learning.kernels import standalone, subkernel
from genizah_mart.texts.letter_forms import IN_HEBREW
from genizah_mart.texts.letters import (
    END,
    FIRST_LETTER,
    FIRST_MARK,
    GAP,
    HEBREW,
    MARKS,
    encode,
)

STARTS_WORD = 128
GAP_BEFORE, GAP_AFTER = 1, 2

# What each byte is read as, and how it is spelt. Arabic is read as Judaeo-Arabic writes it.
_PLAIN = [*zip(HEBREW, HEBREW, strict=True), *((read, c) for c, read in IN_HEBREW.items())]
_MARKED = [(letter, letter + mark) for mark in MARKS for letter in HEBREW]
# The divine name is read as its four letters, whether it is spelt ייי, יי or ה׳.
_NAMES = [
    list(zip("יהוה", spelt, strict=True))
    for spelt in (["י", "י", "י", ""], ["י", "י", "", ""], ["", "ה׳", "", ""])
]
_BYTES = [*_PLAIN, *_MARKED, *chain(*_NAMES)]
_BYTES += _PLAIN[: STARTS_WORD - len(_BYTES)]  # These are never written.
_SPELT = [space + spelt for space in ("", " ") for _, spelt in _BYTES]
_N_HEBREW, _N_PLAIN, _FIRST_NAME = len(HEBREW), len(_PLAIN), len(_PLAIN + _MARKED)
_YOD, _MARKED_HE = HEBREW.index("י"), _N_PLAIN + HEBREW.index("ה")
_IS_PREFIX = np.array([spelt in list("ובדכלמ") for _, spelt in _BYTES] * 2)

# For each byte, its letter's place in HEBREW, and whether a sign of abbreviation follows it.
LETTER = np.array([HEBREW.index(read) for read, _ in _BYTES] * 2, np.uint8)
IS_MARKED = np.array([_N_PLAIN <= byte < _FIRST_NAME for byte in range(STARTS_WORD)] * 2)
# Whether it stands for a letter of the divine name, where the scribe wrote a sign for that.
IS_NAME = np.arange(2 * STARTS_WORD) % STARTS_WORD >= _FIRST_NAME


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
        codes, starts = encode(as_texts(texts), with_marks=True)
        letters, gaps = np.zeros((2, len(codes) * 4 // 3 + 1), np.uint8)  # The name may grow.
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


def as_texts(texts: Sequence[str | None] | pl.Series) -> pl.Series:
    if isinstance(texts, str):
        raise TypeError("Give a list of texts. For one text, put it in a list.")
    return pl.Series(texts, dtype=pl.String)


def spell(letters: np.ndarray) -> str:
    """A run of letters as words."""
    return "".join([_SPELT[letter] for letter in letters.tolist()]).lstrip()


@subkernel
def _read_name(letters: np.ndarray, first: int, end: int) -> int:
    """Write out the word from `first` to `end` if it is the divine name. Returns its new end."""
    at = first + (end - first > 1 and _IS_PREFIX[letters[first]])
    n_yods = 0
    for i in range(at, min(end, at + 3)):
        n_yods += letters[i] % STARTS_WORD in (_YOD, _N_PLAIN + _YOD)
    if n_yods == end - at >= 2:
        name = 3 - (end - at)
    elif end - at == 1 and letters[at] % STARTS_WORD == _MARKED_HE:
        name = 2
    else:
        return end
    for i in range(4):
        letters[at + i] = _FIRST_NAME + 4 * name + i + STARTS_WORD * (at + i == first)
    return at + 4


@standalone
def _read(
    codes: np.ndarray,
    starts: np.ndarray,
    letters: np.ndarray,
    gaps: np.ndarray,
    line_starts: np.ndarray,
    first_lines: np.ndarray,
) -> int:
    n, line, word, before, is_apart, is_after_gap = 0, 0, 0, END, True, False
    for text in range(len(starts) - 1):
        for at in range(starts[text], starts[text + 1]):
            code = int(codes[at])
            if FIRST_LETTER <= code < FIRST_LETTER + _N_PLAIN:
                letters[n] = code - FIRST_LETTER + STARTS_WORD * is_apart
                gaps[n] = GAP_BEFORE * is_after_gap
                n, is_apart, is_after_gap = n + 1, False, False
            elif code >= FIRST_MARK:
                # At a word's end, ״ closes a quotation. Texts end in END, so a code follows.
                is_sign = code == FIRST_MARK or codes[at + 1] >= FIRST_LETTER
                if is_sign and FIRST_LETTER <= before < FIRST_LETTER + _N_HEBREW:
                    letters[n - 1] += _N_PLAIN + _N_HEBREW * (code - FIRST_MARK)
            else:
                if not is_apart:
                    n = _read_name(letters, word, n)
                word, is_apart = n, True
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
