"""A picture that a user asks about. Several steps of the answer need it, so it is examined once."""

import hashlib
from functools import lru_cache
from pathlib import Path

from genizah_mart.photographs.measuring import Photograph, examine
from genizah_mart.photographs.reading import read_content


def examine_given(path: Path) -> Photograph:
    """`examine`, remembered for as long as the file holds the same picture."""
    return _examined(path, hashlib.sha256(read_content(path)).digest())


@lru_cache(maxsize=8)
def _examined(path: Path, _checksum: bytes) -> Photograph:
    return examine(path)
