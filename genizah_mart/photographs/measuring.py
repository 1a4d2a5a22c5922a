"""From a photograph to its measurements and its handwriting, decoding it once."""

from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from genizah_mart.errors import GenizahError
from genizah_mart.photographs import layout
from genizah_mart.photographs.arrays import Array, resize, turning
from genizah_mart.photographs.handwriting import SPACING, Handwriting, take_sample
from genizah_mart.photographs.ink import Ruling, darkness, find_ruling, full_ink
from genizah_mart.photographs.outline import Piece, find_pieces
from genizah_mart.photographs.reading import read_picture

# Raise this with any change to what `examine` returns: cached results are keyed by it.
METHOD_VERSION = 1

_CLEAR_RHYTHM = 0.25
_LEGIBLE_SPACING = 10  # With fewer pixels to a line, letters have no shape to compare.


class Measurements(NamedTuple):
    """What was measured. Lengths are in the file's own pixels, and None is not measured.

    All but the first six fields describe the largest piece, set upright.
    """

    image_width: int
    image_height: int
    dpi: float | None  # The file's, where it is believable.
    backdrop: str  # blue, black, white, grey, other, or none where the leaf fills the picture.
    n_pieces: int
    quality: str  # good, noisy (irregular lines), no_lines, blank or no_fragment.
    rotation: float | None = None  # Degrees anticlockwise that set the piece upright.
    height: float | None = None
    width: float | None = None
    completeness: float | None = None  # The share of its upright box that the piece fills.
    is_bifolio: bool | None = None
    fold_x: float | None = None  # From the left edge.
    n_columns: int | None = None
    n_lines: int | None = None  # In the column that has most.
    line_height: float | None = None  # Of the letters' bodies.
    line_spacing: float | None = None  # From one baseline to the next.
    left_margin: float | None = None
    right_margin: float | None = None
    top_margin: float | None = None
    bottom_margin: float | None = None
    written_height: float | None = None
    written_width: float | None = None


class Photograph(NamedTuple):
    """What one file gave. A side without lines of writing has no handwriting."""

    measurements: Measurements
    handwriting: Handwriting | None


def examine(path: Path | str, content: bytes | None = None) -> Photograph:
    """Measure a photograph and sample its handwriting. An unreadable file is a GenizahError."""
    picture = read_picture(Path(path), content)
    scene = find_pieces(picture.rgb)
    known = Measurements(
        picture.width, picture.height, picture.dpi, scene.backdrop, len(scene.pieces), "no_fragment"
    )
    if not scene.pieces:
        return Photograph(known, None)
    piece = scene.pieces[0]
    grey = cv2.cvtColor(_crop(picture.rgb, piece), cv2.COLOR_RGB2GRAY)
    ruling = find_ruling(grey, piece.mask)
    to_file = picture.width / picture.rgb.shape[1]
    degrees = _tilt(piece, ruling, scene.backdrop)
    known = known._replace(
        quality="no_lines" if ruling else "blank",
        **_shape(piece, degrees, to_file, scene.backdrop),
    )
    if not (ruling and ruling.spacing):
        return Photograph(known, None)
    ink, mask = _upright_ink(grey, piece.mask, degrees, ruling.spacing)
    shrink = layout.SPACING / SPACING
    small_mask = resize(mask, shrink)
    strokes = layout.find_writing(resize(ink, shrink))
    columns = layout.find_columns(strokes, small_mask)
    if max((len(column.middles) for column in columns), default=0) < 2:
        return Photograph(known, None)
    known = known._replace(
        quality="good" if ruling.rhythm > _CLEAR_RHYTHM else "noisy",
        **_writing(known, columns, strokes, ruling.spacing * to_file / layout.SPACING),
    )
    if ruling.spacing < _LEGIBLE_SPACING:
        return Photograph(known, None)
    return Photograph(known, take_sample(ink, _written_area(columns, small_mask.shape)))


def cut_out(path: Path | str, piece: int = 0) -> tuple[Array, float]:
    """A piece, upright, as RGBA with the backdrop clear; and the file's pixels in one of its own.

    Pieces count from 0, largest first.
    """
    picture = read_picture(Path(path))
    scene = find_pieces(picture.rgb)
    if not 0 <= piece < len(scene.pieces):
        raise GenizahError(f"{path} has no piece {piece}: {len(scene.pieces)} were found in it.")
    chosen = scene.pieces[piece]
    rgb = _crop(picture.rgb, chosen)
    ruling = find_ruling(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), chosen.mask)
    matrix, size = turning(_hull(chosen.mask), _tilt(chosen, ruling, scene.backdrop))
    rgba = cv2.warpAffine(np.dstack([rgb, chosen.mask]), matrix, size)
    rgba[rgba[..., 3] == 0] = 0
    return rgba, picture.width / picture.rgb.shape[1]


def _crop(rgb: Array, piece: Piece) -> Array:
    left, top, width, height = piece.box
    return rgb[top : top + height, left : left + width]


def _hull(mask: Array) -> Array:
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return cv2.convexHull(np.vstack(contours))


def _tilt(piece: Piece, ruling: Ruling | None, backdrop: str) -> float:
    """The slope of the lines or, where there are none, of the smallest box around the piece."""
    if ruling and ruling.spacing:
        return ruling.degrees
    return 0.0 if backdrop == "none" else (cv2.minAreaRect(_hull(piece.mask))[2] + 45) % 90 - 45


def _shape(piece: Piece, degrees: float, to_file: float, backdrop: str) -> dict[str, Any]:
    if backdrop == "none":
        # The picture's edges stand for the leaf's, and do not show how much of it is lost.
        width, height = turning(_hull(piece.mask), 90 * round(degrees / 90))[1]
        return {"rotation": degrees, "height": height * to_file, "width": width * to_file}
    width, height = turning(_hull(piece.mask), degrees)[1]
    return {
        "rotation": degrees,
        "height": height * to_file,
        "width": width * to_file,
        "completeness": min(1.0, np.count_nonzero(piece.mask) / (width * height)),
    }


def _upright_ink(grey: Array, mask: Array, degrees: float, spacing: float) -> tuple[Array, Array]:
    """The ink from 0 to 1 and the mask, upright, with lines `SPACING` pixels apart."""
    factor = SPACING / spacing
    if factor < 1:
        grey, mask, factor = resize(grey, factor), resize(mask, factor), 1
    matrix, size = turning(_hull(mask), degrees, factor)
    grey = cv2.warpAffine(grey, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    mask = cv2.inRange(cv2.warpAffine(mask, matrix, size), 255, 255)
    dark = darkness(grey, mask, SPACING / 4)
    return np.minimum(dark / max(full_ink(dark), 1e-3), 1), mask


def _written_area(columns: list[layout.Column], shape: tuple[int, ...]) -> Array:
    area = np.zeros(shape, np.uint8)
    for column in columns:
        top, bottom = column.middles[[0, -1]].astype(int) + (-layout.SPACING, layout.SPACING)
        area[max(0, top) : bottom, column.left : column.right] = 1
    return area


def _writing(
    known: Measurements, columns: list[layout.Column], strokes: Array, to_file: float
) -> dict[str, Any]:
    """The fields that describe the writing. `to_file` scales the layout's pixels to the file's."""
    assert known.height and known.width
    line_height = float(np.median(np.concatenate([column.heights for column in columns])))
    top = min(column.middles[0] for column in columns) - line_height / 2
    bottom = max(column.middles[-1] for column in columns) + line_height / 2

    def place(position: float, axis: int, length: float) -> float:
        # From the middle, since a picture with no backdrop grows when it is turned.
        return float(
            np.clip((position - strokes.shape[axis] / 2) * to_file + length / 2, 0, length)
        )

    top, bottom = (place(y, 0, known.height) for y in (top, bottom))
    left, right = (place(x, 1, known.width) for x in (columns[0].left, columns[-1].right))
    fold = layout.find_fold(columns, *strokes.shape)
    return {
        "is_bifolio": fold is not None,
        "fold_x": place(sum(fold) / 2, 1, known.width) if fold else None,
        "n_columns": len(columns),
        "n_lines": max(len(column.middles) for column in columns),
        "line_height": line_height * to_file,
        "line_spacing": layout.line_spacing(strokes, columns) * to_file,
        "left_margin": left,
        "right_margin": known.width - right,
        "top_margin": top,
        "bottom_margin": known.height - bottom,
        "written_height": bottom - top,
        "written_width": right - left,
    }
