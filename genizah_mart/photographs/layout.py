"""Columns, lines and the fold, in an upright piece scaled to a fixed line spacing."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks, peak_widths

from genizah_mart.photographs.arrays import Array, runs

SPACING = 16  # Pixels from one line to the next, in the arrays that this module takes.

_FEWEST_STROKES = 0.05


class Column(NamedTuple):
    """A column's edges, and the middle and the height of each of its lines."""

    left: int
    right: int
    middles: Array
    heights: Array


def find_writing(ink: Array) -> Array:
    """The strength of upright strokes where they come in lines: not rules, edges or pictures."""
    strokes = np.abs(cv2.Sobel(ink, cv2.CV_32F, 1, 0, ksize=1))
    # The cap lets a line in red or faded ink count nearly as much as a black one.
    strokes = np.clip(strokes - 0.1, 0, 0.3)
    is_long = cv2.morphologyEx(strokes, cv2.MORPH_OPEN, np.ones((2 * SPACING + 1, 1), np.uint8))
    return strokes - is_long


def find_columns(strokes: Array, mask: Array) -> list[Column]:
    """The columns of writing, from left to right, without notes in the margins."""
    columns = [_column(strokes, mask, *span) for span in _spans(strokes, mask)]
    columns = [column for column in columns if _is_writing(column, strokes)]
    most = max((len(column.middles) for column in columns), default=0)
    return [column for column in columns if len(column.middles) >= 0.25 * most]


def _is_writing(column: Column, strokes: Array) -> bool:
    """Blots and wormholes can fall in rows, but lines of letters are crowded with strokes."""
    rows = strokes[column.middles.astype(int), column.left : column.right]
    return bool(rows.size and np.percentile(rows.mean(axis=1), 75) > _FEWEST_STROKES)


def _banding(strokes: Array) -> Array:
    """How strongly the strokes near each pixel alternate with gaps at the line spacing."""
    phase = 2 * np.pi * np.arange(len(strokes), dtype=np.float32)[:, None] / SPACING
    waves = [cv2.blur(strokes * wave(phase), (5, 3 * SPACING)) for wave in (np.cos, np.sin)]
    return cv2.magnitude(*waves)


def _spans(strokes: Array, mask: Array) -> list[tuple[int, int]]:
    cover = (mask > 0).sum(axis=0)
    profile = _banding(strokes).sum(axis=0) / np.maximum(cover, 0.5 * cover.max())
    profile = gaussian_filter1d(profile, SPACING / 6)
    if not profile.any():
        return []
    typical = np.median(profile[profile > 0.4 * np.percentile(profile, 97)])
    is_text = profile > 0.3 * typical
    spans: list[tuple[int, int]] = []
    for left, right in runs(is_text):
        # In a few lines, the spaces between words can fall one under another.
        is_space = spans and left - spans[-1][1] < SPACING * 6 / max(1, cover[left] / SPACING)
        spans.append((spans.pop()[0] if is_space else left, right))
    weights = [profile[left:right].sum() for left, right in spans]
    return [span for span, w in zip(spans, weights, strict=True) if w > 0.3 * max(weights)]


def _column(strokes: Array, mask: Array, left: int, right: int) -> Column:
    profile = gaussian_filter1d(_straight_profile(strokes[:, left:right]), SPACING / 8)
    cover = (mask[:, left:right] > 0).mean(axis=1)
    padded = np.pad(profile, 1)
    peaks, found = find_peaks(padded, distance=0.62 * SPACING, prominence=0)
    if not len(peaks):
        return Column(left, right, peaks, peaks)
    strength = found["prominences"]
    typical = np.median(strength[strength > 0.3 * np.percentile(strength, 85)])
    # A line that a tear has shortened is weak for that reason alone.
    peaks = peaks[strength > 0.18 * typical * np.clip(cover[peaks - 1], 0.6, 1)]
    peaks = _main_block(peaks)
    heights, _, tops, bottoms = peak_widths(padded, peaks, wlen=2 * SPACING)
    return Column(left, right, (tops + bottoms) / 2 - 1, heights)


def _straight_profile(strokes: Array) -> Array:
    """The strokes in each row, following lines that sag or climb across the column."""
    n_strips = max(1, round(strokes.shape[1] / (3 * SPACING)))
    strips = cv2.resize(strokes, (n_strips, len(strokes)), interpolation=cv2.INTER_AREA).T
    strips = np.pad(strips, ((0, 0), (SPACING, SPACING)))
    middle = n_strips // 2
    total = strips[middle].copy()
    for side in (strips[middle + 1 :], strips[:middle][::-1]):
        shift = 0
        for strip in side:
            shifts = sorted(range(shift - 2, shift + 3), key=lambda s: abs(s - shift))
            shift = max(shifts, key=lambda s: np.roll(strip, s) @ total)
            total += np.roll(strip, shift)
    return total[SPACING:-SPACING]


def _main_block(middles: Array) -> Array:
    """Without the stray lines above and below: a folio number, a stamp or the leaf's edge."""
    blocks = np.split(middles, np.flatnonzero(np.diff(middles) > 1.8 * SPACING) + 1)
    least = 3 if len(middles) > 12 else 1
    kept = [i for i, block in enumerate(blocks) if len(block) >= least]
    return np.concatenate(blocks[kept[0] : kept[-1] + 1]) if kept else middles


def line_spacing(strokes: Array, columns: list[Column]) -> float:
    """The spacing, refined: the step at which columns best match themselves a line or two down."""
    lags = np.arange(3 * SPACING)
    likeness = np.zeros(len(lags))
    for column in columns:
        profile = np.sqrt(_straight_profile(strokes[:, column.left : column.right]))
        ripple = profile - gaussian_filter1d(profile, SPACING / 2, mode="constant")
        likeness += np.correlate(np.pad(ripple, (0, len(lags) - 1)), ripple)
    steps = SPACING * np.linspace(0.85, 1.15, 301)
    return float(steps[CubicSpline(lags, likeness)(np.outer(steps, (1, 2))).sum(axis=1).argmax()])


def find_fold(columns: list[Column], height: int, width: int) -> tuple[int, int] | None:
    """The gap that holds a bifolium's fold: wide, and near the middle of a broad piece."""
    gaps = [(one.right, other.left) for one, other in pairwise(columns)]
    if not gaps or width < 0.9 * height:
        return None
    left, right = max(gaps, key=lambda gap: gap[1] - gap[0])
    others = [end - start for start, end in gaps if start != left]
    is_wide = right - left > max([2.5 * SPACING, *(1.4 * gap for gap in others)])
    return (left, right) if is_wide and abs((left + right) / 2 / width - 0.5) < 0.15 else None
