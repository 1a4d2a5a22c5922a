"""The little that every question needs to know. A process reads it once, until the mart changes."""

from pathlib import Path
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.language.vocabulary.lists import book_names
from genizah_mart.mart.frames import frame
from genizah_mart.support.resources import query_text


class Version(NamedTuple):
    """What changes with each refresh, with each run of `find`, and with each verdict."""

    refresh: str
    run: int | None
    verdicts: int | None


class StoredRun(NamedTuple):
    """`top` candidates were kept for each fragment. `bases` says what each scope's scores rest on.

    `data` says whether the mart's is real.
    """

    run_id: int | None
    is_stale: bool
    top: int
    families: list[str]
    bases: dict[str, str]
    data: str


class FinderState(NamedTuple):
    """`statements` is `pair_statements`, and `joined` has each joined fragment's `partners`."""

    run: StoredRun
    statements: pl.DataFrame
    joined: pl.DataFrame
    possible_scopes: dict[str, bool]

    def partners_of(self, ids: list[str]) -> pl.DataFrame:
        """Their known partners other than themselves, as `find` shows them."""
        theirs = self.joined["partners"].filter(self.joined["candidate_id"].is_in(ids))
        others = list({id_ for partners in theirs.to_list() for id_ in partners} - set(ids))
        return self.joined.drop("partners").filter(self.joined["candidate_id"].is_in(others))

    def said_of(self, ids: list[str]) -> pl.DataFrame:
        return self.statements.filter(self.statements["fragment_id"].is_in(ids))


_last: dict[tuple[Path, Version], FinderState] = {}


def read_version(connection: DuckDBPyConnection) -> Version:
    return Version(*connection.execute(query_text("finder/version")).fetchall()[0])


def read_run(connection: DuckDBPyConnection) -> StoredRun:
    return StoredRun(*connection.execute(query_text("finder/stored_run")).fetchall()[0])


def current_state(connection: DuckDBPyConnection, mart: Path) -> FinderState:
    key = mart, read_version(connection)
    if (state := _last.get(key)) is None:
        books = list(dict.fromkeys(name.book for name in book_names()))
        state = FinderState(
            read_run(connection),
            frame(connection, "finder/statements"),
            frame(connection, "finder/joined", {"books": books}),
            frame(connection, "finder/possible_scopes").row(0, named=True),
        )
        _last.clear()
        _last[key] = state
    return state
