"""The paper's Tables 3 and 4: pattern ranks round by round, against the seven Zipf features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from genizah_mart.documents.choice import Tables, as_frame, merge
from genizah_mart.documents.descriptors import PatternRanks
from genizah_mart.documents.labelled import LabelledImages
from genizah_mart.documents.patterns import Counts, rank_counts
from genizah_mart.documents.recognition import (
    Recognition,
    choose,
    describe_set,
    split_by_book,
    split_by_image,
)
from genizah_mart.documents.zipf import zipf_features
from genizah_mart.learning.images import as_bytes, encode_picture
from genizah_mart.support.progress import track

DESCRIPTOR = "patterns_2x3"


def study_dropcaps(data: LabelledImages, budget: int | None, seed: int) -> Tables:
    """The result tables, with images held out and, where it can be done, with books held out.

    The budget is two patterns for each class by default, as the paper ends with six for three.
    """
    budget = budget or 2 * len(data.classes)
    counts = PatternRanks().count(data.images)
    ranks = rank_counts(counts)
    zipf = np.array([zipf_features(row) for row in counts])
    splits = [split for split in (split_by_image(data, seed), split_by_book(data, seed)) if split]
    parts = [describe_set(data, splits, _examples(data))]
    for split in track(splits, "Selecting patterns in each fold"):
        trial = Recognition(DESCRIPTOR, ranks, data, split)
        trial.select(budget, seed)
        histories = [history for choice in trial.choices for history in choice.selector.history_]
        last = max(n for history in histories for n, done in enumerate(history) if done.accepted)
        parts += [trial.scores(seed, n_rounds) for n_rounds in [*range(1, last), None]]
        parts.append(Recognition("zipf", zipf, data, split).scores(seed))
    shown = choose(ranks, data, ~data.is_test, budget, seed)
    names = PatternRanks().get_feature_names_out()
    chosen = shown.selector.get_support()
    parts.append(shown.tables(DESCRIPTOR, names, data.classes))
    for code, name in enumerate(data.classes):
        members = data.codes == code
        parts.append(_zipf_graph(name, counts[members], ranks[members][:, chosen], names[chosen]))
    return merge(*parts)


def _zipf_graph(style: str, counts: Counts, ranks: NDArray[Any], names: NDArray[Any]) -> Tables:
    """A style's mean graph, and the places on it of the patterns that have these ranks."""
    heights = np.sort(counts, axis=1)[:, ::-1].mean(axis=0)
    steps = np.arange(len(heights)) + 1
    curve = [
        {"class_name": style, "rank": rank, "frequency": height}
        for rank, height in zip(steps.tolist(), heights.tolist(), strict=True)
        if height
    ]
    places = [
        {
            "class_name": style,
            "name": name,
            "mean_rank": rank,
            "frequency": float(np.interp(rank, steps, heights)),
        }
        for name, rank in zip(names, ranks.mean(axis=0).tolist(), strict=True)
    ]
    return {"zipf_curves": as_frame(curve), "zipf_patterns": as_frame(places)}


def _examples(data: LabelledImages) -> list[bytes]:
    """The first image of each class, small."""
    firsts = np.unique(data.codes, return_index=True)[1]
    images = (Image.fromarray(as_bytes(data.images[i])) for i in firsts)
    return [encode_picture(ImageOps.contain(image, (160, 160)), "PNG") for image in images]
