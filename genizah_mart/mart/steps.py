"""The tables that Python fills in the middle of a build, and the macros that the mart stores."""

from collections.abc import Callable

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.mart.frames import append
from genizah_mart.resources import SQL_FOLDER
from genizah_mart.sources.vocabulary import read_passages
from genizah_mart.sources.vocabulary.lists import listed_words


def _cited_passages(connection: DuckDBPyConnection) -> pl.DataFrame:
    texts = "select record_id, concat_ws(' | ', title, description, notes) from records"
    record_ids, text = pl.DataFrame(connection.sql(texts))
    passages = read_passages(text)
    return passages.drop("row").with_columns(record_ids.gather(passages["row"]))


_ROWS: dict[str, Callable[[DuckDBPyConnection], pl.DataFrame]] = {
    "listed_words": lambda _: listed_words(),
    "cited_passages": _cited_passages,
}
# DuckDB checks a macro as it is made, so each file waits for the table that it needs.
_MACROS_AFTER = {"listed_words": "1_spelling", "vocabulary": "2_keys"}


def follow(connection: DuckDBPyConnection, name: str) -> None:
    """Do what is due once the table of this name has been made."""
    if name in _ROWS:
        append(connection, name, _ROWS[name](connection))
    store_macros(connection, name)


def store_macros(connection: DuckDBPyConnection, name: str) -> None:
    """Store in the mart the macros that waited for the table of this name."""
    if name in _MACROS_AFTER:
        connection.execute((SQL_FOLDER / f"search/{_MACROS_AFTER[name]}.sql").read_text("utf-8"))
