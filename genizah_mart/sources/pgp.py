"""The Princeton Geniza Project's list of documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from genizah_mart.settings import Source
from genizah_mart.sources.characters import plain
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, members, normalise
from genizah_mart.sources.dates import Years, read_years, spanning
from genizah_mart.sources.links import MAX_LINKS_OF_ONE
from genizah_mart.sources.manifests import Listing, matched_manifests
from genizah_mart.sources.pgp_links import Document, document_links, holds
from genizah_mart.sources.raw import About, Alias, Fields, Member, Record, Refusal, Row
from genizah_mart.sources.tables import read_table

MAX_DESCRIPTION_LENGTH = 100_000

_ISO_DATE = r"(\d{3,4})(?:-\d\d){0,2}"
_ISO_PERIOD = re.compile(rf"{_ISO_DATE}(?:/{_ISO_DATE})?")
_PERSON = re.compile(r"\S (?:b\.?|bt\.?|ben|bat|bint|ibn) \S|^(?:ibn|ab[uū]) |maimonides$", re.I)


class _Row(NamedTuple):
    """The export's columns that are read. Only `shelfmark` must be there."""

    line: int
    shelfmark: str | None
    pgpid: str | None
    url: str | None
    iiif_urls: str | None
    fragment_urls: str | None
    multifragment: str | None
    side: str | None
    type: str | None
    tags: str | None
    description: str | None
    shelfmarks_historic: str | None
    languages_primary: str | None
    languages_secondary: str | None
    language_note: str | None
    doc_date_original: str | None
    doc_date_calendar: str | None
    doc_date_standard: str | None
    inferred_date_display: str | None
    inferred_date_standard: str | None
    origin: str | None
    location: str | None
    destination: str | None
    mentioned: str | None


class _Entry(NamedTuple):
    key: str
    fragment_ids: list[str]
    row: _Row


def read_pgp(source: Source) -> Iterator[Row]:
    """A record for each document, with its fragments' other names, manifests and links."""
    yield About("pgp", "Princeton Geniza Project", "CC BY-NC 4.0", is_public=True)
    file, columns = source.path.name, _Row._fields[1:]
    table = read_table(source.path, "pgp", columns, optional=columns[1:], encoding=source.encoding)
    yield {"raw_unreadable_rows": table.unreadable}
    entries, refusals = _entries(
        file, [_Row(*row) for row in table.rows.select(_Row._fields).rows()]
    )
    yield from refusals
    for key, ids, row in entries:
        yield Record(key, file, row.line, _fields(row))
        yield from (Member(key, id_) for id_ in ids)
    yield from _aliases(entries)
    listings = [
        Listing(row.line, ids, _items(row.iiif_urls), _items(row.fragment_urls))
        for _, ids, row in entries
        if row.iiif_urls
    ]
    yield from matched_manifests(file, listings)
    documents = [
        Document(key, row.line, ids, row.shelfmark or "", row.description or "", _is_piece(row))
        for key, ids, row in entries
    ]
    yield from document_links(file, documents)


def _entries(file: str, rows: list[_Row]) -> tuple[list[_Entry], list[Refusal]]:
    """The documents that can be used. One with no PGPID is known by its first fragment."""
    entries: dict[str, _Entry] = {}
    refusals = []
    n_unnumbered: Counter[str] = Counter()
    for row in rows:
        shelfmark = row.shelfmark or ""
        ids = members(shelfmark) if shelfmark.count("+") < MAX_LINKS_OF_ONE else None
        if ids is None or len(ids) > MAX_LINKS_OF_ONE:
            reason = f"More than {MAX_LINKS_OF_ONE:,} fragments are listed. Split the document."
        elif not ids:
            reason = "The shelfmark names no fragment. Give its classmark in full."
        elif len(row.description or "") > MAX_DESCRIPTION_LENGTH:
            reason = f"The description has over {MAX_DESCRIPTION_LENGTH:,} characters. Shorten it."
        elif (key := plain(row.pgpid or "")) in entries:
            reason = f"Duplicate PGPID: the document on line {entries[key].row.line} is used."
        else:
            # "T-S Misc.28.79 + T-S Misc.28.79.4" is one piece, named with the folder that holds it.
            ids = [id_ for id_ in ids if not any(holds(id_, other) for other in ids)]
            n_unnumbered[ids[0]] += not key
            key = key or f"{ids[0]}#{n_unnumbered[ids[0]]}"
            entries[key] = _Entry(key, ids, row)
            continue
        refusals.append(Refusal("pgp", file, row.line, reason, shelfmark[:MAX_CLASSMARK_LENGTH]))
    return list(entries.values()), refusals


def _fields(row: _Row) -> Fields:
    tags = _items(row.tags, ",")
    years, date_text = _date(row)
    notes = {
        "Side": row.side,
        "Piece": row.multifragment if _is_piece(row) else None,
        "Language": row.language_note,
        "Sent to": row.destination,
        "Places mentioned": row.mentioned,
    }
    return Fields(
        title=row.type,
        description=row.description,
        notes="\n".join(f"{name}: {note}" for name, note in notes.items() if note) or None,
        language=_listed(_items(row.languages_primary, ",") + _items(row.languages_secondary, ",")),
        year_from=years.first,
        year_to=years.last,
        date_text=date_text,
        place=_listed(_items(row.origin, ",") + _items(row.location, ",")),
        people=_listed([tag for tag in tags if _PERSON.search(tag)]),
        tags=_listed(tags),
        url=row.url if re.match(r"https?://", row.url or "") else None,
    )


def _date(row: _Row) -> tuple[Years, str | None]:
    """The date that the document bears, in PGP's conversion, or else the one that PGP infers."""
    original = " ".join(filter(None, (row.doc_date_original, row.doc_date_calendar)))
    if standard := row.doc_date_standard:
        return _years(standard), f"{original} ({standard} CE)" if original else f"{standard} CE"
    inferred = row.inferred_date_display or row.inferred_date_standard
    texts = [original, inferred and f"{inferred} (inferred)"]
    return _years(row.inferred_date_standard or inferred or ""), _listed(list(filter(None, texts)))


def _years(text: str) -> Years:
    """The years of ISO dates and periods, or of words. A bare number under 700 is no year CE."""
    dates = []
    for date in _items(text):
        period = _ISO_PERIOD.fullmatch(date)
        dates.append(read_years(f"{period[1]}/{period[2] or period[1]}" if period else date))
    return spanning(dates)


def _is_piece(row: _Row) -> bool:
    """Whether the document is on one of several pieces that are kept under one classmark."""
    return (row.multifragment or "no").lower() != "no"


def _aliases(entries: list[_Entry]) -> Iterator[Alias]:
    """Historic shelfmarks that mean one fragment. In a join, their last number tells which."""
    meanings = defaultdict(set)
    for _, ids, row in entries:
        for name in _items(row.shelfmarks_historic):
            if len(name) <= MAX_CLASSMARK_LENGTH and (number := _last_number(name)):
                owners = [id_ for id_ in ids if len(ids) == 1 or _last_number(id_) == number]
                meanings[normalise(name)].update(owners)
    current = {id_ for entry in entries for id_ in entry.fragment_ids}
    for alias, owners_of_alias in meanings.items():
        if len(owners_of_alias) == 1 and alias not in current:
            yield Alias(alias, *owners_of_alias)


def _last_number(text: str) -> str | None:
    return next(reversed(re.findall(r"\d+", text)), None)


def _items(cell: str | None, separator: str = ";") -> list[str]:
    return [item for part in cell.split(separator) if (item := part.strip())] if cell else []


def _listed(items: list[str]) -> str | None:
    return "; ".join(dict.fromkeys(items)) or None
