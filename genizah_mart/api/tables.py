"""Ask the mart's tables anything in SQL, and export them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from genizah_mart.api.base import File, MartFile
from genizah_mart.mart.storage.reading import connect_for

if TYPE_CHECKING:
    import polars as pl


Parameters = Sequence[object] | Mapping[str, object] | None


class TableMethods(MartFile):
    """The part of `Mart` that runs a user's own SQL."""

    def sql(self, query: str, parameters: Parameters = None) -> pl.DataFrame:
        """The rows of a read-only query. `parameters` fill its `?` or `$name`."""
        import polars as pl

        with connect_for(query, self.path) as connection:
            rows = connection.sql(query, params=parameters)
            return pl.DataFrame() if rows is None else rows.pl()

    def export(
        self, source: str, file: File, *, kind: str | None = None, overwrite: bool = False
    ) -> None:
        """Write a table or a query's rows as CSV, xlsx, Parquet, JSON or ARFF."""
        from genizah_mart.mart.exports.tables import export

        export(self.path, source, Path(file), kind, overwrite=overwrite)
