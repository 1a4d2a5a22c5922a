"""The links that PGP states: by a document's shelfmark, and in its description."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple

from genizah_mart.language.characters import plain
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, RangeError, expand, members
from genizah_mart.sources.links import (
    MAX_LINKS_OF_ONE,
    MAX_PAIRS_OF_LIST,
    MAX_SENTENCE_LENGTH,
    TOO_MANY,
    each_line_once,
    listed_pairs,
)
from genizah_mart.sources.pgp.wording import pgp_statements
from genizah_mart.sources.raw import Link, Problem
from genizah_mart.sources.statements import MENTION, Sentence, citing_sentences, loosely_cited

# Every wording of a link holds one of these. Most sentences hold none, and are passed over.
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
    """`is_piece` says that it lies on one of several pieces kept under one classmark.

    `all_members` is known only from `fragments.csv`. It adds the doubtful ones.
    """

    pgpid: str
    line: int
    fragment_ids: list[str]
    shelfmark: str
    description: str
    is_piece: bool
    all_members: list[str]


def document_links(file: str, documents: list[Document]) -> Iterator[Link | Problem]:
    """Every document's links, and its problems as one."""
    bags = _bags(documents)
    doubted = {document.pgpid: _doubted(document, bags) for document in documents}
    fragments = {
        pgpid: [id_ for id_ in ids if id_ not in doubted[pgpid]] or ids
        for pgpid, _, ids, *_ in documents
    }
    seen = set()
    for document in documents:
        own, doubts = fragments[document.pgpid], doubted[document.pgpid]
        citing = list(citing_sentences(document.description))
        links_said = _stated_links(file, document, citing, own, fragments)
        stated = list(islice(links_said, MAX_LINKS_OF_ONE + 1))
        problems = list(_shelfmark_problems(file, document))
        if len(stated) > MAX_LINKS_OF_ONE:
            stated = []
            problems.append(Problem("pgp", file, document.line, TOO_MANY, min(own)))
        yield from each_line_once([*problems])
        mentions = list(islice(_mentions(file, document, citing, own), MAX_LINKS_OF_ONE))
        for links in _shelfmark_links(file, document, doubts), stated, mentions:
            links = [_weighed(link, doubts) for link in dict.fromkeys(links)]
            # Each of a register's many documents repeats its shelfmark.
            if (said := frozenset(link[3:] for link in links)) not in seen:
                seen.add(said)
                yield from links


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


def _doubted(document: Document, bags: set[str]) -> set[str]:
    """The members that are bags, or have a question mark, or that the shelfmark leaves out."""
    queried = (written for written in document.shelfmark.split("+") if "?" in written)
    doubted = {id_ for written in queried for id_ in members(written)}
    doubted.update(id_ for id_ in document.fragment_ids if id_ in bags)
    own = set(document.fragment_ids)
    left_out = set(document.all_members) - own
    return doubted & own | {id_ for id_ in left_out if not any(holds(id_, each) for each in own)}


def _weighed(link: Link, doubted: set[str]) -> Link:
    is_doubted = not doubted.isdisjoint((link.fragment_id, link.other_fragment_id))
    return link._replace(kind="uncertain") if link.kind == "join" and is_doubted else link


def _shelfmark_problems(file: str, document: Document) -> Iterator[Problem]:
    shelfmark = plain(document.shelfmark)
    faults = []
    for written in shelfmark.split("+") if re.search(r"\+|\d ?[-–—] ?\d", shelfmark) else ():
        if not members(written) and not re.fullmatch(r" ?[\d.]+[a-z]? ?", written):
            faults.append(f"'{written.strip()[:80]}' is not a full classmark.")
        try:
            expand(written.strip()[:MAX_CLASSMARK_LENGTH])
        except RangeError as error:
            faults.append(str(error))
    for fault in faults:
        sentence = shelfmark[:MAX_SENTENCE_LENGTH]
        yield Problem("pgp", file, document.line, f"Unresolved citation: {fault}", sentence)


def _shelfmark_links(file: str, document: Document, doubted: set[str]) -> list[Link]:
    """Links among the members of `A + B + C`, or of a range."""
    sure = sorted(set(document.fragment_ids) - doubted)
    in_doubt = islice(product(sure, sorted(doubted)), MAX_PAIRS_OF_LIST)
    pairs = (*listed_pairs(sure), *in_doubt, *listed_pairs(doubted))
    left_out = (f"{id_} (?)" for id_ in sorted(doubted.difference(document.fragment_ids)))
    sentence = " + ".join([plain(document.shelfmark), *left_out])[:MAX_SENTENCE_LENGTH]
    return [Link("pgp", file, document.line, *pair, "join", sentence) for pair in pairs]


def _stated_links(
    file: str,
    document: Document,
    citing: list[Sentence],
    speakers: list[str],
    fragments: Mapping[str, list[str]],
) -> Iterator[Link]:
    """What a description says of another fragment, it says of that and each of `speakers`."""
    own = document.fragment_ids
    for sentence in citing:
        if _has_cue(sentence.text):
            words = sentence.text.strip()[:MAX_SENTENCE_LENGTH]
            for kind, other in pgp_statements(sentence, set(own), fragments):
                if not any(holds(id_, other) or holds(other, id_) for id_ in own):
                    for id_ in speakers:
                        yield Link("pgp", file, document.line, id_, other, kind, words)


def _mentions(
    file: str, document: Document, citing: list[Sentence], speakers: list[str]
) -> Iterator[Link]:
    """All that a description cites. The SQL drops those of which the sentence says more."""
    for sentence in citing:
        words = sentence.text.strip()[:MAX_SENTENCE_LENGTH]
        cited = [id_ for each in sentence.citations for id_ in each.fragment_ids]
        for other, id_ in product(cited + loosely_cited(sentence), speakers):
            yield Link("pgp", file, document.line, id_, other, MENTION, words)


def _has_cue(text: str) -> bool:
    lower = text.lower()
    return any(cue in lower for cue in _CUES)
