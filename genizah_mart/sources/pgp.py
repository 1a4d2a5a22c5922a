"""The Princeton Geniza Project's list of documents."""

import re
from collections.abc import Iterator

from genizah_mart.settings import Source
from genizah_mart.sources.characters import plain
from genizah_mart.sources.citations import RangeError, expand
from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH
from genizah_mart.sources.links import (
    MAX_LINKS_OF_ONE,
    MAX_SENTENCE_LENGTH,
    TOO_MANY,
    each_line_once,
)
from genizah_mart.sources.raw import About, Link, Problem, Row
from genizah_mart.sources.tables import read_table

_RANGE = re.compile(r"\d[a-z]? ?[-–—] ?[\w.]+\W*$")


def read_pgp(source: Source) -> Iterator[Row]:
    yield About("pgp", "Princeton Geniza Project", "CC BY-NC 4.0", is_public=True)
    rows, unreadable = read_table(source.path, "pgp", ["shelfmark"], encoding=source.encoding)
    yield {"raw_unreadable_rows": unreadable}
    for line, shelfmark in rows.select("line", "shelfmark").iter_rows():
        yield from _document_links(source.path.name, line, shelfmark or "")


def _document_links(file: str, line: int, shelfmark: str) -> list[Link | Problem]:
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
            members, reasons = [], [TOO_MANY]
            break
    if len(members) > 1 and len({id_ for id_, _ in members}) == 1:
        reasons.append("The document joins a record to itself.")
    content = shelfmark[:MAX_SENTENCE_LENGTH]
    found: list[Link | Problem] = [Problem("pgp", file, line, why, content) for why in reasons]
    members.sort(key=lambda member: member[1])
    for other, doubted in members[1:]:
        kind = "uncertain" if doubted else "join"
        found.append(Link("pgp", file, line, members[0][0], other, kind, content))
    return each_line_once(found)


class _NoClassmarkError(ValueError):
    pass


def _member_ids(written: str) -> list[str]:
    bare = written[: 2 * MAX_CLASSMARK_LENGTH]
    bare = re.sub(r"\((?:alt|\?)[^)]*\)|(?<=\w) ?\?\s*$", "", bare).strip()
    if "?" in bare or not re.search(r"\d", bare) or len(bare) > MAX_CLASSMARK_LENGTH:
        raise _NoClassmarkError(f"'{written.strip()[:80]}' is not a full classmark.")
    return expand(bare)
