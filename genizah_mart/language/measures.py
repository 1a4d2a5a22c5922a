"""Sizes written as prose: `9 5/8 x 7½ in.`, `185 x 123 (140 x 90) mm`.

Every source reads them here. A catalogue repeats its wordings, so the functions are cached.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from genizah_mart.language.characters import plain
from genizah_mart.support.units import CM_PER_UNIT


class Size(NamedTuple):
    """A fragment's size. `leaf_width_cm` is one leaf's, where that is stated apart."""

    height_cm: float | None = None
    width_cm: float | None = None
    leaf_width_cm: float | None = None


_cached = lru_cache(maxsize=2**15)

_UNITS = {
    r'cms?|centimet(?:re|er)s?|ס["״]?מ|سم': CM_PER_UNIT["cm"],
    r'mms?|millimet(?:re|er)s?|מ["״]מ|مم': CM_PER_UNIT["mm"],
    r"""inch(?:es)?|ins?(?! (?!x|by|high|wide|long)[a-z\d])|["″”]|''""": CM_PER_UNIT["in"],
    r"m|met(?:re|er)s?": 100.0,
}
_ASIDE = r"\([^()]{1,60}\)"
_UNIT = rf"(?:{'|'.join(_UNITS)})(?![^\W\dx])"
_FRACTION = r"(?:1/2|[12]/3|[1-3]/4|[1-4]/5|[1-5]/6|[1-7]/8|\d/10|\d\d?/(?:12|16|32))(?!\d)"
_NUMBER = (
    rf"(?:\d{{1,3}}[ -]{_FRACTION}|(?=\d/){_FRACTION}|\d[ ']\d{{3}}(?= ?mm)"
    r"|\d{1,6}(?:[.,]\d+)?|\.\d+)(?![.,]?\d)"
)
ABOUT = (
    r"(?:(?:ca?|circa|about|approx(?:imately)?|max(?:imum)?|min|up to|at least)\.? ?|[~≈<>±(] ?)"
    r"{0,4}"
)
TO = r" ?(?:[-–—/]|to|or) ?"
_LABEL = (
    r"(?:(?:(?:\d+ )?[a-z][^(:x]{0,40}: ?){1,2}|\([^)]*\) ?(?=\d)|(?:height|width|[hw])[ .=]+)?"
)
_LENGTH = re.compile(
    rf"{ABOUT}(?P<low>{_NUMBER})(?:(?: ?{_UNIT})?{TO}(?P<high>{_NUMBER}))?"
    rf"(?: ?[+?)]| ?\(\?\))?(?:(?: ?{_ASIDE})?? ?\(?(?P<unit>{_UNIT}))?"
)
_LABELLED_LENGTH = re.compile(_LABEL + _LENGTH.pattern)
_UNKNOWN_UNIT = re.compile(r" ?(?!by\b|high|wide|tall|long|approx|max|at |or )[^\W\d]{2}|e[-+]?\d")
_ONE_LEAF = re.compile(
    rf"\((?:1|one|each|single) (?:leaf|page|folio) ?[:=]? ?(?:{_NUMBER} ?x ?)?"
    rf"({_NUMBER}(?: ?{_UNIT})?)|\(({_NUMBER}(?: ?{_UNIT})?)(?: one? (?:leaf|page))?\)"
)
_SIDE = rf"{_NUMBER}(?:{TO}{_NUMBER})?[+?]?"
_WHICH = r"\(?(?:h|w|height|width|high|wide|tall|long|broad)\b[.):]?"
_SIZE = re.compile(
    rf"(?:\b(?P<opening>[hw]|height|width)[ .:=]*)?"
    rf"(?<![\d/])(?<!\d[.,])(?<![a-z](?=\.))(?P<height>{_SIDE})(?: ?(?P<first>{_UNIT})\.?)?"
    rf"(?: ?(?P<which>{_WHICH})| \([a-z.? ]{{1,12}}\))?"
    rf"(?: ?(?:x|by|\*)|(?(opening)[,;]?(?= [hw])|(?!))) ?(?:{_WHICH}[ =]*)?"
    rf"{ABOUT}(?P<width>{_SIDE})(?: ?x ?{_NUMBER})?"
    # The unit may wait until after an aside or a second size.
    rf"(?:(?: ?{_ASIDE}|(?:[a-z ,;:/.=]{{1,30}}){_SIDE} ?x ?{_SIDE}){{0,3}}?"
    rf" ?\(?(?P<unit>{_UNIT}))?"
)
_WIDTH_FIRST = re.compile(r"\b(?:w|width) ?(?:x|by) ?(?:h|height)\b")
# What a catalogue measures beside the leaf.
_NOT_THE_LEAF = re.compile(
    r"\b(?:writ(?:ten|ing)|rul(?:ed|ing)|prick(?:ed|ings?)|text|justification|columns?|margins?"
    r"|binding|boards?|covers?|box(?:ed)?|case|frame|mount|glass|miniatures?)(?![a-z])"
)
_OF_SOMETHING_ELSE = re.compile(
    rf"{_NOT_THE_LEAF.pattern}(?:[ -](?:area|space|block|surface|size|dimensions|measures|is|of))*"
    r"(?: \([a-z ]{1,20}\))?"
    rf"[ :=(]*{ABOUT}$"
)
_ONE_SIDE = re.compile(
    rf"(?<![\d/x])(?<!\d[., ])(?<!x )({_SIDE} ?{_UNIT})\.? ?"
    r"(?:(?P<width>wide|broad)|high|tall|long)\b"
)
_SOMETHING_ELSE = re.compile(rf"\.? ?\({_NOT_THE_LEAF.pattern}(?![^()\d]*\d)")


@_cached
def length_cm(text: str, unit: str | None) -> float | None:
    """The length that opens `text`, or the larger end of a range. Its own unit overrules `unit`.

    None if it is unreadable, zero or without a known unit.
    """
    text = re.sub(r"(?<=\d)(?:\.\.|\. |:)(?=\d(?![\d/]))", ".", tidy(text))
    found = _LABELLED_LENGTH.match(text)
    if not found or (not found["unit"] and _UNKNOWN_UNIT.match(text, found.end())):
        return None
    size = _SIZE.match(text, found.start("low"))
    scale = _cm_per(found["unit"] or (size and size["unit"]) or unit or "")
    if scale is None:
        return None
    largest = max(_number(end, scale) for end in found.group("low", "high") if end)
    return round(largest * scale, 3) or None


@_cached
def leaf_width_cm(text: str, unit: str | None) -> float | None:
    """One leaf's width, from a width such as `25.7 (1 leaf: 16.5)`."""
    text = re.sub(r"(?<=\d):(?=\d)", ".", tidy(text))
    whole, leaf = _LABELLED_LENGTH.match(text), _ONE_LEAF.search(text, 1)
    return length_cm(leaf[1] or leaf[2], (whole and whole["unit"]) or unit) if leaf else None


@_cached
def find_size(text: str, unit: str | None = None) -> Size | None:
    """The first `height x width` in `text` that is not of the written area, binding or the like.

    None if there is none. Its lengths are None if it has no known unit.
    """
    text = tidy(text)
    found = next(_leaf_sizes(text), None)
    return _size(found, unit) if found else None


@_cached
def sole_length_cm(text: str, unit: str) -> float | None:
    """As `length_cm`, for a cell. None if it has another number, unless that is in parentheses."""
    words = tidy(text)
    found = _LABELLED_LENGTH.match(words)
    is_sole = found and not has_number(words[found.end() :])
    return length_cm(text, unit) if is_sole else None


@_cached
def sole_size(text: str, unit: str | None) -> tuple[Size, bool]:
    """As `find_size`, for a cell: both sides or neither, and whether it is the only size there."""
    text = tidy(text)
    found = list(_leaf_sizes(text))
    # A size in parentheses is an aside, unless there is no other number.
    found = [f for f in found if not _is_aside(f)] if has_number(text) else found
    size = _size(found[0], unit) if found and _has_sure_unit(found[0], unit) else Size()
    return (size, len(found) == 1) if size.height_cm and size.width_cm else (Size(), True)


def has_number(text: str) -> bool:
    """Whether `text` has a number outside its parentheses."""
    return bool(re.search(r"\d", re.sub(r"\([^()]*\)", "", text)))


def _is_aside(found: re.Match[str]) -> bool:
    before = found.string[: found.start()]
    return before.count("(") > before.count(")")


def _has_sure_unit(size: re.Match[str], unit: str | None) -> bool:
    """Whether it has its own, or else nothing suggests another than `unit`."""
    if size["unit"] or size["first"]:
        return True
    named = {_cm_per(found) for found in re.findall(rf"(?<![a-z])({_UNIT})", size.string)}
    return named <= {_cm_per(unit or "cm")} and not _UNKNOWN_UNIT.match(size.string, size.end())


def _leaf_sizes(text: str) -> Iterator[re.Match[str]]:
    start = 0
    while found := _SIZE.search(text, start):
        start = found.end("width")
        before = text[max(0, found.start() - 60) : found.start()]
        if introduces_something_else(before) or _SOMETHING_ELSE.match(text, found.end()):
            continue
        if not re.match(r" ?(?:lines|col)", text[found.end() : found.end() + 6]):
            yield found


def _size(found: re.Match[str], unit: str | None) -> Size:
    text = found.string
    unit = found["unit"] or found["first"] or unit
    # Nobody measures a leaf to a fraction of a millimetre, or inches in tenths.
    if not unit and re.search(r"\d[.,]\d\b", found[0]):
        unit = "cm"
    sides = [length_cm(found["height"], found["first"] or unit), length_cm(found["width"], unit)]
    which = (found["opening"] or found["which"] or "").lstrip("(")
    if which.startswith(("w", "b")) or _WIDTH_FIRST.search(text):
        sides.reverse()
    leaf = _ONE_LEAF.match(text[found.end() :].lstrip(" .,")) or _ONE_LEAF.search(found[0])
    return Size(sides[0], sides[1], length_cm(leaf[1] or leaf[2], unit) if leaf else None)


@_cached
def find_sides(text: str) -> Size:
    """The sides that `text` gives singly, as in `torn, 5 3/4 in. wide`."""
    text = tidy(text)
    sides: dict[str, float | None] = {}
    for found in _ONE_SIDE.finditer(text):
        if not introduces_something_else(text[max(0, found.start() - 60) : found.start()]):
            sides.setdefault(
                "width_cm" if found["width"] else "height_cm", length_cm(found[1], None)
            )
    return Size(**sides)


@_cached
def introduces_something_else(text: str) -> bool:
    """Whether a size after `text` is not the leaf's, as after `Written area:`."""
    return bool(_OF_SOMETHING_ELSE.search(tidy(text)[-60:]))


def tidy(text: str) -> str:
    """Lower case with single spaces, `7½` as `7 1/2`, and no editor's brackets."""
    if not text.isascii():
        text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞]|[¹²³⁴-⁹]+[⁄/])", " ", plain(text)).replace("″", '"')
        text = re.sub(r"(?<=\d)[·‧](?=\d)", ".", unicodedata.normalize("NFKC", text))
        text = text.replace("⁄", "/").replace("×", "x")
    text = re.sub(r"(?<=\d) ?\[([\d., ]+[xX][^\[\]]{1,30})\]", r" (\1)", text)  # A second size.
    return " ".join(re.sub(r"[\[\]]", "", text).lower().split())


@_cached
def _cm_per(unit: str) -> float | None:
    unit = tidy(unit).rstrip(".")
    return next((cm for names, cm in _UNITS.items() if re.fullmatch(names, unit)), None)


def _number(text: str, cm_per_unit: float) -> float:
    if "/" in text:
        *whole, above, below = integers(text)
        return sum(whole) + above / below
    # Three digits after the mark are thousands of millimetres, but decimals of anything larger.
    if cm_per_unit < 1 and re.fullmatch(r"(?:[1-9]\d?,|[1-9][. '])\d{3}", text):
        return float(re.sub(r"\D", "", text))
    return float(re.sub(r"[ ']", "", text).replace(",", "."))


def integers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]
