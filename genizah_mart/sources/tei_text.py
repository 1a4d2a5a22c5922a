"""The text of TEI elements, as a reader of the rendered page would see it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element
# A record's elements by name.
Index: TypeAlias = defaultdict[str, list[Element]]

# Marks that cannot occur in XML: a new paragraph, a new item, and a break within a word.
_PARAGRAPH, _ITEM, _GLUE = "\x00", "\x01", "\x02"
_AROUND = {
    **dict.fromkeys(["p", "ab", "head", "l", "lg", "list", "listBibl", "row"], _PARAGRAPH),
    **dict.fromkeys(["lb", "cb", "pb", "br", "milestone", "space", "gap", "cell", "label"], " "),
    **dict.fromkeys(["note", "locus", "dimensions", "height", "width", "depth", "dim"], " "),
}
_WITHIN_WORDS = {"hi", "emph", "supplied", "unclear", "damage", "add", "ex", "am", "g", "c", "seg"}
_SUPERSEDED = {"sic", "orig", "abbr"}
# A list after "Belongs with:" finishes that sentence.
_LED_IN = re.compile(rf"(:|\bwith|\bas|\bto)[\s{_PARAGRAPH}]*{_ITEM}([^{_PARAGRAPH}]*)")
# Some records hold HTML emphasis as escaped text, and soft hyphens inside ranges.
_DEBRIS = re.compile(rf"</?(?:em|i|b)>|\xad|(?:(?<=[a-z])-)? ?{_GLUE}[ {_GLUE}]*")


def name(element: Element) -> str:
    """The element's name, without its namespace."""
    return element.tag.rpartition("}")[2]


def paragraphs(element: Element, without: str = "") -> list[str]:
    """The element's text, split where its markup ends a paragraph, less children `without`."""
    whole = "".join(_pieces(element, without)) if len(element) else element.text or ""
    whole = _DEBRIS.sub("", " ".join(whole.split()))
    if not len(element):
        return [whole] if whole else []
    whole = _LED_IN.sub(lambda m: f"{m[1]} " + re.sub(f" ?{_ITEM} ?", "; ", m[2]), whole)
    whole = re.sub(rf"(?<=:)[ {_PARAGRAPH}]+", " ", whole)
    pieces = (" ".join(piece.split()) for piece in re.split(f"[{_PARAGRAPH}{_ITEM}]", whole))
    return [piece for piece in pieces if piece]


def text(element: Element, without: str = "") -> str:
    """The element's text on one line."""
    return " ".join(paragraphs(element, without))


def joined(elements: Iterable[Element], separator: str = "; ", without: str = "") -> str | None:
    """The distinct texts of `elements`, or None if they have none."""
    texts = dict.fromkeys(text(element, without) for element in elements)
    return separator.join(filter(None, texts)) or None


def attribute(elements: Iterable[Element], *names: str) -> str | None:
    """The first of the attributes `names` that one of `elements` gives."""
    return next((value for e in elements for key in names if (value := e.get(key))), None)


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
