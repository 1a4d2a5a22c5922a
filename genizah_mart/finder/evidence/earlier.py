"""The evidence that two images belong together, as named numbers for a linear score.

Every piece compares the two images, and none comes from notes or from known joins.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from genizah_mart.finder.gallery import Gallery, Label, Shelves
from genizah_mart.finder.passages import OTHER_WORKS, passage_gaps
from genizah_mart.finder.texts import Texts
from genizah_mart.finder.thesis import thesis_features
from genizah_mart.finder.vectors import cosines, count_above

Evidence = Iterator[tuple[str, np.ndarray]]

# Closeness is measured at these shares of the usual difference between two images.
SCALES = (0.05, 0.2, 0.8)
OVERLAP = -0.05


def evidence(gallery: Gallery, a: np.ndarray, b: np.ndarray) -> Evidence:
    """Each piece of evidence on the pairs (a[i], b[i]). The names depend on the gallery alone."""
    differences = {
        name: measure.values[a] - measure.values[b] for name, measure in gallery.measures.items()
    }
    yield from _measures(gallery, differences, a, b)
    if "height" in differences and "leaf_width" in differences:
        yield from _outlines(gallery, differences["height"], differences["leaf_width"], a, b)
    for name, label in gallery.labels.items():
        yield from _labels(name, label, a, b)
    if gallery.shelves:
        yield from _shelves(gallery.shelves, a, b)
    if gallery.texts:
        yield from _texts(gallery.texts, a, b)


def _closeness(difference: np.ndarray, scale: float) -> np.ndarray:
    """1 for equal values, falling towards 0, and 0 where one is missing."""
    return np.fmax(1 / (1 + np.square(difference / np.float32(scale))), 0)


def _measures(
    gallery: Gallery, differences: dict[str, np.ndarray], a: np.ndarray, b: np.ndarray
) -> Evidence:
    agreement = np.zeros(len(a), np.float32)
    for name, difference in differences.items():
        spread = gallery.measures[name].spread
        fine, middle, coarse = (_closeness(difference, spread * scale) for scale in SCALES)
        agreement += middle
        yield f"{name} equal", fine
        yield f"{name} close", middle
        yield f"{name} alike", coarse
        yield f"{name} missing", np.isnan(difference)
    yield from _thesis(gallery, agreement, a, b)


def _thesis(gallery: Gallery, agreement: np.ndarray, a: np.ndarray, b: np.ndarray) -> Evidence:
    """The thesis's features. Completeness and quality say how far to trust the measurements."""
    features = thesis_features(gallery.images, a, b, *gallery.usual_features)
    for name, usual in gallery.usual_features.items():
        if isinstance(usual, str):
            values = (features[name] == usual).fill_null(False).to_numpy()
        else:
            values = features[name].cast(pl.Float32).to_numpy()
        if name.endswith("_diff"):
            yield name, _closeness(values, float(usual) * SCALES[1])
        else:
            yield name, np.fmax(values, 0, dtype=np.float32)
            yield f"agreement by {name}", np.fmax(values * agreement, 0)


def _outlines(
    gallery: Gallery, height: np.ndarray, width: np.ndarray, a: np.ndarray, b: np.ndarray
) -> Evidence:
    """Torn halves share one dimension, whole leaves both, and a torn leaf is the smaller."""
    nearer = np.minimum(np.abs(height), np.abs(width))
    farther = np.maximum(np.abs(height), np.abs(width))
    yield "one dimension equal", _closeness(nearer, 0.02)
    yield "one dimension close", _closeness(nearer, 0.08)
    yield "both dimensions equal", _closeness(farther, 0.03)
    yield "both dimensions close", _closeness(farther, 0.1)
    if "is_torn" in gallery.labels:
        is_whole = gallery.labels["is_torn"].codes == 1
        excess = sum(np.abs(d) * np.where(d > 0, is_whole[b], is_whole[a]) for d in (height, width))
        yield "larger than a whole leaf", np.nan_to_num(np.minimum(excess, 0.5))


def _labels(name: str, label: Label, a: np.ndarray, b: np.ndarray) -> Evidence:
    difference = np.abs(label.codes[a] - label.codes[b])
    yield f"same {name}", (difference == 0) * label.rarity[a]
    yield f"other {name}", difference > 0


def _shelves(shelves: Shelves, a: np.ndarray, b: np.ndarray) -> Evidence:
    collection = shelves.collection
    same_collection = collection.codes[a] == collection.codes[b]
    yield "same collection", same_collection * collection.rarity[a]
    folders_apart = shelves.folder.codes[a] - shelves.folder.codes[b]
    same_folder = folders_apart == 0
    yield "same folder", same_folder
    yield "same small folder", same_folder * shelves.folder.rarity[a]
    for scale in (1, 8):
        near = _closeness(folders_apart, scale) * (same_collection & ~same_folder)
        yield f"within {scale} folders", near
    for scale in (1, 5, 40):
        near = _closeness(shelves.position[a] - shelves.position[b], scale) * same_folder
        yield f"within {scale} places", near
    yield "neighbours in the catalogue", _closeness(shelves.order[a] - shelves.order[b], 3)


def _texts(texts: Texts, a: np.ndarray, b: np.ndarray) -> Evidence:
    similarity = {name: cosines(vectors, a, b) for name, vectors in texts.fields.items()}
    yield from ((f"similar {name}", values) for name, values in similarity.items())
    yield "somewhat similar grams", np.sqrt(similarity["grams"])
    yield "shared people", similarity["people"] > 0
    blank = texts.words.is_empty()
    yield "a description is missing", blank[a] | blank[b]
    yield "both descriptions are missing", blank[a] & blank[b]
    yield "shared rare words", np.log1p(cosines(texts.rare_words, a, b))

    # A likeness means more where neither record has many others as like it.
    content = cosines(texts.content, a, b)
    yield "similar content", content
    yield "somewhat similar content", np.sqrt(content)
    usual = texts.rivals[:, :10].mean(axis=1)
    for side, rows in ("fragment", a), ("candidate", b):
        yield f"content beside the {side}'s best", content / (texts.rivals[rows, 0] + 0.05)
        yield f"content beside the {side}'s best ten", content / (usual[rows] + 0.05)
        yield f"rivals for the {side}", np.log1p(count_above(texts.rivals, rows, content))

    gap = passage_gaps(texts.passages, a, b)
    yield "passages overlap", gap < OVERLAP
    yield "passages of other works", gap == OTHER_WORKS
    for scale in (0.3, 2, 20):
        yield f"passages within {scale} chapters", _closeness(gap, scale) * (gap >= OVERLAP)
