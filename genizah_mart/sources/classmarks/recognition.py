"""Which series, and which library, the opening words of a classmark name."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from genizah_mart.language.characters import plain
from genizah_mart.sources.classmarks.series import LIBRARIES, PREFACES, SERIES, Series

_WORD = re.compile(r"\d+|[^\W\d_]+|(?:(?<=\d)|(?<=\d[a-z]))\*")
_LEADING_ZEROS = re.compile(r"\b0+(?=\d)")
_HEAD = re.compile(r"\D*")
_FILLER = re.compile(r"(?:(?:box|mss?|no|vol|volume) )*")
_GLUED_CLASS = re.compile(r"t ?s(?: ?ns)?(?=[a-k] \d)")  # As in "TSK15.94" and "TSNSJ401".
_MAX_WORDS = 20


class _Opening(NamedTuple):
    """One way to read a classmark's opening words: `length` characters of them name `series`."""

    length: int
    rest_start: int  # After any "MS" or "no." that follows the name.
    series: Series
    rest: re.Pattern[str]


def words_of(text: str) -> str:
    """`T-S 013J5.3` as `t s 13 j 5 3`."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", plain(text))
    words = " ".join(_WORD.findall(text.casefold()))
    return _LEADING_ZEROS.sub("", words) if " 0" in f" {words}" else words


def find_series(words: str) -> tuple[Series | None, str]:
    """The series that `words` open with, if it is a known one, and the words after its name."""
    if glued := _GLUED_CLASS.match(words):
        words = f"{glued[0]} {words[glued.end() :]}"
    for _, start, series, rest in _readings(head_of(words)):
        if start < len(words) and rest.match(words, start):
            return series, words[start:]
    return None, words


def head_of(text: str) -> str:
    """All that stands before the first digit."""
    return head[0] if (head := _HEAD.match(text)) else ""


def find_library(text: str) -> str | None:
    """The short name of a library as people write it, such as "CUL", "Bodleian" or "jrl"."""
    names = _library_names()
    # PGP writes "CUL, T-S", "CUL & Bodl." and "Frankfurt (Schocken Photostats)".
    for name in (text, *re.split(r"[,;&(]", text)):
        if found := names.get(words_of(name).replace(" ", "")):
            return found
        if name.strip() and (series := find_series(f"{words_of(name)} 1")[0]):
            return series.library
    return None


def opening_words() -> set[str]:
    """Every word that a known classmark can open with."""
    lists = [PREFACES, *_all_names().values(), *(series.anywhere for series in SERIES)]
    return {spelling.split()[0] for each in lists for spelling in _each(each) if spelling.strip()}


@lru_cache(maxsize=4096)  # Thousands of classmarks share each head.
def _readings(head: str) -> list[_Opening]:
    """The readings of the words before the first digit, longest first."""
    found = _read_from(head, 0, None) if head.count(" ") <= _MAX_WORDS else ()
    return sorted(found, key=lambda reading: -reading.length)


def _read_from(head: str, start: int, library: str | None) -> list[_Opening]:
    found, prefaced = [], None
    for key, end in _prefixes(head, start):
        for series, rest in _spellings().get((library, key), ()):
            filler = _FILLER.match(head, end)
            found.append(_Opening(end, filler.end() if filler else end, series, rest))
        named = _library_names().get(key)
        if key in _prefaces() or (named and library in (None, named)):
            prefaced = end, named or library
    return found + _read_from(head, *prefaced) if prefaced else found


def _prefixes(head: str, start: int) -> Iterator[tuple[str, int]]:
    """Each run of words from `start`, without spaces or "box", and where the next word starts."""
    key, end = "", start
    yield key, end
    for word in head[start:].split():
        end += len(word) + 1
        if word != "box":
            key += word
            yield key, end


@cache
def _spellings() -> dict[tuple[str | None, str], list[tuple[Series, re.Pattern[str]]]]:
    """The series, and what must follow, by the library named so far and the spelling."""
    table: dict[tuple[str | None, str], list[tuple[Series, re.Pattern[str]]]] = {}
    for series in SERIES:
        anywhere = _keys(series.anywhere) if series.anywhere else set()
        at_home = anywhere | (set() if series.at_home is None else _keys(series.at_home))
        home = re.compile(series.only_before)
        away = re.compile(series.away_before or series.only_before)
        for library, keys, rest in ((None, anywhere, away), (series.library, at_home, home)):
            for key in keys:
                table.setdefault((library, key), []).append((series, rest))
    return table


def _all_names() -> dict[str, str]:
    return {name: f"{words_of(name)}|{others}" for name, others in LIBRARIES.items()}


@cache
def _library_names() -> dict[str, str]:
    return {key: name for name, names in _all_names().items() for key in _keys(names) if key}


@cache
def _prefaces() -> set[str]:
    return _keys(PREFACES)


def _keys(spellings: str) -> set[str]:
    return {spelling.replace(" ", "") for spelling in _each(spellings)}


def _each(spellings: str) -> Iterator[str]:
    for spelling in spellings.split("|"):
        choices = (part.split(",") for part in re.split(r"[{}]", spelling))
        yield from map("".join, product(*choices))
