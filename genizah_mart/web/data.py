"""Cached queries on the mart. The cache is keyed on its contents, so it outlives no change."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import polars as pl
import streamlit as st
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart import lookup
from genizah_mart.mart.console.sandbox import lock_down, run_query
from genizah_mart.mart.storage.layout import beside
from genizah_mart.mart.storage.reading import connect
from genizah_mart.operations.status import connect_to_logs
from genizah_mart.sources.classmarks import nearest
from genizah_mart.support.resources import query_text

Row = dict[str, Any]
Stamp = tuple[object, ...]


class Version(NamedTuple):
    """`published` changes with each refresh or run, and `stored` with each verdict or log entry."""

    published: Stamp
    stored: Stamp


def mart_path() -> Path:
    """The mart that this server shows."""
    return Path(os.environ["GENIZAH_MART"])


def has_logs() -> bool:
    """Whether any refresh was tried. Without a mart, queries can read the logs and nothing else."""
    return beside(mart_path(), "sqlite").exists()


def _stamp(path: Path) -> Stamp:
    """Something that changes whenever a file is replaced or written to."""
    if not path.exists():
        return (str(path),)
    status = path.stat()
    return str(path), status.st_ino, status.st_mtime_ns, status.st_size


class _Visit(ExitStack):
    """One run of a page. It opens the mart only on a cache miss, and closes it at the end.

    A connection that stayed open would keep users from opening the mart for writing.
    """

    @cached_property
    def connection(self) -> DuckDBPyConnection:
        if not mart_path().exists():
            return self.enter_context(connect_to_logs(mart_path()))
        connection = self.enter_context(connect(mart_path()))
        connection.execute(query_text("dashboard/chosen_pairs"))
        lock_down(connection)
        return connection

    @cached_property
    def version(self) -> Version:
        # Both stamps are taken before the snapshot, so that no old rows get a new key.
        file, stored = _stamp(mart_path().resolve()), _stamp(beside(mart_path(), "sqlite"))
        try:
            return Version(_published(file) if mart_path().exists() else file, stored)
        except (GenizahError, OSError, duckdb.Error):  # The page's first query will say why.
            return Version(file, stored)


_VISIT: ContextVar[_Visit] = ContextVar("visit")


@st.cache_resource(max_entries=20, show_spinner=False)
def _published(file: Stamp) -> Stamp:
    return file[0], *_VISIT.get().connection.execute(query_text("dashboard/version")).fetchall()


@contextmanager
def visit() -> Iterator[None]:
    """Let `load` be called, on one snapshot of the mart. Callbacks and fragments need their own."""
    with _Visit() as opened:
        outer = _VISIT.set(opened)
        try:
            yield
        finally:
            _VISIT.reset(outer)


def version() -> Version:
    """The state of the mart that this visit shows, as a key for a cache."""
    return _VISIT.get().version


def connection() -> DuckDBPyConnection:
    """This visit's snapshot, for a function that is cached on `version`."""
    _ = version()
    return _VISIT.get().connection


def load(name: str, **parameters: object) -> pl.DataFrame:
    """The rows of sql/queries/dashboard/<name>.sql, which must read no verdicts or refreshes."""
    return _query(name, parameters, version().published)


def load_live(name: str, **parameters: object) -> pl.DataFrame:
    """The same for a query that reads verdicts or refreshes, which change between publications."""
    return _query(name, parameters, tuple(version()))


def load_row(name: str, **parameters: object) -> Row:
    """The first row of `load`, or an empty dict."""
    return next(load(name, **parameters).iter_rows(named=True), {})


@st.cache_data(max_entries=500, show_spinner=False)
def _query(name: str, parameters: dict[str, object], key: Stamp) -> pl.DataFrame:
    return connection().sql(query_text(f"dashboard/{name}"), params=parameters).pl()


def ask(query: str) -> tuple[pl.DataFrame, bool]:
    """The first rows of a user's own query, from the sandbox, and whether there were more."""
    answer = run_query(mart_path(), query)
    return pl.DataFrame(answer.columns), answer.is_cut


class Match(NamedTuple):
    """The fragment that typed text means; or else why there is none, and the nearest classmarks."""

    fragment_id: str | None
    problem: str = ""
    nearest: Sequence[str] = ()


def match(text: str) -> Match:
    return _match(text, version().published)


@st.cache_data(max_entries=500, show_spinner=False)
def _match(text: str, key: Stamp) -> Match:
    mart = connection()
    try:
        return Match(lookup.fragment_id(mart, text))
    except GenizahError as error:
        every = mart.execute(query_text("mart/classmarks"), {"judged_too": False}).fetchall()
        return Match(None, str(error), nearest(text, (classmark for _, classmark in every)))
