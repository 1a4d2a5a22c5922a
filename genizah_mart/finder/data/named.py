"""The whole names of the people and places in entries, which are fit to be quoted as evidence."""

from functools import cache

import numpy as np
import polars as pl

from genizah_mart.finder.data.wording import listed_terms, words_of
from genizah_mart.language.people import DOUBTED, SURE, stated_hands, whole_names, without_hands
from genizah_mart.language.vocabulary import word_keys
from genizah_mart.language.vocabulary.lists import listed_words

_ARTICLES = ["al", "ha", "he", "l"]


def scribes_of(entries: pl.DataFrame) -> pl.DataFrame:
    """Each scribe's `row`, `name` and `footing`: as listed, or else as the description states.

    A doubt in the description holds for the list too.
    """
    stated = stated_hands(entries["description"])
    listed = entries.select(name=pl.col("scribes").str.split(";")).with_row_index("row")
    listed = listed.explode("name").drop_nulls()
    doubts = stated.filter(footing=DOUBTED)["row"].implode()
    is_doubted = pl.col("name").str.contains("?", literal=True) | pl.col("row").is_in(doubts)
    listed = listed.with_columns(footing=pl.when(is_doubted).then(DOUBTED).otherwise(SURE))
    return pl.concat([listed, stated.join(listed, "row", "anti", maintain_order="left")])


def footings(hands: pl.DataFrame, n_entries: int) -> np.ndarray:
    """The weakest footing of each entry's scribes."""
    weakest = np.zeros(n_entries, np.uint8)
    np.maximum.at(weakest, hands["row"].to_numpy(), hands["footing"].to_numpy().astype(np.uint8))
    return weakest


def named_terms(entries: pl.DataFrame, hands: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The `row`, `term` and `spelling` of those whom the entries name, and of their scribes.

    In prose, a run of capitals counts if it has the form of a person's name, or is a known place,
    or is a known first name with more after it.
    """
    listed = entries.select(
        pl.concat_str("authors", "people", "place", separator=";", ignore_nulls=True)
    )
    scribes = whole_names(hands["name"])
    names = pl.concat(
        [
            whole_names(without_hands(entries["description"])).with_columns(kind=pl.lit("prose")),
            whole_names(listed.to_series()).with_columns(kind=pl.lit("listed")),
            scribes.with_columns(row=hands["row"].gather(scribes["row"]), kind=pl.lit("scribe")),
        ]
    )
    names = names.join(_keyed(names["name"].unique()), "name", maintain_order="left")
    kind, is_place = pl.col("kind"), pl.col("term").is_in(_known("places"))
    is_opened = pl.col("first").is_in(_known("people")) | (kind != "prose")
    is_whole = pl.col("is_person") | (pl.col("n_words") > 1) & is_opened
    names = names.filter(~pl.col("has_no_name"), is_whole | is_place & (kind != "scribe"))
    columns = "row", "term", pl.col("name").alias("spelling")
    return {
        "whole names": names.filter(kind != "scribe").select(columns),
        "whole scribes": names.filter(kind == "scribe").select(columns),
    }


def _keyed(names: pl.Series) -> pl.DataFrame:
    """Each name's `term`, which its other spellings share, and what its words are."""
    term = pl.col("term")
    others = pl.concat([listed_terms("filler"), listed_terms("no_names")]).implode()
    words = words_of(names).filter(~term.is_in(_ARTICLES))
    keyed = words.group_by("row").agg(
        term.str.join(" "),
        first=term.first(),
        n_words=pl.len(),
        has_no_name=term.is_in(others).any(),
    )
    return keyed.with_columns(name=names.gather(keyed["row"])).drop("row")


@cache
def _known(kind: str) -> list[str]:
    return word_keys(listed_words().filter(kind=kind)["headword"]).unique().to_list()
