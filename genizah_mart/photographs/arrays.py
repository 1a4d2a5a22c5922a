"""The array types of this package, and the OpenCV calls that several of its modules make."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def resize(image: Array, factor: float) -> Array:
    """An image scaled by `factor`, without aliasing, and at least one pixel a side."""
    height, width = image.shape[:2]
    size = (max(1, round(width * factor)), max(1, round(height * factor)))
    # Averaging areas is many times faster by halves than by any other ratio.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        half = (image.shape[1] // 2, image.shape[0] // 2)
        image = cv2.resize(image[: 2 * half[1], : 2 * half[0]], half, interpolation=cv2.INTER_AREA)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def disc(radius: float) -> Array:
    """A round structuring element, at least three pixels across."""
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(1, round(radius)) + 1,) * 2)


def square(radius: float) -> Array:
    """A square structuring element, which is faster than a disc."""
    return np.ones((2 * max(1, round(radius)) + 1,) * 2, np.uint8)


def runs(flags: Array) -> list[tuple[int, int]]:
    """The start and the end, exclusive, of each run of true values."""
    edges = np.flatnonzero(np.diff(flags.astype(np.int8), prepend=0, append=0)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def turning(outline: Array, degrees: float, factor: float = 1) -> tuple[Array, tuple[int, int]]:
    """The map that turns anticlockwise, scales, and puts `outline` at the origin; and its size."""
    matrix = cv2.getRotationMatrix2D((0, 0), degrees, factor)
    points = outline.reshape(-1, 2) @ matrix[:, :2].T
    matrix[:, 2] = -points.min(axis=0)
    width, height = np.rint(np.ptp(points, axis=0)).astype(int) + 1
    return matrix, (int(width), int(height))
