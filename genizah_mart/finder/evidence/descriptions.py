"""How cataloguers word their descriptions and titles, once all talk of joins is taken out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.clauses import picked
from genizah_mart.finder.data.gallery import Change, Gallery
from genizah_mart.finder.data.wording import listed_terms, readable, words_of
from genizah_mart.finder.evidence.bags import Bag, shared_terms, word_pairs
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.rivals import Rivals
from genizah_mart.finder.vectors import Vectors, cosines, side_by_side, without_common_terms
from genizah_mart.language.people import ends_a_name

# Descriptions with a cosine of this or more may have been copied from one another.
COPIED = 0.8
# With this cosine, so many telling words and the same numbers, they tell of the same contents.
_RETOLD = 0.4
_RETOLD_WORDS = 3
_OPENING_WORDS = 6
_STEM_LETTERS = 5
_WORDS_SHOWN = 4
# A word is telling if it is no filler and at most one record in so many has it, or five in all.
_RARE = 100
# The share of each bag in the keys by which descriptions are searched.
_KEYS = {"words": 0.45, "stems": 0.25, "opening": 0.15, "title": 0.15}


@dataclass
class Descriptions(Family):
    """`spellings` spells the terms of the bag `words`. Half of a name has a hyphen before it.

    A change may alter any entry's `rivals`, so after one they are found only when asked for.
    """

    name = "descriptions"
    reads_mart = False

    bags: dict[str, Bag]
    spellings: pl.Series
    is_counted: np.ndarray
    rivals: Rivals | None

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        terms, is_counted = _terms(gallery.words, gallery.entries["title"]), gallery.is_counted
        if terms["words"].is_empty() and terms["title"].is_empty():
            return None
        bags = {name: Bag.of(found, is_counted) for name, found in terms.items()}
        rivals = Rivals.of(_keys(bags, is_counted), is_counted, np.arange(len(is_counted)))
        return cls(bags, bags["words"].spellings(_spelt(gallery)), is_counted, rivals)

    def updated(self, connection: DuckDBPyConnection, gallery: Gallery, change: Change) -> Self:
        added, is_counted = change.added, gallery.is_counted
        terms = _terms(added.words, added.entries["title"])
        bags = {
            name: bag.updated(terms[name], change, is_counted) for name, bag in self.bags.items()
        }
        spellings = bags["words"].spellings(_spelt(added), self.spellings)
        return type(self)(bags, spellings, is_counted, None)

    def has_data(self) -> np.ndarray:
        return (self.bags["words"].lengths > 0) | (self.bags["title"].lengths > 0)

    def keys(self) -> Vectors:
        return self._keys

    @cached_property
    def _keys(self) -> Vectors:
        return _keys(self.bags, self.is_counted)

    @cached_property
    def _telling(self) -> Vectors:
        words = self.bags["words"]
        is_rare = (words.frequency > 0) & (words.frequency <= max(5, words.n_counted // _RARE))
        is_word = self.spellings.str.contains(r"^-?[^\d-]{4}") & ~words.vocabulary.is_in(
            listed_terms("filler").implode()
        )
        return words.selection(is_rare & is_word.fill_null(False).to_numpy())

    @cached_property
    def _numbers(self) -> Vectors:
        words = self.bags["words"]
        return words.selection(words.vocabulary.str.contains(r"^\d").to_numpy())

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        title = self.bags["title"].likeness(a, b)
        yield Comparison(
            "title", [Term("alike", title, 0.8), Term("somewhat", np.sqrt(title), 0.8)]
        )
        stems, distinctive = self.bags["stems"].likeness(a, b), cosines(self._keys, a, b)
        rivals = self.rivals or Rivals.of(self._keys, self.is_counted, np.union1d(a, b))
        terms = [
            Term("like stems", stems, 1.0),
            Term("somewhat like stems", np.sqrt(stems), 3.0),
            Term("like openings", cosines(self.bags["opening"].vectors, a, b), 0.5),
            Term("telling words", np.log1p(cosines(self._telling, a, b)), 0.7),
            *rivals.terms(a, b, distinctive),
        ]
        yield Comparison("wording", terms)

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        is_for = contributions["title"] + contributions["wording"] > 0
        whole = self.spellings.str.extract("^([^-]+)")
        mentions = shared_terms("both mention ", self._telling, whole, (a, b), _WORDS_SHOWN)
        by_wording = (
            np.where(is_for, 1, -1) * (contributions["wording"] - contributions["title"]) > 0
        )
        vague = ["unlike titles", "like titles", "described differently", "described alike"]
        clauses = picked(pl.Series(vague), is_for + 2 * by_wording)
        return [mentions.zip_with(mentions.is_not_null() & pl.Series(is_for), clauses)]

    def marks(self, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        likeness, n_telling = self.bags["words"].likeness(a, b), cosines(self._telling, a, b)
        n_numbers = self._numbers.lengths()
        same_numbers = cosines(self._numbers, a, b) == np.maximum(n_numbers[a], n_numbers[b])
        return {
            "is_copied": (likeness >= COPIED) & (n_telling > 0),
            "is_retold": (likeness >= _RETOLD) & (n_telling >= _RETOLD_WORDS) & same_numbers,
        }

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        text = readable(pl.Series([newcomer.description], dtype=pl.String))
        terms = _terms(words_of(text), text.clear(1))
        bags = {name: bag.with_rows(terms[name], 1) for name, bag in self.bags.items()}
        n_unknown = len(bags["words"].vocabulary) - len(self.spellings)
        spellings = self.spellings.extend_constant(None, n_unknown)
        grown = type(self)(bags, spellings, np.append(self.is_counted, False), None)
        grown.rivals = self.rivals and self.rivals.with_last(grown.keys(), grown.is_counted)
        return grown


def _spelt(gallery: Gallery) -> pl.DataFrame:
    word = pl.col("spelling")
    marked = pl.when(ends_a_name(word)).then("-" + word).otherwise(word)
    return gallery.counted(gallery.words).with_columns(spelling=marked)


def _terms(words: pl.DataFrame, titles: pl.Series) -> dict[str, pl.DataFrame]:
    wording = words.filter(~pl.col("term").str.contains(r"^\d"))
    return {
        "words": words,
        "stems": words.with_columns(pl.col("term").str.head(_STEM_LETTERS)),
        "opening": word_pairs(wording.filter(pl.col("place") < _OPENING_WORDS)),
        "title": words_of(titles),
    }


def _keys(bags: dict[str, Bag], is_counted: np.ndarray) -> Vectors:
    shares = [bags[name].vectors.scaled(share**0.5) for name, share in _KEYS.items()]
    return without_common_terms(side_by_side(shares), is_counted)
