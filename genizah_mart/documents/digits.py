"""The paper's Tables 1 and 2: five descriptors of small images, before and after selection."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from genizah_mart.documents.choice import Tables, merge
from genizah_mart.documents.descriptors import PatternRanks, Pixels, RSignature, ZernikeMoments
from genizah_mart.documents.labelled import LabelledImages
from genizah_mart.documents.recognition import (
    Recognition,
    choose,
    describe_set,
    split_by_book,
    split_by_image,
)
from genizah_mart.learning.images import as_bytes, encode_picture
from genizah_mart.support.progress import log

DESCRIPTORS: dict[str, Callable[[], Any]] = {
    "r_signature": RSignature,
    "zernike": ZernikeMoments,
    "pixels": Pixels,
    "patterns_2x3": PatternRanks,
    "patterns_3x3": partial(PatternRanks, (3, 3), 2),
}
_MOST_AVERAGED = 2000


def study_digits(
    data: LabelledImages, descriptors: Sequence[str], budget: int | None, seed: int
) -> Tables:
    """The result tables for the named `DESCRIPTORS`, by book where that tests every image."""
    split = split_by_book(data, seed)
    if split is None or sum(len(test) for _, test in split.folds) < len(data.codes):
        split = split_by_image(data, seed)
    parts = [describe_set(data, [split], _mean_images(data))]
    for name in descriptors:
        log.info("%s: describing %s images", name, f"{len(data.codes):,}")
        descriptor = DESCRIPTORS[name]()
        features = descriptor.fit_transform(data.images)
        log.info("%s: selecting among %d features", name, features.shape[1])
        trial = Recognition(name, features, data, split)
        trial.select(budget, seed)
        log.info("%s: scoring the selection and its controls", name)
        parts.append(trial.scores(seed))
        is_only = len(trial.choices) == 1
        shown = trial.choices[0] if is_only else choose(features, data, slice(None), budget, seed)
        parts.append(shown.tables(name, descriptor.get_feature_names_out(), data.classes))
    return merge(*parts)


def _mean_images(data: LabelledImages) -> list[bytes]:
    """Each class's mean image, on the grid of the pixels descriptor."""
    pixels = Pixels().fit(data.images)
    pictures = []
    for code in range(len(data.classes)):
        members = [data.images[i] for i in np.flatnonzero(data.codes == code)[:_MOST_AVERAGED]]
        mean = pixels.transform(members).mean(axis=0).reshape(pixels.shape_)
        pictures.append(encode_picture(Image.fromarray(as_bytes(mean)), "PNG"))
    return pictures
