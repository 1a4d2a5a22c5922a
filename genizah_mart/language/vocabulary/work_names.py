"""The work that a title means: `Mishnah Bava Kamma` is `Mishnah Bava Qamma`."""

import re
from functools import cache
from typing import NamedTuple

import polars as pl

from genizah_mart.language.vocabulary.lists import other_titles
from genizah_mart.language.vocabulary.passages import searchable_names
from genizah_mart.language.vocabulary.words import text_keys

_ONKELOS = r"On[kq]elos|אונקלוס"
_TRANSLATION = re.compile(
    rf"(?:Aramaic |Saadia'?s? )?(?:Targum|Tafs[iī]r|תרגום|תפסיר|{_ONKELOS})\b", re.IGNORECASE
)
_ALFASI = re.compile(r"(?:Rif|Alfasi|רי[\"״]ף),? (?:on )?(.+)", re.IGNORECASE)
_LONGEST_BOOK = 3


class WorkName(NamedTuple):
    """`corpus` and `book` are those of `record_passages`, if it can cite the work."""

    work: str
    corpus: str | None = None
    book: str | None = None
    translates: str | None = None


def name_works(titles: list[str], by_folio: list[bool]) -> list[WorkName]:
    """A tractate's name alone means the Talmud if it is numbered `by_folio`, or else the Mishnah.

    A title that means no listed book is kept as it is.
    """
    titles = [_respelt(title) for title in titles]
    readings = [_readings(title) for title in titles]
    asked = pl.Series(list({name for each in readings for _, name in each}), dtype=pl.String)
    keys = dict(zip(asked, text_keys(asked).list.join(" "), strict=True))
    return [
        _named(title, [(before, _books().get(keys[name], {})) for before, name in each], is_folio)
        for title, each, is_folio in zip(titles, readings, by_folio, strict=True)
    ]


def _respelt(title: str) -> str:
    title = " ".join(title.replace("_", " ").split())
    title = other_titles().get(title, title)
    return re.sub(r"^משנה (?!תורה)", "Mishnah ", title.replace("מסכת ", ""))


def _readings(title: str) -> list[tuple[str, str]]:
    """The ways to part a title into what comes before a book's name, and that name."""
    if alfasi := _ALFASI.fullmatch(title):
        return [("Alfasi", alfasi[1])]
    if not _TRANSLATION.match(title):
        return [("", title)]
    words = title.split()
    starts = range(max(1, len(words) - _LONGEST_BOOK), len(words))
    return [(" ".join(words[:start]), " ".join(words[start:])) for start in starts]


def _named(title: str, readings: list[tuple[str, dict[str, str]]], is_folio: bool) -> WorkName:
    for before, books in readings:
        if before == "Alfasi" and "Mishnah" in books:
            return WorkName(f"Alfasi {books['Mishnah']}")
        if before and (book := books.get("Bible")):
            before = "Onkelos" if re.search(_ONKELOS, before, re.IGNORECASE) else before
            return WorkName(f"{before} {book}", "Bible", book, translates=book)
        if not before and books:
            usual = "Babylonian Talmud" if is_folio else "Mishnah"
            corpus = next(iter(books)) if "Bible" in books or usual not in books else usual
            book = books[corpus]
            return WorkName(book if corpus == "Bible" else f"{corpus} {book}", corpus, book)
    return WorkName(title)


@cache
def _books() -> dict[str, dict[str, str]]:
    """The book that a name's keys mean in each corpus. `Samuel` alone means two, and so none."""
    names = searchable_names().unique(["name_key", "corpus", "book"], maintain_order=True)
    books: dict[str, dict[str, str]] = {}
    for key, corpus, book, _ in names.filter(pl.len().over("name_key", "corpus") == 1).rows():
        books.setdefault(key, {})[corpus] = book
    return books
