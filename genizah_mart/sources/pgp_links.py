"""The links that PGP states: by a document's shelfmark, and in its description."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from genizah_mart.sources.characters import plain
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, RangeError, expand, members
from genizah_mart.sources.links import (
    MAX_LINKS_OF_ONE,
    MAX_SENTENCE_LENGTH,
    TOO_MANY,
    each_line_once,
)
from genizah_mart.sources.pgp_wording import pgp_statements
from genizah_mart.sources.raw import Link, Problem
from genizah_mart.sources.statements import sentences

# Every wording of a link holds one of these. Most descriptions hold none, and are passed over.
_CUES = (
    "join",
    "belong",
    "same ",
    "continu",
    " of this ",
    "is the ",
    "be the ",
    "ly the ",
    "be part",
    "is part",
    "ly part",
)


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
    fragments = {document.pgpid: document.fragment_ids for document in documents}
    bags = _bags(documents)
    found: list[Link | Problem] = []
    for document in documents:
        found += _shelfmark_links(file, document, bags)
        stated = list(islice(_stated_links(file, document, fragments), MAX_LINKS_OF_ONE + 1))
        too_many = Problem("pgp", file, document.line, TOO_MANY, document.fragment_ids[0])
        found += [too_many] if len(stated) > MAX_LINKS_OF_ONE else dict.fromkeys(stated)
    # Each of a register's many documents repeats its shelfmark.
    first: dict[tuple[object, ...], Link | Problem] = {}
    for row in each_line_once(found):
        first.setdefault(row[3:] if isinstance(row, Link) else row, row)
    yield from first.values()


def holds(whole: str, piece: str) -> bool:
    """Whether one classmark names a piece of another, as 28.79.4 does of 28.79."""
    return piece.startswith((f"{whole}.", f"{whole} "))


def _bags(documents: list[Document]) -> set[str]:
    """Classmarks whose pieces are in different joins, which they would chain together."""
    joins = defaultdict(set)
    for document in documents:
        if document.is_piece and len(document.fragment_ids) > 1:
            for id_ in document.fragment_ids:
                joins[id_].add(frozenset(document.fragment_ids))
    return {id_ for id_, each in joins.items() if frozenset.union(*each) not in each}


def _shelfmark_links(file: str, document: Document, bags: set[str]) -> Iterator[Link | Problem]:
    """Links from the first sure member of `A + B + C`, or of a range, to each other one."""
    shelfmark = plain(document.shelfmark)
    sentence = shelfmark[:MAX_SENTENCE_LENGTH]
    doubted, faults = bags.intersection(document.fragment_ids), []
    for written in shelfmark.split("+") if re.search(r"\+|\d ?[-–—] ?\d", shelfmark) else ():
        if not (ids := members(written)) and not re.fullmatch(r" ?[\d.]+[a-z]? ?", written):
            faults.append(f"'{written.strip()[:80]}' is not a full classmark.")
        doubted.update(ids if "?" in written else ())
        try:
            expand(written.strip()[:MAX_CLASSMARK_LENGTH])
        except RangeError as error:
            faults.append(str(error))
    for fault in faults:
        yield Problem("pgp", file, document.line, f"Unresolved citation: {fault}", sentence)
    first, *others = sorted(document.fragment_ids, key=doubted.__contains__)
    for other in others:
        kind = "uncertain" if other in doubted else "join"
        yield Link("pgp", file, document.line, first, other, kind, sentence)


def _stated_links(
    file: str, document: Document, fragments: Mapping[str, list[str]]
) -> Iterator[Link]:
    own = document.fragment_ids
    for sentence in sentences(document.description) if _has_cue(document.description) else ():
        if _has_cue(sentence.text):
            words = sentence.text.strip()[:MAX_SENTENCE_LENGTH]
            for kind, other in pgp_statements(sentence, set(own), fragments):
                if not any(holds(id_, other) or holds(other, id_) for id_ in own):
                    yield Link("pgp", file, document.line, own[0], other, kind, words)


def _has_cue(text: str) -> bool:
    lower = text.lower()
    return any(cue in lower for cue in _CUES)
