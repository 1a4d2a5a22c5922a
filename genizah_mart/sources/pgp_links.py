"""The links that PGP states: by a document's shelfmark, and in its description."""

from collections.abc import Iterator
from typing import NamedTuple

from genizah_mart.sources.characters import plain
from genizah_mart.sources.classmarks import members
from genizah_mart.sources.links import MAX_SENTENCE_LENGTH, each_line_once
from genizah_mart.sources.raw import Link, Problem


class Document(NamedTuple):
    """`is_piece` says that it lies on one of several pieces kept under one classmark."""

    pgpid: str
    line: int
    fragment_ids: list[str]
    shelfmark: str
    description: str
    is_piece: bool


def document_links(file: str, documents: list[Document]) -> Iterator[Link | Problem]:
    """Every document's links, and its problems as one."""
    for document in documents:
        yield from each_line_once([*_shelfmark_links(file, document)])


def _shelfmark_links(file: str, document: Document) -> Iterator[Link | Problem]:
    """Links from the first sure member of `A + B + C`, or of a range, to each other one."""
    shelfmark = plain(document.shelfmark)
    sentence = shelfmark[:MAX_SENTENCE_LENGTH]
    doubted = set()
    for written in shelfmark.split("+") if "+" in shelfmark else ():
        if "?" in written:
            doubted.update(members(written))
        if not members(written):
            reason = f"Unresolved citation: '{written.strip()[:80]}' is not a full classmark."
            yield Problem("pgp", file, document.line, reason, sentence)
    first, *others = sorted(document.fragment_ids, key=doubted.__contains__)
    for other in others:
        kind = "uncertain" if other in doubted else "join"
        yield Link("pgp", file, document.line, first, other, kind, sentence)
