"""A TEI record's size and layout, wherever in its physical description they stand."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from genizah_mart.language.layouts import Layout, combined, read_layout
from genizah_mart.language.measures import (
    Size,
    find_sides,
    find_size,
    introduces_something_else,
    leaf_width_cm,
    length_cm,
)
from genizah_mart.sources.tei.text import Element, Index, attribute, name, paragraphs, text


class StatedSize(NamedTuple):
    """A size, the words that it was read from, and why a stated length is missing from it."""

    size: Size = Size()
    height_text: str | None = None
    width_text: str | None = None
    problem: str | None = None


# A side's length, one leaf's share of it, its words, and why they cannot be read.
_Side: TypeAlias = tuple[float | None, float | None, str | None, str | None]

_NO_UNIT = (
    'The size has no known unit, so the record is used without it. Add unit="cm" or unit="mm".'
)
_LEAF = re.compile(r"lea[fv]|fol|page|fragment|sheet", re.IGNORECASE)
_NOT_THE_LEAF = re.compile(
    r"writ|(?<![a-z])rul|prick|text|justif|column|margin|line|letter|bind|board|cover|box|case|frame"
    r"|mount|glass|miniat|decor|illum|illus|initial|seal|watermark|chain",
    re.IGNORECASE,
)
_ELSEWHERE = {"bindingDesc", "decoDesc", "sealDesc", "accMat", "watermark", "stamp", "history"}
_ELSEWHERE_TAGS = [f"{{*}}{tag}" for tag in _ELSEWHERE]
_OF_THE_WRITING = {"layoutDesc", "layout", "handDesc", "scriptDesc", "additions"}


def read_size(index: Index) -> StatedSize:
    """The leaf's size, from the first place that gives both sides, or failing that one."""
    best = StatedSize()
    for stated in _stated_sizes(index):
        if stated.size.height_cm and stated.size.width_cm:
            return stated
        best = max(best, stated, key=lambda found: (any(found.size), any(found[1:])))
    return best


def read_layouts(index: Index) -> Layout:
    """All the layouts together. Each one's words overrule its attributes."""
    layouts = []
    for element in index["layout"]:
        layout = read_layout(text(element, "dimensions"))
        lines = _integers(attribute([element], "writtenLines", "ruledLines"))
        if layout.most is None and lines:
            layout = layout._replace(fewest=min(lines), most=max(lines))
        columns = max(_integers(element.get("columns")), default=None)
        layouts.append(layout._replace(columns=layout.columns or columns))
    if len(layouts) == 1:
        return layouts[0]
    return combined(layouts or (read_layout(text(p, "dimensions")) for p in prose(index)))


def prose(index: Index) -> list[Element]:
    """The paragraphs of a physical description that is not divided into fields."""
    holders = index["physDesc"] + index["objectDesc"] + index["supportDesc"] + index["layoutDesc"]
    return [p for holder in holders for p in index["p"] if p.getparent() is holder]


def _stated_sizes(index: Index) -> Iterator[StatedSize]:
    holders = dict.fromkeys(
        [
            *index["dimensions"],
            *(side.getparent() for tag in ("height", "width", "measure") for side in index[tag]),
        ]
    )
    of_the_leaf = sorted(
        filter(_measures_the_leaf, holders),
        key=lambda holder: (not _LEAF.search(holder.get("type", "")), "type" in holder.attrib),
    )
    yield from map(_from_markup, of_the_leaf)
    unit = attribute(of_the_leaf, "unit")
    for element in index["extent"] + index["layout"] + index["support"] + prose(index):
        size = find_size("; ".join(paragraphs(element, "dimensions")), unit)
        if size is not None:
            yield StatedSize(size, problem=None if any(size) else _NO_UNIT)
    yield from (StatedSize(find_sides(text(paragraph))) for paragraph in prose(index))


def _measures_the_leaf(holder: Element) -> bool:
    kind = holder.get("type", "")
    if _NOT_THE_LEAF.search(kind) or name(holder) in _ELSEWHERE:
        return False
    if next(holder.iterancestors(*_ELSEWHERE_TAGS), None) is not None:
        return False
    if _LEAF.search(kind):
        return True
    around = {name(holder), *map(name, holder.iterancestors())}
    if around & _OF_THE_WRITING:
        return False
    if name(holder) != "dimensions":
        return "physDesc" in around and not introduces_something_else(holder.text or "")
    previous = holder.getprevious()
    before = holder.getparent().text if previous is None else previous.tail
    return not introduces_something_else(before or "")


def _from_markup(holder: Element) -> StatedSize:
    """From `height` and `width`, a `dim` or `measure` of that type, or bare `245 x 180`."""
    sides: dict[str, Element] = {}
    for child in holder:
        side = child.get("type", "").lower() if name(child) in {"dim", "measure"} else name(child)
        if side in {"height", "width"} and not _NOT_THE_LEAF.search(child.get("type", "")):
            sides.setdefault(side, child)
    if not sides:
        measures = [holder] if name(holder) == "dimensions" else holder.iterchildren("{*}measure")
        for measure in filter(_measures_the_leaf, measures):
            if size := find_size(text(measure), measure.get("unit") or holder.get("unit")):
                return StatedSize(size, problem=None if any(size) else _NO_UNIT)
        return StatedSize()
    # The unit may follow in the words, as in "<height>245</height> x <width>180</width> mm".
    after = f"{list(sides.values())[-1].tail or ''} {holder.tail or ''}".split()
    unit = (
        holder.get("unit") or attribute(sides.values(), "unit") or "".join(after[:1]).strip(",;)")
    )
    height, _, height_text, height_problem = _side(sides.get("height"), unit)
    width, leaf, width_text, width_problem = _side(sides.get("width"), unit)
    size = Size(height, width, leaf)
    return StatedSize(size, height_text, width_text, height_problem or width_problem)


def _side(side: Element | None, unit: str) -> _Side:
    if side is None:
        return None, None, None, None
    if not side.keys():
        return _length(text(side), "", unit)
    ends = attribute([side], "min", "atLeast"), attribute([side], "max", "atMost")
    quantity = side.get("quantity") or "-".join(filter(None, ends))
    return _length(text(side), quantity, side.get("unit") or unit)


@lru_cache(maxsize=2**14)
def _length(words: str, quantity: str, unit: str) -> _Side:
    in_words, leaf = length_cm(words, unit), leaf_width_cm(words, unit)
    length = length_cm(quantity, unit) or in_words
    if leaf and length and in_words:  # The words may be in another unit than the quantity.
        leaf = round(leaf * length / in_words, 3)
    written = words or quantity
    problem = None
    if length is None and re.search(r"[1-9]", written):
        unreadable = f"The size '{written[:40]}' cannot be read, so the record is used without it."
        problem = _NO_UNIT if length_cm(written, "cm") else f"{unreadable} Write it as a number."
    return length, leaf, written or None, problem


def _integers(value: str | None) -> list[int]:
    return [int(digits) for digits in re.findall(r"(?<!\d)\d{1,4}(?!\d)", value or "")]
