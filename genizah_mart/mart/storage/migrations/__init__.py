"""Bring a mart from any released format to today's.

It gets today's tables and columns, and a step then fills in what each later format added. All this
is done on a copy, so a failure changes nothing.
"""

from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.graph.models import macros
from genizah_mart.mart.storage.layout import FORMAT_VERSION
from genizah_mart.mart.storage.migrations import format_2
from genizah_mart.mart.storage.migrations.marts import reshaping
from genizah_mart.mart.storage.migrations.verdicts import listing_changes
from genizah_mart.mart.storage.snapshot import format_of
from genizah_mart.support.resources import query_text


def migrate_mart(connection: DuckDBPyConnection, stored: Path) -> None:
    """`stored` is the path of its store, which is only read."""
    version = format_of(connection)
    try:
        with listing_changes(connection, stored), reshaping(connection):
            connection.execute(macros())
            if version < 2:
                format_2.fill_mart(connection)
            if version < 3:
                connection.execute(query_text("migrations/join_sets"))
                connection.execute(query_text("migrations/image_measurements"))
                connection.execute(query_text("migrations/genres"))
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as error:
        raise GenizahError(
            f"The mart could not be brought from format {version} to {FORMAT_VERSION}: {error}\n"
            "It was not changed, and the Genizah Mart that made it still opens it. If you altered "
            "one of our tables, undo that, or refresh it with that version."
        ) from error
    connection.execute("update mart_info set format_version = ?", [FORMAT_VERSION])
