"""Lines and columns written as prose: `9 lines (recto); 12 lines (verso)`, `r: 20; v: 12`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from genizah_mart.language.measures import ABOUT, TO, has_number, integers, tidy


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


_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = (
    *("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {
    **{word: n for n, word in enumerate(_UNITS + _TEENS, 1)},
    **{word: 10 * n for n, word in enumerate(_TENS, 2)},
    **{"single": 1, "double": 2},
}
_IN_WORDS = rf"(?:(?:{'|'.join(_TENS)})[ -])?(?:{'|'.join(_VALUES)})"
_NUMBER_WORD = re.compile(rf"\b{_IN_WORDS}(?=(?:(?: to | or ){_IN_WORDS})?[ -](?:col|lines?\b)|$)")
_HEBREW = {"שורות": "lines", "עמודות": "columns", "טורים": "columns"}
_COUNT = rf"(?<!\d)(?<!\d\.)\d{{1,4}}(?:{TO}\d{{1,4}})?(?!\.?\d)"
_LINES = re.compile(
    rf"({_COUNT})\+? *(?:(?:long |written |ruled )?(?:lines?\b|ll\b)|\+ marginalia"
    rf"|(?:\(|on (?:the )?)(?:recto|verso))|(?:^|[;,] )(?:recto|verso): {ABOUT}({_COUNT})"
)
_SIDE_AFTER = re.compile(r"(?:[^;(]*?\(| *(?:on )?(?:the )?)(recto|verso)(?!:| is blank)")
# Sizes, remarks on one leaf and the second term of "7 + 2 lines".
_LENGTH = r"[\d.]{1,9}(?: \d\d?/\d\d?)?"
_NO_COUNT = re.compile(rf"{_LENGTH} ?x ?{_LENGTH}(?![\d.]| ?lines)|\(1 leaf[^)]{{0,99}}\)|\+ \d+")
_COLUMNS = re.compile(r"\b(\d{1,2})[ -]?col(?:umn|[sl]?\b)")

# Shorthand is a list of counts, each perhaps with its side. It stands alone or follows `lines:`.
_SIDE = r"(?<![a-z])(?:recto|verso|r|v)\b\.?"
_FILLER = (
    r"(?:[ +?]|\.(?!\d)|(?:lines?|ll|extant|partially|horizontal|only|per page|per column)\b)*"
)
_END = r"(?:(?:[,;/ ]|and\b)+|$)"
_SIDE_FIRST = re.compile(
    rf"(?P<side>{_SIDE})[ :=]*(?:{ABOUT}(?P<count>{_COUNT}){_FILLER}|(?:is )?blank\.?|){_END}"
)
_SIDE_LAST = re.compile(
    rf"(?:{ABOUT}(?P<count>{_COUNT})|\?|blank|(?={_SIDE})){_FILLER}(?P<side>{_SIDE})?{_FILLER}"
    rf"(?:blank\.?)?{_END}"
)
_LABEL = re.compile(r"(?:^|[;,.] ?|(?<=: ))(?!(?:recto|verso|r|v):)([a-z][a-z ]{0,30}): ?")
_OF_A_SIDE = re.compile(r"[? ]*(?:fol\. ?)?\d*(?:(r)(?:ecto)?|(v)(?:erso)?)\b")
_SIDES = {"r": " (recto)", "v": " (verso)"}
_LISTING = re.compile(r"(?:^|[;,.] ?)(?:lines|columns):")
_ASIDE = re.compile(r"\(([^()]*)\)")


@lru_cache(maxsize=2**15)
def read_layout(text: str) -> Layout:
    """The lines and columns that `text` states. A bare number or range counts lines."""
    return _layout(_in_full(text))


@lru_cache(maxsize=2**15)
def sole_layout(text: str) -> tuple[float | None, int | None, bool]:
    """A cell's lines and columns, and whether it was understood.

    If one of its numbers is not, the lines are left out, since that may be the true count.
    """
    if re.fullmatch(r"\d{1,4}(?:\.\d+|,\d)", cell := tidy(text)):
        return float(cell.replace(",", ".")), None, True
    words, is_listed = _in_full(text), _LISTING.search(cell)
    layout = _layout(words)
    rest = _COLUMNS.sub("", _LINES.sub(lambda found: "(" * found[0].count("("), words))
    ranges = [integers(found[1] or found[2]) for found in _LINES.finditer(words)]
    # A second count with no side may be of a margin, or of the leaf when it was whole.
    is_mixed = len(ranges) > max(1, len(re.findall("recto|verso", words))) and not is_listed
    if has_number(rest) or is_mixed or any(ends != sorted(ends) for ends in ranges):
        return None, layout.columns, False
    return layout.lines, layout.columns, layout != Layout()


def line_count(text: str) -> float | None:
    """A cell's lines: those on the fuller side, or the middle of a range."""
    return sole_layout(text)[0]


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


def _layout(text: str) -> Layout:
    counts: list[int] = []
    sides: dict[str, int] = {}
    for found in _LINES.finditer(text):
        stated = integers(found[1] or found[2])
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


def _in_full(text: str) -> str:
    """`text` in a catalogue's usual words, with numbers in figures."""
    text = re.sub("|".join(_HEBREW), lambda word: _HEBREW[word[0]], tidy(text))
    text = re.sub(r"(?<=\d)\.0+\b", "", " ".join(_NO_COUNT.sub("", text).split()))
    text = _NUMBER_WORD.sub(
        lambda n: str(sum(map(_VALUES.__getitem__, re.split("[ -]", n[0])))), text
    )
    if "recto" not in text and "verso" not in text:
        text = re.sub(r"(?<=\d) and (?=\d+ lines)", "-", text)
    if _LISTING.search(text):
        return _labelled(_without_asides(text))
    if "(" in text and re.search(r"(?<![a-z])(?:lines?|ll)\b", text):
        return text
    counts, rest = _listed_lines(_without_asides(text))
    return "; ".join([counts, *(m[0] for m in _COLUMNS.finditer(text))]) if not rest else text


def _labelled(text: str) -> str:
    """From `columns: 2; lines: 18`. What stands under any other label is a remark."""
    opening, *labelled = _LABEL.split(text)
    clauses = [opening]
    for label, words in zip(labelled[::2], labelled[1::2], strict=True):
        if label == "lines":
            clauses += _listed_lines(words)
        elif label == "columns":
            counts, rest = _listed_lines(words, is_of_columns=True)
            clauses += [f"{max(integers(counts))} columns" if counts else "", rest]
    return "; ".join(clauses)


def _listed_lines(words: str, *, is_of_columns: bool = False) -> tuple[str, str]:
    """The shorthand that opens `words`, written out, and what follows it."""
    # "20/12" is the recto's and the verso's, where "12/13" may be one count in doubt.
    pair = re.fullmatch(r"(\d{1,3}) ?/ ?(\d{1,3})(?: lines| ll)?\.?", words)
    if pair and int(pair[2]) - int(pair[1]) != 1:
        words = f"{pair[1]} r, {pair[2]} v"
    entry = _SIDE_FIRST if re.match(rf"{_SIDE}[ :=]*\w", words) else _SIDE_LAST
    counts, start = [], 0
    while (found := entry.match(words, start)) and found.end() > start:
        if is_of_columns and "line" in found[0]:
            break
        start = found.end()
        if found["count"]:
            counts.append((found["count"], _SIDES.get((found["side"] or "")[:1], "")))
    if not any(side for _, side in counts):  # Pages, of which the fullest counts.
        counts = sorted(counts, key=lambda count: max(integers(count[0])))[-1:]
    return "; ".join(f"{count} lines{side}" for count, side in counts), words[start:]


def _without_asides(text: str) -> str:
    """Of `(1v, in two hands)`, only the side is left."""

    def side_or_nothing(aside: re.Match[str]) -> str:
        side = "blank" not in aside[1] and _OF_A_SIDE.match(aside[1])
        return f" {side[1] or side[2]} " if side else " "

    # An aside may hold another.
    return " ".join(_ASIDE.sub(side_or_nothing, _ASIDE.sub(side_or_nothing, text)).split())
