"""A copyist's habits of spelling, which show even where the words are the work's."""

import numpy as np

from genizah_mart.texts.letters import HEBREW
from genizah_mart.texts.writing import IS_MARKED, IS_NAME, LETTER, STARTS_WORD, Writing

# How much each habit's share differs, as an angle and beyond chance, within a book and between two.
_SPREADS = {
    "words cut to one or two letters": (0.04, 0.1),
    "words cut later": (0.03, 0.08),
    "vowel letters within words": (0.03, 0.04),
    "ין for ים": (0.05, 0.15),
    "a sign for the divine name": (0.1, 0.6),
}
_WITHIN, _BETWEEN = np.array(list(_SPREADS.values()), np.float32).T
N_HABITS = len(_SPREADS)
_WAW, _YOD, _HE = map(HEBREW.index, "ויה")
_IS_MEM, _IS_NUN = (np.isin(LETTER, [HEBREW.index(c) for c in forms]) for forms in ("מם", "נן"))


def count_habits(sides: Writing) -> np.ndarray:
    """How often each side follows each habit, and how often it could: (n_sides, n_habits, 2)."""
    letters = sides.letters
    is_first = letters >= STARTS_WORD
    is_last, letter = np.roll(is_first, -1), LETTER[letters]
    is_inner, is_ending = ~is_first & ~is_last, is_last & np.roll(letter == _YOD, 1) & ~is_first
    with_nun = is_ending & _IS_NUN[letters]
    is_early, is_marked = is_first | np.roll(is_first, 1), IS_MARKED[letters]
    is_name = np.all([np.roll(letter, -n) == c for n, c in enumerate([_YOD, _HE, _WAW, _HE])], 0)
    flags = [
        *(is_marked & is_early, is_first),
        *(is_marked & ~is_early, is_first),
        *(is_inner & ((letter == _WAW) | (letter == _YOD)), is_inner),
        *(with_nun, with_nun | is_ending & _IS_MEM[letters]),
        *(is_name & IS_NAME[letters], is_name),
    ]
    counts = [np.add.reduceat(flag, sides.text_starts[:-1], dtype=np.float32) for flag in flags]
    return np.column_stack(counts).reshape(-1, N_HABITS, 2)


def as_angles(counts: np.ndarray) -> np.ndarray:
    """Each share as an angle, and the variance that chance gives it: (n, n_habits, 2).

    That variance does not depend on the share (Anscombe's transform).
    """
    followed, chances = counts[..., 0], counts[..., 1]
    share = (np.minimum(followed, chances) + 3 / 8) / (chances + 3 / 4)
    return np.stack([np.arcsin(np.sqrt(share)), 1 / (4 * chances + 2)], axis=-1)


def likeness(angles: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The log odds that one scribe wrote both. Heavy tails keep one habit from deciding it."""
    first, second = angles[a], angles[b]
    square, chance = (first[..., 0] - second[..., 0]) ** 2, first[..., 1] + second[..., 1]
    one, two = (
        -np.log(variance) / 2 - 2.5 * np.log1p(square / (4 * variance))
        for variance in (chance + _WITHIN**2, chance + _BETWEEN**2)
    )
    return (one - two).sum(axis=1)
