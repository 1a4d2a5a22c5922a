"""The XML files of a folder or an archive, and their safe parsing."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lxml import etree

from genizah_mart.sources.folders.archives import walk
from genizah_mart.sources.folders.unread_files import is_known

MAX_FILE_BYTES = 64 * 2**20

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

    def is_own(self, file: str) -> bool:
        """Whether a file of another kind serves the repository, as its schemas and README do."""
        return self.is_beside(file) and self.n_drafts() > 0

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


def xml_files(path: Path, unread: list[str]) -> Iterator[tuple[str, bytes | None]]:
    """The name and bytes of each XML file at `path`. The bytes are None past the size limit.

    The names of the other files are added to `unread`.
    """
    return walk(path, partial(is_known, "tei"), "TEI files", MAX_FILE_BYTES, unread)
