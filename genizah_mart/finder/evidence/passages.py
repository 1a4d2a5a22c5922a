"""The passages that two fragments contain, and how far apart they lie in one book."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Change, Gallery, places_in
from genizah_mart.finder.data.wording import without_talk_of_joins
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.passage_runs import PassageRuns, closest_runs
from genizah_mart.finder.evidence.terms import closeness
from genizah_mart.language.vocabulary import read_passages
from genizah_mart.language.vocabulary.lists import book_names
from genizah_mart.language.vocabulary.passage_names import passage_name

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
# One leaf does not leave out so many chapters.
_OTHER_LEAF = 4
# With a gap under this, one passage is said to continue the other.
_CONTINUES = 0.15
# In the joint search, so many chapters apart are as far as strangers are.
_NEAR_AND_FAR = (6, 200)
_IDENTIFIED = pl.Struct(
    {"work": pl.String, "corpus": pl.String, "first_place": pl.Int32, "last_place": pl.Int32}
)


@dataclass
class Passages(Family):
    name = "passages"
    reads_mart = False
    finds_repeats = True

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
        cited = cited.with_columns(pl.col("name").cast(pl.Enum(names)).to_physical().cast(pl.Int32))
        runs = PassageRuns(
            np.searchsorted(cited["row"].to_numpy(), np.arange(n_entries + 1)),
            *(cited[name].to_numpy(writable=True) for name in PassageRuns._fields[1:]),
        )
        return cls(runs, names)

    def has_data(self) -> np.ndarray:
        return np.diff(self.runs.starts) > 0

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        closest = closest_runs(self.runs, a, b)
        gap, is_repeat = closest.gap, closest.is_repeat.astype(np.float32)
        # A repeat gets none of the credit for nearness, so it can only count against a pair.
        terms = [
            Term(f"within {n} chapters", closeness(np.maximum(gap, 0), n) * (1 - is_repeat), 0.8)
            for n in _CHAPTERS_APART
        ]
        yield Comparison("gap", [*terms, Term("repeat", is_repeat, -0.1)])

    def columns(self) -> list[np.ndarray]:
        first = np.append(self.runs.first, np.nan)[
            np.where(self.has_data(), self.runs.starts[:-1], -1)
        ]
        return [first / chapters for chapters in _NEAR_AND_FAR]

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        gap, first, second, is_repeat = closest_runs(self.runs, a, b)
        kinds = [
            "a passage in both, as in two copies: ",
            "passages that share a few verses: ",
            "one short passage in both: ",
            "one passage continues the other: ",
            "nearby passages: ",
            "passages of one collection: ",
            "passages far apart: ",
        ]
        kind = 3 + np.digitize(gap, [_CONTINUES, _CHAPTERS_APART[2]])
        # One may begin in the verse in which the other ends.
        kind[gap * self.runs.n_verses[first] < -1.5] = 1
        ours, theirs = (self.names.gather(self.runs.name[runs]) for runs in (first, second))
        kind[(ours == theirs).to_numpy()] = 2
        kind[contributions["gap"] < 0] = len(kinds) - 1
        kind[is_repeat] = 0
        # As two clauses, since there are far fewer passages than pairs of them.
        return [pl.Series(kinds).gather(kind) + ours, theirs.set(theirs == ours, None)]

    def marks(self, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        gap, first, second, is_repeat = closest_runs(self.runs, a, b)
        is_one_work = self.runs.work[first] == self.runs.work[second]
        return {"repeats_passage": is_repeat, "is_other_leaf": is_one_work & (gap > _OTHER_LEAF)}

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        text = without_talk_of_joins(pl.Series([newcomer.description or ""]))
        identified = pl.Series([newcomer.passages or []], dtype=pl.List(_IDENTIFIED))
        cited = pl.concat(
            [_placed(read_passages(text)), _identified(identified)], how="vertical_relaxed"
        )
        return self._followed_by(self._of(cited, 1))

    def _followed_by(self, added: Self) -> Self:
        later = added.runs._replace(
            starts=self.runs.starts[-1] + added.runs.starts[1:],
            name=added.runs.name + len(self.names),
        )
        runs = PassageRuns(*map(np.append, self.runs, later))
        return type(self)(runs, pl.concat([self.names, added.names]))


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
    ).with_columns(is_identified=True)


def _placed(cited: pl.DataFrame) -> pl.DataFrame:
    """Each run's `row` and `name`, and its other fields of `PassageRuns`."""
    verses = pl.col("corpus").replace_strict(_CORPORA, return_dtype=pl.Float64)
    start = pl.col("work").replace_strict(_starts_of_works(), return_dtype=pl.Float64)
    first = pl.col("first_chapter") + ((pl.col("first_verse") - 1) / verses).clip(
        0, 0.99
    ).fill_null(0.5)
    is_to_end = pl.col("first_verse").is_not_null() & pl.col("last_verse").is_null()
    unstated = pl.when(is_to_end).then(1).otherwise(0.5)
    last = pl.col("last_chapter") + (pl.col("last_verse") / verses).clip(0, 1).fill_null(unstated)
    name = passage_name(pl.col("corpus") == "Babylonian Talmud")
    last_verse = pl.col("last_verse").fill_null(pl.when(is_to_end).then(998).otherwise(999))
    return cited.select(
        "row",
        name=name,
        work=start.cast(pl.Int32),
        first=start + first,
        last=start + last,
        first_place=(1000 * pl.col("first_chapter") + pl.col("first_verse").fill_null(0)).cast(
            pl.Int32
        ),
        last_place=(1000 * pl.col("last_chapter") + last_verse).cast(pl.Int32),
        n_verses=verses,
        is_identified=False,
    )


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
