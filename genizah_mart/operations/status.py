"""A connection for `status`, whose logs are true even after a kill or without a mart."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from genizah_mart.errors import GenizahError
from genizah_mart.mart.storage import store
from genizah_mart.mart.storage.layout import beside, refuse_if_lost
from genizah_mart.mart.storage.reading import connect
from genizah_mart.support.resources import query_text


@contextmanager
def connect_to_logs(mart: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """The mart; or its logs alone, if no refresh has been published yet."""
    with _logs(mart) as connection:
        if not any(connection.execute(query_text("status/unsettled")).fetchall()[0]):
            yield connection
            return
    _settle(mart)
    with _logs(mart) as connection:
        yield connection


@contextmanager
def _logs(mart: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    refuse_if_lost(mart)
    if mart.exists() or not beside(mart, "sqlite").exists():
        with connect(mart) as connection:
            yield connection
        return
    with duckdb.connect() as connection:
        with store.reading(beside(mart, "sqlite")) as log:
            store.load(connection, log)
        store.show_loaded(connection)
        yield connection


def _settle(mart: Path) -> None:
    """What is logged as running while nobody holds its lock was killed."""
    from filelock import Timeout

    from genizah_mart.mart.storage.logs import settle_jobs, settle_refreshes
    from genizah_mart.mart.storage.publish import locked, publish_verdicts
    from genizah_mart.operations.jobs import sole_job

    with suppress(Timeout, OSError, GenizahError):
        with locked(mart, wait=False):
            settle_refreshes(mart)
        publish_verdicts(mart)
    with suppress(OSError, GenizahError), sole_job(mart):
        settle_jobs(mart)
