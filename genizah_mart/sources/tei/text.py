"""The text of TEI elements, as a reader of the rendered page would see it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element
# A record's elements by name.
Index: TypeAlias = defaultdict[str, list[Element]]
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

# Marks that cannot occur in XML: a new paragraph, a new item, a break within a word, and a
# space that is not wanted beside punctuation.
_PARAGRAPH, _ITEM, _GLUE, _SOFT = "\x00", "\x01", "\x02", "\x03"
_AROUND = {
    **dict.fromkeys(["p", "ab", "head", "l", "lg", "list", "listBibl", "row"], _PARAGRAPH),
    **dict.fromkeys(["lb", "cb", "pb", "br", "milestone", "space", "gap", "cell", "label"], " "),
    **dict.fromkeys(["note", "dimensions", "height", "width", "depth", "dim"], " "),
    "locus": _SOFT,
}
_WITHIN_WORDS = {"hi", "emph", "supplied", "unclear", "damage", "add", "ex", "am", "g", "c", "seg"}
_SUPERSEDED = {"sic", "orig", "abbr"}
# A list after "Belongs with:" finishes that sentence.
_LED_IN = re.compile(rf"(:|\bwith|\bas|\bto)[\s{_PARAGRAPH}]*{_ITEM}([^{_PARAGRAPH}]*)")
_AFTER_COLON = re.compile(f":[ {_PARAGRAPH}]+")
_NO_SPACE = re.compile(rf"{_SOFT}(?:(?<=[(\[\ufdd1]{_SOFT})|(?=[,;:.)\]\ufdd2]))")
# Some records hold HTML emphasis as escaped text, and soft hyphens inside ranges.
_DEBRIS = re.compile(rf"</?(?:em|i|b)>|\xad|(?:(?<=[a-z])-)? ?{_GLUE}[ {_GLUE}]*")


@lru_cache(maxsize=1024)
def local_name(tag: str) -> str:
    """A tag without its namespace."""
    return tag.rpartition("}")[2]


def name(element: Element) -> str:
    """The element's name, without its namespace."""
    return local_name(element.tag)


def paragraphs(element: Element, without: str = "") -> list[str]:
    """The element's text, split where its markup ends a paragraph, less children `without`."""
    if not len(element):
        return [words] if (words := _tidy(element.text or "")) else []
    return list(_split("".join(_pieces(element, without))))


def text(element: Element, without: str = "") -> str:
    """The element's text on one line."""
    if not len(element):
        return _tidy(element.text or "")
    return " ".join(_split("".join(_pieces(element, without))))


def joined(elements: Iterable[Element], separator: str = "; ", without: str = "") -> str | None:
    """The distinct texts of `elements`, or None if they have none."""
    if not elements:
        return None
    texts = {text(element, without): None for element in elements}
    return separator.join(filter(None, texts)) or None


def attribute(elements: Iterable[Element], *names: str) -> str | None:
    """The first of the attributes `names` that one of `elements` gives."""
    for element in elements:
        for key in names:
            if value := element.get(key):
                return value
    return None


# A catalogue repeats its wordings, and these two are most of the work of reading one.
@lru_cache(maxsize=2**12)
def _tidy(words: str) -> str:
    words = " ".join(words.split())
    return _DEBRIS.sub("", words) if "<" in words or "\xad" in words or _GLUE in words else words


@lru_cache(maxsize=2**12)
def _split(whole: str) -> tuple[str, ...]:
    if _SOFT in whole:
        whole = _NO_SPACE.sub("", whole).replace(_SOFT, " ")
    whole = _tidy(whole)
    if _ITEM in whole:
        whole = _LED_IN.sub(lambda m: f"{m[1]} " + re.sub(f" ?{_ITEM} ?", "; ", m[2]), whole)
    whole = _AFTER_COLON.sub(": ", whole).replace(_ITEM, _PARAGRAPH)
    return tuple(filter(None, (" ".join(piece.split()) for piece in whole.split(_PARAGRAPH))))


def _pieces(element: Element, without: str) -> Iterator[str]:
    yield element.text or ""
    abuts = False
    for child in element:
        tag = name(child)
        around = _GLUE if child.get("break") == "no" else _AROUND.get(tag, "")
        if tag == "item":
            yield _ITEM
        elif abuts and tag not in _WITHIN_WORDS:
            yield " "
        yield around
        superseded = tag in _SUPERSEDED and name(element) == "choice" and len(element) > 1
        if not superseded and tag not in {"del", without}:
            yield from _pieces(child, without)
        yield around
        yield child.tail or ""
        abuts = not child.tail and tag not in _WITHIN_WORDS and name(element) != "choice"
