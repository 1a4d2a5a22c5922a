"""The `sql` and `export` commands."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from genizah_mart.cli.options import Format, Mart
from genizah_mart.cli.output import print_result
from genizah_mart.errors import GenizahError
from genizah_mart.progress import log
from genizah_mart.settings import load_settings


def sql(
    query: Annotated[str, Argument(help="A DuckDB query.")],
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Run a read-only query on the mart."""
    import duckdb

    from genizah_mart.mart.reading import connect

    with connect(load_settings(mart=mart).mart, users_macros=True) as connection:
        try:
            if not connection.extract_statements(query):
                raise GenizahError("The query is empty. Try: select * from data_dictionary")
            print_result(connection.execute(query), output)
        except duckdb.Error as error:
            raise GenizahError(
                f"{error}\nThis command only reads. The table data_dictionary lists every column."
            ) from error


def export(
    source: Annotated[str, Argument(help="A table's name, or a query.")],
    file: Annotated[Path, Argument(help="The file to write.")],
    kind: Annotated[
        Literal["csv", "xlsx", "parquet", "json", "arff"] | None,
        Option("--format", help="The file's format.", show_default="by its ending"),
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an existing file.")] = False,
    mart: Mart = None,
) -> None:
    """Write a table or a query's rows as CSV, xlsx, Parquet, JSON or ARFF."""
    from genizah_mart.mart.export import export as run_export

    run_export(load_settings(mart=mart).mart, source, file, kind, overwrite=overwrite)
    log.info("Wrote %s", file)
