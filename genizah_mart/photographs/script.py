"""Synthetic writing: a made-up square script, in as many distinct hands as are wanted."""

from typing import NamedTuple

import cv2
import numpy as np

from genizah_mart.photographs.arrays import Array, resize

# A letter is one or more strokes. Each pair of digits is a point: x, then y. The body of a letter
# runs from y = 2 down to y = 7.
_LETTERS = (
    "0267 6244 2407", "025257 0767", "224247 4517", "0262 5257", "026267 1417", "223237",
    "1242 3237", "07026267", "0217576242", "223234", "0252645707", "1012626437", "02526737 1207",
    "22424717", "026265371502", "0235 625508", "240262670707", "026507 6244", "02626535 1419",
    "025267", "02175762 3225", "126267 222707",
)  # fmt: skip
_FINE = 3  # Letters are drawn this many times too large, and then reduced.


class _Hand(NamedTuple):
    letters: list[list[Array]]  # Strokes as points, in line spacings.
    nib: Array  # Half the pen's edge, as a vector.
    gap: float


def write_lines(hand: int, n_lines: int, width: int, spacing: int, seed: int = 0) -> Array:
    """Ink from 0 to 1: lines of random words, `spacing` pixels apart, by scribe number `hand`."""
    scribe, rng = _train_scribe(hand), np.random.default_rng([hand, seed])
    unit = spacing * _FINE
    page = np.zeros((n_lines * unit, width * _FINE), np.uint8)
    nib = scribe.nib * unit
    for line in range(n_lines):
        x = 0.15
        while x < width / spacing - 0.7:
            letter = scribe.letters[rng.integers(len(scribe.letters))]
            origin = np.array([x, line + 0.5]) + rng.normal(0, 0.008, 2)
            for stroke in letter:
                points = (origin + stroke + rng.normal(0, 0.006, stroke.shape)) * unit
                traces = points + np.linspace(-1, 1, 5)[:, None, None] * nib
                cv2.polylines(page, list(traces.astype(np.int32)), False, 255, max(1, unit // 24))
            x += max(stroke[:, 0].max() for stroke in letter) + scribe.gap
            x += 0.25 * (rng.random() < 0.22)
    return resize(cv2.blur(page, (_FINE, _FINE)), 1 / _FINE).astype(np.float32) / 255


def _train_scribe(hand: int) -> _Hand:
    rng = np.random.default_rng(hand)
    size = rng.uniform(0.07, 0.095) * np.array([rng.uniform(0.55, 0.85), 1])
    slant, roundness = rng.uniform(-0.25, 0.25), rng.uniform(0.05, 0.3)

    def shape(digits: str) -> Array:
        points = np.array(list(digits), float).reshape(-1, 2) - (0, 4.5)
        points = (points + rng.normal(0, 0.45, points.shape)) * size
        points[:, 0] += slant * points[:, 1]
        # Chaikin's corner cutting rounds the stroke.
        steps = np.diff(points, axis=0) * roundness
        inner = np.stack([points[:-1] + steps, points[1:] - steps], axis=1).reshape(-1, 2)
        return np.vstack([points[:1], inner, points[-1:]])

    letters = []
    for letter in _LETTERS:
        strokes = [shape(digits) for digits in letter.split()]
        left = min(stroke[:, 0].min() for stroke in strokes)
        letters.append([stroke - (left, 0) for stroke in strokes])
    angle = rng.uniform(0.2, 0.8) * np.pi
    nib = rng.uniform(0.015, 0.045) * np.array([np.cos(angle), np.sin(angle)])
    return _Hand(letters, nib, rng.uniform(0.09, 0.14))
