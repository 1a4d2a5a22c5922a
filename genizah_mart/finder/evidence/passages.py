"""The passages that two fragments contain, and how far apart they lie in one book."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Change, Gallery, places_in
from genizah_mart.finder.data.wording import without_talk_of_joins
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.terms import closeness
from genizah_mart.language.vocabulary import read_passages
from genizah_mart.language.vocabulary.lists import book_names
from genizah_mart.language.vocabulary.passage_names import passage_name
from genizah_mart.learning.kernels import kernel

# Places are counted in chapters, on one line through each corpus. A Talmud's chapter is its folio.
# These are about the verses, paragraphs or sides that each has to a chapter.
_CORPORA = {
    "Bible": 32,
    "Mishnah": 9,
    "Tosefta": 16,
    "Babylonian Talmud": 2,
    "Jerusalem Talmud": 8,
    "Mishneh Torah": 16,
}
_CORPUS_LENGTH = 20_000
_TRACTATE_FOLIOS = 180
# Nearness is worth a half at these gaps.
_CHAPTERS_APART = (0.2, 1.5, 12, 100)
# Two pieces of one leaf may share a verse or two. More than this much of a chapter is a repeat.
_REPEAT = 0.1
# With a gap under this, one passage is said to continue the other.
_CONTINUES = 0.15
# It may also begin in the verse in which the other ends.
_ONE_VERSE = 0.04
# In the joint search, so many chapters apart are as far as strangers are.
_NEAR_AND_FAR = (6, 200)
_IDENTIFIED = pl.Struct(
    {"work": pl.String, "corpus": pl.String, "first_place": pl.Int32, "last_place": pl.Int32}
)


class PassageRuns(NamedTuple):
    """Each entry's runs of text, in order: where each begins and ends, and its place in `names`."""

    starts: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    names: np.ndarray


@dataclass
class Passages(Family):
    name = "passages"
    reads_mart = False

    runs: PassageRuns
    names: pl.Series

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self | None:
        cited = _cited(gallery)
        return cls._of(cited, gallery.entries.height) if cited.height else None

    def updated(self, connection: DuckDBPyConnection, gallery: Gallery, change: Change) -> Self:
        grown = self._followed_by(self._of(_cited(change.added), change.added.entries.height))
        starts, *columns = grown.runs
        places, counts = places_in(starts, change.rows), np.diff(starts)[change.rows]
        runs = PassageRuns(np.append(0, counts.cumsum()), *(column[places] for column in columns))
        return type(self)(runs, grown.names)

    @classmethod
    def _of(cls, cited: pl.DataFrame, n_entries: int) -> Self:
        cited = cited.sort("row", "first", "last")
        names = cited["name"].unique().sort()
        runs = PassageRuns(
            np.searchsorted(cited["row"].to_numpy(), np.arange(n_entries + 1)),
            cited["first"].to_numpy(writable=True),
            cited["last"].to_numpy(writable=True),
            cited["name"].cast(pl.Enum(names)).to_physical().cast(pl.Int32).to_numpy(writable=True),
        )
        return cls(runs, names)

    def has_data(self) -> np.ndarray:
        return np.diff(self.runs.starts) > 0

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        gap, _, _ = _nearest_runs(self.runs, a, b)
        is_repeat = (gap < -_REPEAT).astype(np.float32)
        # A repeat gets none of the credit for nearness, so it can only count against a pair.
        terms = [
            Term(f"within {n} chapters", closeness(np.maximum(gap, 0), n) * (1 - is_repeat), 0.8)
            for n in _CHAPTERS_APART
        ]
        yield Comparison("gap", [*terms, Term("repeat", is_repeat, -0.1)])

    def columns(self) -> list[np.ndarray]:
        first = np.append(self.runs.firsts, np.nan)[
            np.where(self.has_data(), self.runs.starts[:-1], -1)
        ]
        return [first / chapters for chapters in _NEAR_AND_FAR]

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        gap, first, second = _nearest_runs(self.runs, a, b)
        kinds = [
            "a passage in both, as in two copies: ",
            "passages that share a few verses: ",
            "one passage continues the other: ",
            "nearby passages: ",
            "passages of one collection: ",
            "passages far apart: ",
        ]
        kind = np.digitize(gap, [-_REPEAT, -_ONE_VERSE, _CONTINUES, _CHAPTERS_APART[2]])
        kind[(contributions["gap"] < 0) & (kind > 0)] = len(kinds) - 1
        # As two clauses, since there are far fewer passages than pairs of them.
        ours, theirs = (self.names.gather(self.runs.names[runs]) for runs in (first, second))
        return [pl.Series(kinds).gather(kind) + ours, theirs.set(theirs == ours, None)]

    def marks(self, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        return {"repeats_passage": _nearest_runs(self.runs, a, b)[0] < -_REPEAT}

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        text = without_talk_of_joins(pl.Series([newcomer.description or ""]))
        identified = pl.Series([newcomer.passages or []], dtype=pl.List(_IDENTIFIED))
        cited = pl.concat(
            [_placed(read_passages(text)), _identified(identified)], how="vertical_relaxed"
        )
        return self._followed_by(self._of(cited, 1))

    def _followed_by(self, added: Self) -> Self:
        runs = self.runs
        return type(self)(
            PassageRuns(
                np.append(runs.starts, runs.starts[-1] + added.runs.starts[1:]),
                np.append(runs.firsts, added.runs.firsts),
                np.append(runs.lasts, added.runs.lasts),
                np.append(runs.names, added.runs.names + len(self.names)),
            ),
            pl.concat([self.names, added.names]),
        )


def _cited(gallery: Gallery) -> pl.DataFrame:
    """The runs that the entries cite, or that their transcriptions hold, by their `row`."""
    texts = gallery.entries.select(
        pl.concat_str("title", "description", separator=" | ", ignore_nulls=True)
    )
    distinct = texts.to_series().unique(maintain_order=True)
    cited = _placed(read_passages(distinct))
    cited = cited.with_columns(distinct.gather(cited["row"])).drop("row")
    cited = texts.with_row_index("row").join(cited, distinct.name).drop(distinct.name)
    return pl.concat([cited, _identified(gallery.entries["identified"])], how="vertical_relaxed")


def _identified(passages: pl.Series) -> pl.DataFrame:
    """From a list for each row, of passages as `fragment_passages` has them."""
    rows = passages.to_frame("each").with_row_index("row").explode("each").unnest("each")
    return _placed(
        rows.filter(pl.col("corpus").is_not_null()).with_columns(
            **{f"{end}_chapter": pl.col(f"{end}_place") // 1000 for end in ("first", "last")},
            **{f"{end}_verse": pl.col(f"{end}_place") % 1000 for end in ("first", "last")},
        )
    )


def _placed(cited: pl.DataFrame) -> pl.DataFrame:
    """Each run's `first` and `last` place. With no verses, that is the middle of a chapter."""
    verses = pl.col("corpus").replace_strict(_CORPORA, return_dtype=pl.Float64)
    start = pl.col("work").replace_strict(_starts_of_works(), return_dtype=pl.Float64)
    first = pl.col("first_chapter") + ((pl.col("first_verse") - 1) / verses).clip(
        0, 0.99
    ).fill_null(0.5)
    is_to_end = pl.col("first_verse").is_not_null() & pl.col("last_verse").is_null()
    unstated = pl.when(is_to_end).then(1).otherwise(0.5)
    last = pl.col("last_chapter") + (pl.col("last_verse") / verses).clip(0, 1).fill_null(unstated)
    name = passage_name(pl.col("corpus") == "Babylonian Talmud")
    return cited.select("row", first=start + first, last=start + last, name=name)


@cache
def _starts_of_works() -> dict[str, float]:
    books = {(name.corpus, name.book): name.n_chapters for name in book_names()}
    starts = {}
    for number, corpus in enumerate(_CORPORA):
        place = number * _CORPUS_LENGTH
        listed = corpus if corpus in ("Bible", "Mishneh Torah") else "Mishnah"
        for (list_name, book), n_chapters in books.items():
            if list_name == listed:
                starts[book if corpus == "Bible" else f"{corpus} {book}"] = float(place)
                place += _TRACTATE_FOLIOS if corpus == "Babylonian Talmud" else n_chapters
    return starts


@kernel
def _nearest_runs(
    runs: PassageRuns, a: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The chapters between each pair's nearest runs, or minus their overlap, and those two runs."""
    gaps = np.full(len(a), np.inf, np.float32)
    first, second = np.zeros(len(a), np.int64), np.zeros(len(a), np.int64)
    for pair in range(len(a)):
        for i in range(runs.starts[a[pair]], runs.starts[a[pair] + 1]):
            for j in range(runs.starts[b[pair]], runs.starts[b[pair] + 1]):
                gap = max(runs.firsts[i], runs.firsts[j]) - min(runs.lasts[i], runs.lasts[j])
                if gap < gaps[pair]:
                    gaps[pair], first[pair], second[pair] = gap, i, j
    return gaps, first, second
