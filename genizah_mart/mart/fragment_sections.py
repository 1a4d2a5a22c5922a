"""All that the mart knows of one fragment."""

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.mart.frames import frame

SECTIONS = (
    *("fragment", "records", "conflicts", "partners", "statements", "opinions"),
    *("transcriptions", "photographs", "links"),
)


def sections(connection: DuckDBPyConnection, fragment_id: str) -> dict[str, pl.DataFrame]:
    """A frame for each query in sql/queries/show/."""
    asked = {"fragment_id": fragment_id}
    return {name: frame(connection, f"show/{name}", asked) for name in SECTIONS}
