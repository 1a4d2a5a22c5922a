"""What is known to be one book, and what cannot be."""

from collections.abc import Collection
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.mart.frames import frame

PAIR = ["fragment_id_1", "fragment_id_2"]


class Books(NamedTuple):
    """Rows of `known_books`, `barred_pairs` and `passage_spans`."""

    members: pl.DataFrame
    barred: pl.DataFrame
    spans: pl.DataFrame

    @classmethod
    def read(cls, connection: DuckDBPyConnection) -> "Books":
        return cls(*(frame(connection, f"manuscripts/{name}") for name in cls._fields))

    def book(self, column: str) -> pl.Expr:
        """The known book of the fragments in a column. One that is in none is a book by itself."""
        return pl.col(column).replace(self.members["fragment_id"], self.members["book_id"])

    def leaves(self, ids: Collection[str]) -> list[str]:
        """These fragments, and all that are known to be in one book with any of them."""
        theirs = self.members.filter(pl.col("fragment_id").is_in(ids).any().over("book_id"))
        return sorted({*ids, *theirs["fragment_id"]})

    def rejected_with(self, ids: Collection[str]) -> set[str]:
        return _paired_with(ids, self.barred.filter("is_denied"))

    def barred_from(self, ids: Collection[str]) -> list[str]:
        """The leaves of every book that is barred with these fragments, or repeats their text."""
        own = self.spans.filter(pl.col("fragment_id").is_in(ids)).unique(["span_start", "span_end"])
        repeating = self.spans.join_where(
            own.select(start="span_start", end="span_end"),
            pl.col("span_start") <= pl.col("end"),
            pl.col("start") <= pl.col("span_end"),
        )
        return self.leaves({*_paired_with(ids, self.barred), *repeating["fragment_id"]})


def _paired_with(ids: Collection[str], pairs: pl.DataFrame) -> set[str]:
    ends, own = pairs.select(PAIR).rows(), set(ids)
    return {b for pair in ends for a, b in (pair, pair[::-1]) if a in own}
