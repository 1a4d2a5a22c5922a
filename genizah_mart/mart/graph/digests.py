"""Short texts that tell whether a table is as it was."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
from duckdb import DuckDBPyConnection

from genizah_mart.mart.graph.models import load_models, part_column
from genizah_mart.mart.graph.steps import is_derived
from genizah_mart.support.cache import digest
from genizah_mart.support.resources import query_text

# A source's name or a segment's number. A table that is not divided has the one part None.
Part = str | int | None
Digests = dict[Part, str]


def of_rows(connection: DuckDBPyConnection, table: str, divided_by: str | None) -> Digests:
    """One for each part that has rows. Their order does not count."""
    first = connection.execute("from query_table(?) limit 1", [table])
    columns = [column[0] for column in first.description]
    if not first.fetchall():
        return {}
    parts = connection.execute(query_text("mart/digest_rows"), [table, divided_by or "whole"])
    return {part: digest(columns, *sums) for part, *sums in parts.fetchall()}


def of_columns(connection: DuckDBPyConnection, table: str) -> dict[str, str]:
    """One for each column. The order of its values counts."""
    sums = connection.execute(query_text("mart/digest_columns"), [table]).fetchall()[0]
    return dict(zip(connection.table(table).columns, map(str, sums), strict=True))


def of_definitions(connection: DuckDBPyConnection) -> dict[str, str]:
    """One for each derived table, of all that there is to it besides its rows."""
    rows = connection.execute(query_text("mart/definitions")).fetchall()
    found = {name: digest(*definition) for name, *definition in rows}
    return {n: found[n] for n, model in load_models().items() if n in found and is_derived(model)}


@contextmanager
def surveying(
    connection: DuckDBPyConnection, tables: Iterable[str]
) -> Iterator[dict[str, Future[Digests | None]]]:
    """The digests of the tables as last committed, which another thread works out meanwhile.

    A table that is damaged has None.
    """

    def survey(table: str) -> Digests | None:
        try:
            return of_rows(cursor, table, part_column(table))
        except duckdb.Error:
            return None

    (path,) = connection.execute("select current_setting('search_path')").fetchall()
    with connection.cursor() as cursor, ThreadPoolExecutor(1) as thread:
        cursor.execute("set search_path = ?", path).execute("set enable_progress_bar = false")
        yield {table: thread.submit(survey, table) for table in tables}
