"""What the desk asks of `Mart` and of the finder, kept until the mart changes."""

from collections.abc import Sequence
from typing import Any

import polars as pl
import streamlit as st

from genizah_mart.api import Mart
from genizah_mart.mart.frames import frame
from genizah_mart.mart.photographs.arrangements import Face, faces_of
from genizah_mart.settings import load_settings, photograph_downloads
from genizah_mart.web import data, words


def published(method: str, *arguments: object, **options: object) -> Any:
    """The answer of a method of `Mart` that reads no verdicts."""
    return _ask(method, arguments, options, data.version().published)


def live(method: str, *arguments: object, **options: object) -> Any:
    return _ask(method, arguments, options, tuple(data.version()))


@st.cache_data(max_entries=200, show_spinner=False)
def _ask(
    method: str, arguments: tuple[object, ...], options: dict[str, object], key: data.Stamp
) -> Any:
    return getattr(Mart(data.mart_path()), method)(*arguments, **options)


def candidates(members: Sequence[str], scope: str) -> pl.DataFrame:
    """The stored candidates of any of some fragments, by the query that `find` prints.

    `Mart.find` would rank afresh after a refresh, which a page must not wait for.
    """
    asked = {"members": list(members), "scope": scope, "new": False, "top": load_settings().top}
    return with_chances(_candidates(asked, tuple(data.version()))).with_columns(
        fragment_id_1="matches_id", fragment_id_2="candidate_id"
    )


@st.cache_data(max_entries=200, show_spinner=False)
def _candidates(asked: dict[str, object], key: data.Stamp) -> pl.DataFrame:
    return frame(data.connection(), "finder/candidates_of", asked)


def with_chances(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `score` in words, so that no chance is rounded to nothing or to certainty."""
    chances = [None if score is None else words.chance(score) for score in rows["score"]]
    return rows.with_columns(chance=pl.Series(chances, dtype=pl.String))


def has_model() -> bool:
    """Whether the finder can weigh a new pair at once, without learning afresh."""
    return bool(data.load_row("desk/finder")["has_model"])


def faces(fragment: data.Row) -> list[Face]:
    records = photograph_downloads(data.mart_path()) / "records"
    if not (fragment["has_photographs"] or records.exists()):
        return []
    fetched = records.stat().st_mtime_ns if records.exists() else None
    return _faces(fragment["fragment_id"], (*data.version().published, fetched))


@st.cache_data(max_entries=200, show_spinner=False)
def _faces(fragment_id: str, key: data.Stamp) -> list[Face]:
    return faces_of(data.mart_path(), fragment_id)
