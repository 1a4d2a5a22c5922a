"""A library's catalogue of TEI manuscript descriptions."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from genizah_mart.errors import GenizahError
from genizah_mart.settings import Source
from genizah_mart.sources.citations import other_libraries
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, normalise
from genizah_mart.sources.links import Speaker, stated_links
from genizah_mart.sources.raw import Link, Member, Problem, Record, Refusal, Row
from genizah_mart.sources.tei import Description, read_records
from genizah_mart.sources.tei_files import MAX_FILE_BYTES, xml_files, xml_parser

MAX_RECORD_LENGTH = 100_000


class _Entry(NamedTuple):
    file: str
    fragment_id: str
    record: Description


def read_catalogue(source: Source) -> Iterator[Row]:
    """The records of a TEI folder, file or tar archive, and the links that they state."""
    entries, unreadable = _read_tei(source.path)
    used, duplicates = _first_of_each(entries)
    yield from (Refusal(*problem) for problem in (*unreadable, *duplicates))
    for file, id_, record in entries:
        if record.joined_to and (first := normalise(record.joined_to[:MAX_CLASSMARK_LENGTH])):
            words = f"{record.joined_to} and {record.classmark} are fragments of one manuscript."
            yield Link("msFrag", file, record.line, id_, first, "join", words)
    known = other_libraries(entry.fragment_id for entry in used)
    for file, id_, record in used:
        yield Record(id_, file, record.line, record.fields)
        yield Member(id_, id_, record.classmark)
        problems = [Problem("tei", file, record.line, p, record.classmark) for p in record.problems]
        yield from stated_links(Speaker("tei", file, id_, known), record.passages, problems)


def _read_tei(path: Path) -> tuple[list[_Entry], list[Problem]]:
    parser = xml_parser()
    found = [row for file, data in xml_files(path) for row in _read_file(file, data, parser)]
    found.sort(key=lambda row: row.file)
    entries = [row for row in found if isinstance(row, _Entry)]
    problems = [row for row in found if isinstance(row, Problem)]
    if not found:
        raise GenizahError(f"{path} holds no .xml files. Give the folder or archive of records.")
    if len(problems) > len(entries):
        first = problems[0]
        place = f"{first.file}, line {first.line}" if first.line else first.file
        raise GenizahError(
            f"{len(problems):,} of the {len(found):,} records in {path} cannot be read."
            f" The first is {place}: {first.reason}"
        )
    return entries, problems


def _read_file(
    file: str, data: bytes | None, parser: etree.XMLParser
) -> Iterator[_Entry | Problem]:
    if data is None:
        reason = f"The file is larger than {MAX_FILE_BYTES // 2**20} MB. Split it into records."
        yield Problem("tei", file, 1, reason, None)
        return
    try:
        records = list(read_records(etree.fromstring(data.lstrip(), parser)))
    except etree.XMLSyntaxError as error:
        reason = f"The file is not well-formed, self-contained XML ({error.msg}). Mend it there."
        yield Problem("tei", file, error.lineno or 1, reason, None)
        return
    if not records:
        yield Problem("tei", file, 1, "The file has no msDesc, so it describes nothing.", None)
    for record in records:
        length = sum(len(value) for value in record.fields if isinstance(value, str))
        id_ = normalise(record.classmark) if len(record.classmark) <= MAX_CLASSMARK_LENGTH else ""
        if not id_:
            reason = "The record has no usable classmark. Give it one in msIdentifier/idno."
        elif max(length, sum(len(p.text) for p in record.passages)) > MAX_RECORD_LENGTH:
            reason = f"The record has more than {MAX_RECORD_LENGTH:,} characters. Shorten it."
        else:
            yield _Entry(file, id_, record)
            continue
        content = record.classmark[:MAX_CLASSMARK_LENGTH] or None
        yield Problem("tei", file, record.line, reason, content)


def _first_of_each(entries: list[_Entry]) -> tuple[list[_Entry], list[Problem]]:
    """The first record of each classmark. An `msFrag` yields to a description of its own."""
    first: dict[str, _Entry] = {}
    duplicates = []
    for entry in sorted(entries, key=lambda entry: entry.record.joined_to is not None):
        used = first.setdefault(entry.fragment_id, entry)
        if used is not entry:
            reason = f"Duplicate classmark: the record in {used.file} is used."
            line, classmark = entry.record.line, entry.record.classmark
            duplicates.append(Problem("tei", entry.file, line, reason, classmark))
    return list(first.values()), duplicates
