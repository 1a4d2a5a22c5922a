"""Bring a mart or a store from any released format to today's.

`reshape` gives a file today's tables and columns. A step then fills in what each later format
added. A mart is migrated on a copy and a store in one transaction, so a failure changes
nothing.
"""

import sqlite3
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.layout import FORMAT_VERSION
from genizah_mart.mart.migrations import format_2
from genizah_mart.mart.migrations.stores import reshape_store
from genizah_mart.mart.snapshot import format_of
from genizah_mart.support.resources import query_text


def migrate_store(store: sqlite3.Connection, version: int) -> None:
    """Version 0 is a file that is still empty."""
    reshape_store(store)
    if version < 2:
        format_2.fill_store(store)
    store.execute(f"pragma user_version = {FORMAT_VERSION}")


def migrate_mart(connection: DuckDBPyConnection, stored: Path) -> None:
    """`stored` is the path of its store, which is only read."""
    from genizah_mart.mart.migrations.marts import reshaping
    from genizah_mart.mart.migrations.verdicts import listing_changes

    version = format_of(connection)
    try:
        with listing_changes(connection, stored), reshaping(connection):
            if version < 2:
                format_2.fill_mart(connection)
            if version < 3:
                connection.execute(query_text("migrations/join_sets"))
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as error:
        raise GenizahError(
            f"The mart could not be brought from format {version} to {FORMAT_VERSION}: {error}\n"
            "It was not changed, and the Genizah Mart that made it still opens it. If you altered "
            "one of our tables, undo that, or refresh it with that version."
        ) from error
    connection.execute("update mart_info set format_version = ?", [FORMAT_VERSION])
