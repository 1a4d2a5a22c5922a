"""Several fragments in one written classmark: ranges, and PGP's `A + B`."""

import re

from genizah_mart.language.characters import plain
from genizah_mart.sources.classmarks.spelling import MAX_CLASSMARK_LENGTH, normalise, parse

MAX_RANGE = 100
# A range ends in a number, in a letter, or in all the numbers again, as in "120.2-120.5".
LAST = r"\d{1,9}(?:\.\d{1,9}){1,3}(?!\d)|\d+(?![.\d]\d|\d)|[a-z]\b"

_ASIDE = re.compile(r"\((?:alt|\?)[^)]*\)|(?<=\w) ?\?\s*$", re.IGNORECASE)
_WRITTEN_OUT = re.compile(r"(.*\d[./]\d+)\s*[-–—]\s*(\d{1,9}(?:\.\d{1,9}){1,3})\W*")
_PLUS = re.compile(r"\+(?![^()]{0,200}\))")


class RangeError(ValueError):
    """A range of classmarks that cannot be written out. The message says why."""


def members(text: str) -> list[str]:
    """The ids of `A + B`, in order, with ranges written out.

    A member that names no fragment, such as `ENA NS 77.?`, is left out. A range that cannot be
    written out stays one id.
    """
    ids: list[str] = []
    for written in [text] if "://" in text else _PLUS.split(plain(text)):
        bare = _ASIDE.sub("", written[: 2 * MAX_CLASSMARK_LENGTH]).strip()
        if ids and re.fullmatch(r"\d+[a-z]?", bare):
            bare = re.sub(r"\d+[a-z]?$", bare, ids[-1])
        elif ids and re.fullmatch(r"\d+(?:[A-K]\d+)?\.[\d.]+[a-z]?", bare):
            bare = parse(ids[-1]).series.name + bare
        if _names_a_fragment(bare):
            try:
                ids += expand(bare)
            except RangeError:
                ids.append(normalise(bare))
    return list(dict.fromkeys(ids))


def expand(classmark: str) -> list[str]:
    """The ids that one written classmark covers: `2.84-87` covers four, `156.429-31` three.

    Raises RangeError for a range that runs backwards or is too long.
    """
    if run := _WRITTEN_OUT.fullmatch(classmark):
        return span(run[1], run[2])
    _, stem, item, _ = parse(classmark)
    first, dash, last = item.partition("-")
    if not dash:
        return [normalise(classmark)]
    ends = re.fullmatch(r"(.*?)(\d+)([a-z]?)-(\d+)([a-z]?)", item)
    if not ends or not (ends[3] or ends[5]):
        return span(stem + first, last)
    if ends[2] == ends[4] and ends[3] and ends[5]:
        return span(stem + first, ends[5])
    # In "4-4a" and "8a-11a", only the numbers between the ends are sure to exist.
    whole = span(stem + ends[1] + ends[2], ends[4])
    return [stem + first, *whole[1:-1], whole[-1] + ends[5]]


def span(first: str, last: str | None) -> list[str]:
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


def _names_a_fragment(written: str) -> bool:
    if "://" not in written and ("?" in written or len(written) > MAX_CLASSMARK_LENGTH):
        return False
    series, _, item, _ = parse(written)
    return bool(re.search(r"\d", written) or (series.library and item and item != "unnumbered"))
