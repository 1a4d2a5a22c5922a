"""A library's catalogue of TEI manuscript descriptions."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from genizah_mart.errors import GenizahError, UnreadableError
from genizah_mart.settings import Source
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, library, normalise
from genizah_mart.sources.classmarks.citations import other_libraries
from genizah_mart.sources.folders.unread_files import first_of, refuse_unread
from genizah_mart.sources.links import MAX_SENTENCE_LENGTH, Speaker, listed_pairs, stated_links
from genizah_mart.sources.raw import Alias, Item, Link, Member, Problem, Record, Refusal, Row
from genizah_mart.sources.tei.files import MAX_FILE_BYTES, Repository, xml_files, xml_parser
from genizah_mart.sources.tei.header import Headers
from genizah_mart.sources.tei.records import MAX_RECORD_LENGTH, Description, read_records
from genizah_mart.sources.tei.references import CitedParts, Part
from genizah_mart.support.progress import log

MAX_FRAGMENTS = 2_000_000
_DIGIT = re.compile(r"\d")
_NO_DESCRIPTION = "The file has no msDesc, so it describes nothing."


class _KeyedRecord(NamedTuple):
    """A record with its key, and the classmarks of the fragments that it covers, by id."""

    file: str
    key: str
    members: dict[str, str]
    record: Description


def read_catalogue(source: Source) -> Iterator[Row]:
    """The records of a TEI folder, file or tar archive, and the links that they state."""
    headers = Headers()
    entries, unreadable = _read_tei(source, headers)
    used, duplicates = _first_of_each(entries)
    yield from (Refusal(*problem) for problem in (*unreadable, *duplicates))
    sample = used[:: len(used) // 100 + 1]
    holders = Counter(library(next(iter(entry.members))) for entry in sample)
    yield headers.about(holders.most_common(1)[0][0] if holders else None)
    ids = {id_ for entry in used for id_ in entry.members}
    known = other_libraries(ids)
    parts = {e.key: Part(e.record.leaves, list(e.members)) for e in used if e.record.leaves}
    shelves = CitedParts(parts.values())
    for entry in used:
        file, key, members, record = entry
        yield Record(key, file, record.line, record.fields)
        yield from (Member(key, id_, classmark) for id_, classmark in members.items())
        yield from _items(entry)
        yield from _joined_fragments(entry)
        speaker = Speaker("tei", file, next(iter(members)), known)
        problems = [Problem("tei", file, record.line, p, record.classmark) for p in record.problems]
        # Every classmark has a number, and most notes have none.
        passages = [passage for passage in record.passages if _DIGIT.search(passage.text)]
        for row in stated_links(speaker, passages, problems) if passages or problems else ():
            if not isinstance(row, Link):
                yield row
            elif row.other_fragment_id not in members:
                speakers = members if record.fragments else [row.fragment_id]
                yield from (row._replace(fragment_id=id_) for id_ in speakers)
        if part := parts.get(key):
            yield from shelves.links(part, speaker)
            # "MS. Heb. c. 20/D" can only mean the part, where "c. 20/4" means the folio.
            is_lettered = any(map(str.isalpha, part.leaves.label))
            if is_lettered and (id_ := normalise(record.classmark)) not in ids:
                yield Alias(id_, shelves.anchor(part), "part")


def _items(entry: _KeyedRecord) -> Iterator[Item]:
    if leaves := entry.record.leaves:
        ids = dict(zip(leaves.folios, entry.members, strict=False))
        for number, (folios, *texts) in enumerate(entry.record.folio_texts):
            yield Item(entry.key, number, [ids[folio] for folio in folios], *texts)


def _joined_fragments(entry: _KeyedRecord) -> Iterator[Link]:
    if entry.record.fragments:
        *others, last = sorted(entry.members.values())
        words = f"{', '.join(others)} and {last} are fragments of one manuscript."
        words = words[:MAX_SENTENCE_LENGTH]
        for pair in listed_pairs(entry.members):
            yield Link("msFrag", entry.file, entry.record.line, *pair, "join", words)


def _read_tei(source: Source, headers: Headers) -> tuple[list[_KeyedRecord], list[Problem]]:
    path, parser, repository, unread = source.path, xml_parser(), Repository(), list[str]()
    found: list[_KeyedRecord | Problem] = []
    n_fragments = 0
    for file, data in xml_files(path, unread):
        repository.add(file)
        for row in () if repository.is_draft(file) else _read_file(file, data, parser, headers):
            found.append(row)
            n_fragments += len(row.members) if isinstance(row, _KeyedRecord) else 0
            if n_fragments > MAX_FRAGMENTS:
                raise GenizahError(
                    f"{file}: the records in {path} cover more than {MAX_FRAGMENTS:,} fragments."
                    " Look for loci that run too far."
                )
    if n_drafts := repository.n_drafts():
        log.info("Left out %s drafts under working/ in %s", f"{n_drafts:,}", path)
    found = [row for row in found if _is_catalogue(row, repository)]
    found.sort(key=lambda row: row.file)
    entries = [row for row in found if isinstance(row, _KeyedRecord)]
    problems = [row for row in found if isinstance(row, Problem)]
    others = [refuse_unread(source, file) for file in unread if not repository.is_own(file)]
    if not found:
        raise GenizahError(
            f"{path} holds no .xml files. Give the folder or archive of records.{first_of(others)}"
        )
    if len(problems) > len(entries):
        first = problems[0]
        place = f"{first.file}, line {first.line}" if first.line else first.file
        raise UnreadableError(
            f"{len(problems):,} of the {len(found):,} records in {path} cannot be read."
            f" The first is {place}: {first.reason}",
            (problem._asdict() for problem in problems),
        )
    return entries, [*problems, *others]


def _is_catalogue(row: _KeyedRecord | Problem, repository: Repository) -> bool:
    """A repository also holds drafts, lists of persons and the like."""
    is_other = isinstance(row, Problem) and row.reason == _NO_DESCRIPTION
    return not (repository.is_draft(row.file) or (is_other and repository.is_beside(row.file)))


def _read_file(
    file: str, data: bytes | None, parser: etree.XMLParser, headers: Headers
) -> Iterator[_KeyedRecord | Problem]:
    if data is None:
        reason = f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Split it into records."
        yield Problem("tei", file, 1, reason, None)
        return
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        reason = f"The file is not well-formed, self-contained XML ({error.msg}). Mend it there."
        yield Problem("tei", file, error.lineno or 1, reason, None)
        return
    is_empty = True
    for record in read_records(root):
        is_empty = False
        yield _entry(file, record)
    if is_empty:
        yield Problem("tei", file, 1, _NO_DESCRIPTION, None)
    else:
        headers.add(root)


def _entry(file: str, record: Description) -> _KeyedRecord | Problem:
    length = sum(len(value) for value in record.fields if type(value) is str)
    id_ = _id(record.classmark)
    members = _members(record, id_) if id_ else {}
    if not members:
        reason = "The record has no usable classmark. Give it one in msIdentifier/idno."
    elif max(length, sum(len(p.text) for p in record.passages)) > MAX_RECORD_LENGTH:
        reason = f"The record has more than {MAX_RECORD_LENGTH:,} characters. Shorten it."
    else:
        return _KeyedRecord(file, _key(record, id_), members, record)
    return Problem(
        "tei", file, record.line, reason, record.classmark[:MAX_CLASSMARK_LENGTH] or None
    )


def _id(classmark: str) -> str:
    return normalise(classmark) if len(classmark) <= MAX_CLASSMARK_LENGTH else ""


def _members(record: Description, id_: str) -> dict[str, str]:
    if record.leaves and record.leaves.folios:
        folios = (f"{record.leaves.volume.classmark}/{folio}" for folio in record.leaves.folios)
        return {normalise(classmark): classmark for classmark in folios}
    if record.fragments:
        return {own: classmark for classmark in record.fragments if (own := _id(classmark))}
    return {id_: record.classmark}


def _key(record: Description, id_: str) -> str:
    """A part's differs from its namesake folio's, and an `msFrag`'s from its own `msDesc`'s."""
    if record.leaves and record.leaves.label:
        return (
            f"{normalise(record.leaves.volume.classmark)} (part {record.leaves.label.strip(' /')})"
        )
    key = f"{id_} (whole)" if record.fragments else id_
    return f"{key} (in {_id(record.within)})" if record.within else key


def _first_of_each(entries: list[_KeyedRecord]) -> tuple[list[_KeyedRecord], list[Problem]]:
    first: dict[str, _KeyedRecord] = {}
    duplicates = []
    for entry in entries:
        used = first.setdefault(entry.key, entry)
        if used is not entry:
            reason = f"Duplicate classmark: the record in {used.file} is used."
            line, classmark = entry.record.line, entry.record.classmark
            duplicates.append(Problem("tei", entry.file, line, reason, classmark))
    return list(first.values()), duplicates
