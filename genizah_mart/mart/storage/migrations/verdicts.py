"""List the pairs whose verdict a migration changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from genizah_mart.mart.storage import store
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text


@contextmanager
def listing_changes(connection: DuckDBPyConnection, stored: Path) -> Iterator[None]:
    """Ask the mart's own view for its verdicts before the block, and today's view after it."""
    _keep_verdicts(connection, stored, "verdicts_before")
    yield
    _keep_verdicts(connection, stored, "verdicts_after")
    for row in connection.execute(query_text("migrations/changed_verdicts")).fetchall():
        log.warning("The upgrade changes the verdict on %s + %s: %s.", *row)


def _keep_verdicts(connection: DuckDBPyConnection, stored: Path, name: str) -> None:
    """They are those of the store, if it has any, since the mart's copy may lag behind."""
    if stored.exists():
        with store.reading(stored) as rows:
            store.load(connection, rows)
        if connection.execute("from genizah_store.main.verdict_history limit 1").fetchall():
            store.show_loaded(connection)
    connection.execute(f"create temp table {name} as {query_text('migrations/counting_verdicts')}")
    for table in store.DECLARATIONS:
        connection.execute(f"drop view if exists temp.main.{table}")
