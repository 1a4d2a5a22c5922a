"""Hand polars frames to DuckDB."""

import polars as pl
from duckdb import DuckDBPyConnection


def append(connection: DuckDBPyConnection, table: str, rows: pl.DataFrame) -> None:
    """Insert a frame's rows into one of our tables. Columns match by name."""
    if rows.height:
        rows = rows.drop(pl.selectors.by_dtype(pl.Null))  # DuckDB cannot read that type.
        # As a bare Arrow stream, which spares a quarter of a second of importing pyarrow.
        connection.register("appended_rows", rows.__arrow_c_stream__())
        connection.execute(f"insert into {table} by name from appended_rows")
        connection.unregister("appended_rows")
