"""A fitted tree as an SVG picture, which needs no other program and shows in a notebook."""

from collections import defaultdict
from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from genizah_mart.classifiers.printing import Node
from genizah_mart.learning.columns import spell

_COLOURS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#d55e00", "#0072b2", "#999999")
_LETTER, _PADDING, _HEIGHT, _ROW, _GAP = 7.3, 8, 42, 50, 28  # In pixels.


@dataclass(frozen=True, repr=False)
class Drawing:
    """A picture. As the last value of a notebook's cell, it is shown."""

    svg: str

    def save(self, path: str | PathLike[str]) -> None:
        """Write an .svg file."""
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


def draw_tree(nodes: list[Node], classes: list[Any], max_depth: int | None) -> Drawing:
    """The nodes from left to right, each with a bar of its classes. Empty branches are left out."""
    limit = len(nodes) if max_depth is None else max_depth
    shown = [node for node in nodes if node.depth <= limit and node.counts.any()]
    captions = {node.number: _caption(node, node.depth == limit) for node in shown}
    widths = np.zeros(max(node.depth for node in shown) + 1)
    for node in shown:
        letters = max(map(len, captions[node.number]))
        widths[node.depth] = max(widths[node.depth], round(letters * _LETTER) + 2 * _PADDING)
    lefts, tops = _PADDING + np.append(0, np.cumsum(widths + _GAP)), _tops(shown)

    parts = []
    for node in shown:
        left, top = lefts[node.depth], tops[node.number]
        if node.parent is not None:
            start = f"{left - _GAP:g} {tops[node.parent] + _HEIGHT / 2:g}"
            way = f"M{start} h{_GAP / 2:g} V{top + _HEIGHT / 2:g} H{left:g}"
            parts.append(f'<path d="{way}" fill="none" stroke="#888"/>')
        box = _box(node, captions[node.number], widths[node.depth], classes)
        parts.append(f'<g transform="translate({left:g} {top:g})">{box}</g>')
    width, height = lefts[-1] - _GAP + _PADDING, max(tops.values()) + _ROW
    return Drawing(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
        f'viewBox="0 0 {width:g} {height:g}" font-family="monospace" font-size="12">'
        f"{''.join(parts)}</svg>"
    )


def _tops(nodes: list[Node]) -> dict[int, float]:
    """Ends take a row each, and every other node is midway between its children."""
    children = defaultdict(list)
    for node in nodes:
        children[node.parent].append(node.number)
    ends = [node.number for node in nodes if node.number not in children]
    tops = {number: float(_PADDING + row * _ROW) for row, number in enumerate(ends)}
    for node in reversed(nodes):
        if below := children.get(node.number):
            tops[node.number] = (tops[below[0]] + tops[below[-1]]) / 2
    return tops


def _caption(node: Node, is_last_level: bool) -> tuple[str, str]:
    weight, more = node.counts.sum(), " …" * (is_last_level and not node.is_leaf)
    answer = f"{spell(node.prediction)}: {node.counts.max() / weight:.0%} of {round(weight, 1):,g}"
    return str(node.condition or "All rows"), answer + more


def _box(node: Node, caption: tuple[str, str], width: float, classes: list[Any]) -> str:
    fill = "#eef2f5" if node.is_leaf else "#fff"
    parts, left = [f'<rect width="{width:g}" height="{_HEIGHT}" fill="{fill}" stroke="#888"/>'], 0.0
    for code in np.flatnonzero(node.counts):
        length = width * node.counts[code] / node.counts.sum()
        parts.append(
            f'<rect x="{left:.1f}" y="{_HEIGHT - 5}" width="{length:.1f}" height="5" '
            f'fill="{_COLOURS[code % len(_COLOURS)]}"><title>{_text(classes[code])}</title></rect>'
        )
        left += length
    for y, line in zip((15, 31), caption, strict=True):
        parts.append(f'<text x="{_PADDING}" y="{y}" fill="#111">{_text(line)}</text>')
    return "".join(parts)


def _text(value: Any) -> str:
    """Text that XML can hold."""
    return escape("".join(c if c.isprintable() else " " for c in spell(value)))
