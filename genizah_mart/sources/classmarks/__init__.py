"""Classmarks: one spelling for each, their library, place and order, and loose look-up.

A normalised classmark is a `fragment_id`, and verdicts refer to it. Cambridge's ids never change.
If another's form does, `normalise` must turn the old id into the new one.
"""

from genizah_mart.sources.classmarks.lookup import nearest, resolve, spellings
from genizah_mart.sources.classmarks.ranges import RangeError, expand, members
from genizah_mart.sources.classmarks.recognition import find_library
from genizah_mart.sources.classmarks.spelling import (
    MAX_CLASSMARK_LENGTH,
    Shelf,
    library,
    normalise,
    shelf,
    side,
    sort_key,
)

__all__ = [
    "MAX_CLASSMARK_LENGTH",
    "RangeError",
    "Shelf",
    "expand",
    "find_library",
    "library",
    "members",
    "nearest",
    "normalise",
    "resolve",
    "shelf",
    "side",
    "sort_key",
    "spellings",
]
