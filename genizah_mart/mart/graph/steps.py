"""The tables that Python fills in the middle of a build, and the macros that the mart stores."""

from collections.abc import Callable

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.language.datings import checked_dates
from genizah_mart.language.vocabulary import read_passages
from genizah_mart.language.vocabulary.lists import known_choices, listed_words
from genizah_mart.language.vocabulary.passages import searchable_names
from genizah_mart.mart.frames import append
from genizah_mart.mart.graph.models import load_models
from genizah_mart.sources.classmarks.series import LIBRARIES
from genizah_mart.support.progress import log
from genizah_mart.support.resources import SQL_FOLDER, query_text
from genizah_mart.texts.letter_forms import listed_letters


def _cited_passages(connection: DuckDBPyConnection) -> pl.DataFrame:
    texts = pl.DataFrame(connection.sql(query_text("mart/citing_texts")))
    passages = read_passages(texts["text"])
    return passages.drop("row").hstack(texts.drop("text")[passages["row"]])


def _checked_dates(connection: DuckDBPyConnection) -> pl.DataFrame:
    return checked_dates(connection.execute(query_text("mart/dated_records")).fetchall())


def _listed_books(connection: DuckDBPyConnection) -> pl.DataFrame:
    """None where there is nothing to cite them, which spares FGP's files the work."""
    has_records = connection.execute("select 1 from records limit 1").fetchall()
    return searchable_names() if has_records else pl.DataFrame()


_ROWS: dict[str, Callable[[DuckDBPyConnection], pl.DataFrame]] = {
    "letter_forms": lambda _: listed_letters(),
    "listed_words": lambda _: listed_words(),
    "known_choices": lambda _: known_choices(list(LIBRARIES)),
    "listed_books": _listed_books,
    "cited_passages": _cited_passages,
    "checked_dates": _checked_dates,
}
# DuckDB checks a macro as it is made, so each file waits for the table that it needs.
_MACROS_AFTER = {"letter_forms": "1_spelling", "vocabulary": "2_keys"}


def follow(connection: DuckDBPyConnection, name: str) -> None:
    """Do what is due once the table of this name has been made."""
    if name in _ROWS:
        append(connection, name, _ROWS[name](connection))
    if name in _MACROS_AFTER:
        connection.execute(_macros(_MACROS_AFTER[name]))
    if name == "search_places":
        _index_later_batches(connection)


def _index_later_batches(connection: DuckDBPyConnection) -> None:
    later = "select distinct batch from search_batches where batch > 0 order by batch"
    for (batch,) in connection.execute(later).fetchall():
        connection.execute("set variable search_batch = ?", [batch])
        connection.execute(load_models()["search_places"].addition())
        connection.execute("reset variable search_batch")


def store_search(connection: DuckDBPyConnection) -> None:
    """Store every macro, and `genizah_search` also as `search` unless that is a user's."""
    for file in sorted((SQL_FOLDER / "search").glob("*.sql")):
        connection.execute(_macros(file.stem))
    if connection.execute(query_text("search/users_macro")).fetchall():
        log.warning("Your macro named search stays. In SQL, call ours as genizah_search.")
    else:
        connection.execute(query_text("search/short_name"))


def _macros(name: str) -> str:
    return (SQL_FOLDER / f"search/{name}.sql").read_text(encoding="utf-8")
