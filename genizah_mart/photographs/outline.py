"""Find the pieces of manuscript in a photograph, among backdrop, frame, rulers and labels."""

from typing import NamedTuple

import cv2
import numpy as np

from genizah_mart.photographs.arrays import Array, disc, resize, square

_SIDE = 640  # Outlines are found in a copy of about this many pixels a side.
_NEUTRAL = 7  # The chroma, in CIELAB, below which a colour is grey.
_SMALLEST = 0.001  # Of the picture's area: anything less is dust.
_SMALLEST_SCRAP = 0.02  # Of the largest piece's area.


class Piece(NamedTuple):
    """One scrap. `mask` is 255 on it and 0 around it and in its holes, within `box`."""

    box: tuple[int, int, int, int]  # Left, top, width and height in the picture.
    mask: Array


class Scene(NamedTuple):
    """The backdrop (blue, black, white, grey, other or none), and the pieces, largest first."""

    backdrop: str
    pieces: list[Piece]


class _Cut(NamedTuple):
    """What differs from a backdrop, and the outlines of the pieces among that."""

    backdrop: str
    differs: Array
    outlines: list[Array]


def find_pieces(rgb: Array) -> Scene:
    """The pieces in a picture. Where there is no backdrop, the one piece is the whole picture."""
    height, width = rgb.shape[:2]
    small = resize(rgb, min(1, _SIDE / max(height, width)))
    lab: Array = cv2.cvtColor(small, cv2.COLOR_RGB2LAB).astype(np.float32)
    lab = cv2.transform(lab, np.array([[100 / 255, 0, 0, 0], [0, 1, 0, -128], [0, 0, 1, -128]]))
    cut = _on_blue(lab) or _on_plain(lab)
    if cut is None:
        whole = np.full((height, width), 255, np.uint8)
        return Scene("none", [Piece((0, 0, width, height), whole)])
    return Scene(cut.backdrop, [_enlarge(cut, one, rgb) for one in cut.outlines])


def _on_blue(lab: Array) -> _Cut | None:
    """A blue mat is told by its hue, so that a grid on it, or uneven light, does not matter."""
    is_blue: Array = ((lab[..., 2] < -10) & (lab[..., 1] < -1.2 * lab[..., 2])).astype(np.uint8)
    if is_blue.mean() < 0.04:
        return None
    # The edge of a piece lies halfway between its colour and the mat's.
    is_blue &= lab[..., 2] < min(-10, np.median(lab[..., 2][is_blue > 0]) / 3)
    is_blue = cv2.morphologyEx(is_blue, cv2.MORPH_CLOSE, square(1))
    patches = [one for one in _contours(is_blue) if cv2.contourArea(one) > 0.005 * is_blue.size]
    if not patches:
        return None
    corners = cv2.boxPoints(cv2.minAreaRect(np.vstack(patches))).round().astype(np.int32)
    mat = _filled(corners, lab)
    rim = mat > cv2.erode(mat, square(4), borderValue=0)
    if mat.mean() < 0.2 or is_blue[rim].mean() < 0.4:
        return None  # It is paint.
    differs = cv2.subtract(cv2.erode(mat, square(2)), is_blue)
    if mat.mean() < 0.97:
        # A piece may reach over the mat's edge, onto the frame.
        frame = np.median(lab[mat == 0][::5], axis=0)
        is_paper = (lab[..., 2] > max(frame[2], 0) + _NEUTRAL).astype(np.uint8)
        differs[cv2.morphologyEx(is_paper, cv2.MORPH_CLOSE, square(2)) > is_blue] = 1
    outlines = [one for one in _shapes(differs) if mat[_filled(one, lab) > 0].mean() > 0.5]
    return _Cut("blue", differs, _without_furniture(outlines, lab))


def _on_plain(lab: Array, within: Array | None = None) -> _Cut | None:
    """The backdrop is the colour of the rim of the picture, or of a mat `within` it."""
    region = np.ones(lab.shape[:2], np.uint8) if within is None else within
    rim = region > cv2.erode(region, square(5), borderValue=0)
    colour = np.median(lab[rim], axis=0)
    backdrop = _name(colour)
    is_like = rim & (_distance(lab, colour) < 8)
    if backdrop == "none" or is_like.sum() < 0.5 * rim.sum():
        return None
    expected = _lighting(lab, is_like)
    distance = _distance(lab, expected)
    limit = max(4, 4 * np.median(distance[is_like]))
    # Closing wipes out the ink. If what is left is like the rim, the rim is the page's margin.
    bare = _distance(cv2.morphologyEx(lab, cv2.MORPH_CLOSE, square(5)), expected)
    differs = (distance > limit).astype(np.uint8) & region
    solids = [one for one in _shapes(differs) if _is_solid(one, bare > 1.25 * limit)]
    outlines = _without_furniture(solids, lab)
    if not outlines:
        is_empty = backdrop == "black" and within is None
        return _Cut(backdrop, differs, []) if is_empty else None
    charts = [one for one in solids if _is_chart(one, lab)]
    if backdrop != "black" and _is_written_on(differs, outlines + charts):
        return None
    main = _filled(outlines[0], lab)
    if backdrop != "black" and main.mean() < 0.1 and main[rim].any():
        return None  # A clip or a shadow at the edge of a page.
    if within is None and _rectangularity(outlines[0]) > 0.95:
        inner = _on_plain(lab, cv2.erode(_filled(outlines[0], lab), square(3), borderValue=0))
        if inner and inner.backdrop in ("black", "grey", "other"):
            return inner
    return _Cut(backdrop, differs, outlines)


def _name(colour: Array) -> str:
    """What a backdrop of this colour is called, or none if it is the colour of paper."""
    light, red, yellow = colour
    if light < 25:
        return "black"
    if np.hypot(red, yellow) < _NEUTRAL:
        return "white" if light > 80 else "grey"
    return "none" if yellow > abs(red) and light > 45 else "other"


def _distance(lab: Array, colour: Array) -> Array:
    """The difference in colour. Lightness counts less, since shadows change it."""
    difference = lab - colour
    return np.sqrt(cv2.transform(difference * difference, np.array([[0.3, 1, 1]])))


def _lighting(lab: Array, is_backdrop: Array) -> Array:
    """The backdrop's colour at each pixel, under light that slopes and falls off at the corners."""
    height, width = lab.shape[:2]
    y, x = np.mgrid[-1 : 1 : height // 8 * 1j, -1 : 1 : width // 8 * 1j]
    radius = ((x * width) ** 2 + (y * height) ** 2) / (width**2 + height**2)
    terms = np.stack([np.ones_like(x), x, y, radius], axis=-1)
    size = x.shape[::-1]
    coarse = cv2.resize(lab, size, interpolation=cv2.INTER_NEAREST)
    is_known = cv2.resize(is_backdrop.astype(np.uint8), size, interpolation=cv2.INTER_NEAREST) > 0
    if not is_known.any():
        return np.median(lab[is_backdrop], axis=0)
    for _ in range(3):
        weights = np.linalg.lstsq(terms[is_known], coarse[is_known], rcond=None)[0]
        expected = (terms @ weights).astype(np.float32)
        expected[..., 1:] = np.median(coarse[is_known, 1:], axis=0)  # Light changes no hue.
        is_near = _distance(coarse, expected) < 3
        is_known = is_near if is_near.any() else is_known
    return cv2.resize(expected, (width, height))


def _shapes(differs: Array) -> list[Array]:
    """The outlines of what is thicker than a printed line."""
    solid = cv2.morphologyEx(differs, cv2.MORPH_OPEN, disc(1))
    return [one for one in _contours(solid) if cv2.contourArea(one) > _SMALLEST * differs.size]


def _is_solid(outline: Array, differs: Array) -> bool:
    left, top, width, height = cv2.boundingRect(outline)
    window = differs[top : top + height, left : left + width]
    return bool(window[_filled(outline - (left, top), window) > 0].mean() > 0.6)


def _is_written_on(differs: Array, outlines: list[Array]) -> bool:
    """Whether the middle of the supposed backdrop has more marks than a label and a ruler make."""
    pieces = cv2.drawContours(np.zeros_like(differs), outlines, -1, 1, cv2.FILLED)
    height, width = differs.shape
    middle = np.s_[height // 6 : -height // 6, width // 6 : -width // 6]
    marks = (differs > cv2.dilate(pieces, square(2)))[middle]
    return bool(marks.sum() > max(0.04 * marks.size, 0.25 * cv2.contourArea(outlines[0])))


def _without_furniture(outlines: list[Array], lab: Array) -> list[Array]:
    """Drop rulers, colour charts and labels, which are cut straight, and specks."""

    def promise(outline: Array) -> float:
        short, long = sorted(cv2.minAreaRect(outline)[1])
        is_straight = _rectangularity(outline) > 0.9
        is_grey = cv2.mean(lab, _filled(outline, lab))[2] < _NEUTRAL / 2
        if (is_straight and is_grey and long > 4 * short) or _is_chart(outline, lab):
            return 0
        return cv2.contourArea(outline) * (0.15 if is_grey else 1) * (0.3 if is_straight else 1)

    promises = [promise(one) for one in outlines]
    if not any(promises):
        return []
    main, *others = np.argsort(promises, kind="stable")[::-1]
    scraps = [i for i in others if promises[i] > _SMALLEST_SCRAP * promises[main]]
    return [outlines[main], *(outlines[i] for i in scraps if _rectangularity(outlines[i]) < 0.9)]


def _is_chart(outline: Array, lab: Array) -> bool:
    """Whether this is a rectangle with strong reds and greens, which no leaf has."""
    if _rectangularity(outline) < 0.9:
        return False
    return bool(cv2.meanStdDev(lab, mask=_filled(outline, lab))[1][1, 0] > 15)


def _enlarge(cut: _Cut, outline: Array, rgb: Array) -> Piece:
    """A piece's mask at the picture's own size."""
    left, top, across, down = cv2.boundingRect(outline)
    differs = cut.differs[top : top + down, left : left + across]
    mask = _filled(outline - (left, top), differs)
    # Ink can be as dark as a black backdrop, but it is thinner than a hole or a bay.
    stroke = max(across, down) / 80 if cut.backdrop == "black" else 1
    margin = round(stroke) + 1
    inner = np.s_[margin:-margin, margin:-margin]
    mask = cv2.morphologyEx(np.pad(mask, margin), cv2.MORPH_CLOSE, disc(stroke), borderValue=0)
    holes = cv2.morphologyEx(mask[inner] & (1 - differs), cv2.MORPH_OPEN, disc(max(2, stroke)))
    mask[inner][holes > 0] = 0
    y_scale, x_scale = np.divide(rgb.shape[:2], cut.differs.shape)
    x, y = round(left * x_scale), round(top * y_scale)
    width, height = round((left + across) * x_scale) - x, round((top + down) * y_scale) - y
    most, least = (
        cv2.inRange(cv2.resize(one[inner] * 255, (width, height)), 128, 255)
        for one in (mask, cv2.erode(mask, disc(1)))
    )
    sharp = _sharpen(rgb[y : y + height, x : x + width], least, most)
    return Piece((x, y, width, height), sharp)


def _sharpen(rgb: Array, least: Array, most: Array) -> Array:
    """Settle the edge between two masks by colour, at full size."""
    paper, backdrop = (np.array(cv2.mean(rgb, where)[:3]) for where in (least, ~most))
    edge = np.nonzero(most > least)
    is_piece = np.linalg.norm(rgb[edge] - backdrop, axis=1) > np.linalg.norm(paper - backdrop) / 2
    mask = least.copy()
    mask[edge] = 255 * is_piece
    return mask if mask.any() else most


def _contours(flags: Array) -> list[Array]:
    return list(cv2.findContours(flags, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _filled(outline: Array, like: Array) -> Array:
    return cv2.fillPoly(np.zeros(like.shape[:2], np.uint8), [outline.astype(np.int32)], 1)


def _rectangularity(outline: Array) -> float:
    return cv2.contourArea(outline) / max(1.0, float(np.prod(cv2.minAreaRect(outline)[1])))
