"""What follows a book's name: `32:12–19; 28–33:2`, `ix. 18`, `CXXX 4`, `88a-b and 90a`."""

import re
from typing import NamedTuple

ROMAN = r"(?:c?(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})|C?(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3}))"
_NUMBER = r"\d{1,3}(?!\d)"
_PLACE = re.compile(
    rf"(?P<folio>{_NUMBER})(?P<side>[a-d])\b(?: l\. ?\d+)?"
    rf"|(?P<chapter>{_NUMBER})(?:(?:: ?|\.)(?P<verse>{_NUMBER})[ab]?)?(?!\w)"
    rf"|(?P<roman>{ROMAN})(?<=[ivxlcIVXLC])\b(?:(?:[.,:] ?| )(?P<roman_verse>{_NUMBER})[ab]?\b)?"
    r"|(?P<other_side>(?<=[-–])[b-d]|[b-d](?!\.? [^\W\d]))\b"
)
# Penn quotes the words at which a leaf starts and ends.
_QUOTED = r"(?: [(\[]*[א-ת][^A-Za-z\d–-]{0,60}?)?"
_TO = re.compile(rf"{_QUOTED}(?: ?[-–—] ?| to )")
_AND = re.compile(r"(?: \([^()]{1,30}\))?(?:[;,] ?(?:and )?| and )")
# A number that counts something, or begins the next book's name.
_OTHER_NUMBER = re.compile(
    r" (?:Sam|Kings|Kgs|Chr|lines?\b|lea[fv]|fol|verses|words|letters|col|pages|din[aā]r|dirh|cm\b)"
)
# The Bodleian's `from חזיתיה (fol. 78, l. 12) to יתירה (fol. 79b, l. 3)`, where a is left out.
_WORDS_AT = r"[^A-Za-z()]{1,80}\(fol\. (\d{1,3})([ab]?)\b[^()]{0,40}\)"
_BETWEEN_WORDS = re.compile(rf"(?:\. \(fol\. \w+\))?,? from{_WORDS_AT} to{_WORDS_AT}")
_COMMA_STYLE = re.compile(r"\d{1,3},\d")
_COMMA = re.compile(r"(?<=\d),(?=\d)")
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}


class Place(NamedTuple):
    """A chapter and perhaps a verse, or a folio and its side."""

    chapter: int
    verse: int | None
    is_folio: bool = False


def read_runs(text: str, start: int) -> tuple[list[tuple[Place, Place]], int]:
    """The first and last place of each run that is listed from `start`, and where the list ends."""
    runs: list[tuple[Place, Place]] = []
    end = start
    if _COMMA_STYLE.match(text, start):
        text = _COMMA.sub(":", text)
    while found := _place(text, start, runs[-1][1] if runs else None):
        first, end = found
        last = first
        if (to := _TO.match(text, end)) and (found := _place(text, to.end(), first)):
            last, end = found
        if (last.chapter, last.verse or 999) < (first.chapter, first.verse or 0):
            last = first
        runs.append((first, last))
        if not (more := _AND.match(text, end)):
            break
        start = more.end()
    return runs, end


def read_quoted_run(text: str, start: int) -> tuple[list[tuple[Place, Place]], int]:
    """The same for a run of the Talmud that is given by its first and last words."""
    if not (match := _BETWEEN_WORDS.match(text, start)):
        return [], start
    first, last = (Place(int(match[n]), _side(match[n + 1] or "a"), True) for n in (1, 3))
    return [(first, max(first, last))], match.end()


def _place(text: str, start: int, before: Place | None) -> tuple[Place, int] | None:
    """A bare number is a verse if the place before it had one."""
    match = _PLACE.match(text, start)
    if not match or _OTHER_NUMBER.match(text, match.end()):
        return None
    verse = match["verse"] or match["roman_verse"]
    if match["other_side"]:
        if not (before and before.is_folio):
            return None
        place = before._replace(verse=_side(match["other_side"]))
    elif before and before.verse and not before.is_folio and not verse and not match["roman"]:
        place = Place(before.chapter, int(match["chapter"] or match["folio"]))
    elif match["folio"]:
        place = Place(int(match["folio"]), _side(match["side"]), is_folio=True)
    elif before and (before.is_folio or (not verse and match["roman"] in ("I", "c", "l", "v"))):
        return None
    else:
        chapter = _roman(match["roman"]) if match["roman"] else int(match["chapter"])
        place = Place(chapter, int(verse) if verse else None)
    return place, match.end()


def _side(letter: str) -> int:
    return "abcd".index(letter) + 1


def _roman(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral.lower()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
