"""Whole names in a cataloguer's prose, and the scribes to whom a description gives its text."""

import polars as pl

from genizah_mart.language.scholarship import ascii_bounded

_WORD = r"[ʿʾ‘']?\p{Lu}[\p{L}\p{M}]+(?:['’](?:[a-rt-zāīū]|s\p{Ll})[\p{L}\p{M}]*)?"
_ARTICLE = r"(?:[aeAE][ldrstnzḍṣṭ]h?|['’]?l|[Hh][ae])-"
_CHILD = r"(?:b\.|bt\.|[Bb]en|bin|bar|bat|bint|[Ii]bn)"
_BOUND = r"(?:Ab[uūiī]|Umm|Sitt|[ʿ‘']?Abd|Ibn|B[uū]|Sar)"
_OF = r"(?:(?:al|ad)-(?:D[iī]n|Dawlah?|Mulk)|All[aā]h)"
# "Abū l-Faraj" and "Nāhiḍ al-Dawla" are each one name.
_NAME = rf"(?:{_BOUND} )*(?:{_ARTICLE})?{_WORD}(?: {_OF})?"
_WITH_FATHER = rf"{_NAME}(?: {_ARTICLE}{_WORD})* {_CHILD} {_NAME}"
_EPITHETS = rf"(?: [Hh][ae]-{_WORD})+ ({_CHILD} )"
_RUN = rf"(?:{_ARTICLE})?{_WORD}(?: (?:{_CHILD} )?(?:{_ARTICLE})?{_WORD})*"
_TITLES = r"(?:(?:the|court|clerk|scribe|cantor|judge|teacher|one|R\.|Rabbi|Gaʾon|Nagid) )*"
_HAND = (
    r"\b(?:[Ii]n|is|be|like|to) the hand(?:writing)? of|(?:^|\. )Hand(?:writing)? of|\b[Ss]cribe:"
)
_BY = r"\b(?:[Ww]ritten|[Cc]opied) by"
_DOUBT = (
    r"(?i)\b(?:probabl|possibl|perhaps|maybe|may\b|might|could|likely|seem|appear|looks?\b|similar"
    r"|resembl|apparently|presumably|suggest|attribut|if\b|whether)|\?| or $"
)
_DENIAL = r"(?i)(?:\b(?:not|never|unlikely|unlike|rather than)|n['’]t)(?: \w+){0,3} $"

SURE, WRITER, DOUBTED = range(3)


def whole_names(texts: pl.Series) -> pl.DataFrame:
    """Each `name` in each `row`: a run of capitalised words, which no punctuation parts.

    Of "Abū Saʿīd Ḥalfon b. Manasseh ha-Levi" it is "Ḥalfon b. Manasseh", which more records share.
    `is_person` says that it has a form that only a person's name has.
    """
    runs = _each(texts, _RUN, "run")
    distinct = runs.select(pl.col("run").unique())
    run = pl.col("run")
    distinct = distinct.with_columns(
        form=pl.coalesce(
            run.str.extract(rf"(?:^| )({_WITH_FATHER})").str.replace(_EPITHETS, " $1"),
            run.str.extract(rf"(?:^| )({_BOUND} {_NAME}|{_WORD} {_OF})"),
        )
    )
    names = distinct.select(
        "run", name=pl.coalesce("form", run), is_person=pl.col("form").is_not_null()
    )
    # The first word of a kunya says nothing if the rest is lost.
    names = names.filter(~pl.col("name").str.contains(rf"(?:^| ){_BOUND}$"))
    return runs.join(names, "run", maintain_order="left").drop("run")


def ends_a_name(word: pl.Expr) -> pl.Expr:
    """Which of a text's words are second halves, as in "Abū Sahl" and "Sayf al-Dawla"."""
    is_capital = word.str.contains(f"^{_WORD}")
    is_linked = word.shift(1).is_in(["al", "l"]) & is_capital.shift(2)
    return is_capital & (is_linked | word.str.contains(f"^{_BOUND}$").shift(1))


def stated_hands(texts: pl.Series) -> pl.DataFrame:
    """Each scribe's `name` in each `row`, and its `footing`.

    That is SURE for "in the hand of", WRITER for "written by" (perhaps the author), or DOUBTED.
    """
    clause = r"[^.,;:()\n]{0,40}"
    statement = rf"(?:{_HAND}|{_BY}) {_TITLES}{_RUN}(?:['’]s| ?\(?\?| or | \((?:prob|poss|perh))?"
    stating = texts.to_frame("text").with_row_index("row")
    stating = stating.filter(pl.col("text").str.contains(ascii_bounded(f"{_HAND}|{_BY}")))
    found = _each(stating["text"], ascii_bounded(clause + statement), "words")
    words = pl.col("words")
    parts = found.select(
        row=stating["row"].gather(found["row"]),
        before=words.str.replace(ascii_bounded(f"(?s)(?:{_HAND}|{_BY}).*"), ""),
        name=words.str.replace(ascii_bounded(f"(?s)^.*?(?:{_HAND}|{_BY}) {_TITLES}"), ""),
        footing=pl.when(words.str.contains(ascii_bounded(rf"{_DOUBT}|\((?:prob|poss|perh)")))
        .then(DOUBTED)
        .when(words.str.contains(ascii_bounded(_HAND)))
        .then(SURE)
        .otherwise(WRITER),
    )
    is_denied = pl.col("before").str.contains(ascii_bounded(_DENIAL))
    # "In the hand of Eli's son" does not name him.
    return parts.filter(~is_denied, ~pl.col("name").str.contains("['’]s$")).drop("before")


def without_hands(texts: pl.Series) -> pl.Series:
    """A scribe is not someone whom the text names."""
    return texts.str.replace_all(ascii_bounded(rf"(?:{_HAND}) {_TITLES}{_RUN}"), ";")


def _each(texts: pl.Series, pattern: str, name: str) -> pl.DataFrame:
    found = texts.str.extract_all(pattern).to_frame(name).with_row_index("row")
    return found.explode(name).drop_nulls()
