"""Tell ink from paper, and find the slope and the spacing of the lines."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from genizah_mart.photographs.arrays import Array, resize, runs, square, turning

_SIDE = 800  # Slope and spacing are found in a copy of at most this many pixels a side.
_FAINTEST = 0.10  # Writing is at least this much darker than its paper.
_LEAST_SPACING = 5
_LEAST_RHYTHM = 0.12
_N_POINTS = 12_000


class Ruling(NamedTuple):
    """How the lines run. A side with marks but no lines has no spacing."""

    degrees: float  # Turning the picture anticlockwise by this levels the lines.
    spacing: float | None
    rhythm: float  # The correlation of the ink with itself one line down.


def darkness(grey: Array, mask: Array, radius: float) -> Array:
    """How much darker than the paper around it each pixel is, from 0 to 1.

    The paper is what is left when marks thinner than twice `radius` are closed, so its colour,
    its stains and the lighting cancel.
    """
    inside: Array = cv2.erode(mask, square(max(1, radius / 5)))
    paper = cv2.dilate(inside & cv2.blur(grey, (3, 3)), square(radius))
    paper[cv2.dilate(inside, square(radius)) == 0] = 255
    paper = cv2.erode(paper, square(radius))
    paper = cv2.blur(paper, square(radius / 2).shape)
    dark = inside & cv2.subtract(paper, grey)
    return cv2.divide(dark, cv2.max(paper, 30), dtype=cv2.CV_32F)


def full_ink(dark: Array) -> float:
    """The darkness of a typical stroke's middle."""
    levels = cv2.convertScaleAbs(dark[::2, ::2], alpha=255)
    limit = cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[0]
    marks = levels[levels > max(limit, 255 * _FAINTEST)]
    return float(np.percentile(marks, 75)) / 255 if marks.size else 0.0


def find_ruling(grey: Array, mask: Array) -> Ruling | None:
    """The slope and spacing of the writing, or None for a blank side."""
    factor = min(1, _SIDE / max(grey.shape))
    grey, mask = resize(grey, factor), cv2.inRange(resize(mask, factor), 255, 255)
    dark = darkness(grey, mask, max(7, max(grey.shape) / 55))
    full = full_ink(dark)
    if not full or (dark > max(_FAINTEST, 0.6 * full)).sum() < 0.002 * np.count_nonzero(mask):
        return None
    ink = np.clip(dark / full - 0.25, 0, 0.75)
    pen = _pen_width(ink)
    level, sideways = (_ruling_near(ink, mask, degrees, pen) for degrees in _slopes(ink, pen))
    best = sideways if sideways.rhythm > max(0.25, 2 * level.rhythm) else level
    return best._replace(spacing=best.spacing / factor if best.spacing else None)


def _pen_width(ink: Array) -> float:
    """The usual width of a stroke: the median run of ink along a row."""
    lengths = [end - start for start, end in runs(ink[::5].ravel() > 0.3) if end - start > 1]
    return float(np.median(lengths)) if lengths else 2.0


def _slopes(ink: Array, pen: float) -> tuple[float, float]:
    """The angles, nearer level and nearer upright, along which the ink lines up best."""
    ys, xs = np.nonzero(ink > 0.25)
    chosen = np.random.default_rng(0).integers(len(xs), size=_N_POINTS)
    # Without jitter, the rows of pixels would themselves line up at 0 degrees.
    jitter = np.random.default_rng(1).random((2, _N_POINTS))
    points = (np.array([xs[chosen], ys[chosen]]) + jitter).astype(np.float32)
    step = max(2, pen / 2)
    points /= step
    reach = float(np.hypot(*ink.shape)) / step

    def best_of(angles: Array) -> float:
        radians = np.radians(angles)
        normals = np.c_[-np.sin(radians), np.cos(radians)].astype(np.float32)
        rows = (normals @ points + reach).astype(np.int32)
        profiles = np.array([np.bincount(row, minlength=int(2 * reach) + 2) for row in rows], "f4")
        ripple = cv2.GaussianBlur(profiles, (5, 1), 0.8) - cv2.blur(profiles, (31, 1))
        return float(angles[(ripple**2).sum(axis=1).argmax()])

    level, sideways = (best_of(np.arange(-45, 45, 1.5) + turn) for turn in (0, 90))
    fine = np.arange(-1.4, 1.5, 0.2)
    return best_of(level + fine), best_of(sideways + fine)


def _ruling_near(ink: Array, mask: Array, degrees: float, pen: float) -> Ruling:
    height, width = ink.shape
    matrix, size = turning(np.array([[0, 0], [width, 0], [0, height], [width, height]]), degrees)
    # Narrow strips stay in step with themselves where lines curve or columns are out of step.
    shape = (8, size[1])
    strips, cover = (
        cv2.resize(cv2.warpAffine(image, matrix, size), shape, interpolation=cv2.INTER_AREA).T
        for image in (ink, mask)
    )
    return Ruling(degrees, *_period(strips, cover.astype(np.float32) / 255, pen))


def _period(strips: Array, cover: Array, pen: float) -> tuple[float | None, float]:
    """The distance at which the strips' profiles repeat, and how well they do."""
    length = strips.shape[1]
    reach = max(4 * pen, length / 20)
    trend = [gaussian_filter1d(x, reach, mode="constant") for x in (strips, cover)]
    ripple = strips - cover * trend[0] / np.maximum(trend[1], 1e-3)
    n = next_fast_len(2 * length)
    likeness = irfft((np.abs(rfft(ripple, n)) ** 2).sum(axis=0), n)[: length * 2 // 3 + 1]
    likeness = gaussian_filter1d(likeness / max(likeness[0], 1e-9), 0.8, mode="mirror")
    peaks = find_peaks(likeness, prominence=0.02)[0]
    # The strokes of a letter repeat too, but at about two widths of the pen.
    peaks = peaks[peaks >= max(_LEAST_SPACING, 2.6 * pen)]
    if not len(peaks):
        return None, 0.0
    # A true period has a trough halfway to it. Twice the period has a peak there.
    rises = np.array([likeness[p] - likeness[p // 3 : 2 * p // 3 + 1].mean() for p in peaks])
    first = int(peaks[np.argmax(rises >= 0.7 * rises.max())]) if rises.max() > 0 else peaks[0]
    rhythm = float(rises.max()) / 2
    if rhythm < _LEAST_RHYTHM:
        return None, rhythm
    before, at, after = likeness[first - 1 : first + 2]
    return first + float(0.5 * (before - after) / min(before - 2 * at + after, -1e-9)), rhythm
