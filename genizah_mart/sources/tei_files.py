"""The XML files of a folder or a tar archive, and their safe parsing."""

import lzma
import posixpath
import re
import tarfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from genizah_mart.errors import GenizahError

MAX_FILE_BYTES = 64 * 2**20
MAX_TOTAL_BYTES = 8 * 2**30
MAX_MEMBERS = 2_000_000

_HIDDEN = re.compile(r"(?:^|/)\.(?!\.?/)")
_IN_REPOSITORY = re.compile(r"(?P<top>(?:[^/]+/)??)(?P<folder>collections|working)/")


class _NothingExternal(etree.Resolver):
    """Answers every request for a DTD with an empty one."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string("", context)


class Repository:
    """The Bodleian's layout: records under `collections/`, beside drafts under `working/`."""

    def __init__(self) -> None:
        self._tops: set[str] = set()
        self._working: Counter[str] = Counter()

    def add(self, file: str) -> None:
        if found := _IN_REPOSITORY.match(file):
            if found["folder"] == "collections":
                self._tops.add(found["top"])
            else:
                self._working[found["top"]] += 1

    def is_draft(self, file: str) -> bool:
        return any(file.startswith(f"{top}working/") for top in self._tops)

    def is_beside(self, file: str) -> bool:
        """Whether a file is in a repository, but not among its records."""
        tops = (top for top in self._tops if file.startswith(top))
        return any(not file.startswith(f"{top}collections/") for top in tops)

    def n_drafts(self) -> int:
        return sum(self._working[top] for top in self._tops)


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
    return name.lower().endswith((".xml", ".tei")) and not _HIDDEN.search(name)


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
                yield posixpath.normpath(member.name), _contents(archive, member)
        _check_end(archive)


def _contents(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes | None:
    """Read directly, since `extractfile` costs more than unpacking a small record does."""
    if member.size > MAX_FILE_BYTES:
        return None
    archive.fileobj.seek(member.offset_data)
    return archive.fileobj.read(member.size)


def _check_end(archive: tarfile.TarFile) -> None:
    """tarfile takes a missing or damaged header for the end. A true end is blocks of zeros."""
    stream = archive.fileobj
    if stream.tell() != archive.offset + tarfile.BLOCKSIZE or any(stream.read(2**20)):
        raise tarfile.ReadError("no end-of-archive marker")
