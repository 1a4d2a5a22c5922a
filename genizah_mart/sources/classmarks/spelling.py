"""One classmark taken apart: its id, library, folder, side and order."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from genizah_mart.language.characters import plain
from genizah_mart.language.numerals import from_roman
from genizah_mart.sources.classmarks.addresses import classmark_in
from genizah_mart.sources.classmarks.recognition import find_series, head_of, words_of
from genizah_mart.sources.classmarks.series import LETTERED, Box, Series

MAX_CLASSMARK_LENGTH = 200

Side = Literal["recto", "verso"]


class Shelf(NamedTuple):
    """Where a fragment is kept. `position` counts within the folder."""

    collection: str
    folder: str
    position: int | None


class Parts(NamedTuple):
    """A classmark as we write it. `stem` is the series and the box, and `item` follows it."""

    series: Series
    stem: str
    item: str
    side: Side | None

    @property
    def fragment_id(self) -> str:
        """The stem and the item together."""
        return self.stem + self.item if self.item else self.stem.rstrip(". ")


_ANY_VOLUME: tuple[Box, ...] = ((r"(?P<n>\d+)(?: (?P<a>[a-z])(?= \d))?", "{n}{a}."),)
_MAX_READINGS = 8
_NUMERAL = re.compile(r"^(Mosseri|AIU|Yevr\.(?:-Arab\.)?|JCC Richards) ((?i:[IVX]+))")
_TOKEN = re.compile(r"\d+|[^\W\d_]+|\*")
_LETTERS = re.compile(r"[^\d ]")
# Only punctuation tells a folio from a volume F: "Or. 5565, f. 6" is not "Or. 5565F.6".
_FOLIO_MARK = re.compile(
    r"(?:(?<=[\d)*])|(?<=\d[A-Za-z])), ?[Ff]\.? ?(?=\d)|(?<=\d{3}) f\. ?(?=\d)"
)
_STORAGE_MARK = re.compile(r"\([PR]\)", re.IGNORECASE)
_FOLIO_WORD = re.compile(r"(?<=[\da-z*]) (?:fols?|for|folios?|ff) (?=\d)")
_ASIDE = re.compile(r" (?:alt|michaelides) .*|\b(?:box|no|fols?|folios?|ff|leaf|frag|fragment) ")
_SIDES = re.compile(r"(?:(?:^| )(?:recto|verso|r|v|rv)(?: and(?= ))?)+$")
_PIECE_AND_SIDE = re.compile(r"(?<=\d [a-z])(?=[rv]$)")
_SIDE_TO_SIDE = re.compile(r"(\d+) [rv] (\d+) [rv]$")
_RANGE = re.compile(r"(?<![-\d_])(\d+)([a-z]?)\s*[-–—]\s*(\d+[a-z]?|[a-z])\W*$", re.IGNORECASE)
_NUMBERS_RANGE = re.compile(r"[\divx][./]\d+\s*[-–]\s*\d+\W*$", re.IGNORECASE)


def normalise(text: str) -> str:
    """The one spelling of a classmark, whatever its case, spacing, punctuation and side."""
    return parse(text).fragment_id


def shelf(text: str) -> Shelf:
    """The collection and folder that hold a classmark, and its position in that folder."""
    series, stem, item, _ = parse(text)
    digits = item[: len(item) - len(item.lstrip("0123456789"))][:9]
    position = int(digits) if digits else None
    folder = stem.strip() if stem == series.name else stem.rstrip(". ")
    if series.folder_size and position is not None:
        first = position - position % series.folder_size
        folder += f" {max(first, 1)}-{first + series.folder_size - 1}"
    return Shelf(series.name.strip(), folder, position)


def side(text: str) -> Side | None:
    """The side that a classmark names, if it names just one."""
    return parse(text).side


def whole_leaf(fragment_id: str) -> str:
    """The id without Oxford's `a` or `b`, which is nearly always a side, and seldom a piece."""
    return re.sub(r"^(Bodl\. .*\.\d+\*?\.\d+)[ab]$", r"\1", fragment_id)


def library(fragment_id: str) -> str | None:
    """The short name of the library that keeps a fragment, or None for an unknown series."""
    return parse(fragment_id).series.library or None


def sort_key(text: str) -> str:
    """Text that sorts classmarks in shelf order: 28.6, 28.7, 28.50, and VIII before IX."""
    classmark = _NUMERAL.sub(lambda m: f"{m[1]} {from_roman(m[2])}", normalise(text))
    words = _TOKEN.findall(classmark.lower())
    key = " ".join([f"{len(word):02}{word}" if word.isdigit() else word for word in words])
    return key.replace("*", "~")  # Volume 98* follows all of volume 98.


@lru_cache(maxsize=8)  # A reader asks for the id, the shelf and the sort key in turn.
def parse(text: str) -> Parts:
    """The parts of a written classmark, or of the address of its photographs."""
    text = plain(text)
    if ".uk/" in text or ".edu/" in text or "/iiif/" in text:
        text = classmark_in(text)
    parts = _parse_any(text)
    # Dropping one odd word can change what its neighbour means, so read the result until it holds.
    for _ in range(_MAX_READINGS):
        is_usual = parts.series.library and parts.item.isdigit() and not parts.stem[-2].islower()
        if is_usual or parts.fragment_id == text:
            break
        text = parts.fragment_id
        parts = _parse_any(text)._replace(side=parts.side)
    return parts


def _parse_any(text: str) -> Parts:
    if (run := _RANGE.search(text[-40:])) and (parts := _parse_range(text, run)):
        return parts
    return _parse_one(text)


def _parse_range(text: str, run: re.Match[str]) -> Parts | None:
    """The parts of `2.84-87` or `7a-b`, or None where the dash only parts two numbers."""
    first = _parse_one(text[: len(text) - len(run.string) + run.end(2)])
    last = words_of(run[3]).replace(" ", "")
    if first.side:
        last = last.rstrip("rv")
        if last in ("", run[1]):
            return first._replace(side=None)
    if not first.series.library and not first.side and not _NUMBERS_RANGE.search(text[-40:]):
        return None
    if not first.item or (last.isalpha() and not run[2]):
        return None
    if first.stem == first.series.name and last.isdigit() and first.item.isdigit():
        # In a series without boxes, "JRL P 1185-2" is a piece of one fragment.
        start = first.item
        if int(start[: max(0, len(start) - len(last))][:9] + last) <= int(start[:18]):
            return None
    return first._replace(item=f"{first.item}-{last}", side=None)


def _parse_one(text: str) -> Parts:
    series, words = find_series(words_of(text))
    if series is None:
        words = _FOLIO_WORD.sub(" ", words)
        name = head_of(words)
        series, words = Series(name.upper(), "", boxes=_ANY_VOLUME), words[len(name) :]
    elif _LETTERS.search(words):
        marked = _FOLIO_MARK.sub(" fol. ", text)
        if series.library == "Oxford":
            marked = _STORAGE_MARK.sub(" ", marked)
        if marked != text:
            words = find_series(words_of(marked))[1]
        words = _ASIDE.sub("", _FOLIO_WORD.sub(" ", words))
    for other, ours in series.same:
        words = _compiled(other).sub(ours, words)
    box, words = _box(series.boxes, words)
    if words.startswith("*"):
        box, words = box.rstrip(". ") + "*.", words[2:]
    stem = series.name + box
    if not _LETTERS.search(words):
        return Parts(series, stem, words.replace(" ", "."), None)
    return _with_letters(series, stem, words)


def _box(boxes: tuple[Box, ...], words: str) -> tuple[str, str]:
    """The part of `words` that names a folder, as we write it, and the words that are left."""
    for pattern, form in boxes:
        if found := _compiled(pattern).match(words):
            return _write_box(pattern, form, found.groups("")), words[found.end() :].lstrip()
    return "", words


_compiled = cache(re.compile)


@lru_cache(maxsize=4096)
def _write_box(pattern: str, form: str, groups: tuple[str, ...]) -> str:
    parts = dict(zip(_compiled(pattern).groupindex, groups, strict=True))
    if "roman" in parts:
        parts["roman"] = str(from_roman(parts["roman"]))
    return form.format_map({k: v.upper() if k.isupper() else v for k, v in parts.items()})


def _with_letters(series: Series, stem: str, words: str) -> Parts:
    """The parts where letters follow the box. Each is a folio's mark, a side or a piece."""
    if series.library and stem not in LETTERED:
        after_number = r"^(\d+ )(?:f )+(?=\d)|" if stem == series.name else "()"
        words = re.sub(after_number + r"^(?:f )+(?=\d)", r"\1", words)
    words, which = _without_side(series, stem, words)
    is_letter = len(words) == 1 and words.isalpha() and stem[-2:-1].isdigit()
    if is_letter and series.library != "Oxford" and stem not in LETTERED:
        return Parts(series, f"{stem[:-1]}{words}.", "", which)
    return Parts(series, stem, _item(words), which)


def _without_side(series: Series, stem: str, words: str) -> tuple[str, Side | None]:
    if run := _SIDE_TO_SIDE.search(words):
        return words[: run.end(1)] + (f"-{run[2]}" if run[1] != run[2] else ""), None
    split = _PIECE_AND_SIDE.sub(" ", words)
    found = _SIDES.search(split[-40:])
    if not found:
        return words, None
    rest, sides = split[: -len(found[0])], found[0].replace(" and", "").split()
    has_letters = stem + _item(rest) in LETTERED or (series.library == "Oxford" and not rest)
    if len(sides[0]) == 1 and (has_letters or not re.search(r"\d", stem + rest)):
        if split != words and len(sides) > 1:
            return words, None  # Freer's "44VV".
        rest, sides = f"{rest} {sides[0]}".strip(), sides[1:]
    if len(sides) != 1 or sides[0] == "rv":
        return rest, None
    return rest, "recto" if sides[0].startswith("r") else "verso"


def _item(words: str) -> str:
    """`184 p 20` as `184 P20`, and `3 a 1` as `3a.1`."""
    words = re.sub(r"(?<=\d) p (?=\d)", "_P", words)
    words = re.sub(r"(?<=\d) (?=[a-z]\b)| (?=\*)", "", words)
    return words.replace(" ", ".").replace("_", " ")
