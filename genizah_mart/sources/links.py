"""The links that a record states in its prose."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from typing import NamedTuple

from genizah_mart.sources.raw import Link, Problem
from genizah_mart.sources.statements import MENTION, find_statements

MAX_LINKS_OF_ONE = 1000
MAX_SENTENCE_LENGTH = 1000
MAX_PAIRS_OF_LIST = 5000
TOO_MANY = (
    f"More than {MAX_LINKS_OF_ONE:,} links are stated here, so none is used. Cite fewer fragments."
)


class Passage(NamedTuple):
    """A note or a summary, in which a cataloguer may state links. It has a paragraph a line."""

    source: str
    line: int
    text: str
    is_about_several: bool = False


class Speaker(NamedTuple):
    """The record whose prose is read: its kind of input, its file and its first fragment.

    `known` holds the ids of series that have no pattern, from `citations.other_libraries`.
    """

    kind: str
    file: str
    fragment_id: str
    known: frozenset[str] = frozenset()


def listed_pairs(fragment_ids: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Every pair of a list such as `A + B + C`, whatever its order.

    A long list gives only its first pairs. They name every member, so the SQL finds the same set.
    """
    ids = sorted(fragment_ids)
    return islice(combinations(ids, 2), max(MAX_PAIRS_OF_LIST, len(ids)))


def stated_links(
    speaker: Speaker, passages: Iterable[Passage], problems: Iterable[Problem] = ()
) -> list[Link | Problem]:
    """The links in a record's passages, and its problems, one for each line."""
    stated = (row for passage in passages for row in _passage_links(speaker, passage))
    found: list[Link | Problem] = []
    mentions: list[Link | Problem] = []
    for row in stated:
        kept = mentions if is_mention(row) else found
        kept += [row] if len(kept) <= MAX_LINKS_OF_ONE else []
        if len(found) > MAX_LINKS_OF_ONE:
            break
    if len(found) > MAX_LINKS_OF_ONE:
        found = [Problem(speaker.kind, speaker.file, found[0].line, TOO_MANY, speaker.fragment_id)]
    return each_line_once([*found, *mentions[:MAX_LINKS_OF_ONE], *problems])


def is_mention(row: Link | Problem) -> bool:
    """Mentions count against no limit on links, and those that cannot be used are no problem."""
    return isinstance(row, Link) and row.kind == MENTION


def _passage_links(speaker: Speaker, passage: Passage) -> Iterator[Link | Problem]:
    kind_of_input, file, id_, known = speaker

    def problem(reason: str, sentence: str) -> Problem:
        content = sentence[:MAX_SENTENCE_LENGTH]
        return Problem(kind_of_input, file, passage.line, f"Unresolved citation: {reason}", content)

    own_sentence, cites_others = None, False
    for kind, cited, sentence, fault in find_statements(passage.text, known):
        if kind == MENTION and (passage.is_about_several or cited == id_):
            continue
        cites_others |= cited != id_ and kind != MENTION
        if passage.is_about_several:
            yield problem("it is said of a volume in parts. Move it to its msPart.", sentence)
        elif cited == id_:
            own_sentence = own_sentence or sentence
        elif cited:
            words = sentence[:MAX_SENTENCE_LENGTH]
            yield Link(passage.source, file, passage.line, id_, cited, kind, words)
        else:
            yield problem(fault or "the link names no classmark of a known form.", sentence)
    if own_sentence and not cites_others:
        yield problem("the record cites its own classmark.", own_sentence)


def each_line_once(found: list[Link | Problem]) -> list[Link | Problem]:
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
