"""Explain a match of two hands, by letter shapes that they share."""

from typing import NamedTuple

import cv2
import numpy as np
from sklearn.preprocessing import normalize

from genizah_mart.photographs.arrays import Array
from genizah_mart.photographs.handwriting import SPACING, Handwriting, describe

_REACH = SPACING * 5 // 8  # From the middle of a crop to its edge.
_CORE = SPACING * 3 // 8  # The same for the part that is compared: about one letter.
_N_CANDIDATES = 300
_ALIKE = 0.85  # Two crops of one hand that correlate this well show the same letter.


class LetterPair(NamedTuple):
    """A crop from each hand, in greys, and their correlation, which is 1 for identical shapes."""

    first: Array
    second: Array
    likeness: float


def like_letters(first: Handwriting, second: Handwriting, n: int = 8) -> list[LetterPair]:
    """Up to `n` pairs of the most alike shapes, best first, and each of a different shape.

    These are the best that two samples can show. Even unrelated hands have some.
    """
    inks = [np.pad(sample.ink(), _REACH) for sample in (first, second)]
    (points, shapes), (other_points, other_shapes) = (describe(ink) for ink in inks)
    mean = (shapes.mean(axis=0) + other_shapes.mean(axis=0)) / 2
    likeness = normalize(shapes - mean) @ normalize(other_shapes - mean).T
    partners = likeness.argmax(axis=1)
    mutual = np.flatnonzero(likeness.argmax(axis=0)[partners] == np.arange(len(points)))
    mutual = mutual[np.argsort(-likeness[mutual, partners[mutual]], kind="stable")][:_N_CANDIDATES]
    places = np.stack([points[mutual], other_points[partners[mutual]]], axis=1)
    cores = [_cores(ink, places[:, side]) for side, ink in enumerate(inks)]
    scores = (cores[0] * cores[1]).sum(axis=1)
    # A lone stroke is like any other, so crops with more ink go first.
    fullness = np.array([_crop(inks[0], point, _CORE).mean() for point in places[:, 0]])
    chosen: list[int] = []
    for i in np.argsort(-scores * np.minimum(1, fullness / np.median(fullness)), kind="stable"):
        is_near = (np.abs(places[chosen] - places[i]).max(axis=2) < _REACH).any()
        if len(chosen) < n and not is_near and not (cores[0][chosen] @ cores[0][i] > _ALIKE).any():
            chosen.append(i)
    return [
        LetterPair(_shown(inks[0], places[i, 0]), _shown(inks[1], places[i, 1]), float(scores[i]))
        for i in sorted(chosen, key=lambda i: -scores[i])
    ]


def _crop(ink: Array, point: Array, reach: int) -> Array:
    x, y = point
    return ink[y - reach : y + reach, x - reach : x + reach]


def _cores(ink: Array, points: Array) -> Array:
    smooth = cv2.GaussianBlur(ink, (0, 0), 1)
    cores = np.array([_crop(smooth, point, _CORE).ravel() for point in points])
    return normalize(cores - cores.mean(axis=1, keepdims=True))


def _shown(ink: Array, point: Array) -> Array:
    return cv2.convertScaleAbs(_crop(ink, point, _REACH), alpha=-255, beta=255)
