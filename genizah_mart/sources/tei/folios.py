"""The folios that a part of a volume covers, from its `locus` elements."""

import re
from collections.abc import Iterable, Iterator

from genizah_mart.sources.tei.text import Element, name, text

MAX_FOLIOS = 2000

# A side and a mark such as "(bis)" leave the number as it is, as in the lists of manifests.
# A star makes another leaf.
_FOLIO = re.compile(r"(?:f(?:ols?|f)?\.? ?)?0*(\d{1,5})(?!\d)(\*?)", re.IGNORECASE)
_ONE = r"\d{1,5}(?!\d)\*?(?:\(\w{1,3}\))?[abrv]?"
FOLIO_LIST = rf"(?i:f(?:ol(?:io)?s?|f))\.? ?{_ONE}(?:(?: ?[-–] ?| to |, ?| and ){_ONE})*"
_LIST = re.compile(FOLIO_LIST)
_MEMBER = re.compile(rf"({_ONE})(?:(?: ?[-–] ?| to )({_ONE}))?")
_PHOTOGRAPH = re.compile(r"_(\d{1,4})[abrv]?\.\w+$")


class FolioError(ValueError):
    """A `locus` that cannot be written out. The message says why."""


def part_folios(part: Element) -> list[str]:
    """The folios of a part's outermost items that name any, or else those that its prose names."""
    contents = part.find("{*}msContents")
    if contents is None:
        return []
    return _in_order(_item_folios(contents) or _folios(contents.iter("{*}locus")))


def own_folios(element: Element) -> list[str]:
    """The folios that head an item, or open a paragraph."""
    if (element.text or "").strip(" \n\r\t("):
        return []
    heads = list(element.iterchildren("{*}locus", "{*}locusGrp"))
    if not element.tag.endswith("msItem"):
        heads = [head for head in heads if head.getprevious() is None]
    return _folios(locus for head in heads for locus in head.iter("{*}locus"))


def scopes(holder: Element, folios: list[str]) -> Iterator[tuple[Element, list[str]]]:
    """Each child of `holder`, with those of the holder's `folios` that it speaks of."""
    children = [(child, *_heading(child, folios)) for child in holder]
    next_start = len(folios)
    scoped = []
    for child, named, is_start, is_verso in reversed(children):
        if named:
            start = folios.index(named[0])
            # A locus with no end says where an item begins. It runs on to the next one.
            run = folios[start:next_start] if is_start else []
            named, next_start = _in_order([*named, *run]), start + is_verso
        scoped.append((child, named or folios))
    return reversed(scoped)


def _heading(element: Element, folios: list[str]) -> tuple[list[str], bool, bool]:
    """The folios that it names, whether only as its start, and whether it starts on a verso."""
    if name(element) not in {"msItem", "p", "note"} or not len(element):
        return [], False, False
    try:
        own = _opening_folios(element)
        # "Fol. 1 is blank; ff. 2-7 are torn" speaks of them all.
        named = _folios(element.iter("{*}locus")) if own else []
    except FolioError:
        return [], False, False
    if not own or own[0] not in folios:
        return [], False, False
    loci = list(element.iter("{*}locus"))
    is_start = any("to" not in loci[at].attrib and len(own) == 1 for at in (0, -1))
    known = set(folios)
    return [f for f in named if f in known], is_start, loci[0].get("from", "").endswith(("b", "v"))


def _opening_folios(element: Element) -> list[str]:
    """Its own, or its first paragraph's. In a list of items, a title may stand before that."""
    if (own := own_folios(element)) or (element.text or "").strip():
        return own
    is_listed = name(element) == "msItem" and len(element.getparent().findall("{*}msItem")) > 1
    first = next((c for c in element if not (is_listed and name(c) == "title")), None)
    is_part = first is not None and name(first) in {"p", "note"}
    return _opening_folios(first) if is_part and (is_listed or name(element) == "note") else []


def photographed_folios(root: Element) -> list[str]:
    """The folios that the names of a volume's photographs end in."""
    names = (_PHOTOGRAPH.search(graphic.get("url", "")) for graphic in root.iter("{*}graphic"))
    return _in_order(str(int(found[1])) for found in names if found)


def listed_folios(words: str) -> list[str]:
    """The folios of the first list in `words`, such as `Fols. 3-5, 9`."""
    found = _LIST.search(words)
    members = _MEMBER.findall(found[0]) if found else []
    return _distinct(_span(first, last or first) for first, last in members)


def _item_folios(holder: Element) -> list[str]:
    items = holder.iterchildren("{*}msItem", "{*}msItemStruct")
    return _distinct(own_folios(item) or _item_folios(item) for item in items)


def _folios(loci: Iterable[Element]) -> list[str]:
    return _distinct(map(_locus_folios, loci))


def _locus_folios(locus: Element) -> list[str]:
    """The words often give only the first folio. They count where they go on from the same one."""
    first = locus.get("from", "").strip()
    spanned = _span(first, locus.get("to", "").strip() or first)
    try:
        listed = listed_folios(text(locus))
    except FolioError:
        if not spanned:
            raise
        return spanned
    return listed if not spanned or (len(listed) > 1 and listed[0] == spanned[0]) else spanned


def _span(first: str, last: str) -> list[str]:
    start, end = _FOLIO.match(first), _FOLIO.match(last)
    if not start:
        return []
    end = end or start
    low, high = int(start[1]), int(end[1])
    if not 0 <= high - low < MAX_FOLIOS:
        fault = "run backwards" if high < low else f"are more than {MAX_FOLIOS:,}"
        raise FolioError(f"Folios {low} to {high} {fault}. Mend the locus.")
    between = range(low + 1, high + 1)
    return list(dict.fromkeys([f"{low}{start[2]}", *map(str, between), f"{high}{end[2]}"]))


def _distinct(runs: Iterable[list[str]]) -> list[str]:
    folios: dict[str, None] = {}
    for run in runs:
        folios |= dict.fromkeys(run)
        if len(folios) > MAX_FOLIOS:
            raise FolioError(f"The part has more than {MAX_FOLIOS:,} folios. Mend its loci.")
    return list(folios)


def _in_order(folios: Iterable[str]) -> list[str]:
    return sorted(set(folios), key=lambda folio: (int(folio.rstrip("*")), folio))
