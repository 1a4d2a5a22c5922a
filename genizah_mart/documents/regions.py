"""Where the text is on a page, by its ALTO or PAGE file."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from lxml import etree
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from genizah_mart.errors import GenizahError

# SegmOnto's names, and PAGE's types, for blocks that are filed as text but are something else.
_NOT_TEXT = re.compile(
    "drop.?cap|graphic|decoration|figure|illustration|music|stamp|seal|damage|artefact", re.I
)
_ALTO_PICTURES = ("Illustration", "GraphicalElement")
_PAGE_PICTURES = ("GraphicRegion", "ImageRegion", "LineDrawingRegion", "ChartRegion", "MusicRegion")
_SHAPE_TOLERANCE = 0.05

Outline = NDArray[np.float64]
Regions = Iterator[tuple[etree._Element, bool]]


def read_text_mask(
    path: Path, shape: tuple[int, int], scan_shape: tuple[int, int] | None = None
) -> NDArray[np.bool_]:
    """True in the text regions, on an image of `shape`. Pictures and drop caps are cut out.

    Coordinates are scaled by the page size that the file states, so any unit serves. With none,
    they are pixels of the scan, whose shape is `scan_shape` if the image is a scaled copy of it.
    """
    try:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise GenizahError(
            f"{path} is not well-formed XML: {error.msg}. Export it again."
        ) from None
    pages = root.findall(".//{*}Page")
    kind = etree.QName(root).localname
    if kind not in ("alto", "PcGts") or len(pages) != 1:
        raise GenizahError(f"{path} is not an ALTO or PAGE file of one page. Export it as one.")
    (page,) = pages
    regions = _alto_regions(root) if kind == "alto" else _page_regions(root)
    element, outlines = page, []
    try:
        size = _stated_size(page)
        for element, is_text in regions:
            if len(outline := _outline(element)) > 2:
                outlines.append((outline, is_text))
    except (KeyError, ValueError):
        raise GenizahError(
            f"{path}, line {element.sourceline}: the coordinates of "
            f"{etree.QName(element).localname} are missing or are not numbers. Correct them."
        ) from None
    if not size:
        size = (scan_shape or shape)[::-1]
        _check_pixels(page, [outline for outline, _ in outlines], size, path)
    scale = _scale(size, shape, path)
    mask = Image.new("1", shape[::-1])
    draw = ImageDraw.Draw(mask)
    # The smaller lies on top: a drop cap on its text, and that text on a border around it.
    for outline, is_text in sorted(outlines, key=lambda each: (-_area(each[0]), not each[1])):
        draw.polygon((outline * scale).ravel().tolist(), fill=is_text)
    return np.asarray(mask)


def _stated_size(page: etree._Element) -> tuple[float, float] | None:
    """The page's width and height, or else where ALTO's right and bottom margins end."""
    width = float(page.get("WIDTH") or page.get("imageWidth") or 0)
    height = float(page.get("HEIGHT") or page.get("imageHeight") or 0)
    if not width and (margin := page.find("{*}RightMargin[@HPOS][@WIDTH]")) is not None:
        width = float(margin.attrib["HPOS"]) + float(margin.attrib["WIDTH"])
    if not height and (margin := page.find("{*}BottomMargin[@VPOS][@HEIGHT]")) is not None:
        height = float(margin.attrib["VPOS"]) + float(margin.attrib["HEIGHT"])
    return (width, height) if width > 0 and height > 0 else None


def _check_pixels(
    page: etree._Element, outlines: list[Outline], size: tuple[float, float], path: Path
) -> None:
    unit = (page.getroottree().findtext(".//{*}MeasurementUnit") or "pixel").strip()
    if unit.lower() != "pixel":
        cause = f"its unit is {unit}, not the pixel"
    elif any((outline / size).max() > 1 + _SHAPE_TOLERANCE for outline in outlines):
        cause = "its regions reach beyond the image"
    else:
        return
    raise GenizahError(
        f"{path}, line {page.sourceline}: Page states no size, and {cause}. Add its width and "
        "height, in the unit of the regions."
    )


def _area(outline: Outline) -> float:
    x, y = outline.T
    return abs(float(x @ np.roll(y, 1) - y @ np.roll(x, 1))) / 2


def _scale(size: tuple[float, float], shape: tuple[int, int], path: Path) -> NDArray[np.float64]:
    width, height = size
    scale = np.array([shape[1] / width, shape[0] / height])
    if abs(scale[0] / scale[1] - 1) > _SHAPE_TOLERANCE:
        raise GenizahError(
            f"{path} describes a page of {width:g} by {height:g}, which is not the shape of its "
            "image. Use the image that the regions were drawn on, neither cropped nor turned."
        )
    return scale


def _alto_regions(root: etree._Element) -> Regions:
    labels = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind(".//{*}Tags/*")}
    for block in root.iter("{*}TextBlock"):
        names = [labels.get(reference, "") for reference in block.get("TAGREFS", "").split()]
        # eScriptorium files stray lines under a block that has no place on the page.
        if block.get("HPOS") is not None or block.find("{*}Shape") is not None:
            yield block, not _NOT_TEXT.search(" ".join(names))
    yield from ((block, False) for name in _ALTO_PICTURES for block in root.iter("{*}" + name))


def _page_regions(root: etree._Element) -> Regions:
    for region in root.iter("{*}TextRegion", "{*}TableRegion"):
        yield region, not _NOT_TEXT.search(region.get("type", "") + region.get("custom", ""))
    for region in root.iter(*("{*}" + name for name in _PAGE_PICTURES)):
        if region.get("type") != "frame":  # A frame is only the line around something else.
            yield region, False


def _outline(region: etree._Element) -> Outline:
    """A region's corners as rows of x and y."""
    polygon, coords = region.find("{*}Shape/{*}Polygon"), region.find("{*}Coords")
    if polygon is not None:
        points = polygon.attrib["POINTS"]
    elif coords is not None:
        # Before 2013, PAGE gave each point an element.
        listed = (f"{p.attrib['x']},{p.attrib['y']}" for p in coords.iterfind("{*}Point"))
        points = coords.get("points") or " ".join(listed)
    else:
        x, y, w, h = (float(region.attrib[name]) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
        return np.array([(x, y), (x + w, y), (x + w, y + h), (x, y + h)])
    return np.array(points.replace(",", " ").split(), dtype=np.float64).reshape(-1, 2)
