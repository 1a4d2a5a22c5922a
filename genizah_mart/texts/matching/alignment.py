"""The best local alignment within each band, scored as a log likelihood ratio.

This is Smith and Waterman's recurrence with Gotoh's long gaps, and with a jump at each break of
lines for the text that is torn off. A value is one integer: its score in the upper bits, and in
the lower the cell of the last pair of letters on its path. So `max` picks the score and the way
back at once.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.kernels import standalone, subkernel
from genizah_mart.texts.index import LetterIndex
from genizah_mart.texts.matching.bands import MAX_WIDTH, Bands, find_bands
from genizah_mart.texts.odds import (
    JUMPS,
    LONGEST_JUMP,
    MARKED_GAP,
    MOST_LOST,
    N_LETTERS,
    READINGS,
    SIGN,
    SLIPS,
    UNKNOWN_LOSS,
    read_signs,
)
from genizah_mart.texts.writing import GAP_AFTER, GAP_BEFORE, IS_MARKED, STARTS_WORD, Writing

# A run of this many unpaired letters is taken to be no part of the text.
LONG_ADDITION = 10

_CELL_BITS, _COLUMN_BITS, _STEPS = 32, MAX_WIDTH.bit_length(), 64
_CELL, _NAT, _NEVER = 2**_CELL_BITS - 1, _STEPS << _CELL_BITS, -(2**61)


def _valued(log_odds: np.ndarray | float) -> np.ndarray:
    return np.round(np.multiply(log_odds, _STEPS)).astype(np.int64) << _CELL_BITS


# By the text's byte, to spare the inner loop a look-up.
_PAIRED = np.ascontiguousarray(_valued(READINGS)[:, SIGN])
_ADDED, _JUMPS = _valued(SLIPS), _valued(JUMPS)
# Within a word, at its end, and after a sign of abbreviation, the rest of a word is ever cheaper.
_OMITTED = _valued(
    np.array(
        [
            np.where(SIGN < N_LETTERS, np.maximum(SLIPS[SIGN], end), SLIPS[SIGN])
            for end in (-9, -1.8, -0.4)
        ]
    )
)
# A long gap opens more readily between words than within one.
_OPEN = _valued(np.array([-8.0, -5.0]))
_GO_ON_ADDING, _GO_ON_OMITTING = (int(_valued(each)) for each in (-0.06, -0.12))
_BEAM = 8 * _NAT


class Matches(NamedTuple):
    """The alignment in each of the `bands`. The other arrays have an entry for each of their rows.

    `places` has the letter's place in the index, or -1 if it is no part of the text. A letter that
    was added or badly misread has a place but not `is_paired`. `gains` are log likelihood ratios.
    """

    bands: Bands
    places: np.ndarray
    is_paired: np.ndarray
    gains: np.ndarray

    @property
    def evidence(self) -> np.ndarray:
        """Each alignment's log likelihood ratio, of shape (n_bands,)."""
        return np.add.reduceat(self.gains, self.bands.offsets[:-1], dtype=np.float64)


class _ReadSide(NamedTuple):
    letters: np.ndarray
    gaps: np.ndarray
    lines: np.ndarray
    signs: np.ndarray
    surprisals: np.ndarray


class _Cells(NamedTuple):
    """By place in the text: the last row's `values`, and those that end in a long addition.

    `before` has the value that each cell's pair follows. A row's cells begin at `row_starts`.
    """

    values: np.ndarray
    adding: np.ndarray
    before: np.ndarray
    row_starts: np.ndarray


def match(index: LetterIndex, sides: Writing, effort: int = 1) -> Matches:
    """Each side aligned at its likeliest places. `effort` multiplies how many are tried."""
    bands = find_bands(index, sides, effort)
    signs, surprisals = read_signs(sides, index.surprisals)
    side = _ReadSide(sides.letters, sides.gaps, sides.lines, signs, _valued(surprisals))
    firsts, n_rows = bands.offsets[:-1], len(bands.lows)
    span = (bands.highs[bands.offsets[1:] - 1] - bands.lows[firsts]).max(initial=0)
    n_cells = np.add.reduceat(bands.highs - bands.lows, firsts).max(initial=0)
    sizes = span + 1, span + 1, n_cells, np.diff(bands.offsets).max(initial=0) + 1
    cells = _Cells(*(np.empty(size, np.int64) for size in sizes))
    places = np.full(n_rows, -1, np.int32)
    found = Matches(bands, places, np.zeros(n_rows, np.bool_), np.zeros(n_rows, np.float32))
    _align(index.letters, side, cells, found)
    return found


@subkernel
def _fill_row(
    text: np.ndarray,
    side: _ReadSide,
    at: int,
    values: np.ndarray,
    adding: np.ndarray,
    before: np.ndarray,
    cell: int,
) -> int:
    """One letter of the side against `text`. `values` and `adding` begin one place sooner."""
    sign, surprisal = side.signs[at], side.surprisals[at]
    ends_word = at + 1 == len(side.letters) or side.letters[at + 1] >= STARTS_WORD
    paired, omitted = (
        _PAIRED[sign],
        _OMITTED[2 if IS_MARKED[side.letters[at]] else np.int64(ends_word)],
    )
    added, start_adding = _ADDED[sign], _OPEN[np.int64(sign >= N_LETTERS)]
    start_omitting = _OPEN[np.int64(ends_word)]
    diagonal, left, omitting, best = values[0], _NEVER, _NEVER, 0
    values[0] = _NEVER
    values, adding = values[1:], adding[1:]
    for j in range(len(text)):
        letter, above, start = text[j], values[j], max(diagonal, 0)
        pair = (start & ~_CELL) + paired[letter] + surprisal + cell + j
        long_addition = max(adding[j] + _GO_ON_ADDING, above + start_adding)
        omitting = max(omitting + _GO_ON_OMITTING, left + start_omitting)
        from_above = max(max(pair, above + added), long_addition)
        left = max(from_above, max(left + omitted[letter], omitting))
        values[j], adding[j], before[j] = left, long_addition, start
        diagonal, best = above, max(best, pair)
    return best


@subkernel
def _kind_of_jump(side: _ReadSide, at: int, loss: int) -> int:
    """The row of JUMPS for what may be lost after this letter, or -1 if nothing is."""
    n_lines = side.lines[at + 1] - side.lines[at]
    if n_lines and loss:
        return min(loss * n_lines, MOST_LOST - 1) if loss != UNKNOWN_LOSS else loss
    is_marked = side.gaps[at] & GAP_AFTER or side.gaps[at + 1] & GAP_BEFORE or n_lines > 1
    return MARKED_GAP if is_marked else -1


@subkernel
def _jump(values: np.ndarray, chances: np.ndarray) -> None:
    """Move the good values on by each number of letters, from the last so that none moves twice."""
    least = 0
    for j in range(len(values)):
        least = max(least, values[j] - _BEAM)
    for j in range(len(values) - 1, -1, -1):
        value = values[j]
        values[j] = value + chances[0]
        if value > least:
            for jump in range(1, min(LONGEST_JUMP, len(values) - j)):
                values[j + jump] = max(values[j + jump], value + chances[jump])


@subkernel
def _fill(text: np.ndarray, side: _ReadSide, cells: _Cells, bands: Bands, band: int) -> int:
    """Fill a band's cells, and return the best value."""
    offset, n_rows = bands.offsets[band], bands.offsets[band + 1] - bands.offsets[band]
    base, best = bands.lows[offset], 0
    for j in range(bands.highs[offset + n_rows - 1] - base + 1):
        cells.values[j] = cells.adding[j] = _NEVER
    cells.row_starts[0] = 0
    for row in range(n_rows):
        at, low, high = (
            bands.firsts[band] + row,
            bands.lows[offset + row],
            bands.highs[offset + row],
        )
        values, adding = cells.values[low - base :], cells.adding[low - base :]
        before, cell = cells.before[cells.row_starts[row] :], (row << _COLUMN_BITS) + 1
        best = max(best, _fill_row(text[low:high], side, at, values, adding, before, cell))
        cells.row_starts[row + 1] = cells.row_starts[row] + high - low
        kind = _kind_of_jump(side, at, bands.losses[band]) if row + 1 < n_rows else -1
        if kind >= 0:
            _jump(values[1 : bands.highs[offset + row + 1] - low + 1], _JUMPS[kind])
    return best


@subkernel
def _trace(lines: np.ndarray, cells: _Cells, found: Matches, band: int, value: int) -> None:
    """Walk back from the best value. A few unpaired letters are placed by their line's pairs."""
    offset, first, later = found.bands.offsets[band], found.bands.firsts[band], -1
    places = found.places[offset:]
    while value > 0:
        cell = (value & _CELL) - 1
        row, column = cell >> _COLUMN_BITS, cell & MAX_WIDTH
        before = cells.before[cells.row_starts[row] + column]
        places[row], found.is_paired[offset + row] = found.bands.lows[offset + row] + column, True
        found.gains[offset + row] = ((value >> _CELL_BITS) - (before >> _CELL_BITS)) / _STEPS
        if later - row <= LONG_ADDITION:
            for between in range(row + 1, later):
                if lines[first + between] == lines[first + row]:
                    places[between] = min(places[row] + between - row, places[later] - 1)
                else:
                    places[between] = max(places[later] + between - later, places[between - 1])
        later, value = row, before


@standalone
def _align(text: np.ndarray, side: _ReadSide, cells: _Cells, found: Matches) -> None:
    for band in range(len(found.bands.texts)):
        _trace(side.lines, cells, found, band, _fill(text, side, cells, found.bands, band))
