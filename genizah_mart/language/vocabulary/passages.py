"""The passages of the Bible, Mishnah, Talmud and Mishneh Torah that a description cites."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from genizah_mart.language.vocabulary.lists import BookName, book_names
from genizah_mart.language.vocabulary.locators import TO, Place, Run, read_quoted_run, read_runs
from genizah_mart.language.vocabulary.words import text_keys, word_keys

_SCHEMA = pl.Schema(
    {"row": pl.UInt32}
    | dict.fromkeys(["work", "corpus", "book"], pl.String)
    | dict.fromkeys(["first_chapter", "first_verse", "last_chapter", "last_verse"], pl.Int32)
    | {"citation": pl.String}
)
_LETTERS = r"[^\W\d_]+(?:['’‘`][^\W\d_]+)*"
_WORD = re.compile(rf"{_LETTERS}|\d+(?:st|nd)?")
# The Bodleian's `(fol. 3)` after a book's name is the manuscript's own folio.
_GAP = r"\.?[,:]? (?:\(fol\. \w+\),? )?(?:(?:chapters?|chap\.|ch\.|part|from|beg\.|viz\.) |\()?"
_NUMERAL = r"(?:(?:fol\. )?\d|[ivxlc]+\b|[IVXLC]+\b)"
_BEFORE_NUMERAL = re.compile(rf"{_GAP}(?={_NUMERAL})(?!(?<=\()fol)|\.(?=\d)")
_NUMBER_BEHIND = r"\b(Samuel|Sam\.|Kings|Chronicles|Chron\.) (II?|[AB12]),? (\d+:|[ivxl]+\.)"
_ORDINALS = {"I": "1", "1st": "1", "First": "1", "A": "1"} | dict.fromkeys(
    ["II", "2nd", "Second", "B"], "2"
)
_LONGEST_NAME = 6
_LAST_FOLIO = 176
# The last of these before a tractate says whose it is.
_CORPORA = {
    "Mishneh Torah": ["Mishneh Torah", "משנה תורה", "Hilkhot", "Hil"],
    "Jerusalem Talmud": ["Jerusalem Talmud", "Palestinian Talmud", "Talmud Yerushalmi", "PT", "JT"],
    "Babylonian Talmud": ["Babylonian Talmud", "Bavli", "BT"],
    "Tosefta": ["Tosefta"],
    "Mishnah": ["Mishnah"],
}
# Commas after these part chapters. `Psalms 119, 23-36` goes down, so it gives verses.
_PLURAL = re.compile(r"(?:Pss\.|Psalms) (\d+), (\d+)|\w*,? chapters ")
_WITH_VERSE = re.compile(r"\d[:.,]\d|\b[ivxlcIVXLC]+[.,]? \d")
Name = tuple[str, ...]


class _CitedBook(NamedTuple):
    """A book, its runs of text, and where the words that cite them start and end."""

    corpus: str
    name: BookName
    runs: list[Run]
    start: int
    end: int


def read_passages(texts: pl.Series) -> pl.DataFrame:
    """One row per run of text that is cited: `row` in `texts`, then as in `record_passages`."""
    citing = _citing(texts)
    spellings = citing["text"].str.extract_all(_WORD.pattern).explode().drop_nulls().unique()
    keys = dict(zip(spellings, word_keys(spellings), strict=True)) if len(spellings) else {}
    rows = [(row, *cited) for row, text in citing.iter_rows() for cited in _cited(text, keys)]
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row")


@cache
def books_by_name() -> dict[Name, list[BookName]]:
    """The books that each run of word keys may name."""
    names = book_names()
    books: dict[Name, list[BookName]] = {}
    for name, keys in zip(names, text_keys(pl.Series(n.name for n in names)), strict=True):
        books.setdefault(tuple(keys), []).append(name)
    return books


@cache
def _last_words() -> set[str]:
    return {name[-1] for name in books_by_name()}


@cache
def corpora_by_name() -> dict[Name, str]:
    names = {name: corpus for corpus, names in _CORPORA.items() for name in names}
    keys = map(tuple, text_keys(pl.Series(list(names))))
    return dict(zip(keys, names.values(), strict=True))


def searchable_names() -> pl.DataFrame:
    """Each name of a book, alone and after its corpus, with each work that it may mean."""
    before: dict[str, list[Name]] = {"Bible": [()]}
    for name, corpus in corpora_by_name().items():
        before.setdefault(corpus, [()]).append(name)
    before["Babylonian Talmud"].append(("talmud",))
    before["Jerusalem Talmud"].append(("yerushalmi",))
    before["Mishneh Torah"].append(("mishne", "torah", "hilkhot"))
    of_tractates = [corpus for corpus in _CORPORA if corpus != "Mishneh Torah"]
    rows = [
        (" ".join(prefix + form), corpus, book.book, _last_chapter(corpus, book))
        for keys, books in books_by_name().items()
        for book in books
        for corpus in (of_tractates if book.corpus == "Mishnah" else [book.corpus])
        for prefix in before[corpus]
        for form in _forms(keys)
    ]
    return pl.DataFrame(rows, schema=["name_key", "corpus", "book", "last_chapter"], orient="row")


def cited_works() -> pl.DataFrame:
    """Each work that can be cited, in the usual order."""
    books = dict.fromkeys((name.corpus, name.book, name.n_chapters) for name in book_names())
    rows = [
        (book if corpus == "Bible" else f"{corpus} {book}", corpus, n if corpus == listed else None)
        for corpus in ("Bible", *reversed(_CORPORA))
        for listed, book, n in books
        if listed == (corpus if corpus in ("Bible", "Mishneh Torah") else "Mishnah")
    ]
    return pl.DataFrame(rows, ["work", "corpus", "n_chapters"], orient="row").with_row_index(
        "position", 1
    )


def _forms(keys: Name) -> list[Name]:
    """`2 Samuel` may be typed `II Samuel`, and `Samuel` alone means both books."""
    roman = {"1": "i", "2": "ii."}.get(keys[0])
    return [keys, (roman, *keys[1:]), keys[1:]] if roman else [keys]


def _citing(texts: pl.Series) -> pl.DataFrame:
    """The few texts in which a numeral follows a word that could end a book's name."""
    text = pl.col("text")
    rows = (
        pl.DataFrame({"text": texts.cast(pl.String)})
        .with_row_index("row")
        .with_columns(text.str.normalize("NFC").str.replace_all(_NUMBER_BEHIND, "$2 $1 $3"))
    )
    found = text.str.extract_all(rf"{_LETTERS}(?:{_GAP}{_NUMERAL}|\.\d|,? from |\. \(fol)")
    words = rows.select("row", found).explode("text").drop_nulls()
    if not words.height:
        return rows.clear()
    last = word_keys(words["text"].str.extract(_LETTERS, 0))
    numbers = words.filter(last.is_in(list(_last_words())))["row"]
    return rows.filter(pl.col("row").is_in(numbers.implode()))


def _cited(text: str, key_of: dict[str, str]) -> Iterator[tuple[object, ...]]:
    citations = list(_citations(text, key_of))
    for earlier, later in pairwise(citations):
        if TO.fullmatch(text, earlier.end, later.start):
            _run_on(earlier, later)
    for corpus, name, runs, start, end in citations:
        work = name.book if corpus == "Bible" else f"{corpus} {name.book}"
        for first, last in runs:
            if _exists(corpus, name, first) and _exists(corpus, name, last):
                yield work, corpus, name.book, *first[:2], *last[:2], text[start:end]


def _citations(text: str, key_of: dict[str, str]) -> Iterator[_CitedBook]:
    words = list(_WORD.finditer(text))
    keys = tuple(_ORDINALS.get(word[0]) or key_of.get(word[0], "") for word in words)
    read_to = 0
    for after, word in enumerate(words, 1):
        if word.start() < read_to or keys[after - 1] not in _last_words() or word[0].islower():
            continue
        starts = range(max(0, after - _LONGEST_NAME), after)
        start = next((i for i in starts if keys[i:after] in books_by_name()), None)
        if start is None:
            continue
        names, named = books_by_name()[keys[start:after]], _last_corpus(keys[:start])
        gap = _BEFORE_NUMERAL.match(text, word.end())
        if gap:
            # The Talmud is cited by folios, with their sides or without.
            is_talmud = (named, names[0].corpus) == ("Babylonian Talmud", "Mishnah")
            by_folios = is_talmud and "ch" not in gap[0] and text[gap.end()].isdigit()
            runs, end = read_runs(text, gap.end(), is_list=by_folios or _is_list(text, word))
        else:
            by_folios = True
            runs, end = read_quoted_run(text, word.end())
        if not runs:
            continue
        corpus, name = _book(names, named, runs[0][0], by_folios)
        word_before = keys[start - 1] if start else ""
        if not _is_no_citation(corpus, name, word_before, text[word.end() : end + 4]):
            read_to = end
            yield _CitedBook(corpus, name, runs, words[start].start(), end)


def _is_list(text: str, name: re.Match[str]) -> bool:
    if not (plural := _PLURAL.match(text, name.start())):
        return False
    goes_down = bool(plural[1]) and int(plural[2]) < int(plural[1])
    return not (goes_down and text.startswith(("-", "–"), plural.end()))


def _run_on(earlier: _CitedBook, later: _CitedBook) -> None:
    """`Genesis 50:20 to Exodus 1:5` has the end of one book and the start of the next."""
    (first, last), (_, end) = earlier.runs[-1], later.runs[0]
    if first != last or earlier.corpus != later.corpus:
        return
    if earlier.name.book == later.name.book and first.chapter <= end.chapter:
        earlier.runs[-1] = later.runs[0] = first, end
    elif (earlier.name.book, later.name.book) in pairwise(_books_of_the_bible()):
        earlier.runs[-1] = first, Place(earlier.name.n_chapters, None)
        later.runs[0] = Place(1, 1), end


@cache
def _books_of_the_bible() -> list[str]:
    return list(dict.fromkeys(name.book for name in book_names() if name.corpus == "Bible"))


def _last_corpus(keys: Name) -> str | None:
    corpora = corpora_by_name()
    for end in range(len(keys), 0, -1):
        if corpus := corpora.get(keys[max(0, end - 2) : end]) or corpora.get(keys[end - 1 : end]):
            return corpus
    return None


def _book(
    names: list[BookName], named: str | None, first: Place, by_folios: bool
) -> tuple[str, BookName]:
    """Shabbat is in five corpora: go by the one last named, and by the form of the numbers."""
    if named == "Mishneh Torah" and not first.is_folio:
        names = sorted(names, key=lambda name: name.corpus != named)
    name = names[0]
    if name.corpus != "Mishnah":
        return name.corpus, name
    if named == "Jerusalem Talmud" or (first.is_folio and (first.verse or 0) > 2):
        return "Jerusalem Talmud", name  # Only its folios have columns c and d.
    if named == "Tosefta" and not first.is_folio:
        return named, name
    if first.is_folio or (by_folios and first.verse is None):
        return "Babylonian Talmud", name
    return "Mishnah", name


def _last_chapter(corpus: str, name: BookName) -> int:
    """The Tosefta's chapters and the Talmuds' folios are not listed by tractate."""
    return _LAST_FOLIO if corpus.endswith("Talmud") or corpus == "Tosefta" else name.n_chapters


def _exists(corpus: str, name: BookName, place: Place) -> bool:
    has_such_place = corpus.endswith("Talmud") or not place.is_folio
    return has_such_place and 0 < place.chapter <= _last_chapter(corpus, name)


def _is_no_citation(corpus: str, name: BookName, word_before: str, numbers: str) -> bool:
    """`b. Daniel 12`, `Ezra I think` and `Jer, 4` cite nothing, though they would with a verse."""
    if re.search(r"(?:to|from) fol\. |\) to ", numbers):
        return False
    is_apart = numbers[0] == "." and not name.is_abbreviation
    if re.match(r"\W*? fol\. ", numbers):
        return is_apart or word_before == "mishna"  # Then the folio is the manuscript's own.
    if _WITH_VERSE.search(numbers) or re.match(r"\. \(fol\. \w+\) [ivxlc]+ to ", numbers):
        return False
    if "(" in numbers[:3]:
        return True
    return not re.search(r"\d[ab]\b|chapter", numbers) and (
        word_before == "ben"
        or bool(re.match(r"[.,:]* (?:I|[clv])\b|.{0,3}from \d| [IV]+ (?:ha-|b\.)", numbers))
        or (not name.name.isascii() and not re.match(r"\W*[ivx]|\W*\d+, \d", numbers))
        or (corpus == "Bible" and numbers[0] in ",:")
        or is_apart
    )
