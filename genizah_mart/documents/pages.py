"""Pages with ALTO or PAGE regions, as labelled tiles."""

import re
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.documents.patterns import Grey
from genizah_mart.documents.regions import read_text_mask
from genizah_mart.documents.tiles import (
    N_PATTERNS,
    TILE,
    Ranks,
    as_tiles,
    rescale,
    tile_ranks,
    working_copy,
)
from genizah_mart.errors import GenizahError
from genizah_mart.learning.images import as_text, find_images, read_each, read_grey
from genizah_mart.support.progress import log

Flags = NDArray[np.bool_]

# Training also sees each page smaller and larger, so that it carries over to other type sizes.
_SCALES = (1, 0.7, 1.3)
_TRAINING_TILES = 150_000
_PAGE_NUMBER = re.compile(r"[-_. ]*(?:(?<![a-z])(?:f|fol|p|page))?[-_. ]*\d+[rv]?$", re.I)
_KIND_FOLDERS = re.compile(r"(gt-)?(alto|page|xml|images?|img|jpe?g|png|tiff?|scans?)", re.I)


class Page(NamedTuple):
    """A page at its working size, and a sample of its tiles for training."""

    name: str
    book: str
    grey: Grey
    is_text: Flags  # For each whole tile, in rows and columns.
    sample_ranks: Ranks
    sample_is_text: Flags


def load_pages(folder: Path) -> tuple[list[Page], int]:
    """Each image that has an XML file of the same name, and how many could not be read."""
    regions = _pair_files(folder)
    if not regions:
        raise GenizahError(
            f"{folder} holds no pages with regions. Give a folder in which each image has an "
            "ALTO or PAGE file of the same name, such as f12.jpg and f12.xml."
        )
    n_sampled = max(1, _TRAINING_TILES // len(regions))

    def read(image: Path) -> Page:
        scan = read_grey(image)
        grey = working_copy(scan)
        if min(grey.shape) < 2 * TILE:
            raise GenizahError(f"{image} is under {2 * TILE} pixels across. Use a larger scan.")
        copies = [rescale(grey, factor) for factor in _SCALES]
        labels = [_text_tiles(read_text_mask(regions[image], c.shape, scan.shape)) for c in copies]
        ranks = [
            tile_ranks(copy)[: len(flags), : flags.shape[1]].reshape(-1, N_PATTERNS)
            for copy, flags in zip(copies, labels, strict=True)
        ]
        is_text = np.hstack([flags.ravel() for flags in labels])
        name = image.relative_to(folder)
        rng = np.random.default_rng(zlib.crc32(bytes(name)))
        kept = rng.permutation(len(is_text))[:n_sampled]
        sample = np.vstack(ranks)[kept], is_text[kept]
        return Page(as_text(name), as_text(_book(name)), grey, labels[0], *sample)

    pages = read_each(read, list(regions), f"Reading {len(regions):,} pages")
    return list(pages.values()), len(regions) - len(pages)


def _pair_files(folder: Path) -> dict[Path, Path]:
    """Each image's regions: the file of the same name in its folder, or in one such as page/."""
    markup = defaultdict(list)
    for path in sorted(folder.rglob("*.[xX][mM][lL]")):
        markup[_page_key(path.relative_to(folder))].append(path)
    pairs, unpaired = {}, []
    for image in find_images(folder):
        if found := markup.pop(_page_key(image.relative_to(folder)), None):
            pairs[image] = found[0]
        elif not image.name.endswith(".mask.png"):
            unpaired.append(image)
    if pairs and unpaired:
        log.warning(
            "%d images have no regions of their own and are left out, such as %s.",
            len(unpaired),
            unpaired[0],
        )
    return pairs


def _page_key(name: Path) -> Path:
    return Path(*_shelves(name), re.sub(r"\.(alto|page)$", "", name.stem, flags=re.I))


def _shelves(name: Path) -> list[str]:
    """A file's folders, less those that only sort files by kind."""
    return [part for part in name.parts[:-1] if not _KIND_FOLDERS.fullmatch(part)]


def _book(name: Path) -> str:
    """A page's folder or, where it has none, its name without the page number."""
    return "/".join(_shelves(name)) or _PAGE_NUMBER.sub("", name.stem)


def _text_tiles(mask: Flags) -> Flags:
    """Whether each whole tile lies mostly in a text region."""
    n_rows, n_columns = (side // TILE for side in mask.shape)
    return as_tiles(mask, fill=0)[:n_rows, :n_columns].sum(axis=(2, 3)) >= TILE**2 / 2
