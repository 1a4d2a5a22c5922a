"""The catalogue source: TEI manuscript descriptions, and the joins in PGP's shelfmarks."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, get_args, get_type_hints

import polars as pl
from lxml import etree

from genizah_mart.errors import GenizahError
from genizah_mart.progress import log
from genizah_mart.sources.catalogue_links import (
    Holdings,
    Link,
    Problem,
    document_links,
    fragment_links,
    stated_links,
)
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, normalise, shelf, sort_key
from genizah_mart.sources.raw import RawTables, unreadable_rows
from genizah_mart.sources.tables import read_table
from genizah_mart.sources.tei import Fields, Record, read_records
from genizah_mart.sources.tei_files import MAX_FILE_BYTES, xml_files, xml_parser

MAX_RECORD_LENGTH = 100_000
MAX_LINKS = 500_000

_BAG = re.compile(r"(?i)(\S+ ){0,2}minute fragments")


class _Entry(NamedTuple):
    file: str
    fragment_id: str
    record: Record


def read_catalogue(tei: Path, pgp: Path | None = None) -> RawTables:
    """The raw tables of a TEI folder, file or tar archive, and of PGP's documents.csv."""
    # PGP's file is read first because a fault in it shows at once.
    documents = read_table(pgp, "pgp", text=["shelfmark"]) if pgp else None
    log.info("Reading TEI records from %s", tei)
    entries, unreadable = _read_tei(tei)
    used, duplicates = _first_of_each(entries)
    bags = (id_ for _, id_, record in used if _BAG.match(record.fields.summary or ""))
    holdings = Holdings((entry.fragment_id for entry in used), bags)
    found: list[Iterable[Link | Problem]] = [
        duplicates,
        (row for file, _, record in entries for row in fragment_links(file, record, holdings)),
        (row for entry in used for row in stated_links(*entry, holdings)),
    ]
    unreadable_frames = [unreadable_rows(unreadable)]
    if pgp and documents:
        found.append(_pgp_links(pgp, documents.rows, holdings))
        unreadable_frames.append(documents.unreadable)
    links = _link_tables(chain.from_iterable(found), unreadable_frames)
    return {"raw_tei_records": _records_frame(used), **links}


def read_pgp(pgp: Path, fragment_ids: Iterable[str]) -> RawTables:
    """The raw tables of PGP's documents.csv alone, for a source with these normalised ids."""
    documents = read_table(pgp, "pgp", text=["shelfmark"])
    found = _pgp_links(pgp, documents.rows, Holdings(fragment_ids))
    return _link_tables(found, [documents.unreadable])


def _pgp_links(pgp: Path, rows: pl.DataFrame, holdings: Holdings) -> Iterator[Link | Problem]:
    for line, shelfmark in rows.select("line", "shelfmark").iter_rows():
        yield from document_links(pgp.name, line, shelfmark or "", holdings)


def _link_tables(found: Iterable[Link | Problem], unreadable: list[pl.DataFrame]) -> RawTables:
    links: list[Link] = []
    problems = []
    for row in found:
        if isinstance(row, Problem):
            problems.append(row)
        elif len(links) < MAX_LINKS:
            links.append(row)
        else:
            raise GenizahError(
                f"{row.file}, line {row.line}: the sources state more than {MAX_LINKS:,} links."
                " Look for long ranges of classmarks that are cited by mistake."
            )
    schema = dict.fromkeys(Link._fields, pl.String) | {"line": pl.Int64}
    return {
        "raw_catalogue_links": pl.DataFrame(links, schema=schema, orient="row"),
        "raw_catalogue_problems": unreadable_rows(problems),
        "raw_unreadable_rows": pl.concat(unreadable),
    }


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


def _records_frame(entries: list[_Entry]) -> pl.DataFrame:
    rows = [
        (file, record.line, id_, record.classmark, *shelf(id_), sort_key(id_), *record.fields)
        for file, id_, record in entries
    ]
    place = {"file": str, "line": int, "fragment_id": str, "classmark": str, "collection": str}
    place |= {"folder": str, "shelf_position": int, "sort_key": str}
    fields = {field: get_args(hint)[0] for field, hint in get_type_hints(Fields).items()}
    return pl.DataFrame(rows, schema=place | fields, orient="row")
