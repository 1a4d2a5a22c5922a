"""What a refresh or a run records so that it can be repeated: checksums and versions."""

import hashlib
import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

from genizah_mart.mart import store
from genizah_mart.resources import SQL_FOLDER
from genizah_mart.settings import SOURCE_SETTINGS, Settings

_LIBRARIES = ("genizah-mart", "duckdb", "polars", "numpy", "numba", "scikit-learn")


@cache
def versions() -> str:
    """Python's version, the main libraries', and a checksum of our own code, as JSON."""
    libraries = {name: version(name) for name in _LIBRARIES}
    return json.dumps({"python": platform.python_version(), **libraries, "code": code_checksum()})


def input_checksums(settings: Settings) -> str:
    """What a refresh would read, as JSON: each file's checksum, and the number of verdicts."""
    paths = {name: getattr(settings, name) for name in SOURCE_SETTINGS}
    inputs = {name: checksum(path) for name, path in paths.items() if path and path.exists()}
    n_verdicts = store.count_verdicts(settings.mart)
    return json.dumps(inputs | {"verdicts": n_verdicts} if n_verdicts else inputs)


def checksum(path: Path) -> str:
    """The SHA-256 of a file, or of the names and checksums of a folder's files."""
    if not path.is_dir():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    members = sorted(member for member in path.rglob("*") if member.is_file())
    listing = [(member.relative_to(path).as_posix(), checksum(member)) for member in members]
    return hashlib.sha256(json.dumps(listing).encode()).hexdigest()


def code_checksum() -> str:
    """A checksum of this package's Python and SQL, which changes with any edit or upgrade."""
    files = sorted(Path(__file__).parents[1].rglob("*.py")) + sorted(SQL_FOLDER.rglob("*.sql"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
