"""Pictures and charts of the features that were chosen for digits, drop caps and text."""

import io
from collections.abc import Iterable, Sequence

import altair as alt
import numpy as np
import polars as pl
from PIL import Image, ImageColor, ImageDraw

from genizah_mart.web.palette import MUTED, OTHER, PAPER, SERIES

_CELL = 14
_GAP = 10
_PATTERNS_ACROSS = 22


def pixel_map(picture: bytes, names: Iterable[str]) -> Image.Image:
    """A mean image, enlarged, with the pixels named `row,column` tinted."""
    pixels = np.array(Image.open(io.BytesIO(picture)).convert("RGB"), dtype=float)
    for name in names:
        row, column = map(int, name.split(","))
        pixels[row, column] = 0.25 * pixels[row, column] + 0.75 * np.array(ImageColor.getrgb(OTHER))
    return Image.fromarray(pixels.astype(np.uint8).repeat(10, axis=0).repeat(10, axis=1))


def mean_picture(pictures: Iterable[bytes]) -> bytes:
    """The mean of pictures of one size."""
    mean = np.mean([np.asarray(Image.open(io.BytesIO(picture))) for picture in pictures], axis=0)
    buffer = io.BytesIO()
    Image.fromarray(mean.astype(np.uint8)).save(buffer, "PNG")
    return buffer.getvalue()


def pattern_sheet(names: Sequence[str], n_levels: int) -> Image.Image:
    """Patterns named like `002/012`, drawn in rows."""
    patterns = [np.array([list(row) for row in name.split("/")], dtype=int) for name in names]
    height, width = (side * _CELL + _GAP for side in patterns[0].shape)
    n_rows = -(-len(patterns) // _PATTERNS_ACROSS)
    sheet = Image.new("RGB", (min(len(patterns), _PATTERNS_ACROSS) * width, n_rows * height), PAPER)
    draw = ImageDraw.Draw(sheet)
    for number, pattern in enumerate(patterns):
        down, across = divmod(number, _PATTERNS_ACROSS)
        for (row, column), level in np.ndenumerate(pattern):
            x, y = across * width + column * _CELL, down * height + row * _CELL
            grey = int(255 * level / (n_levels - 1))
            draw.rectangle((x, y, x + _CELL, y + _CELL), (grey, grey, grey), MUTED)
    return sheet


def zipf_graph(rows: pl.DataFrame) -> alt.TopLevelMixin:
    """Frequency against rank for each style, with the selected patterns as points."""
    base = alt.Chart(rows, height=380).encode(
        alt.X("rank:Q", title="Rank of the pattern").scale(type="log", nice=False),
        alt.Y("frequency:Q", title="Mean occurrences in an image").scale(type="log"),
        _class_colour("Style"),
    )
    points = base.transform_filter("isValid(datum.name)").mark_circle(size=110, opacity=0.9)
    return base.transform_filter("!isValid(datum.name)").mark_line() + points.encode(
        tooltip=[
            alt.Tooltip("name:N", title="Pattern"),
            alt.Tooltip("class_name:N", title="Style"),
            alt.Tooltip("rank:Q", title="Mean rank", format=".0f"),
        ]
    )


def round_history(rows: pl.DataFrame) -> alt.TopLevelMixin:
    """Each class's validation rate as its features dwindle. A cross marks an undone round."""
    base = alt.Chart(rows, height=320).encode(
        alt.X("n_features:Q", title="Features left").scale(type="log", reverse=True, nice=False),
        alt.Y("validation_rate:Q", title="Validation rate").scale(zero=False).axis(format="%"),
        _class_colour("Class"),
        tooltip=[
            alt.Tooltip("class_name:N", title="Class"),
            alt.Tooltip("round:Q", title="Round"),
            alt.Tooltip("n_features:Q", title="Features"),
            alt.Tooltip("validation_rate:Q", title="Validation rate", format=".1%"),
        ],
    )
    undone = base.transform_filter("!datum.accepted").mark_point(shape="cross", angle=45)
    return base.transform_filter("datum.accepted").mark_line(point=True) + undone


def _class_colour(title: str) -> alt.Color:
    return alt.Color("class_name:N", title=title).scale(range=[*SERIES, "#2b2620", "#9aa832"])
