"""Classmarks cited in running text: single ones, ranges, and lists that abbreviate them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from genizah_mart.sources.classmarks import RangeError, library, normalise, shelf
from genizah_mart.sources.classmarks.ranges import LAST, span
from genizah_mart.sources.classmarks.recognition import (
    find_series,
    head_of,
    opening_words,
    words_of,
)
from genizah_mart.sources.classmarks.series import ROMAN, Series
from genizah_mart.sources.classmarks.spelling import parse, whole_leaf


class Citation(NamedTuple):
    """A run of cited classmarks, normalised, and where it stands in the text.

    `faults` says why ranges in it are missing from `fragment_ids`.
    """

    start: int
    end: int
    fragment_ids: list[str]
    faults: list[str]


class _Full(NamedTuple):
    """One classmark written in full. `opening` is what the later members of a list leave out."""

    start: int
    end: int
    opening: str
    numbers: str
    last: str | None


_ROMAN = r"[IVX]{1,5}"
_DOUBLED = "|".join(letter * 2 for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
_NUMBER = rf"\d+(?:(?:[a-zA-Z]|(?<=44)(?:{_DOUBLED}))(?![a-zA-Z])|\*(?=[./,]| f))?"
_DOT = r"(?:[./:]|\. (?=\d+[a-z]? (?:and|[A-Z])\b)|,? f(?:ols?|or|f|olios?)?\.? ?|[ .]P)"
_NUMBERS = rf"{_NUMBER}(?: ?\([1-9PR]\))?(?:{_DOT}{_NUMBER}){{0,4}}"
_TO = rf"(?:(?:[-–—]|(?: to | [-–] )(?=\d+\.\d))(?P<last>{LAST})(?:(?<=\d)[rv]\b)?)?"
# Between a series and the first digit there is at most a volume, a class and a folio's mark.
_BOX_WORDS = re.compile(rf"(?:{ROMAN} ?)?(?:[a-z] |as )?(?:a )?(?:(?:f|fols?|box) )?")
# A sentence that ends, a name and a comma, or a page or "c." before a number, is only prose.
_PROSE = re.compile(
    r"(?:[a-z]{6}(?<!airens)|Oxford|Halper|Geneva|[A-Z]{3}(?<![IVX]{2})(?<!MSS))\. "
    r"|[a-z](?<![IVX]a)(?<![IVX] a), $|\([^)]*$|^[^(]*\)"
)
_SMALL_WORD = re.compile(r"(?<![IVXJ,.]),? [a-z]\.? ?$")
_DASH = re.compile(r" ?[-–—] ?")
_SEPARATOR = re.compile(r"[,;]? (?:and |& )?| ?\+ ?")
# A bare number continues a list only where no word follows that it could be counting.
_SHORT = re.compile(
    rf"(?P<volume>{_ROMAN}a?\.|\d{{0,2}}[A-K](?=\d+\.\d))?(?P<numbers>{_NUMBERS}){_TO}"
    r"(?=$|[,;.)]| \(| and | are | \+| [A-Z][-a-z])"
)
# Any other library's classmark, such as "MS. Or. 12", where it is one that the catalogue holds.
_OTHER = re.compile(r"\b[A-Z][\w.-]{0,15}(?: [A-Za-z][\w.-]{0,15}){0,4} ?\d[\w./]{0,20}(?<!\.)")


def find_citations(text: str, known: frozenset[str] = frozenset()) -> list[Citation]:
    """Each run of classmarks in `text`, in order. `known` ids add other libraries' forms."""
    runs = list(_runs(text))
    starts = [run.start for run in runs]
    others = []
    for other in _OTHER.finditer(text) if known else ():
        n_before = bisect_left(starts, other.end())
        if not n_before or runs[n_before - 1].end <= other.start():
            others += _known_tail(other, known)
    return sorted(runs + others)


def other_libraries(fragment_ids: Iterable[str]) -> frozenset[str]:
    """The ids of series that the table lacks, for `find_citations` to look up."""
    names = {id_: head_of(id_) for id_ in fragment_ids if re.match(r"[A-Z]{2,} ", id_)}
    known = {name for name in set(names.values()) if library(f"{name}1")}
    return frozenset(id_ for id_, name in names.items() if name not in known and not library(id_))


@cache
def _heads() -> re.Pattern[str]:
    """What may be the words of a classmark, up to its first digit. `_read` decides."""
    # Grouped by capital, so that most words of a text are passed over at their first letter.
    openings = "|".join(
        f"{first.upper()}(?i:{'|'.join(word[1:] for word in words)})"
        for first, words in groupby(sorted(opening_words()), key=lambda word: word[0])
    )
    head = rf"(?:{openings})(?![a-z])[^\d;#\n]{{0,70}}(?=\d)"
    return re.compile(rf"\b(?=[A-ZÖ])(?:(?<=with )(?P<lone>[A-K])(?=\d+\.\d)|{head})")


@cache
def _tail(series: Series) -> re.Pattern[str]:
    """The numbers of a classmark in `series`."""
    before = rf"(?={series.cited_before})(?!\d+(?:st|nd|rd|th)\b)"
    return re.compile(rf"{before}(?P<box>{series.cited_box})?(?P<numbers>{_NUMBERS}){_TO}")


def _read(head: re.Match[str] | None) -> _Full | None:
    """The classmark that `head` opens, if it opens one."""
    if not head or _PROSE.search(head[0]):
        return None
    # A lone letter, as in "with K7.3", is a class of the T-S Old Series.
    text, opening = head.string, f"T-S {head[0]}" if head["lone"] else head[0]
    series, rest = find_series(words_of(opening + text[head.end() : head.end() + 12]))
    if not series or not _BOX_WORDS.fullmatch(head_of(rest)):
        return None
    if series.library != "Oxford" and _SMALL_WORD.search(opening):
        return None
    if not (tail := _tail(series).match(text, head.end())):
        return None
    opening += tail["box"] or ""
    return _Full(head.start(), tail.end(), opening, tail["numbers"], tail["last"])


def _runs(text: str) -> Iterator[Citation]:
    position = 0
    while head := _heads().search(text, position):
        if first := _read(head):
            members, position = _list(text, first)
            ids: list[str] = []
            faults = []
            for member in dict.fromkeys(members):
                try:
                    ids += map(whole_leaf, span(*member))
                except RangeError as error:
                    faults.append(str(error))
            yield Citation(first.start, position, list(dict.fromkeys(ids)), faults)
        else:
            position = head.start() + 1


def _list(text: str, first: _Full) -> tuple[list[tuple[str, str | None]], int]:
    """Each member of the list that `first` opens, with the end of its range; and where it ends."""
    opening, written, position = first.opening, first.opening + first.numbers, first.end
    members = [(written, first.last)]
    if (dash := _DASH.match(text, position)) and (end := _read(_heads().match(text, dash.end()))):
        # The range repeats its series: "T-S NS 9.1-T-S NS 9.3".
        last = end.opening + end.numbers
        stop = shelf(last).position
        if stop and parse(last).stem == parse(written).stem and not first.last:
            members, position = [(written, f"{stop}")], end.end
    while gap := _SEPARATOR.match(text, position):
        if full := _read(_heads().match(text, gap.end())):
            opening, written, position = full.opening, full.opening + full.numbers, full.end
            members.append((written, full.last))
        elif gap[0] != " " and (short := _SHORT.match(text, gap.end())):
            written, position = _in_full(short, opening, normalise(written)), short.end()
            members.append((written, short["last"]))
        else:
            break
    return members, position


def _in_full(item: re.Match[str], opening: str, previous: str) -> str:
    """An abbreviated member of a list, completed from the one before it."""
    if item["volume"]:
        return f"{shelf(previous).collection} {item['volume']}{item['numbers']}"
    if re.search("[./]", item["numbers"]):
        return opening + item["numbers"]
    return re.sub(r"\d+[a-z]?$", item["numbers"], previous)


def _known_tail(match: re.Match[str], known: frozenset[str]) -> list[Citation]:
    """The longest end of `match` that is a known classmark: the match may open with prose."""
    for word in re.finditer(r"(?<!\S)[A-Z]", match[0]):
        if (fragment_id := normalise(match[0][word.start() :])) in known:
            return [Citation(match.start() + word.start(), match.end(), [fragment_id], [])]
    return []
