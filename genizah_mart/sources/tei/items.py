"""The items of a part as sentences, and which of its folios each sentence is said of."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from genizah_mart.sources.tei.folios import scopes
from genizah_mart.sources.tei.text import Element, name, text


class FolioText(NamedTuple):
    """All that a description says of some folios, and what of that it does not say of all."""

    folios: list[str]
    description: str
    own_text: str


class _Stretch(NamedTuple):
    """From `start` to the next stretch, a description speaks of `folios`."""

    start: int
    folios: list[str]


def item_texts(item: Element) -> Iterator[str]:
    """An item as sentences: its folios, its title and note, its paragraphs and its own items."""
    words = ""
    is_inner = name(item.getparent()) == "msItem"
    unsaid = {"textLang", "respStmt"} if is_inner else {"textLang", "respStmt", "locus"}
    for child in item:
        tag = name(child)
        if tag in {"msItem", "p"}:
            yield _closed(words)
            yield from item_texts(child) if tag == "msItem" else [_closed(text(child))]
            words = ""
        elif tag not in unsaid and (said := text(child)):
            words = f"{_closed(words) if said[0].isupper() else words} {said}".lstrip()
    yield _closed(words)


def _closed(words: str) -> str:
    return f"{words}." if words and unicodedata.category(words[-1])[0] in "LMN" else words


def folio_texts(part: Element, folios: list[str], description: str) -> Iterator[FolioText]:
    """What is said of all folios, and then of each set of which the same is said besides.

    Nothing, if the whole description is said of them all.
    """
    contents = part.find("{*}msContents")
    if contents is None or len(folios) < 2:
        return
    stretches = [_Stretch(0, folios), *_stretches(contents, folios, description, 0)]
    pieces: list[str] = []
    common = []
    by_folio = defaultdict(list)
    for stretch, following in pairwise([*stretches, _Stretch(len(description), [])]):
        words = description[stretch.start : following.start].strip(" ").removeprefix(". ")
        if any(map(str.isalnum, words)):
            if len(stretch.folios) == len(folios):
                common.append(len(pieces))
            else:
                for folio in stretch.folios:
                    by_folio[folio].append(len(pieces))
            pieces.append(_closed(words))
    alike = defaultdict(list)
    for folio in filter(by_folio.get, folios):
        alike[tuple(by_folio[folio])].append(folio)

    def said(numbers: list[int]) -> str:
        return " ".join(pieces[number] for number in sorted(numbers))

    if alike:
        yield FolioText(folios, said(common), said(common))
    for own, some in alike.items():
        yield FolioText(some, said([*common, *own]), said([*own]))


def _stretches(holder: Element, folios: list[str], description: str, at: int) -> Iterator[_Stretch]:
    """Where the folios change, within the words of `holder`, which start at `at`."""
    for child, own in scopes(holder, folios):
        if not len(child) or name(child) not in {"msItem", "note", "p"}:
            continue
        is_item = name(child) == "msItem"
        words = " ".join(filter(None, item_texts(child))) if is_item else text(child)
        if words and (start := description.find(words, at)) >= 0:
            at = start + len(words)
            yield _Stretch(start, own)
            yield from _stretches(child, own, description[:at], start)
            yield _Stretch(at, folios)
