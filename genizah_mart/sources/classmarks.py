"""Classmarks: one spelling for each, their order, their place on the shelf, and loose look-up.

A normalised classmark is a catalogue's `fragment_id`, and verdicts refer to it. So a change here
may teach the normaliser a new spelling, but must never change the form that it writes.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from genizah_mart.errors import GenizahError
from genizah_mart.sources.characters import plain

MAX_CLASSMARK_LENGTH = 200


class Shelf(NamedTuple):
    """Where a fragment is kept. `position` counts within the folder."""

    collection: str
    folder: str
    position: int | None


_TS = r"(?:t s|ts|taylor schechter)"
_LG = r"(?:l g|lg|lewis gibson)"
_ROMAN = r"(?:x{0,3}(?:ix|iv|v?i{1,3}|v)|x{1,3})"
_OXFORD = r"(?:oxford |bod(?:l|leian)? (?:library )?)"

# Each series as we write it, and the words that people write for it. The first match wins.
_SERIES = {
    "T-S NS ": rf"{_TS} ?(?:ns|n s|new series)",
    "T-S AS ": rf"{_TS} ?(?:as|a s|additional series)",
    "T-S Ar.": rf"{_TS} ?ar(?:ab|abic)?",
    "T-S Misc.": rf"{_TS} ?misc(?:ellaneous)?",
    "T-S ": _TS,
    "Mosseri ": r"moss(?:eri)?",
    "L-G Arabic ": rf"{_LG} ar(?:ab|abic)?",
    "L-G Bible ": rf"{_LG} bib(?:l|le)?",
    "L-G Talmud ": rf"{_LG} tal(?:m|mud)?",
    "L-G Liturgy ": rf"{_LG} lit(?:urgy)?",
    "L-G Misc.": rf"{_LG} misc",
    "L-G Glass ": rf"{_LG} glass",
    "Or.": r"or",
    "Add.": r"add",
    "Bodl. MS Heb. ": rf"{_OXFORD}+(?:ms )?heb|ms heb(?= [a-g] )",
    "Bodl. MS Arab. ": rf"{_OXFORD}+(?:ms )?arab",
    "BL Or.": r"(?:bl|bm|british (?:library|museum)) or",
    "ENA NS ": r"(?:jts )?ena ns",
    "ENA ": r"(?:jts )?ena",
    "AIU ": r"aiu",
    "JRL ": r"jrl|rylands genizah(?: fragment)?",
    "Halper ": r"(?:university of pennsylvania |upenn )?halper",
}
_LIBRARY = r"(?:(?:cul|ulc|cambridge university library|cambridge) )?(?:ms )?"
_SERIES_PATTERN = re.compile(
    _LIBRARY + "(?:" + "|".join(f"({words})" for words in _SERIES.values()) + ") "
)
_SERIES_NAMES = list(_SERIES)

# What opens a folder's name after the series, where that is more than one number, and its form.
_BOXES = {
    "T-S ": (r"(?:(\d+) )?([a-k]) ?(a)? (\d+)", "{0}{upper}{2}{3}"),
    "T-S NS ": (r"()(j)(?= )", "{upper}"),
    "Or.": (r"(108[01]) (?:(j)(?= )|(\d+))", "{0} {upper}{2}"),
    "Mosseri ": (rf"()({_ROMAN}) ?(a)?(?= )", "{upper}{2}"),
    "AIU ": (rf"()({_ROMAN}(?: [a-h])?)(?= )", "{upper}"),
    "Bodl. MS Heb. ": (r"([a-g])() (\d+)", "{0}.{2}"),
    "Bodl. MS Arab. ": (r"([a-g])() (\d+)", "{0}.{2}"),
    "JRL ": (r"()([a-z]{1,2})(?= \d)", "{upper}"),
}
_TWO_VOLUME_BOXES = {"T-S Ar.18", "T-S F1", "T-S F2"}
_NUMBERED_THROUGH = {"L-G Misc.", "L-G Glass ", "Halper "}
_ROMAN_VALUES = {"i": 1, "v": 5, "x": 10}
_WORD = re.compile(r"\d+|[^\W\d_]+")
_RANGE_END = re.compile(r"(?<=[\divx])([./]\d+)\s*[-–]\s*(\d+)\W*$")


def normalise(text: str) -> str:
    """The one spelling of a classmark, whatever its case, spacing and punctuation."""
    _, folder, item = _parse(text)
    if not item or not folder or folder.endswith((".", " ")) or re.search(r" J$", folder):
        return (folder + item).strip()
    return f"{folder}.{item}"


def shelf(text: str) -> Shelf:
    """The collection and folder that hold a classmark, and its position in that folder."""
    series, folder, item = _parse(text)
    position = re.match(r"\d{1,9}", item)
    return Shelf(series.strip(), folder.strip(), int(position[0]) if position else None)


def sort_key(text: str) -> str:
    """Text that sorts classmarks in shelf order: 28.6, 28.7, 28.50, and VIII before IX."""
    classmark = re.sub(
        r"^(Mosseri|AIU) ([IVX]+)", lambda m: f"{m[1]} {_arabic(m[2].lower())}", normalise(text)
    )
    words = _WORD.findall(classmark.lower())
    return " ".join(f"{len(word):02}{word}" if word.isdigit() else word for word in words)


def resolve(text: str, classmarks: Mapping[str, str]) -> str:
    """The id that typed `text` means, among `classmarks` by id. Never a guess."""
    for spelling in (text.strip(), normalise(text), normalise(f"T-S {text}")):
        if spelling in classmarks:
            return spelling
    wanted = normalise(text)
    # Only a classmark with the same numbers can match, and most fail that test at once.
    numbers = [word.lstrip("0") for word in re.findall(r"\d+", wanted)]
    matches = [
        fragment_id
        for fragment_id, classmark in classmarks.items()
        if (not numbers or numbers[-1] in plain(classmark)) and normalise(classmark) == wanted
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        choices = ", ".join(f"{classmarks[match]} (id {match})" for match in matches[:8])
        raise GenizahError(f"'{text}' could mean {choices}. Give the id of the one you want.")
    choices = ", ".join(nearest(text, classmarks.values()))
    advice = f"The nearest are: {choices}." if choices else "Check its spelling."
    raise GenizahError(f"No fragment has the classmark '{text}'. {advice}")


def nearest(text: str, classmarks: Iterable[str], n: int = 8) -> list[str]:
    """Up to `n` classmarks like `text`: first those that extend it, then those spelt like it."""
    from rapidfuzz import fuzz, process, utils

    wanted = normalise(text[:200])
    alike = process.extract(
        wanted,
        list(classmarks),
        scorer=fuzz.ratio,
        processor=utils.default_process,
        limit=50 * n,
        score_cutoff=40,
    )
    ranked = sorted(
        (not _extends(normalise(classmark), wanted), -score, sort_key(classmark), classmark)
        for classmark, score, _ in alike
    )
    return [classmark for *_, classmark in ranked[:n]]


def _extends(classmark: str, start: str) -> bool:
    return classmark.startswith(start) and not classmark[len(start) :][:1].isdigit()


@lru_cache(maxsize=8)  # A reader asks for the id, the shelf and the sort key in turn.
def _parse(text: str) -> tuple[str, str, str]:
    """The series, the folder (which starts with the series) and the item in that folder."""
    text = unicodedata.normalize("NFKC", plain(text)).casefold()
    last = ""
    if run := _RANGE_END.search(text):
        text, last = text[: run.end(1)], f"-{run[2]}"
    words = " ".join(
        word.lstrip("0") or "0" if word.isdigit() else word for word in _WORD.findall(text)
    )
    words = re.sub(r"(?<=[\da-z]) (?:fols?|for|folios?|ff) (?=\d)", " ", words)
    known = _SERIES_PATTERN.match(words)
    if known and known.lastindex:
        series, words = _SERIES_NAMES[known.lastindex - 1], words[known.end() :]
    else:
        name = re.split(r"\d", words, maxsplit=1)[0]
        series, words = name.upper(), words[len(name) :]
    box, words = _box(series, words)
    return series, series + box, _item(words) + last


def _box(series: str, words: str) -> tuple[str, str]:
    """The part of `words` that names a folder, as we write it, and the words that are left."""
    if series.startswith("L-G"):
        words = re.sub(rf"^{_ROMAN}(?= )", lambda m: str(_arabic(m[0])), words)
    if series.startswith("Bodl"):
        words = re.sub(r"(?<=\d) f (?=\d+$)", " ", words)
    if series in _NUMBERED_THROUGH:
        return "", words
    pattern, form = _BOXES.get(series, ("(?!)", ""))
    if found := re.match(pattern, words):
        parts = found.groups("")
        box = form.format(*parts, upper=parts[1].upper().replace(" ", "."))
    elif found := re.match(r"\d+(?: [a-z](?= \d))?", words):
        box = found[0].replace(" ", "")
    else:
        return "", words
    words = words[found.end() :].strip()
    if series + box in _TWO_VOLUME_BOXES and re.match(r"[12] \d", words):
        box, words = f"{box}({words[0]})", words[2:]
    if re.fullmatch(r"[a-z]", words) and box[-1].isdigit():
        return box + words, ""
    return box, words


def _item(words: str) -> str:
    """`184 p 20` as `184 P20`, and `3 a 1` as `3a.1`."""
    words = re.sub(r"(?<=\d) p (?=\d)", "_P", words)
    words = re.sub(r"(?<=\d) (?=[a-z]\b)", "", words)
    return words.replace(" ", ".").replace("_", " ")


def _arabic(numeral: str) -> int:
    values = [_ROMAN_VALUES[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


_LIBRARIES = {
    "Cambridge": ("cul", r"T-S |Mosseri |L-G |Or\.|Add\."),
    "Oxford": ("bodl|bodleian", "Bodl"),
    "Manchester": ("jrl|rylands", "JRL "),
    "JTS": ("jts", "ENA "),
    "AIU": ("aiu", "AIU "),
    "Penn": ("upenn", "Halper "),
    "British Library": ("bl", "BL "),
}


def library(fragment_id: str) -> str | None:
    """The short name of the library that keeps a fragment, or None for an unknown series."""
    return next((n for n, (_, start) in _LIBRARIES.items() if re.match(start, fragment_id)), None)


def find_library(text: str) -> str | None:
    """The short name of a library as people write it, such as "CUL" or "Bodleian"."""
    names = (n for n, (words, _) in _LIBRARIES.items() if re.fullmatch(f"(?i){n}|{words}", text))
    return next(names, None)
