"""What cataloguers say of a text, once all talk of joins is taken out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.bags import Bag, shared_terms, tokens, word_pairs
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.terms import either
from genizah_mart.finder.gallery import Gallery
from genizah_mart.finder.vectors import (
    Vectors,
    cosines,
    count_above,
    highest_cosines,
    side_by_side,
    without_common_terms,
)
from genizah_mart.learning.threads import thread_map

# Descriptions with a cosine of this or more may have been copied from one another.
COPIED = 0.8
_RETOLD = 0.4
_N_RIVALS = 30
_OPENING_WORDS = 6
_STEM_LETTERS = 5
_WORDS_SHOWN = 4
# A word is rare if at most one record in so many has it.
_RARE = 50
# Keeps a ratio to the rivals' likeness in bounds where there are no rivals.
_LEAST_RIVAL = 0.05
_STOP_WORDS = "a an and are as at b by for from in is it of on or the to with".split()
# The share of each bag in `content`, and the prior of its own cosine.
_BAGS = {"words": (0.62, 2.0), "opening": (0.15, 0.5), "title": (0.1, 0.5), "people": (0.13, 0.5), "stems": (0, 2.0), "names": (0, 0.5), "notes": (0,0.5), "grams": (0,1.)}


@dataclass
class Descriptions(Family):
    """`rivals` has each entry's highest products by `keys`, and `spellings` spells `words`.

    A word that is not worth telling a scholar about has no spelling.
    """

    name = "descriptions"

    bags: dict[str, Bag]
    spellings: pl.Series
    is_counted: np.ndarray
    rivals: np.ndarray

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        terms = _terms(gallery.entries)
        if terms["words"].is_empty() and terms["title"].is_empty():
            return None
        bags = {name: Bag.of(found, gallery.is_counted) for name, found in terms.items()}
        spellings = _spellings(terms["words"], bags["words"], gallery.is_counted)
        family = cls(bags, spellings, gallery.is_counted, np.empty(0))
        family.rivals = family._rivals_of(np.arange(gallery.entries.height, dtype=np.int32))
        return family

    def has_data(self) -> np.ndarray:
        return np.any([bag.lengths > 0 for bag in self.bags.values()], axis=0)

    def keys(self) -> Vectors:
        return self._content

    @cached_property
    def _content(self) -> Vectors:
        shares = [(self.bags[name].vectors, share) for name, (share, _) in _BAGS.items() if share]
        blend = side_by_side([v._replace(weights=v.weights * share**0.5) for v, share in shares])
        return without_common_terms(blend, self.is_counted)

    @cached_property
    def _rare_words(self) -> Vectors:
        return self.bags["words"].selection(self.spellings.is_not_null().to_numpy())

    @cached_property
    def _usual_rival(self) -> np.ndarray:
        return self.rivals[:, :10].mean(axis=1)

    def _rivals_of(self, entries: np.ndarray) -> np.ndarray:
        content = self._content
        counted = content.keeping(np.repeat(self.is_counted, content.lengths()))
        by_term = Vectors.of(counted.matrix().T)
        chunks = np.array_split(entries, 16)
        found = thread_map(lambda rows: highest_cosines(content, by_term, rows, _N_RIVALS), chunks)
        return np.concatenate(found)

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        like = {name: bag.likeness(a, b) for name, bag in self.bags.items()}
        for name in "title", "people", "notes":
            yield Comparison(name, [Term("cosine", like[name], _BAGS[name][1]), Term("root", np.sqrt(like[name]), 0.5)])
        content = cosines(self._content, a, b)
        terms = [
            *(Term(n, like[n], _BAGS[n][1]) for n in ("words", "stems", "grams")),
            *(Term(n, np.fmax(like[n], 0), _BAGS[n][1]) for n in ("opening", "names")),
            Term("somewhat like stems", np.sqrt(like["stems"]), 2.0),
            Term("somewhat like grams", np.sqrt(like["grams"]), 2.0),
            Term("somewhat like content", np.sqrt(content), 1.0),
            Term("rare words", np.log1p(cosines(self._rare_words, a, b)), 0.3),
        ]
        # A likeness means more where neither record has many others as like it.
        for side, rows in ("fragment", a), ("candidate", b):
            best, usual = self.rivals[:, 0][rows], self._usual_rival[rows]
            terms += [
                Term(f"beside the {side}'s best", content / (np.maximum(best, content) + _LEAST_RIVAL), 0.5),
                Term(f"beside the {side}'s best ten", content / (usual + _LEAST_RIVAL), 0.2),
                Term(f"{side}'s rivals", np.log1p(count_above(self.rivals, rows, content)), -0.2),
            ]
        yield Comparison("wording", terms)

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        is_for = np.sum(list(contributions.values()), axis=0) > 0
        shared = shared_terms(self._rare_words, self.spellings, a, b, _WORDS_SHOWN)
        mentions = ("both mention " + shared).set(pl.Series(~is_for), None)
        return [mentions.fill_null(either(is_for, "described alike", "described differently"))]

    def marks(self, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        likeness, n_rare = self.bags["words"].likeness(a, b), cosines(self._rare_words, a, b)
        return {"is_copied": (likeness >= COPIED) & (n_rare > 0)}

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        raise NotImplementedError


def _terms(entries: pl.DataFrame) -> dict[str, pl.DataFrame]:
    from genizah_mart.finder.wording import plain_texts
    words = tokens(plain_texts(entries["description"], entries["fragment_id"]))
    meaningful = words.filter(~pl.col("term").is_in(_STOP_WORDS))
    wording = words.filter(~pl.col("term").str.contains(r"^\d+$"))
    title = entries.select(pl.when(pl.col("subject").is_not_null()).then("title")).to_series()
    people = entries.select(pl.concat_str("authors", "scribes", "people", "place", separator=";", ignore_nulls=True)).to_series()
    padded = words.with_columns(term=" " + pl.col("term") + " ")
    grams = padded.with_columns(at=pl.int_ranges(pl.col("term").str.len_chars().cast(pl.Int32) - 3)).explode("at").drop_nulls().with_columns(pl.col("term").str.slice(pl.col("at"), 4))
    return {
        "words": meaningful,
        "opening": word_pairs(wording.filter(pl.col("place") < _OPENING_WORDS)),
        "title": tokens(plain_texts(title, entries["fragment_id"])),
        "people": tokens(people, r"[^;]+"),
        "stems": wording.with_columns(pl.col("term").str.head(_STEM_LETTERS)),
        "names": wording.filter(pl.col("place") > 0, pl.col("spelling").str.contains(r"^[ʿʾ]?\p{Lu}")),
        "notes": tokens(plain_texts(entries["notes"], entries["fragment_id"])),
        "grams": grams,
    }


def _spellings(words: pl.DataFrame, bag: Bag, is_counted: np.ndarray) -> pl.Series:
    usual = words.group_by("term").agg(pl.col("spelling").mode().min())
    listed = bag.vocabulary.to_frame("term").join(usual, "term", "left", maintain_order="left")
    is_rare = pl.Series(bag.frequency <= max(5, bag.n_counted // _RARE))
    return listed.select(pl.when(is_rare & (pl.col("term").str.len_chars() > 3)).then("spelling")).to_series()
