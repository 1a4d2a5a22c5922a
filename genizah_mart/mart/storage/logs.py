"""Close the log entries of work that was killed. Only the holder of its lock may."""

from pathlib import Path

from genizah_mart.mart.storage import history, store
from genizah_mart.mart.storage.snapshot import open_snapshot


def settle_refreshes(mart: Path) -> None:
    """The mart itself tells the store of a refresh that got as far as the swap."""
    if mart.exists():
        with open_snapshot(mart) as connection:
            history.unite(connection, mart)
    with store.writing(mart) as log:
        log.execute("update refreshes set status = 'interrupted' where status = 'running'")


def settle_jobs(mart: Path) -> None:
    with store.writing(mart) as log:
        log.execute("update jobs set status = 'interrupted' where status = 'running'")
