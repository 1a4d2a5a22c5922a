"""People, scribes, places and dates, in any catalogue's spelling.

One catalogue lists them and another only mentions them, so both are read into one bag.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Change, Gallery
from genizah_mart.finder.data.wording import filler, without_talk_of_joins, words_of
from genizah_mart.finder.evidence.bags import Bag, shared_terms
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.terms import NAN, closeness, differences, either, weightiest
from genizah_mart.finder.vectors import Vectors, cosines, without_common_terms

_LISTS = ("authors", "scribes", "people", "place")
# Small words within a name, and the words after which a description names its scribe.
_CHILD_OF = ["ben", "bat", "bint"]
_ARTICLES = ["al", "ha", "l", "r"]
_HAND = (
    r"(?i:hand(?:writing)? of|(?:written|copied) by|scribe:?) "
    r"((?:[ʿʾ]?\p{Lu}[^\s,.;:()]+(?: b\.| ben| ibn)? ?)+)"
)
_CAPITAL = r"^[ʿʾ]?\p{Lu}.{2}"
# A word is a name if at least this share of its uses have a capital.
_CAPITAL_SHARE = 0.7
# How much of a key's length names take up in the joint search.
_KEY_LENGTH = 0.6
# Dates agree if their ends lie within about so many years.
_YEARS_APART = (2, 25)
# What comes before a shared name, and what is said for and against a pair without one.
_WORDS = {
    "names": ("both name ", "like names", "few names in common"),
    "scribe": ("both in the hand of ", "like scribes", "different scribes"),
}


@dataclass
class Names(Family):
    """A bag's terms are the words of names, and each two in turn. `spellings` spells them.

    `capitals` counts the uses of each term of the descriptions, which show whether it is a name.
    """

    name = "names and dates"
    reads_mart = False

    bags: dict[str, Bag]
    spellings: dict[str, pl.Series]
    years: np.ndarray
    is_counted: np.ndarray
    capitals: pl.DataFrame

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        capitals = _capitals(gallery.words, _times(gallery, 1))
        terms = _terms(gallery.entries, gallery.words, _is_proper(capitals))
        bags = {name: Bag.of(found, gallery.is_counted) for name, found in terms.items()}
        spellings = {name: bags[name].spellings(gallery.counted(terms[name])) for name in bags}
        family = cls(bags, spellings, _years(gallery), gallery.is_counted, capitals)
        return family if family.has_data().any() else None

    def updated(
        self, connection: DuckDBPyConnection, gallery: Gallery, change: Change
    ) -> Self | None:
        added, is_counted = change.added, gallery.is_counted
        times = pl.concat([_times(gallery, 1), _times(change.earlier, -1)])
        times = (
            times.group_by("description")
            .sum()
            .filter(pl.any_horizontal(pl.exclude("description") != 0))
        )
        capitals = pl.concat([self.capitals, _capitals(words_of(times["description"]), times)])
        capitals = capitals.group_by("term").sum()
        # A word that has become a name, or ceased to be one, may change entries that stay the same.
        turned = capitals.filter(_is_proper(capitals) != _is_proper(self.capitals))
        if turned["uses"].sum() > added.words["term"].is_in(turned["term"].implode()).sum():
            return self.load(connection, gallery)
        terms = _terms(added.entries, added.words, _is_proper(capitals))
        bags = {
            name: bag.updated(terms[name], change, is_counted) for name, bag in self.bags.items()
        }
        spellings = {
            name: bag.spellings(added.counted(terms[name]), self.spellings[name])
            for name, bag in bags.items()
        }
        return type(self)(bags, spellings, _years(gallery), is_counted, capitals)

    def has_data(self) -> np.ndarray:
        return (self.bags["names"].lengths > 0) | ~np.isnan(self.years[0])

    def keys(self) -> Vectors:
        return without_common_terms(self.bags["names"].vectors, self.is_counted).scaled(_KEY_LENGTH)

    @cached_property
    def _rarities(self) -> Vectors:
        """Rows whose products add up the rarity of the shared terms, each from 0 to 1."""
        bag = self.bags["names"]
        shares = np.square(bag.rarity / (np.log(1 + bag.n_counted) + 1))
        return bag.vectors._replace(weights=shares[bag.terms].astype(np.float32))

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        names = self.bags["names"].likeness(a, b)
        shared = np.log1p(cosines(self._rarities, a, b))
        terms = [
            Term("alike", names, 0.5),
            Term("somewhat", np.sqrt(names), 1.0),
            Term("shared", shared, 0.7),
        ]
        yield Comparison("names", terms)
        yield Comparison("scribe", [Term("alike", self.bags["scribe"].likeness(a, b), 3.0)])
        first, last = self.years
        apart = np.maximum(np.abs(differences(first, a, b)), np.abs(differences(last, a, b)))
        gap = np.maximum(first.take(a) - last.take(b), first.take(b) - last.take(a))
        terms = [Term(f"within {n} years", closeness(apart, n), 0.7) for n in _YEARS_APART]
        yield Comparison(
            "date", [*terms, Term("overlap", closeness(np.maximum(gap, 0), _YEARS_APART[1]), 1.0)]
        )

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        def clause(topic: str, rows: np.ndarray) -> pl.Series:
            is_for = contributions[topic][rows] > 0
            if topic == "date":
                return either(is_for, "of like date", "of unlike date")
            opening, like, unlike = _WORDS[topic]
            vectors, pairs = self.bags[topic].vectors, (a[rows], b[rows])
            named = shared_terms(opening, vectors, self.spellings[topic], pairs, 1)
            vague = either(is_for, like, unlike)
            return named.zip_with(named.is_not_null() & pl.Series(is_for), vague)

        return weightiest(contributions, clause)

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        entry = pl.DataFrame([[newcomer.description]], {"description": pl.String})
        entry = entry.with_columns(
            without_talk_of_joins(entry["description"]),
            **dict.fromkeys(_LISTS, pl.lit(None, pl.String)),
        )
        is_named = pl.col("term").is_in(self.bags["names"].vocabulary.implode())
        terms = _terms(entry, words_of(entry["description"]), is_named)
        years = np.append(self.years, [[NAN], [NAN]], axis=1)
        bags = {name: bag.with_rows(terms[name], 1) for name, bag in self.bags.items()}
        return replace(self, bags=bags, years=years, is_counted=np.append(self.is_counted, False))


def _terms(
    entries: pl.DataFrame, described: pl.DataFrame, is_named: pl.Expr
) -> dict[str, pl.DataFrame]:
    # The word between two names of a list keeps them from being read as one.
    listed, hands = entries.select(
        listed=pl.concat_str(_LISTS, separator=";", ignore_nulls=True).str.replace_all(
            ";", " and "
        ),
        hands=pl.coalesce(
            pl.col("scribes").str.replace_all(";", " and "),
            pl.col("description").str.extract(_HAND),
        ),
    )
    return {
        "names": pl.concat([_names(described, is_named), _names(words_of(listed), pl.lit(True))]),
        "scribe": _names(words_of(hands), pl.lit(True)),
    }


def _years(gallery: Gallery) -> np.ndarray:
    """Each entry's first year, and in a second row its last."""
    ends = pl.coalesce("year_from", "year_to"), pl.coalesce("year_to", "year_from")
    return gallery.entries.select(ends).cast(pl.Float32).to_numpy().T.copy()


def _times(gallery: Gallery, sign: int) -> pl.DataFrame:
    """Each entry's description, to be added to the counts or taken from them."""
    is_counted = pl.col("is_counted").cast(pl.Int32)
    return gallery.entries.select("description", times=sign, counted=sign * is_counted)


def _capitals(words: pl.DataFrame, times: pl.DataFrame) -> pl.DataFrame:
    """Each term's `uses`, the counted ones that open no description, and those with a capital."""
    inner = pl.col("counted") * (pl.col("place") > 0)
    uses = words.hstack(times.drop("description")[words["row"]]).select(
        "term", uses="times", inner=inner, capital=inner * pl.col("spelling").str.contains(_CAPITAL)
    )
    return uses.group_by("term").sum()


def _is_proper(capitals: pl.DataFrame) -> pl.Expr:
    proper = capitals.filter(
        pl.col("inner") > 0, pl.col("capital") / pl.col("inner") >= _CAPITAL_SHARE
    )
    return pl.col("term").is_in(proper["term"].implode())


def _names(words: pl.DataFrame, is_named: pl.Expr) -> pl.DataFrame:
    """The words that are names, and each two of them that stand together."""
    term, spelling = pl.col("term"), pl.col("spelling")
    link = pl.when(term.shift(-1).is_in(_CHILD_OF)).then(pl.lit(" b. ")).otherwise(pl.lit(" "))
    words = words.with_columns(link=link).filter(~term.is_in(_CHILD_OF + _ARTICLES))
    is_name = is_named & spelling.str.contains(_CAPITAL) & ~term.is_in(filler().implode())
    words = words.with_row_index("number").filter(is_name)
    pairs = words.with_columns(
        term + " " + term.shift(-1),
        spelling + pl.col("link") + spelling.shift(-1),
        is_pair=(pl.col("number").shift(-1) == pl.col("number") + 1)
        & (pl.col("row") == pl.col("row").shift(-1)),
    )
    columns = "row", "term", "spelling"
    return pl.concat([pairs.filter("is_pair").select(columns), words.select(columns)])
