"""The parts of a bound volume: their folios, their prose, and the names that they are cited by."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple

from genizah_mart.sources.tei.folios import scopes
from genizah_mart.sources.tei.text import XML_ID, Element, name, paragraphs, text

# In `Prose`, a `ref` stands as OPEN, its targets, WORDS, its words, CLOSE: all non-characters.
OPEN, WORDS, CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"

_INDEX_ENTRIES = "{*}teiHeader/{*}profileDesc//{*}keywords/{*}term/{*}ref"

Key = tuple[str, ...]


class Volume(NamedTuple):
    """`key` opens the targets that point into it, and `number` is Neubauer and Cowley's."""

    classmark: str
    key: Key
    number: str | None


class Prose(NamedTuple):
    """A title, note or paragraph, and the folios that it speaks of."""

    source: str
    line: int
    text: str
    folios: list[str]


class VolumePart(NamedTuple):
    """A part of a volume, or all of one. `items` has the folios of each lettered item."""

    volume: Volume
    label: str
    xml_id: str
    folios: list[str]
    items: dict[Key, list[str]]
    prose: list[Prose]


def key(words: str) -> Key:
    """`#MS_Heb_b_13_07a` and `MS Heb b 13/7.A` alike, as words and numbers."""
    found = re.findall(r"\d+|[^\W\d_]+", words.lower())
    return tuple(word.lstrip("0") or "0" for word in found)


def label_keys(label: str) -> list[Key]:
    """What a part is cited by. One that is labelled `3,4` answers to each number too."""
    numbers = re.fullmatch(r"\W*(\d+),(\d+)", label)
    return [key(label), *(map(key, numbers.groups()) if numbers else ())]


def read_volume(description: Element, classmark: str) -> Volume:
    sources = description.iterfind("{*}additional//{*}source")
    numbers = (re.search(r"Neubauer.{0,200}?\bNo\. (\d{1,4})\b", text(s)) for s in sources)
    number = next((found[1] for found in numbers if found), None)
    return Volume(classmark, key(description.get(XML_ID) or classmark), number)


def read_leaves(part: Element, volume: Volume, label: str, folios: list[str]) -> VolumePart:
    items = {
        key(item.get("n")): own
        for outer in part.iterfind("{*}msContents/{*}msItem")
        for item, own in scopes(outer, folios)
        if name(item) == "msItem" and item.get("n")
    }
    sections = part.iterchildren("{*}msContents", "{*}physDesc")
    prose = [found for section in sections for found in _prose(section, folios)]
    return VolumePart(volume, label, part.get(XML_ID, ""), folios, items, prose)


def index_terms(
    description: Element, volume: Volume, labels: Iterable[str]
) -> defaultdict[str, list[Element]]:
    """The entries of the header's index that point at each part, by its label."""
    by_key = {volume.key + own: label for label in labels for own in label_keys(label)}
    terms = defaultdict(list)
    for ref in description.getroottree().iterfind(_INDEX_ENTRIES):
        for target in map(key, ref.get("target", "").split()):
            starts = (target[:n] for n in range(min(len(target), 20), 0, -1))
            if (found := next((start for start in starts if start in by_key), None)) is not None:
                terms[by_key[found]].append(ref)
    return terms


def unmarked(prose: str) -> str:
    """Prose as it reads."""
    return re.sub(f"{OPEN}[^{WORDS}]*{WORDS}|{CLOSE}", "", prose) if OPEN in prose else prose


def _prose(holder: Element, folios: list[str]) -> Iterator[Prose]:
    for child, own in scopes(holder, folios):
        tag = name(child)
        if tag in {"title", "note", "p", "summary"}:
            if words := "\n".join(paragraphs(_marked(child))):
                source = "summary" if tag == "summary" else "note"
                yield Prose(source, child.sourceline, words, own)
        elif len(child):
            yield from _prose(child, own)


def _marked(element: Element) -> Element:
    if not len(element) or next(element.iter("{*}ref"), None) is None:
        return element
    element = deepcopy(element)
    for ref in element.iter("{*}ref"):
        if (targets := ref.get("target", "").split()) and "://" not in targets[0]:
            ref.text = f"{OPEN}{'|'.join(targets)}{WORDS}{(ref.text or '').lstrip()}"
            ref.tail = CLOSE + (ref.tail or "")
    return element
