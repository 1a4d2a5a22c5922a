"""The checksums of what a refresh reads, by which a run knows whether anything has changed."""

import hashlib
import json
from itertools import count
from pathlib import Path

import msgspec

from genizah_mart.mart.storage import store
from genizah_mart.settings import Settings, Source

_PATHS = ("kind", "path", "joins", "classmarks", "mart", "cluster")


def input_checksums(settings: Settings) -> str:
    """What a refresh would read, as JSON: checksums of each file and mapping, and the verdicts."""
    inputs: dict[str, str] = {}
    for source in settings.all_sources():
        found = {
            key: _photographs_checksum(source) if key == "photographs" else checksum(path)
            for key, path in source.files.items()
            if path.exists()
        }
        how = {
            k: v for k, v in msgspec.to_builtins(source, enc_hook=str).items() if k not in _PATHS
        }
        if how:
            found["mapping"] = hashlib.sha256(json.dumps(how).encode()).hexdigest()
        for key, value in found.items():
            labels = (key if n == 1 else f"{key} {n}" for n in count(1))
            inputs[next(label for label in labels if label not in inputs)] = value
    n_verdicts = store.count_verdicts(settings.mart)
    return json.dumps(inputs | {"verdicts": n_verdicts} if n_verdicts else inputs)


def _photographs_checksum(source: Source) -> str:
    """Of their places, sizes and times: reading them all each night would take hours."""
    from genizah_mart.sources.photographs.files import stamps

    return hashlib.sha256(json.dumps(stamps(source)).encode()).hexdigest()


def checksum(path: Path) -> str:
    """The SHA-256 of a file, or of the names and checksums of a folder's files."""
    if not path.is_dir():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    members = sorted(member for member in path.rglob("*") if member.is_file())
    listing = [(member.relative_to(path).as_posix(), checksum(member)) for member in members]
    return hashlib.sha256(json.dumps(listing).encode()).hexdigest()
