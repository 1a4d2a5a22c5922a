"""The versions of all that a result depends on, our own code among them."""

import hashlib
import json
import os
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from genizah_mart.support.resources import SQL_FOLDER

_LIBRARIES = ("genizah-mart", "duckdb", "polars", "numpy", "numba", "scikit-learn")


@cache
def versions() -> str:
    """Python's version, the main libraries', and a checksum of our own code, as JSON."""
    libraries = {name: version(name) for name in _LIBRARIES}
    return json.dumps({"python": platform.python_version(), **libraries, "code": code_checksum()})


def code_checksum() -> str:
    """A checksum of this package's Python, word lists and SQL, which any edit changes."""
    package = Path(__file__).parents[1]
    files = sorted(
        f"{folder}/{name}"
        for root in {package, SQL_FOLDER}
        for folder, _, names in os.walk(root)
        for name in names
        if name.endswith((".py", ".txt", ".sql"))
    )
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()
