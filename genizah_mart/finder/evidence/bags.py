"""Texts as bags of terms, which are small to store and can take in more texts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from genizah_mart.finder.clauses import distinct_rows, picked
from genizah_mart.finder.data.gallery import Change, places_in
from genizah_mart.finder.vectors import Vectors, cosines, first_shared
from genizah_mart.learning.kernels import kernel


@dataclass
class Bag:
    """How often each row has each term of `vocabulary`, whose terms are numbered from the rarest.

    `frequency` is the number of counted rows that have the term, of `n_counted` that have any.
    """

    vocabulary: pl.Series
    frequency: np.ndarray
    n_counted: int
    lengths: np.ndarray
    terms: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, tokens: pl.DataFrame, is_counted: np.ndarray) -> "Bag":
        """From a `row` and a `term` for each occurrence."""
        names = tokens["term"].unique().sort()
        codes = tokens["term"].cast(pl.Enum(names)).to_physical().to_numpy()
        pairs = tokens["row"].to_numpy().astype(np.int64) << 32 | codes
        seen, counts = np.unique(pairs, return_counts=True)
        rows, codes = seen >> 32, seen & 0xFFFFFFFF
        frequency = np.bincount(codes[is_counted[rows]], minlength=len(names))
        rarest = np.argsort(frequency, kind="stable")
        terms = np.argsort(rarest)[codes]
        order = np.argsort(rows << 32 | terms)
        lengths = np.bincount(rows, minlength=len(is_counted))
        return cls(
            names.gather(rarest),
            frequency[rarest].astype(np.int32),
            int(np.count_nonzero(lengths[is_counted])),
            lengths.astype(np.uint32),
            terms[order].astype(np.uint32),
            counts[order].clip(max=255).astype(np.uint8),
        )

    @cached_property
    def rarity(self) -> np.ndarray:
        """Each term's inverse document frequency, smoothed as scikit-learn's is."""
        return (np.log((1 + self.n_counted) / (1 + self.frequency)) + 1).astype(np.float32)

    @cached_property
    def vectors(self) -> Vectors:
        """TF-IDF rows of unit length."""
        weights = _unit_weights(self._starts, self.terms, self.counts, self.rarity)
        return Vectors(self._starts, self.terms, weights, len(self.rarity))

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self.lengths, dtype=np.int64)])

    def likeness(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The cosine of each pair of rows, and NaN where either is empty."""
        return cosines(self.vectors, a, b) + self._blanks.take(a) + self._blanks.take(b)

    @cached_property
    def _blanks(self) -> np.ndarray:
        return np.where(self.lengths > 0, np.float32(0), np.float32(np.nan))

    def selection(self, is_chosen: np.ndarray) -> Vectors:
        """The rows' chosen terms, each with a weight of 1."""
        chosen = self.vectors.keeping(is_chosen)
        return chosen._replace(weights=np.ones_like(chosen.weights))

    def with_rows(self, tokens: pl.DataFrame, n_rows: int) -> "Bag":
        """With more rows, which are not counted. Terms that it lacked are numbered last."""
        terms = tokens["term"]
        unknown = terms.filter(~terms.is_in(self.vocabulary.implode())).unique().sort()
        vocabulary = pl.concat([self.vocabulary, unknown])
        numbered = vocabulary.to_frame("term").with_row_index()
        uses = numbered.join(tokens.group_by("row", "term").len(), "term").sort("row", "index")
        return Bag(
            vocabulary,
            np.pad(self.frequency, (0, len(unknown))),
            self.n_counted,
            np.append(self.lengths, np.bincount(uses["row"], minlength=n_rows).astype(np.uint32)),
            np.append(self.terms, uses["index"].to_numpy()),
            np.append(self.counts, uses["len"].clip(0, 255).cast(pl.UInt8).to_numpy()),
        )

    def updated(self, tokens: pl.DataFrame, change: Change, is_counted: np.ndarray) -> "Bag":
        """For the changed gallery, from the tokens of its added entries. Terms are counted anew."""
        grown = self.with_rows(tokens, change.added.entries.height)
        places, lengths = places_in(grown._starts, change.rows), grown.lengths[change.rows]
        terms, n_terms = grown.terms[places], len(grown.vocabulary)
        frequency = np.bincount(terms[is_counted.repeat(lengths)], minlength=n_terms)
        return Bag(
            grown.vocabulary,
            frequency.astype(np.int32),
            int(np.count_nonzero(lengths[is_counted])),
            *(lengths, terms, grown.counts[places]),
        )

    def spellings(self, tokens: pl.DataFrame, earlier: pl.Series | None = None) -> pl.Series:
        """Each term's spelling: as it was `earlier`, or else the usual one among the tokens."""
        uses = tokens.group_by("term", "spelling").len()
        usual = uses.sort("len", "spelling").unique("term", keep="last")
        listed = self.vocabulary.to_frame("term").join(usual, "term", "left", maintain_order="left")
        if earlier is None:
            return listed["spelling"]
        padded = earlier.extend_constant(None, listed.height - len(earlier))
        return padded.fill_null(listed["spelling"])


@kernel
def _unit_weights(
    starts: np.ndarray, terms: np.ndarray, counts: np.ndarray, rarity: np.ndarray
) -> np.ndarray:
    weights = np.empty(len(terms), np.float32)
    for row in range(len(starts) - 1):
        square = 0.0
        for k in range(starts[row], starts[row + 1]):
            weights[k] = rarity[terms[k]] * (1 + np.log(counts[k] + 0.0) if counts[k] > 1 else 1)
            square += weights[k] ** 2
        for k in range(starts[row], starts[row + 1]):
            weights[k] /= np.sqrt(square)
    return weights


def word_pairs(words: pl.DataFrame) -> pl.DataFrame:
    """Terms made of each word and the next."""
    pairs = words.with_columns(pl.col("term") + " " + pl.col("term").shift(-1))
    return pairs.filter(pl.col("row") == pl.col("row").shift(-1))


def shared_terms(
    opening: str, vectors: Vectors, names: pl.Series, pairs: tuple[np.ndarray, np.ndarray], n: int
) -> pl.Series:
    """`opening` and the names of the `n` first terms that each pair shares, or null for none."""
    shared = first_shared(vectors, *pairs, n)
    firsts, place = distinct_rows(*shared.T)
    names = names.extend_constant(None, 1)
    listed = [names[column % len(names)] for column in shared[firsts].T]
    joined = pl.concat_str(listed, separator=", ", ignore_nulls=True)
    return picked(pl.select(opening + joined.replace("", None)).to_series(), place)
