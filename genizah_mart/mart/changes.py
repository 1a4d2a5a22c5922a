"""What a refresh changes, and the guard against a source that has suddenly shrunk."""

from collections.abc import Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.graph.build import objects
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text


@contextmanager
def comparing(connection: DuckDBPyConnection, *, allow_shrink: bool) -> Iterator[None]:
    """Record how the derived tables after the block differ from those before it."""
    if "source_sizes" not in objects(connection):
        yield
        connection.execute(query_text("changes/record_first"))
        connection.execute("create temp table previous_rejects as from rejected_rows limit 0")
        _warn_of_new_problems(connection)
        return
    connection.execute(query_text("changes/remember"))
    yield
    _warn_of_new_problems(connection)
    shrunken = connection.execute(query_text("changes/shrunken")).fetchall()
    if shrunken and not allow_shrink:
        losses = "; ".join(f"{part} fell from {old:,} to {new:,}" for part, old, new in shrunken)
        raise GenizahError(
            f"The source has shrunk: {losses}. Check that no file was cut off or left out. If the "
            "loss is meant, run `genizah-mart refresh` with --allow-shrink. Nothing was published."
        )
    connection.execute(query_text("changes/record"))


def _warn_of_new_problems(connection: DuckDBPyConnection) -> None:
    grown = connection.execute(query_text("changes/more_problems")).fetchall()
    for source, n_before, n_rows, example in grown:
        rows = f"{n_rows:,} row{'s' * (n_rows > 1)} of {source}"
        more = f", {n_rows - n_before:,} more than before" if n_before else ""
        log.warning(
            f"{rows} could not be used in full{more}. The table rejected_rows lists them, and the "
            f"first new one is {example}"
        )
