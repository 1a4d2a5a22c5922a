"""The `sql` and `export` commands."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import genizah_mart
from genizah_mart.cli.options import Format, Mart
from genizah_mart.cli.output import print_result
from genizah_mart.settings import load_settings
from genizah_mart.support.progress import log


def sql(
    query: Annotated[str, Argument(help="A DuckDB query.")],
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Run a read-only query on the mart."""
    from genizah_mart.mart.storage.reading import connect_for

    # Row by row, so that a result of any size can go down a pipe.
    with connect_for(query, load_settings(mart=mart).mart) as connection:
        print_result(connection.execute(query), output)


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
    genizah_mart.open(mart).export(source, file, kind=kind, overwrite=overwrite)
    log.info("Wrote %s", file)
