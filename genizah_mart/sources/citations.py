"""Classmarks cited in running text: single ones, ranges, and lists that abbreviate them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genizah_mart.sources.classmarks import normalise, shelf

MAX_RANGE = 100


class RangeError(ValueError):
    """A range of classmarks that cannot be written out. The message says why."""


class Citation(NamedTuple):
    """A run of cited classmarks, normalised, and where it stands in the text.

    `faults` says why ranges in it are missing from `fragment_ids`.
    """

    start: int
    end: int
    fragment_ids: list[str]
    faults: list[str]


_ROMAN = r"[IVX]{1,5}"
_HEBREW_MS = r"(?:M[Ss]\.? ?)?(?:[Hh]eb|Arab)\.? ?[a-g]\.? ?"
_SERIES = "|".join(
    [
        r"T-?S\.? ?(?:(?:N[Ss]|A[Ss]|Ar(?:abic)?|Misc)[. ]{0,2})?(?:\d{1,2} ?(?=[A-K]))?"
        r"(?:[A-K] ?a?[. ]?)?",
        rf"Moss(?:eri|\.) ?{_ROMAN} ?[aA]?[.,]? ?",
        rf"L-G (?:Ar|Bib|Tal|Lit|Misc|Glass)[a-z]*[. ]{{0,2}}(?:{_ROMAN}\.)?",
        r"(?:BL|BM|British (?:Library|Museum)),? O[Rr]\.? ?(?:\d+ ?[A-Z](?:\.|,? fol\. ))?",
        r"(?:CUL )?Or\.? ?(?:108[01][ .]J? ?|(?=\d{4}))",
        r"(?:CUL )?Add\.? ?(?=\d{3})",
        rf"(?:Oxford,? )?Bodl?(?:eian)?\.?,? {_HEBREW_MS}|(?:Oxford,? |(?=M[Ss])){_HEBREW_MS}",
        r"(?<=with )[A-K](?=\d+\.\d)",
        r"(?:JTS )?ENA (?:NS )?",
        rf"AIU {_ROMAN}[. ](?:[A-H][. ]?)?",
        r"(?:JRL|Rylands Genizah(?: fragment)?) [A-Z]{1,2} ?",
        r"(?:University of Pennsylvania )?Halper |Antonin |DK |HUC |Freer |Kaufman+ MS ",
        r"John Rylands University Library of Manchester Arabic ",
    ]
)
_NUMBER = r"\d+(?:[a-zA-Z](?![a-zA-Z]))?"
_DOT = r"(?:[./:]|\. (?=\d+[a-z]? (?:and|[A-Z])\b)|,? f(?:ols?|or)?\.? ?|[ .]P)"
_NUMBERS = rf"{_NUMBER}(?: ?\([12]\))?(?:{_DOT}{_NUMBER}){{0,4}}"
# A range ends in a number, in a letter, or in all the numbers again, as in "120.2-120.5".
_LAST = r"\d{1,9}(?:\.\d{1,9}){1,3}(?!\d)|\d+(?![.\d]\d|\d)|[a-z]\b"
_TO = rf"(?:(?:[-–—]|(?: to | [-–] )(?=\d+\.\d))(?P<last>{_LAST}))?"
_FULL = re.compile(rf"\b(?P<series>{_SERIES})(?P<numbers>{_NUMBERS}){_TO}")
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
    """The ids of series that have no pattern here, for `find_citations` to look up."""
    return frozenset(id_ for id_ in fragment_ids if re.match(r"[A-Z]{2,} ", id_))


def expand(classmark: str) -> list[str]:
    """The ids that one written classmark covers: `2.84-87` covers four, `156.429-31` three.

    Raises RangeError for a range that runs backwards or is too long.
    """
    run = re.fullmatch(rf"(.*\d[a-z]?)\s*[-–—]\s*({_LAST})\W*", classmark)
    return _span(run[1], run[2]) if run else [normalise(classmark)]


def _runs(text: str) -> Iterator[Citation]:
    position = 0
    while first := _FULL.search(text, position):
        # A lone letter, as in "with K7.3", is a class of the T-S Old Series.
        series, position = re.sub(r"^(?=.$)", "T-S ", first["series"]), first.end()
        written = series + first["numbers"]
        members = [(written, first["last"])]
        if (dash := _DASH.match(text, position)) and (end := _FULL.match(text, dash.end())):
            # The range repeats its series: "T-S NS 9.1-T-S NS 9.3".
            last = shelf(end["series"] + end["numbers"])
            if last.position and last.folder == shelf(written).folder and not first["last"]:
                members, position = [(written, f"{last.position}")], end.end()
        while gap := _SEPARATOR.match(text, position):
            if item := _FULL.match(text, gap.end()):
                series = item["series"]
                written = series + item["numbers"]
            elif gap[0] != " " and (item := _SHORT.match(text, gap.end())):
                written = _in_full(item, series, normalise(written))
            else:
                break
            members.append((written, item["last"]))
            position = item.end()
        ids, faults = [], []
        for member in dict.fromkeys(members):
            try:
                ids += _span(*member)
            except RangeError as error:
                faults.append(str(error))
        yield Citation(first.start(), position, list(dict.fromkeys(ids)), faults)


def _in_full(item: re.Match[str], series: str, previous: str) -> str:
    """An abbreviated member of a list, completed from the one before it."""
    if item["volume"]:
        return f"{shelf(previous).collection} {item['volume']}{item['numbers']}"
    if "." in item["numbers"]:
        return series + item["numbers"]
    return re.sub(r"\d+[a-z]?$", item["numbers"], previous)


def _span(first: str, last: str | None) -> list[str]:
    """The ids from `first` to the one that ends in `last`, or just `first` if that is no range."""
    first = normalise(first)
    if last and last.isalpha() and re.search(r"\d[a-z]$", first) and first[-1] < last:
        return [first[:-1] + chr(letter) for letter in range(ord(first[-1]), ord(last) + 1)]
    stem = re.fullmatch(r"(.*?)(\d{1,9})", first)
    # "T-S AS 101-174" is a slip for one fragment, not a run of 74 folders.
    if not last or last.isalpha() or not stem or stem[1].endswith(("AS ", "NS ")):
        return [first]
    folder, dot, end = last.rpartition(".")
    start = stem[2]
    stop = int(end[:12] if folder else start[: max(0, len(start) - len(end))] + end[:12])
    if stop < int(start) and not re.search(r"(?:\d|Mosseri [IVX]+)\D*$", stem[1]):
        return [first]  # Outside a folder, "JRL P 1185-2" is a piece of one fragment.
    named = f"the range {first}-{last[:20]}"
    if not stem[1].endswith(folder + dot) or stop < int(start):
        raise RangeError(
            f"{named} does not run forwards in one folder. Mend it, or list its members."
        )
    if stop - int(start) >= MAX_RANGE:
        raise RangeError(f"{named} has more than {MAX_RANGE} members. Mend it, or split it.")
    return [f"{stem[1]}{number}" for number in range(int(start), stop + 1)]


def _known_tail(match: re.Match[str], known: frozenset[str]) -> list[Citation]:
    """The longest end of `match` that is a known classmark: the match may open with prose."""
    for word in re.finditer(r"(?<!\S)[A-Z]", match[0]):
        if (fragment_id := normalise(match[0][word.start() :])) in known:
            return [Citation(match.start() + word.start(), match.end(), [fragment_id], [])]
    return []
