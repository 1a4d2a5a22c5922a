"""Normalise a column of classmarks."""

import polars as pl

from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, normalise
from genizah_mart.support.progress import track


def normalised(classmarks: pl.Series) -> pl.Series:
    """Each one's normal spelling, or null if it is not usable."""
    distinct = classmarks.filter(classmarks.str.len_chars() <= MAX_CLASSMARK_LENGTH).unique()
    normal = [
        normalise(text) or None for text in track(distinct, "Reading classmarks", len(distinct))
    ]
    return classmarks.replace_strict(distinct, normal, default=None, return_dtype=pl.String)
