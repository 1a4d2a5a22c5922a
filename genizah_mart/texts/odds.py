"""How likely a letter is if its side copies a text, and how likely if it does not.

Alignment adds up the logarithms of these ratios. A *sign* is a letter together with what is known
of a word's start there: 27 letters within a word, 27 that start one, and 27 at an edge, where a
word may have been cut.
"""

import numpy as np

from genizah_mart.texts.letters import HEBREW
from genizah_mart.texts.writing import GAP_BEFORE, LETTER, STARTS_WORD, Writing

N_LETTERS = len(HEBREW)
# For each byte of a `Writing`, its sign if it is not at an edge.
SIGN = LETTER + N_LETTERS * (np.arange(len(LETTER)) >= STARTS_WORD).astype(np.uint8)
_N_SIGNS = _NO_SIGN = 2 * N_LETTERS

# A break of lines loses fewer letters than LONGEST_JUMP. JUMPS has a row for each usual loss
# below MOST_LOST, one for a side whose loss is not known, and one for a gap that an editor marks.
LONGEST_JUMP, MOST_LOST = 192, 128
UNKNOWN_LOSS, MARKED_GAP = MOST_LOST, MOST_LOST + 1

_CONFUSED = {
    0.09: "וי דר בכ הח סם גנ",
    0.03: "חת הת וז ון זן דך רך עצ טמ כפ נו כנ",
    0.04: "םן אה",
    0.15: "כך מם נן פף צץ",
}
_SAME, _ANY_OTHER, _NO_SLIP = 0.8, 0.004, 0.93
_SPACE_KEPT, _SPACE_ADDED = 0.88, 0.03
# A shorter context counts as this many observations, and this share of letters follows no context.
_LEANING, _NOISE = 200.0, 0.35
# A sign that is rare in the index may be common in a side of another language, or a worse hand.
_MOST_SURPRISAL = 4.5
_MOST_COUNTED = 2_000_000


def _readings() -> np.ndarray:
    chances = np.full((N_LETTERS, N_LETTERS), _ANY_OTHER)
    for chance, pairs in _CONFUSED.items():
        for a, b in (map(HEBREW.index, pair) for pair in pairs.split()):
            chances[a, b] = chances[b, a] = chance
    np.fill_diagonal(chances, _SAME)
    # At an edge a word's start is a little likelier. A quarter of all letters start words.
    starts = [[1 - _SPACE_ADDED, 1 - _SPACE_KEPT], [_SPACE_ADDED, _SPACE_KEPT], [0.15, 0.55]]
    return np.log(np.kron(starts, _NO_SLIP * chances))


def _jumps() -> np.ndarray:
    jump, usual = np.arange(LONGEST_JUMP), np.arange(MOST_LOST)[:, None]
    spread, anywhere = 2 + 0.1 * usual, np.exp(-jump / 40) / 40
    steady = 0.88 * np.exp(-abs(jump - usual) / spread) / (2 * spread) + 0.1 * anywhere
    unknown = 0.33 * (jump == 0) + 0.67 * anywhere
    gap = 0.1 * (jump == 0) + 0.5 * np.exp(-jump / 5) / 5 + 0.4 * anywhere
    return np.log(np.vstack([steady + 0.02 * (jump == 0), unknown, gap]))


# Log chances. READINGS, (81, 54), is of a side's sign given the text's. JUMPS, (130, 192), is of
# each number of letters lost at a break.
READINGS, JUMPS = _readings(), _jumps()
# Log ratios, by sign, for a letter that only the side has or only the text has.
SLIPS = np.tile([-2.0 if c in "וי" else -3.0 if c in "אה" else -3.7 for c in HEBREW], 3)


def count_surprisals(letters: np.ndarray) -> np.ndarray:
    """Minus the log chance of a sign after two others, of shape (55, 55, 54), from a sample.

    The last context, 54, is that of a line's start.
    """
    step = len(letters) // _MOST_COUNTED + 1
    signs = [SIGN[letters[i : max(0, len(letters) - 2) + i : step]] for i in range(3)]
    shape = _N_SIGNS + 1, _N_SIGNS + 1, _N_SIGNS
    counts = np.bincount(np.ravel_multi_index(signs, shape), minlength=np.prod(shape))
    triples = counts.reshape(shape)
    alone = chances = _lean(triples.sum((0, 1)), np.array(1 / _N_SIGNS))
    for seen in triples.sum(0), triples:
        chances = _lean(seen, chances)
    surprisals = -np.log((1 - _NOISE) * chances + _NOISE * alone)
    return np.minimum(surprisals, _MOST_SURPRISAL).astype(np.float32)


def _lean(counts: np.ndarray, shorter: np.ndarray) -> np.ndarray:
    return (counts + _LEANING * shorter) / (counts.sum(-1, keepdims=True) + _LEANING)


def read_signs(sides: Writing, surprisals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each letter's sign, and its surprisal if the side is no copy. Both are (n_letters,)."""
    signs = SIGN[sides.letters]
    at_edge = sides.gaps & GAP_BEFORE > 0
    at_edge[sides.line_starts[sides.line_starts < len(signs)]] = True
    last = np.where(at_edge, np.uint8(_NO_SIGN), np.roll(signs, 1))
    before_last = np.where(at_edge, np.uint8(_NO_SIGN), np.roll(last, 1))
    triples = (before_last.astype(np.int32) * (_N_SIGNS + 1) + last) * _N_SIGNS + signs
    return signs + np.uint8(N_LETTERS) * at_edge, surprisals.ravel().take(triples)
