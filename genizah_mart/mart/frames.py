"""Hand polars frames to DuckDB, and take them from it.

Both go as bare Arrow streams, which spares a quarter of a second of importing pyarrow.
"""

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.support.resources import query_text


def frame(connection: DuckDBPyConnection, query: str, parameters: object = None) -> pl.DataFrame:
    """The rows of `sql/queries/<query>.sql`."""
    return pl.DataFrame(connection.sql(query_text(query), params=parameters))


def append(connection: DuckDBPyConnection, table: str, rows: pl.DataFrame) -> None:
    """Insert a frame's rows into one of our tables. Columns match by name."""
    if rows.height:
        rows = rows.drop(pl.selectors.by_dtype(pl.Null))  # DuckDB cannot read that type.
        connection.register("appended_rows", rows.__arrow_c_stream__())
        connection.execute(f"insert into {table} by name from appended_rows")
        connection.unregister("appended_rows")
