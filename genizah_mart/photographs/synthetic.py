"""Synthetic photographs of torn leaves, for the demo and for tests. Each says that it is one."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from genizah_mart.photographs.arrays import Array, turning
from genizah_mart.photographs.handwriting import SPACING, Handwriting, take_sample
from genizah_mart.photographs.script import write_lines
from genizah_mart.support.units import CM_PER_UNIT

_MARK = b"Synthetic: no manuscript"
DPI = 150
BACKDROPS = {
    "framed": (60, 125, 200),  # A blue mat inside a pale frame.
    "blue": (45, 110, 185),
    "black": (14, 14, 16),
    "white": (244, 244, 244),
    "grey": (150, 150, 153),
}

_BORDER = 110


class Leaf(NamedTuple):
    """What to draw. Lengths are in pixels, and `n_lines = 0` is a blank side."""

    hand: int = 0
    seed: int = 0
    n_lines: int = 10
    spacing: int = 32
    column_width: int = 380
    gaps: tuple[int, ...] = ()  # Between columns.
    margin: int = 50
    degrees: float = 0  # Clockwise.


def draw_leaf(leaf: Leaf) -> Array:
    """A torn leaf, as RGBA."""
    rng = np.random.default_rng([leaf.hand, leaf.seed, 1])
    columns = []
    for i, gap in enumerate((*leaf.gaps, 0)):
        size = (leaf.n_lines or 10, leaf.column_width, leaf.spacing)
        written = write_lines(leaf.hand, *size, seed=100 * leaf.seed + i)
        columns.append(np.pad(written * bool(leaf.n_lines), ((0, 0), (0, gap))))
    ink = np.pad(np.hstack(columns), leaf.margin)[..., None]
    height, width = ink.shape[:2]
    stains = cv2.resize(rng.normal(1, 0.04, (5, 5)), (width, height), interpolation=cv2.INTER_CUBIC)
    paper = (np.array([215, 190, 145]) + rng.uniform(-12, 12, 3)) * stains[..., None]
    rgb = paper * (1 - ink) + ink * np.array([60, 42, 28]) * rng.uniform(0.6, 1.3)
    outline = _torn_outline(width, height, 0.7 * leaf.margin, rng)
    alpha = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline], 255)
    rgba = np.dstack([rgb.clip(0, 255).astype(np.uint8), alpha])
    return cv2.warpAffine(rgba, *turning(outline, -leaf.degrees))


def draw_photograph(leaf: Leaf, backdrop: str = "framed") -> Image.Image:
    """The leaf on one of `BACKDROPS`, with a ruler and the label SYNTHETIC."""
    scrap = Image.fromarray(draw_leaf(leaf))
    width, height = scrap.width + 2 * _BORDER, scrap.height + 2 * _BORDER
    scene = np.full((height, width, 3), 225 if backdrop == "framed" else BACKDROPS[backdrop], "u1")
    scene[55:-55, 55:-55] = BACKDROPS[backdrop]
    for step in range(8):
        left, right = (60 + round(n / 2 * DPI / CM_PER_UNIT["in"]) for n in (step, step + 1))
        scene[-40:-20, left:right] = 255 * (step % 2)
    print_colour = (230,) * 3 if backdrop == "black" else (20,) * 3
    cv2.putText(scene, "SYNTHETIC", (60, 38), cv2.FONT_HERSHEY_SIMPLEX, 0.8, print_colour, 2)
    photograph = Image.fromarray(scene)
    photograph.paste(scrap, (_BORDER, _BORDER), scrap)
    photograph.info["comment"] = _MARK  # A JPEG keeps it.
    return photograph


def write_photographs(folder: Path, hands: Mapping[str, int], seed: int = 0) -> list[Path]:
    """Write `NAME.jpg` for each name in `hands`, by the scribe whose number it maps to.

    One scribe's leaves share their ruling. Text, tear, paper, tilt and backdrop are drawn anew.
    """
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for i, (name, hand) in enumerate(hands.items()):
        book, rng = np.random.default_rng([seed, hand]), np.random.default_rng([seed, hand, i])
        leaf = Leaf(
            hand,
            seed=1000 * seed + i,
            n_lines=int(book.integers(9, 15) + rng.integers(2)),
            spacing=int(book.integers(28, 42)),
            column_width=int(book.integers(340, 520)),
            degrees=rng.uniform(-8, 8),
        )
        paths.append(folder / f"{name}.jpg")
        photograph = draw_photograph(leaf, str(rng.choice(list(BACKDROPS))))
        photograph.save(paths[-1], quality=88, dpi=(DPI, DPI))
    return paths


def is_synthetic(path: Path) -> bool:
    """Whether the file is a JPEG from `draw_photograph`, by the comment at its head."""
    with path.open("rb") as file:
        return _MARK in file.read(200)


@cache
def sample_hand(hand: int) -> Handwriting:
    """A sample of a synthetic hand, without the detour through a photograph."""
    ink = write_lines(hand, 8, 10 * SPACING, SPACING)
    sample = take_sample(ink, np.ones(ink.shape, np.uint8))
    assert sample
    return sample


def _torn_outline(width: int, height: int, depth: float, rng: np.random.Generator) -> Array:
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height], [0, 0]])
    along = np.linspace(0, 4, 120, endpoint=False)
    points = np.stack([np.interp(along, range(5), corners[:, axis]) for axis in (0, 1)], axis=1)
    bites = np.interp(along, np.linspace(0, 4, 17), rng.random(17)) * 0.75 + rng.random(120) / 4
    inward = corners[2] / 2 - points
    inward /= np.linalg.norm(inward, axis=1, keepdims=True)
    return (points + inward * (1 + depth * bites[:, None])).astype(np.int32)
