"""The pages' cached `Mart`. The cache is keyed on the mart's contents, so it outlives no change."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import polars as pl
import streamlit as st

from genizah_mart.api import Mart
from genizah_mart.api.base import READING_ERRORS
from genizah_mart.api.base import Row as Row
from genizah_mart.api.runs import Stamp
from genizah_mart.api.shared import Face
from genizah_mart.errors import GenizahError
from genizah_mart.settings import photograph_downloads

Method = TypeVar("Method", bound=Callable[..., Any])


class Version(NamedTuple):
    """`published` changes with each refresh or run, and `stored` with each verdict or log entry."""

    published: Stamp
    stored: Stamp


@st.cache_data(max_entries=1000, show_spinner=False)
def _kept(question: tuple[object, ...], key: Stamp, _answer: Callable[[], Any]) -> Any:
    return _answer()


def _cached(method: Method, *, is_live: bool = False) -> Method:
    """Keep a method's answers until the next refresh or run. Live ones end with any verdict too."""

    @wraps(method)
    def cached(mart: "_CachedMart", /, *arguments: object, **options: object) -> Any:
        key = tuple(mart.version) if is_live else mart.version.published
        answer = partial(method, mart, *arguments, **options)
        return _kept((method.__name__, repr(arguments), repr(options)), key, answer)

    return cast(Method, cached)


class _CachedMart(Mart):
    """The mart during one run of a page. Its snapshot is opened only on a cache miss."""

    query = _cached(Mart.query, is_live=True)
    published_query = _cached(Mart.query)
    find = _cached(Mart.find, is_live=True)
    stored_candidates = _cached(Mart.stored_candidates, is_live=True)
    explained = _cached(Mart.explained, is_live=True)
    manuscript = _cached(Mart.manuscript, is_live=True)
    search = _cached(Mart.search, is_live=True)
    newcomer = _cached(Mart.newcomer)
    as_spelt = _cached(Mart.as_spelt)
    fragment_id = _cached(Mart.fragment_id)
    scopes = _cached(Mart.scopes)
    evidence = _cached(Mart.evidence, is_live=True)
    aligned_lines = _cached(Mart.aligned_lines)
    like_letters = _cached(Mart.like_letters)

    def faces(self, fragment_id: str) -> list[Face]:
        """A download changes these too."""
        records = photograph_downloads(self.path) / "records"
        key = *self.version.published, records.exists() and records.stat().st_mtime_ns
        return _kept(("faces", fragment_id), key, partial(Mart.faces, self, fragment_id))

    @cached_property
    def remarks(self) -> dict[str, str]:
        return dict(self.query("fragments/remarked").rows())

    @cached_property
    def version(self) -> Version:
        # Both stamps are taken before the snapshot, so that no old rows get a new key.
        file, stored = self.stamps()
        if not self.path.exists():
            return Version(file, stored)
        try:
            held = _kept(("version",), file, lambda: Mart.query(self, "runs/version").rows())
        except READING_ERRORS:  # The page's first query will say why.
            return Version(file, stored)
        return Version((file[0], *held), stored)


_MART: ContextVar[_CachedMart] = ContextVar("mart")


def mart_path() -> Path:
    """The mart that this server shows."""
    return Path(os.environ["GENIZAH_MART"])


@contextmanager
def visit() -> Iterator[None]:
    """Let `mart` and `load` be called, on one snapshot. Callbacks and fragments need their own.

    A connection that stayed open between visits would keep users from opening the mart for writing.
    """
    with _CachedMart(mart_path()).snapshot() as opened:
        outer = _MART.set(opened)
        try:
            yield
        finally:
            _MART.reset(outer)


def mart() -> Mart:
    """This visit's `Mart`, whose answers and views are cached."""
    return _MART.get()


def version() -> Version:
    """The state of the mart that this visit shows, as a key for a cache."""
    return _MART.get().version


def remarks() -> dict[str, str]:
    """A line on the notes, lists and corrections of each fragment that has any."""
    return _MART.get().remarks


def load(name: str, /, **parameters: object) -> pl.DataFrame:
    """The rows of `Mart.query`, for a query that reads no verdicts or refreshes."""
    return _MART.get().published_query(name, **parameters)


def load_live(name: str, /, **parameters: object) -> pl.DataFrame:
    """The same for a query that reads verdicts or refreshes, which change between publications."""
    return mart().query(name, **parameters)


def load_row(name: str, /, **parameters: object) -> Row:
    """The first row of `load`, or an empty dict."""
    return next(load(name, **parameters).iter_rows(named=True), {})


class Match(NamedTuple):
    """The fragment that typed text means; or else why there is none, and the nearest classmarks."""

    fragment_id: str | None
    problem: str = ""
    nearest: Sequence[str] = ()


def match(text: str) -> Match:
    def look_up() -> Match:
        try:
            return Match(mart().fragment_id(text))
        except GenizahError as error:
            return Match(None, str(error), mart().nearest_classmarks(text))

    return _kept(("match", text), version().published, look_up)
