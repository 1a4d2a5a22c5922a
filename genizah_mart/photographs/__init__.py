"""Measure fragments and compare handwriting from photographs. This knows nothing of the mart.

`iiif` downloads photographs, and `synthetic` draws some.
"""

from genizah_mart.errors import GenizahError

try:
    from genizah_mart.photographs.album import Album, Entry
except ModuleNotFoundError as error:
    raise GenizahError(
        f"Photographs need {error.name}. In the checkout, run: pip install '.[photographs]'"
    ) from error

from genizah_mart.photographs.handwriting import Handwriting
from genizah_mart.photographs.letters import LetterPair, like_letters
from genizah_mart.photographs.measuring import (
    METHOD_VERSION,
    Measurements,
    Photograph,
    cut_out,
    examine,
)
from genizah_mart.photographs.model import HandModel
from genizah_mart.photographs.signature import HandwritingSignature

__all__ = [
    "METHOD_VERSION",
    "Album",
    "Entry",
    "HandModel",
    "Handwriting",
    "HandwritingSignature",
    "LetterPair",
    "Measurements",
    "Photograph",
    "cut_out",
    "examine",
    "like_letters",
]
