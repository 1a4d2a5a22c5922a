"""Masks and overlays of the text in a user's scans."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.segmentation import find_boundaries

from genizah_mart.documents.patterns import Grey
from genizah_mart.documents.tile_classifier import TileClassifier, decide
from genizah_mart.documents.tiles import PAGE_HEIGHT, TILE, tile_ranks, working_copy
from genizah_mart.errors import GenizahError
from genizah_mart.learning.images import as_text, find_images, read_each, read_grey

Mask = NDArray[np.bool_]

MASK_SUFFIX = ".mask.png"
OVERLAY_SUFFIX = ".overlay.jpg"
# Orange and blue, which colour-blind readers can tell apart.
_FOUND = (255, 170, 40)
_OUTLINE = (0, 80, 220)


class Detection(NamedTuple):
    """What was written for one scan."""

    scan: str
    text_percent: float
    mask: str
    overlay: str


def spread_tiles(tiles: Mask, tiled: tuple[int, ...], shape: tuple[int, ...]) -> Mask:
    """The tiles of an image of shape `tiled`, as the pixels of the same image at `shape`."""
    rows, columns = (
        np.minimum(np.arange(side) * tiled_side // (side * TILE), n_tiles - 1)
        for side, tiled_side, n_tiles in zip(shape, tiled, tiles.shape, strict=True)
    )
    return tiles.take(columns, axis=1).take(rows, axis=0)


def draw_overlay(grey: Grey, found: Mask, truth: Mask | None = None) -> Image.Image:
    """The page with the text found in orange, and any true regions outlined in blue."""
    page = Image.fromarray(grey).convert("RGB")
    page.paste(_FOUND, mask=Image.fromarray(found * np.uint8(100)))
    if truth is not None:
        page.paste(_OUTLINE, mask=Image.fromarray(find_boundaries(truth)))
    return page


def detect(
    sources: Sequence[Path],
    classifier: TileClassifier,
    folder: Path,
    smoothed: bool = True,
    height: int = PAGE_HEIGHT,
) -> list[Detection]:
    """Write a mask, at the upright scan's own size, and an overlay for each scan in `sources`."""
    scans = _list_scans(sources)
    # Scans of one name in different folders must not overwrite each other's results.
    root = os.path.commonpath([scan.parent.resolve() for scan in scans])

    def write(scan: Path) -> Detection:
        grey = read_grey(scan)
        page = working_copy(grey, height)
        tiles = decide(classifier.probabilities(tile_ranks(page)), smoothed)
        target = folder / scan.parent.resolve().relative_to(root) / scan.name
        target.parent.mkdir(parents=True, exist_ok=True)
        mask_path, overlay_path = f"{target}{MASK_SUFFIX}", f"{target}{OVERLAY_SUFFIX}"
        Image.fromarray(spread_tiles(tiles, page.shape, grey.shape)).save(mask_path)
        found = spread_tiles(tiles, page.shape, page.shape)
        draw_overlay(page, found).save(overlay_path)
        percent = round(100 * float(found.mean()), 1)
        return Detection(as_text(scan), percent, as_text(mask_path), as_text(overlay_path))

    return list(read_each(write, scans, f"Finding text in {len(scans):,} scans").values())


def _list_scans(sources: Sequence[Path]) -> list[Path]:
    """The files, and the images in the folders, less earlier masks and overlays."""
    scans = []
    for source in sources:
        if source.is_dir():
            found = find_images(source)
            scans += [p for p in found if not p.name.endswith((MASK_SUFFIX, OVERLAY_SUFFIX))]
        else:
            scans.append(source)
    if not scans:
        raise GenizahError(f"There are no images in {sources[0]}. Give PNG, JPEG or TIFF scans.")
    return list(dict.fromkeys(scans))
