"""The families of evidence, one module each."""

from genizah_mart.finder.evidence.family import Family
from genizah_mart.finder.evidence.shelves import Shelves

FAMILIES: list[type[Family]] = [
    Shelves,
]
