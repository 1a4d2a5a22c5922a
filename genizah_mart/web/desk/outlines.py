"""Draw fragments side by side at one scale."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from genizah_mart.web import palette, show
from genizah_mart.web.data import Row

_AXIS, _TOP, _FLOOR, _GAP = 50, 10, 210, 24  # Pixels.
_USUAL_MARGIN = 0.1
_MOST_LINES = 80


class _Outline(NamedTuple):
    """An outline, in pixels. It has no width if its size is unknown."""

    classmark: str
    colour: str
    centre: float
    x: float = 0
    width: float = 0
    height: float = 0
    fold: float = 0
    is_torn: bool = False
    lines: Sequence[tuple[float, float, float]] = ()


def draw(fragments: Sequence[Row], width: int = 680) -> None:
    """Outlines for the `facts` of fragments, with a sentence on how to read them."""
    sized = [f for f in fragments if _has_size(f)]
    if not sized:
        return
    slot = (width - _AXIS) / len(fragments)
    tallest, widest = (max(f[side] for f in sized) for side in ("height_cm", "width_cm"))
    scale = min((_FLOOR - _TOP) / tallest, (slot - _GAP) / widest)
    step = 5 * (1 + int(4 / scale))
    svg = show.render(
        "outlines.svg",
        width=width,
        top=round(_FLOOR - tallest * scale - _TOP),
        height=round(_TOP + tallest * scale + 24),
        floor=_FLOOR,
        palette=palette,
        ticks=[(cm, _FLOOR - cm * scale) for cm in range(0, int(tallest) + 1, step)],
        leaves=[
            _leaf(fragment, _AXIS + (i + 0.5) * slot, scale, palette.SERIES[i])
            for i, fragment in enumerate(fragments)
        ],
    )
    st.image(svg, width="stretch", alt="Outlines of the fragments, to scale")
    st.caption("To scale, with a rule for each line of text. Dashes mean torn; dots mark a fold.")


def _has_size(fragment: Row) -> bool:
    return (fragment["height_cm"] or 0) > 0 and (fragment["width_cm"] or 0) > 0


def _leaf(fragment: Row, centre: float, scale: float, colour: str) -> _Outline:
    if not _has_size(fragment):
        return _Outline(fragment["classmark"], colour, centre)
    width, height = fragment["width_cm"] * scale, fragment["height_cm"] * scale
    x = centre - width / 2
    left, right, top, bottom = (
        _USUAL_MARGIN * extent if cm is None else min(max(cm * scale, 0), extent / 2)
        for cm, extent in zip(fragment["margins_cm"], (width, width, height, height), strict=True)
    )
    n_lines = min(round(fragment["n_lines"] or 0), _MOST_LINES)
    rows = [_FLOOR - bottom - (height - top - bottom) * (i + 0.5) / n_lines for i in range(n_lines)]
    fold = 0.0
    blocks = [(x + left, x + width - right)]
    if fragment["is_bifolio"]:
        fold = x + min((fragment["leaf_width_cm"] or 0) * scale or width / 2, width)
        blocks = [(x + left, fold - 4), (fold + 4, x + width - right)]
    lines = [(start, end, y) for start, end in blocks if start < end for y in rows]
    is_torn = bool(fragment["is_torn"])
    return _Outline(fragment["classmark"], colour, centre, x, width, height, fold, is_torn, lines)
