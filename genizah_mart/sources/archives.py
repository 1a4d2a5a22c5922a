"""The files of a folder, a tar or zip archive, or a single file, walked alike."""

import lzma
import os
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from genizah_mart.errors import GenizahError

MAX_TOTAL_BYTES = 8 * 2**30
MAX_MEMBERS = 2_000_000

Files = Iterator[tuple[str, bytes | None]]
Test = Callable[[str], bool]
_HIDDEN = re.compile(r"(?:^|/)\.(?!\.?/)")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError)


def walk(path: Path, is_wanted: Test, what: str, max_bytes: int) -> Files:
    """The name and bytes of each wanted file at `path`. The bytes are None past `max_bytes`.

    Hidden files are passed over. `what` names the wanted files in messages.
    """
    if not path.exists():
        raise GenizahError(f"{path} does not exist. Check the path, or run `genizah-mart fetch`.")

    def is_read(name: str) -> bool:
        return is_wanted(name) and not _HIDDEN.search(name)

    try:
        if path.is_dir():
            yield from _folder(path, is_read, max_bytes)
        elif is_wanted(path.name):
            yield path.name, _read(path, max_bytes)
        elif path.suffix.lower() == ".zip":
            yield from _zip(path, is_read, max_bytes)
        else:
            yield from _tar(path, is_read, max_bytes)
    except _DAMAGE as error:
        raise GenizahError(
            f"{path} is not a complete tar archive or zip file. Give a folder of {what}, one such"
            " file or an archive of them, and fetch a cut-off download again."
        ) from error
    except OSError as error:
        raise GenizahError(f"Cannot read {path}: {error}.") from error


def _read(file: Path, max_bytes: int) -> bytes | None:
    with file.open("rb") as stream:
        return stream.read() if os.fstat(stream.fileno()).st_size <= max_bytes else None


def _raise(error: OSError) -> None:
    raise error


def _folder(path: Path, is_read: Test, max_bytes: int) -> Files:
    for folder, folders, files in os.walk(path, onerror=_raise):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        within = "".join(f"{part}/" for part in Path(folder).relative_to(path).parts)
        for name in sorted(files):
            if is_read(within + name) and (file := Path(folder, name)).is_file():
                yield within + name, _read(file, max_bytes)


def _check_size(path: Path, n_members: int, n_bytes: int) -> None:
    if n_bytes > MAX_TOTAL_BYTES or n_members > MAX_MEMBERS:
        raise GenizahError(
            f"{path} unpacks to more than {MAX_TOTAL_BYTES // 2**30} GB or {MAX_MEMBERS:,} files."
            " Give an archive that holds only the files to be read."
        )


def _zip(path: Path, is_read: Test, max_bytes: int) -> Files:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        _check_size(path, len(members), sum(member.file_size for member in members))
        for member in members:
            if not member.is_dir() and is_read(member.filename):
                try:
                    data = archive.read(member) if member.file_size <= max_bytes else None
                except RuntimeError as error:  # A password, or an unknown compression.
                    raise GenizahError(
                        f"Cannot unpack {member.filename} from {path}. Unpack it yourself first."
                    ) from error
                yield member.filename, data


def _tar(path: Path, is_read: Test, max_bytes: int) -> Files:
    total = 0
    with tarfile.open(path, "r:*") as archive:
        for count, member in enumerate(archive, 1):
            total += member.size
            _check_size(path, count, total)
            if member.isfile() and is_read(name := posixpath.normpath(member.name)):
                yield name, _contents(archive, member) if member.size <= max_bytes else None
        _check_end(archive)


def _contents(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    """Read directly, since `extractfile` costs more than unpacking a small file does."""
    archive.fileobj.seek(member.offset_data)
    return archive.fileobj.read(member.size)


def _check_end(archive: tarfile.TarFile) -> None:
    """tarfile takes a missing or damaged header for the end. A true end is blocks of zeros."""
    stream = archive.fileobj
    if stream.tell() != archive.offset + tarfile.BLOCKSIZE or any(stream.read(2**20)):
        raise tarfile.ReadError("no end-of-archive marker")
