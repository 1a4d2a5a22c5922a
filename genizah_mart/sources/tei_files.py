"""The XML files of a folder or a tar archive, and their safe parsing."""

import lzma
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from lxml import etree

from genizah_mart.errors import GenizahError

MAX_FILE_BYTES = 64 * 2**20
MAX_TOTAL_BYTES = 8 * 2**30
MAX_MEMBERS = 2_000_000


class _NothingExternal(etree.Resolver):
    """Answers every request for a DTD with an empty one."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string("", context)


def xml_parser() -> etree.XMLParser:
    """A parser that loads nothing from outside. libxml2 itself refuses nesting beyond 256."""
    parser = etree.XMLParser(
        resolve_entities="internal",
        no_network=True,
        collect_ids=False,  # Real records have ids that are not valid XML names.
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_NothingExternal())
    return parser


def xml_files(path: Path) -> Iterator[tuple[str, bytes | None]]:
    """The name and bytes of each XML file at `path`. The bytes are None past the size limit."""
    if not path.exists():
        raise GenizahError(f"{path} does not exist. Check the path, or run `genizah-mart fetch`.")
    try:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                name = file.relative_to(path).as_posix()
                if _is_xml(name) and file.is_file():
                    yield name, _read(file)
        elif _is_xml(path.name):
            yield path.name, _read(path)
        else:
            yield from _members(path)
    except (tarfile.TarError, lzma.LZMAError, zlib.error, EOFError) as error:
        raise GenizahError(
            f"{path} is not a complete tar archive. Give a folder of TEI files, one .xml file or a"
            " tar archive; unpack a zip file first, and fetch a cut-off download again."
        ) from error
    except OSError as error:
        raise GenizahError(f"Cannot read {path}: {error}.") from error


def _is_xml(name: str) -> bool:
    file = PurePosixPath(name)
    hidden = any(part.startswith(".") and part != ".." for part in file.parts)
    return file.suffix.lower() in {".xml", ".tei"} and not hidden


def _read(file: Path) -> bytes | None:
    return file.read_bytes() if file.stat().st_size <= MAX_FILE_BYTES else None


def _members(path: Path) -> Iterator[tuple[str, bytes | None]]:
    total = 0
    with tarfile.open(path, "r:*") as archive:
        for count, member in enumerate(archive, 1):
            total += member.size
            if total > MAX_TOTAL_BYTES or count > MAX_MEMBERS:
                raise GenizahError(
                    f"{path} unpacks to more than {MAX_TOTAL_BYTES // 2**30} GB or"
                    f" {MAX_MEMBERS:,} files. Give an archive that holds only the TEI records."
                )
            if member.isfile() and _is_xml(member.name):
                stream = archive.extractfile(member) if member.size <= MAX_FILE_BYTES else None
                yield PurePosixPath(member.name).as_posix(), stream.read() if stream else None
        _check_end(archive)


def _check_end(archive: tarfile.TarFile) -> None:
    """tarfile takes a missing or damaged header for the end. A true end is blocks of zeros."""
    stream = archive.fileobj
    if stream.tell() != archive.offset + tarfile.BLOCKSIZE or any(stream.read(2**20)):
        raise tarfile.ReadError("no end-of-archive marker")
