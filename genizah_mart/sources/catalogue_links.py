"""The links that TEI records and PGP's shelfmarks state, between the fragments that they mean."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from genizah_mart.sources.characters import plain
from genizah_mart.sources.citations import RangeError, expand, other_libraries
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, normalise, shelf
from genizah_mart.sources.statements import find_statements
from genizah_mart.sources.tei import Passage, Record

MAX_LINKS_OF_ONE = 1000
MAX_SENTENCE_LENGTH = 1000

_RANGE = re.compile(r"\d[a-z]? ?[-–—] ?[\w.]+\W*$")
# T-S 12.34 is in the 12-inch glass. Another number there means that the series was left out.
_WITHOUT_SERIES = re.compile(r"T-S (?!(?:6|8|10|12|13|16|18|20|24|28|32)\.)(\d+\..*)")
_TOO_MANY = (
    f"More than {MAX_LINKS_OF_ONE:,} links are stated here, so none is used. Cite fewer fragments."
)


class Link(NamedTuple):
    """A row of `raw_catalogue_links`."""

    source: str
    file: str
    line: int
    fragment_id: str
    other_fragment_id: str
    kind: str
    sentence: str


class Problem(NamedTuple):
    """A row of `raw_unreadable_rows` or `raw_catalogue_problems`."""

    source: str
    file: str
    line: int | None
    reason: str
    content: str | None


class Holdings:
    """What the catalogue holds, as far as that decides what a citation means."""

    def __init__(self, fragment_ids: Iterable[str], bags: Iterable[str] = ()) -> None:
        self.ids = ids = frozenset(fragment_ids)
        self.bags = frozenset(bags)
        self.of_other_libraries = other_libraries(ids)
        self.folders = {shelf(id_).folder for id_ in ids} - ids
        self.record_of: dict[str, str] = {}
        for id_ in sorted(id_ for id_ in ids if re.search(r"\d-\d", id_)):
            with suppress(RangeError):  # Such a record is still found under its own classmark.
                self.record_of |= {part: id_ for part in expand(id_) if part not in ids}

    def record(self, cited: str) -> str:
        """The record that a cited id means, or that id itself if the catalogue lacks it."""
        if cited not in self.ids and (short := _WITHOUT_SERIES.fullmatch(cited)):
            choices = {f"T-S {series}{short[1]}" for series in ("AS ", "NS ", "Ar.")} & self.ids
            if len(choices) == 1:
                return choices.pop()
        return self.record_of.get(cited, cited)

    def link(self, stated: Link) -> Iterator[Link | Problem]:
        """`stated` between the records that it means, or why it means none."""
        first, other = self.record(stated.fragment_id), self.record(stated.other_fragment_id)
        sentence = stated.sentence[:MAX_SENTENCE_LENGTH]
        if folder := next((id_ for id_ in (first, other) if id_ in self.folders), None):
            source = "pgp" if stated.source == "pgp" else "tei"
            reason = f"Unresolved citation: {folder} is a whole folder, not a fragment."
            yield Problem(source, stated.file, stated.line, reason, sentence)
        elif first != other:
            # A bag of minute fragments holds pieces of many manuscripts, and as a member of a
            # join it would chain them all together.
            doubtful = stated.kind == "join" and (first in self.bags or other in self.bags)
            kind = "uncertain" if doubtful else stated.kind
            yield Link(stated.source, stated.file, stated.line, first, other, kind, sentence)


def fragment_links(file: str, record: Record, holdings: Holdings) -> Iterator[Link | Problem]:
    """The join of an `msFrag` to the first one of its manuscript."""
    if record.joined_to and (first := normalise(record.joined_to[:MAX_CLASSMARK_LENGTH])):
        words = f"{record.joined_to} and {record.classmark} are fragments of one manuscript."
        id_ = normalise(record.classmark)
        yield from holdings.link(Link("msFrag", file, record.line, id_, first, "join", words))


def stated_links(file: str, id_: str, record: Record, holdings: Holdings) -> list[Link | Problem]:
    """The links in a record's notes and summary, and its problems, one for each line."""
    stated = (row for p in record.passages for row in _passage_links(file, id_, p, holdings))
    found = list(islice(stated, MAX_LINKS_OF_ONE + 1))
    problems = record.problems
    if len(found) > MAX_LINKS_OF_ONE:
        found, problems = [], [*problems, _TOO_MANY]
    found += [Problem("tei", file, record.line, reason, record.classmark) for reason in problems]
    return _each_line_once(found)


def document_links(
    file: str, line: int, shelfmark: str, holdings: Holdings
) -> list[Link | Problem]:
    """Links from the first member of PGP's `A + B + C`, or of a range, to each other one."""
    shelfmark = plain(shelfmark)
    if "+" not in shelfmark and not _RANGE.search(shelfmark[-MAX_CLASSMARK_LENGTH:]):
        return []
    members: list[tuple[str, bool]] = []
    reasons = []
    for written in shelfmark.split("+"):
        try:
            members += [(id_, "?" in written) for id_ in _member_ids(written)]
        except (RangeError, _NoClassmarkError) as error:
            reasons.append(f"Unresolved citation: {error}")
        if len(members) + len(reasons) > MAX_LINKS_OF_ONE:
            members, reasons = [], [_TOO_MANY]
            break
    if len(members) > 1 and len({id_ for id_, _ in members}) == 1:
        reasons.append("The document joins a record to itself.")
    content = shelfmark[:MAX_SENTENCE_LENGTH]
    found: list[Link | Problem] = [Problem("pgp", file, line, why, content) for why in reasons]
    members.sort(key=lambda member: member[1])
    for other, doubted in members[1:]:
        kind = "uncertain" if doubted else "join"
        found += holdings.link(Link("pgp", file, line, members[0][0], other, kind, shelfmark))
    return _each_line_once(found)


class _NoClassmarkError(ValueError):
    pass


def _member_ids(written: str) -> list[str]:
    bare = written[: 2 * MAX_CLASSMARK_LENGTH]
    bare = re.sub(r"\((?:alt|\?)[^)]*\)|(?<=\w) ?\?\s*$", "", bare).strip()
    if "?" in bare or not re.search(r"\d", bare) or len(bare) > MAX_CLASSMARK_LENGTH:
        raise _NoClassmarkError(f"'{written.strip()[:80]}' is not a full classmark.")
    return expand(bare)


def _passage_links(
    file: str, id_: str, passage: Passage, holdings: Holdings
) -> Iterator[Link | Problem]:
    def problem(reason: str, sentence: str) -> Problem:
        content = sentence[:MAX_SENTENCE_LENGTH]
        return Problem("tei", file, passage.line, f"Unresolved citation: {reason}", content)

    own_sentence, cites_others = None, False
    for kind, cited, sentence, fault in find_statements(passage.text, holdings.of_other_libraries):
        cites_others |= cited != id_
        if passage.is_about_several:
            yield problem("it is said of a volume in parts. Move it to its msPart.", sentence)
        elif cited == id_:
            own_sentence = own_sentence or sentence
        elif cited:
            link = Link(passage.source, file, passage.line, id_, cited, kind, sentence)
            yield from holdings.link(link)
        else:
            yield problem(fault or "the link names no classmark of a known form.", sentence)
    if own_sentence and not cites_others:
        yield problem("the record cites its own classmark.", own_sentence)


def _each_line_once(found: list[Link | Problem]) -> list[Link | Problem]:
    """`found`, with the problems of each line made into one."""
    by_line: dict[int | None, list[Problem]] = {}
    for row in found:
        if isinstance(row, Problem):
            by_line.setdefault(row.line, []).append(row)
    merged = [
        problems[0]._replace(
            reason=" ".join(dict.fromkeys(problem.reason for problem in problems)),
            content=" ".join(dict.fromkeys(problem.content or "" for problem in problems)),
        )
        for problems in by_line.values()
    ]
    return [*(row for row in found if isinstance(row, Link)), *merged]
