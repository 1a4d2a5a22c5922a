"""The checksums of a source's files, which tell whether it has changed."""

import hashlib
import json
from pathlib import Path

from genizah_mart.settings import Source
from genizah_mart.sources.folders.archives import names_in

Checksums = dict[str, str]


def file_checksums(source: Source) -> Checksums:
    """By the setting that names each file or folder."""
    return {
        key: _photographs_checksum(source) if key == "photographs" else _checksum(path)
        for key, path in source.files.items()
        if path.exists()
    }


def _photographs_checksum(source: Source) -> str:
    """Of their places, sizes and times: reading them all each night would take hours."""
    from genizah_mart.sources.photographs.files import stamps

    return hashlib.sha256(json.dumps(stamps(source)).encode()).hexdigest()


def _checksum(path: Path) -> str:
    """The SHA-256 of a file, or of the names and checksums of what readers see in a folder."""
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        listing = [
            (name, _checksum(path / name) if (path / name).is_file() else "no file")
            for name in sorted(names_in(path), key=lambda name: name.split("/"))
        ]
    except OSError:
        return "unreadable"  # The reader says why, if it needs the file.
    return hashlib.sha256(json.dumps(listing).encode()).hexdigest()
