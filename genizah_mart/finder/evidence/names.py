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
from genizah_mart.finder.data.named import footings, named_terms, scribes_of
from genizah_mart.finder.data.wording import listed_terms, readable, words_of
from genizah_mart.finder.evidence.bags import Bag, shared_terms
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.terms import NAN, closeness, differences, either, weightiest
from genizah_mart.finder.vectors import Vectors, cosines, without_common_terms
from genizah_mart.language.scholarship import without_scholarship

_LISTS = ("authors", "scribes", "people", "place")
# Small words within a name.
_CHILD_OF = ["ben", "bat", "bint"]
_ARTICLES = ["al", "ha", "l", "r"]
_CAPITAL = r"^[ʿʾ]?\p{Lu}.{2}"
# A word is a name if at least this share of its uses have a capital.
_CAPITAL_SHARE = 0.7
# How much of a key's length names take up in the joint search.
_KEY_LENGTH = 0.6
# Dates agree if their ends lie within about so many years.
_YEARS_APART = (2, 25)
# The bag of whole names that words a topic, and what is said for and against a pair without one.
_WORDS = {
    "names": ("whole names", "like names", "few names in common"),
    "scribe": ("whole scribes", "scribes of like names", "different scribes"),
}
# By the weaker of the two records' footings.
_HANDS = ("both in the hand of ", "both written by ", "both perhaps written by ")


@dataclass
class Names(Family):
    """The terms that are weighed are the words of names, and each two in turn.

    Only whole names are quoted, from bags of their own, which `spellings` spells.
    `footings` says how surely each entry names its scribe.
    `capitals` counts the uses of each term of the descriptions, which show whether it is a name.
    """

    name = "names and dates"
    reads_mart = False

    bags: dict[str, Bag]
    spellings: dict[str, pl.Series]
    years: np.ndarray
    is_counted: np.ndarray
    capitals: pl.DataFrame
    footings: np.ndarray

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        capitals = _capitals(gallery.words, _times(gallery, 1))
        hands = scribes_of(gallery.entries)
        terms = _terms(gallery.entries, gallery.words, hands, _is_proper(capitals))
        bags = {name: Bag.of(found, gallery.is_counted) for name, found in terms.items()}
        spellings = {n: bags[n].spellings(gallery.counted(terms[n])) for n, *_ in _WORDS.values()}
        sure = footings(hands, gallery.entries.height)
        family = cls(bags, spellings, _years(gallery), gallery.is_counted, capitals, sure)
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
        hands = scribes_of(added.entries)
        terms = _terms(added.entries, added.words, hands, _is_proper(capitals))
        bags = {
            name: bag.updated(terms[name], change, is_counted) for name, bag in self.bags.items()
        }
        spellings = {
            name: bags[name].spellings(added.counted(terms[name]), earlier)
            for name, earlier in self.spellings.items()
        }
        sure = np.append(self.footings, footings(hands, added.entries.height))[change.rows]
        return type(self)(bags, spellings, _years(gallery), is_counted, capitals, sure)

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
        scribes = np.fmax(*(self.bags[name].likeness(a, b) for name in ("scribe", "whole scribes")))
        yield Comparison("scribe", [Term("alike", scribes, 3.0)])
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
            whole, like, unlike = _WORDS[topic]
            named = self._shared(whole, a[rows], b[rows])
            vague = either(is_for, like, unlike)
            is_shared = named.is_not_null().to_numpy()
            if topic == "scribe":  # Where rivals all have one scribe, he may count against a pair.
                vague = vague.zip_with(pl.Series(~is_shared), vague.clear(len(vague)))
            return named.zip_with(pl.Series(is_shared & is_for), vague)

        return weightiest(contributions, clause)

    def _shared(self, bag: str, a: np.ndarray, b: np.ndarray) -> pl.Series:
        """The clause on the rarest whole name that each pair shares, or null."""
        shared = self.bags[bag].vectors, self.spellings[bag], (a, b), 1
        if bag == "whole names":
            return shared_terms("both name ", *shared)
        clauses = pl.concat([shared_terms(opening, *shared) for opening in _HANDS])
        footing = np.maximum(self.footings[a], self.footings[b]).astype(np.int64)
        return clauses[footing * len(a) + np.arange(len(a))]

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        entry = pl.DataFrame([[newcomer.description]], {"description": pl.String})
        entry = entry.with_columns(
            readable(entry["description"]),
            **dict.fromkeys(_LISTS, pl.lit(None, pl.String)),
        )
        is_named = pl.col("term").is_in(self.bags["names"].vocabulary.implode())
        hands = scribes_of(entry)
        terms = _terms(entry, words_of(entry["description"]), hands, is_named)
        return replace(
            self,
            bags={name: bag.with_rows(terms[name], 1) for name, bag in self.bags.items()},
            years=np.append(self.years, [[NAN], [NAN]], axis=1),
            is_counted=np.append(self.is_counted, False),
            footings=np.append(self.footings, footings(hands, 1)),
        )


def _terms(
    entries: pl.DataFrame, described: pl.DataFrame, hands: pl.DataFrame, is_named: pl.Expr
) -> dict[str, pl.DataFrame]:
    entries = entries.with_columns(without_scholarship(entries["people"]))
    # The word between two names of a list keeps them from being read as one.
    listed = pl.concat_str(_LISTS, separator=";", ignore_nulls=True).str.replace_all(";", " and ")
    in_lists = _names(words_of(entries.select(listed).to_series()), pl.lit(True))
    in_hands = _names(words_of(hands["name"]), pl.lit(True))
    return {
        "names": pl.concat([_names(described, is_named), in_lists]),
        "scribe": in_hands.with_columns(row=hands["row"].gather(in_hands["row"])),
    } | named_terms(entries, hands)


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
    words = words.filter(~term.is_in(_CHILD_OF + _ARTICLES))
    no_names = pl.concat([listed_terms("filler"), listed_terms("no_names")])
    is_name = is_named & spelling.str.contains(_CAPITAL) & ~term.is_in(no_names.implode())
    words = words.with_row_index("number").filter(is_name)
    pairs = words.with_columns(
        term + " " + term.shift(-1),
        is_pair=(pl.col("number").shift(-1) == pl.col("number") + 1)
        & (pl.col("row") == pl.col("row").shift(-1)),
    )
    columns = "row", "term"
    return pl.concat([pairs.filter("is_pair").select(columns), words.select(columns)])
