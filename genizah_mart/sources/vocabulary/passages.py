"""The passages of the Bible, Mishnah, Talmud and Mishneh Torah that a description cites."""

import re
from collections.abc import Iterator
from functools import cache

import polars as pl

from genizah_mart.sources.vocabulary.lists import BookName, book_names
from genizah_mart.sources.vocabulary.locators import Place, read_quoted_run, read_runs
from genizah_mart.sources.vocabulary.words import text_keys, word_keys

_SCHEMA = pl.Schema(
    {"row": pl.UInt32}
    | dict.fromkeys(["work", "corpus", "book"], pl.String)
    | dict.fromkeys(["first_chapter", "first_verse", "last_chapter", "last_verse"], pl.Int32)
    | {"citation": pl.String}
)
_LETTERS = r"[^\W\d_]+(?:['’‘`][^\W\d_]+)*"
_WORD = re.compile(rf"{_LETTERS}|\d+(?:st|nd)?")
_GAP = r"\.?[,:]? (?:(?:chapters?|chap\.|ch\.|part|fol\.|from|beg\.) )?"
_NUMERAL = r"(?:\d|[ivxlc]+\b|[IVXLC]+\b)"
_BEFORE_NUMERAL = re.compile(rf"{_GAP}(?={_NUMERAL})|\.(?=\d)")
_NUMBER_BEHIND = r"\b(Samuel|Sam\.|Kings|Chronicles|Chron\.) (II?|[AB]),? (\d+:|[ivxl]+\.)"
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
Name = tuple[str, ...]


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
        (" ".join(prefix + form), corpus, book.book)
        for keys, books in books_by_name().items()
        for book in books
        for corpus in (of_tractates if book.corpus == "Mishnah" else [book.corpus])
        for prefix in before[corpus]
        for form in _forms(keys)
    ]
    return pl.DataFrame(rows, schema=["name_key", "corpus", "book"], orient="row")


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
        gap = _BEFORE_NUMERAL.match(text, word.end())
        runs, end = read_runs(text, gap.end()) if gap else read_quoted_run(text, word.end())
        if not runs:
            continue
        names = books_by_name()[keys[start:after]]
        corpus, name = _book(names, _last_corpus(keys[:start]), runs[0][0])
        if _is_no_citation(name, keys[start - 1] if start else "", text[word.end() : end + 2]):
            continue
        read_to = end
        work = name.book if corpus == "Bible" else f"{corpus} {name.book}"
        for first, last in runs:
            if _exists(corpus, name, first) and _exists(corpus, name, last):
                citation = text[words[start].start() : end]
                yield work, corpus, name.book, *first[:2], *last[:2], citation


def _last_corpus(keys: Name) -> str | None:
    corpora = corpora_by_name()
    for end in range(len(keys), 0, -1):
        if corpus := corpora.get(keys[max(0, end - 2) : end]) or corpora.get(keys[end - 1 : end]):
            return corpus
    return None


def _book(names: list[BookName], named: str | None, first: Place) -> tuple[str, BookName]:
    """Shabbat is in five corpora: go by the one last named, and by the form of the numbers."""
    if named == "Mishneh Torah" and not first.is_folio:
        names = sorted(names, key=lambda name: name.corpus != named)
    name = names[0]
    if name.corpus != "Mishnah":
        return name.corpus, name
    if named == "Jerusalem Talmud" or (named == "Tosefta" and not first.is_folio):
        return named, name
    if first.is_folio or (named == "Babylonian Talmud" and first.chapter > name.n_chapters):
        return "Babylonian Talmud", name
    return "Mishnah", name


def _exists(corpus: str, name: BookName, place: Place) -> bool:
    if corpus.endswith("Talmud") or corpus == "Tosefta":
        return 0 < place.chapter <= _LAST_FOLIO
    return 0 < place.chapter <= name.n_chapters and not place.is_folio


def _is_no_citation(name: BookName, word_before: str, numbers: str) -> bool:
    """`b. Daniel 12`, `Ezra I think` and `Jer, 4` cite nothing, though they would with a verse."""
    if re.search(r"\d[:.,]\d|\) to |\d[ab]\b|[ivxlcIVXLC][.,]? \d", numbers):
        return False
    return (
        word_before == "ben"
        or bool(re.match(r"[.,:]* (?:I|[clv])\b|.{0,3}from \d", numbers))
        or (not name.name.isascii() and not re.match(r"\W*[ivx]", numbers))
        or (name.corpus != "Mishnah" and "fol." in numbers)
        or (name.corpus == "Bible" and numbers[0] in ",:")
        or (numbers[0] == "." and not name.is_abbreviation)
    )
