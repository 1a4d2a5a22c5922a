"""Sizes and layouts written as prose: `9 5/8 x 7½ in.`, `9 lines (recto); 12 lines (verso)`.

Every source reads them here. A catalogue repeats its wordings, so the functions are cached.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from genizah_mart.sources.characters import plain


class Size(NamedTuple):
    """A fragment's size. `leaf_width_cm` is one leaf's, where that is stated apart."""

    height_cm: float | None = None
    width_cm: float | None = None
    leaf_width_cm: float | None = None


class Layout(NamedTuple):
    """Lines and columns. `recto` and `verso` are set where the sides are counted apart."""

    recto: int | None = None
    verso: int | None = None
    fewest: int | None = None
    most: int | None = None
    columns: int | None = None

    @property
    def lines(self) -> float | None:
        """The lines on the fuller side, or the middle of a range."""
        if self.fewest is None or self.most is None:
            return None
        by_side = self.recto is not None or self.verso is not None
        return float(self.most) if by_side else (self.fewest + self.most) / 2


_cached = lru_cache(maxsize=2**15)

_CM_PER_UNIT = {
    r'cms?|centimet(?:re|er)s?|ס["״]?מ|سم': 1.0,
    r'mms?|millimet(?:re|er)s?|מ["״]מ|مم': 0.1,
    r"""inch(?:es)?|ins?(?! (?!x|by|high|wide|long)[a-z\d])|["″”]|''""": 2.54,
    r"m|met(?:re|er)s?": 100.0,
}
_UNIT = rf"(?:{'|'.join(_CM_PER_UNIT)})(?![^\W\dx])"
_FRACTION = r"(?:1/2|[12]/3|[1-3]/4|[1-4]/5|[1-5]/6|[1-7]/8|\d/10|\d\d?/(?:12|16|32))(?!\d)"
_NUMBER = (
    rf"(?:\d{{1,3}}[ -]{_FRACTION}|(?=\d/){_FRACTION}|\d[ ']\d{{3}}(?= ?mm)"
    r"|\d{1,6}(?:[.,]\d+)?|\.\d+)(?![.,]?\d)"
)
_ABOUT = (
    r"(?:(?:ca?|circa|about|approx(?:imately)?|max(?:imum)?|min|up to|at least)\.? ?|[~≈<>±(] ?)"
    r"{0,4}"
)
_TO = r" ?(?:[-–—/]|to|or) ?"
_LABEL = (
    r"(?:(?:(?:\d+ )?[a-z][^(:x]{0,40}: ?){1,2}|\([^)]*\) ?(?=\d)|(?:height|width|[hw])[ .=]+)?"
)
_LENGTH = re.compile(
    rf"{_ABOUT}(?P<low>{_NUMBER})(?:(?: ?{_UNIT})?{_TO}(?P<high>{_NUMBER}))?"
    rf"(?: ?[+?)]| ?\(\?\))?(?: ?\(?(?P<unit>{_UNIT}))?"
)
_LABELLED_LENGTH = re.compile(_LABEL + _LENGTH.pattern)
_UNKNOWN_UNIT = re.compile(r" ?(?!by\b|high|wide|tall|long|approx|max|at |or )[^\W\d]{2}|e[-+]?\d")
_ONE_LEAF = re.compile(
    rf"\((?:1|one|each|single) (?:leaf|page|folio) ?[:=]? ?(?:{_NUMBER} ?x ?)?"
    rf"({_NUMBER}(?: ?{_UNIT})?)|\(({_NUMBER}(?: ?{_UNIT})?)(?: one? (?:leaf|page))?\)"
)
_SIDE = rf"{_NUMBER}(?:{_TO}{_NUMBER})?\+?"
_SIZE = re.compile(
    rf"(?<![\d/])(?<!\d[.,])(?<![a-z](?=\.))(?P<height>{_SIDE})(?: ?(?P<first>{_UNIT})\.?)?"
    rf" ?(?:x|by|\*) ?{_ABOUT}(?P<width>{_SIDE})(?: ?x ?{_NUMBER})?"
    # The unit may wait until after an aside or a second size.
    rf"(?:(?: \([a-z. ]{{1,12}}\)|(?:,| and) {_SIDE} ?x ?{_SIDE}){{0,3}} ?(?P<unit>{_UNIT}))?"
)
# What a catalogue measures beside the leaf.
_NOT_THE_LEAF = re.compile(
    r"\b(?:writ(?:ten|ing)|rul(?:ed|ing)|prick(?:ed|ings?)|text|justification|columns?|margins?"
    r"|binding|boards?|covers?|box(?:ed)?|case|frame|mount|glass|miniatures?)(?![a-z])"
)
_OF_SOMETHING_ELSE = re.compile(
    rf"{_NOT_THE_LEAF.pattern}(?:[ -](?:area|space|block|surface|size|dimensions|measures|is|of))*"
    r"(?: \([a-z ]{1,20}\))?"
    rf"[ :=(]*{_ABOUT}$"
)
_ONE_SIDE = re.compile(
    rf"(?<![\d/x])(?<!\d[., ])(?<!x )({_SIDE} ?{_UNIT})\.? ?"
    r"(?:(?P<width>wide|broad)|high|tall|long)\b"
)
_SOMETHING_ELSE = re.compile(rf"\.? ?\({_NOT_THE_LEAF.pattern}")

_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_NUMBER_WORDS = {word: str(n) for n, word in enumerate(_WORDS, 1)} | {"single": "1", "double": "2"}
_NUMBER_WORD = re.compile(rf"(?<!ty[ -])\b({'|'.join(_NUMBER_WORDS)})(?=[ -](?:col|lines?\b))")
_COUNT = rf"(?<!\d)(?<!\d\.)\d{{1,4}}(?:{_TO}\d{{1,4}})?(?!\.?\d)"
_BARE_COUNT = re.compile(rf"{_ABOUT}({_COUNT})[ +?().]*")
_LINES = re.compile(
    rf"({_COUNT})\+? *(?:(?:long |written |ruled )?(?:lines?\b|ll\b)|\+ marginalia"
    rf"|(?:\(|on (?:the )?)(?:recto|verso))|(?:^|[;,] )(?:lines|recto|verso): {_ABOUT}({_COUNT})"
)
_SIDE_AFTER = re.compile(r"(?:[^;(]*?\(| *(?:on )?(?:the )?)(recto|verso)(?!:| is blank)")
# Sizes, remarks on one leaf and the second term of "7 + 2 lines".
_NO_COUNT = re.compile(r"[\d.]{1,9} ?x ?[\d.]+(?![\d.]| ?lines)|\(1 leaf[^)]{0,99}\)|\+ \d+")
_COLUMNS = re.compile(r"\b(\d{1,2})[ -]?col(?:umn|[sl]?\b)")


@_cached
def length_cm(text: str, unit: str | None) -> float | None:
    """The length that opens `text`, or the larger end of a range. Its own unit overrules `unit`.

    None if it is unreadable, zero or without a known unit.
    """
    text = re.sub(r"(?<=\d)(?:\.\.|\. |:)(?=\d(?![\d/]))", ".", _tidy(text))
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
    text = re.sub(r"(?<=\d):(?=\d)", ".", _tidy(text))
    whole, leaf = _LABELLED_LENGTH.match(text), _ONE_LEAF.search(text, 1)
    return length_cm(leaf[1] or leaf[2], (whole and whole["unit"]) or unit) if leaf else None


@_cached
def find_size(text: str, unit: str | None = None) -> Size | None:
    """The first `height x width` in `text` that is not of the written area, binding or the like.

    None if there is none. Its lengths are None if it has no known unit.
    """
    text = _tidy(text)
    for found in _SIZE.finditer(text):
        before = text[max(0, found.start() - 60) : found.start()]
        if introduces_something_else(before) or _SOMETHING_ELSE.match(text, found.end()):
            continue
        if re.match(r" ?(?:lines|col)", text[found.end() : found.end() + 6]):
            continue
        unit = found["unit"] or found["first"] or unit
        # Nobody measures a leaf to a fraction of a millimetre, or inches in tenths.
        if not unit and re.search(r"\d[.,]\d\b", found[0]):
            unit = "cm"
        leaf = _ONE_LEAF.match(text[found.end() :].lstrip(" .,"))
        return Size(
            length_cm(found["height"], found["first"] or unit),
            length_cm(found["width"], unit),
            length_cm(leaf[1] or leaf[2], unit) if leaf else None,
        )
    return None


@_cached
def find_sides(text: str) -> Size:
    """The sides that `text` gives singly, as in `torn, 5 3/4 in. wide`."""
    text = _tidy(text)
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
    return bool(_OF_SOMETHING_ELSE.search(_tidy(text)[-60:]))


@_cached
def line_count(text: str) -> float | None:
    """The lines on the fuller side, or the middle of a range."""
    if re.fullmatch(r"\d{1,4}[.,]\d{1,2}", number := _tidy(text)):
        return float(number.replace(",", "."))
    return read_layout(text).lines


@_cached
def read_layout(text: str) -> Layout:
    """The lines and columns that `text` states. A bare number or range counts lines."""
    text = _NUMBER_WORD.sub(lambda word: _NUMBER_WORDS[word[1]], _NO_COUNT.sub("", _tidy(text)))
    if "recto" not in text and "verso" not in text:
        text = re.sub(r"(?<=\d) and (?=\d+ lines)", "-", text)
    counts = _integers(bare[1]) if (bare := _BARE_COUNT.fullmatch(text)) else []
    sides: dict[str, int] = {}
    for found in _LINES.finditer(text):
        stated = _integers(found[1] or found[2])
        counts += stated
        after = re.sub(r"^\+? *(?:lines?|ll\.?)", "", text[found.end(1) : found.end(1) + 80])
        if side := _SIDE_AFTER.match(after) if found[1] else re.search("(recto|verso)", found[0]):
            sides.setdefault(side[1], max(stated))
    columns = _COLUMNS.search(text)
    return Layout(
        sides.get("recto"),
        sides.get("verso"),
        min(counts, default=None),
        max(counts, default=None),
        int(columns[1]) if columns else None,
    )


def combined(layouts: Iterable[Layout]) -> Layout:
    """Several layouts of one fragment as one: the lowest of `fewest`, the highest of the rest."""
    recto, verso, fewest, most, columns = (
        [value for value in values if value is not None]
        for values in zip(Layout(), *layouts, strict=True)
    )
    return Layout(
        max(recto, default=None),
        max(verso, default=None),
        min(fewest, default=None),
        max(most, default=None),
        max(columns, default=None),
    )


def _tidy(text: str) -> str:
    """Lower case with single spaces, `7½` as `7 1/2`, and no editor's brackets."""
    if not text.isascii():
        text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞]|[¹²³⁴-⁹]+[⁄/])", " ", plain(text)).replace("″", '"')
        text = re.sub(r"(?<=\d)[·‧](?=\d)", ".", unicodedata.normalize("NFKC", text))
        text = text.replace("⁄", "/").replace("×", "x")
    return " ".join(re.sub(r"[\[\]]", "", text).lower().split())


@_cached
def _cm_per(unit: str) -> float | None:
    unit = _tidy(unit).rstrip(".")
    return next((cm for names, cm in _CM_PER_UNIT.items() if re.fullmatch(names, unit)), None)


def _number(text: str, cm_per_unit: float) -> float:
    if "/" in text:
        *whole, above, below = _integers(text)
        return sum(whole) + above / below
    # Three digits after the mark are thousands of millimetres, but decimals of anything larger.
    if cm_per_unit < 1 and re.fullmatch(r"(?:[1-9]\d?,|[1-9][. '])\d{3}", text):
        return float(re.sub(r"\D", "", text))
    return float(re.sub(r"[ ']", "", text).replace(",", "."))


def _integers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", text)]
