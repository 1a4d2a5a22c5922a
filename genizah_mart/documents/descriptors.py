"""Image descriptors as scikit-learn transformers.

Each takes a stack of images, grey or colour; a list of images of any sizes; or a matrix with one
flattened square image to a row. It returns one row of float32 features for each image.
"""

from math import isqrt
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from skimage.color import rgb2gray
from skimage.transform import resize
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from genizah_mart.documents import shapes, zipf
from genizah_mart.documents.patterns import Counts, count_patterns, quantise, rank_counts
from genizah_mart.documents.shapes import Floats
from genizah_mart.learning.images import as_bytes
from genizah_mart.learning.threads import thread_map

Stack = NDArray[Any]

_BATCH = 512
_MAX_PATTERNS = 2**16


class _Descriptor(TransformerMixin, BaseEstimator):
    """Describes stacks of grey images of one size, a batch at a time."""

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn nothing: each image is described by itself."""
        return self

    def transform(self, X: Any) -> Floats:
        """One row of features for each image."""
        return np.vstack(thread_map(self._describe, _batches(X)), dtype=np.float32)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """What each feature is."""
        check_is_fitted(self)
        return np.array(self._names(), dtype=object)

    def _describe(self, images: Stack) -> NDArray[Any]:
        raise NotImplementedError

    def _names(self) -> list[str]:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        tags.requires_fit = isinstance(self, _Resized)
        return tags


class PatternRanks(_Descriptor):
    """The rank by frequency of each pattern, after k-means has reduced an image's greys.

    The default is the 729 patterns of 2x3 pixels on 3 levels; `PatternRanks((3, 3), 2)` gives 512.
    The commonest has rank 1, and ties take the least rank. A pattern is named by its rows of
    levels, 0 for the darkest: `002/012`.
    """

    def __init__(self, shape: tuple[int, int] = (2, 3), n_levels: int = 3) -> None:
        self.shape = shape
        self.n_levels = n_levels

    def count(self, X: Any) -> Counts:
        """How often each pattern occurs in each image."""
        return np.vstack(thread_map(self._count, _batches(X)))

    def _count(self, images: Stack) -> Counts:
        height, width = self.shape
        if not (
            self.n_levels in (2, 3)
            and min(height, width) > 0
            and self.n_levels ** (height * width) <= _MAX_PATTERNS
        ):
            raise ValueError(
                f"n_levels must be 2 or 3, and with shape give at most {_MAX_PATTERNS} patterns; "
                f"got n_levels={self.n_levels} and shape={self.shape}."
            )
        greys = images if images.dtype == np.uint8 else [as_bytes(image) for image in images]
        levels = quantise(np.array(greys, order="C"), self.n_levels)
        return count_patterns(levels, self.n_levels, height, width)

    def _describe(self, images: Stack) -> Floats:
        return rank_counts(self._count(images))

    def _names(self) -> list[str]:
        height, width = self.shape
        codes = range(self.n_levels ** (height * width))
        digits = (np.base_repr(code, self.n_levels).zfill(height * width) for code in codes)
        return ["/".join(d[at : at + width] for at in range(0, len(d), width)) for d in digits]


class ZipfFeatures(_Descriptor):
    """Three slopes and three break points of the patterns' Zipf graph, and its inverse's slope."""

    def _describe(self, images: Stack) -> NDArray[np.float64]:
        return np.array([zipf.zipf_features(counts) for counts in PatternRanks().count(images)])

    def _names(self) -> list[str]:
        return list(zipf.FEATURES)


class _Resized(_Descriptor):
    """A descriptor that needs images of one size.

    `fit` takes the median height and width, scaled down to `max_side`, as `shape_`. It takes the
    ink for dark (`dark_ink_`) if the images' borders are lighter than their insides.
    """

    def __init__(self, max_side: int = 48) -> None:
        self.max_side = max_side

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the images' size and polarity."""
        if self.max_side < 1:
            raise ValueError(f"max_side must be at least 1, not {self.max_side}.")
        batches = _batches(X)
        sides = np.median([batch.shape[1:] for batch in batches], axis=0)
        height, width = np.maximum(1, np.round(sides * min(1, self.max_side / sides.max())))
        self.shape_ = (int(height), int(width))
        leads = [b[:, [0, -1]].mean() + b[:, :, [0, -1]].mean() - 2 * b.mean() for b in batches]
        self.dark_ink_ = bool(np.average(leads, weights=[len(batch) for batch in batches]) > 0)
        return self

    def _resize(self, images: Stack) -> Floats:
        check_is_fitted(self)
        greys = images.astype(np.float32)
        if images.shape[1:] == self.shape_:
            return greys
        return np.array([resize(image, self.shape_, mode="edge") for image in greys])

    def _ink(self, images: Stack) -> Floats:
        """How far each pixel is from its image's paper."""
        greys = -self._resize(images) if self.dark_ink_ else self._resize(images)
        return greys - greys.min(axis=(1, 2), keepdims=True)


class Pixels(_Resized):
    """The grey of each pixel, named `row,column`, after resizing to `shape_`."""

    def _describe(self, images: Stack) -> Floats:
        return self._resize(images).reshape(len(images), -1)

    def _names(self) -> list[str]:
        return [f"{row},{column}" for row, column in np.ndindex(self.shape_)]


class ZernikeMoments(_Resized):
    """The magnitudes of the 47 Zernike moments of orders 2 to 12, which turning leaves alone."""

    def _describe(self, images: Stack) -> Floats:
        return shapes.zernike_magnitudes(self._ink(images))

    def _names(self) -> list[str]:
        return [f"A({n},{m})" for n, m in shapes.ZERNIKE_ORDERS]


class RSignature(_Resized):
    """The energy of the image's projection at each of 180 angles, which shifting leaves alone."""

    def _describe(self, images: Stack) -> Floats:
        return shapes.r_signatures(self._ink(images))

    def _names(self) -> list[str]:
        return [f"{angle}°" for angle in range(shapes.N_ANGLES)]


def _batches(X: Any) -> list[Stack]:
    """The images as stacks of greys: large stacks if they have one size, else one to a stack."""
    if not len(X):
        raise ValueError("X holds no images.")
    is_list = isinstance(X, list | tuple) or getattr(X, "dtype", None) == np.dtype(object)
    if is_list and len({np.shape(image) for image in X}) > 1:
        return [_grey(np.asarray(image)[None]) for image in X]
    images = np.array(list(X)) if is_list else np.asarray(X)
    return [_grey(images[start : start + _BATCH]) for start in range(0, len(images), _BATCH)]


def _grey(images: Stack) -> Stack:
    if images.dtype.kind not in "buif" or not np.isfinite(images).all():
        raise ValueError("Images must hold finite numbers. Replace any text, NaN or infinity.")
    if images.ndim == 2 and (side := isqrt(images.shape[1])) ** 2 == images.shape[1]:
        images = images.reshape(len(images), side, side)
    if images.ndim == 4 and images.shape[3] == 1:
        images = images[..., 0]
    if images.ndim == 4 and images.shape[3] in (3, 4):
        images = rgb2gray(images[..., :3].astype(np.float32))
    if images.ndim != 3 or not images.size:
        raise ValueError(
            f"Each image has shape {images.shape[1:]}. Give a list or stack of images of shape "
            "(height, width) or (height, width, 3), or one flattened square image to a row."
        )
    return images
