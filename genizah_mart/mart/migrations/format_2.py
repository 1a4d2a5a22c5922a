"""What format 2 adds to format 1."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from duckdb import DuckDBPyConnection

from genizah_mart.support.resources import query_text


def fill_store(store: sqlite3.Connection | DuckDBPyConnection) -> None:
    decisions = store.execute(
        "select verdict_id, fragment_id_1, fragment_id_2, verdict, who"
        " from verdict_history order by verdict_id"
    ).fetchall()
    for row in withdrawals_for_others(decisions):
        store.execute("update verdict_history set on_behalf_of = ? where verdict_id = ?", row)


def fill_mart(connection: DuckDBPyConnection) -> None:
    import polars as pl

    from genizah_mart.mart.frames import append
    from genizah_mart.mart.models import macros
    from genizah_mart.sources.classmarks import library
    from genizah_mart.sources.image_addresses import image_url

    fill_store(connection)
    shelved = "select fragment_id, classmark, image_url from fragments where collection is not null"
    mended = [
        (id_, library(classmark), address and image_url(address))
        for id_, classmark, address in connection.execute(shelved).fetchall()
    ]
    connection.execute("create temp table mended (id varchar, library varchar, address varchar)")
    schema = dict.fromkeys(["id", "library", "address"], pl.String)
    append(connection, "mended", pl.DataFrame(mended, schema, orient="row"))
    connection.execute(macros())
    connection.execute(query_text("migrations/format_2"))


def withdrawals_for_others(decisions: Iterable[tuple[Any, ...]]) -> Iterator[tuple[str, int]]:
    """Whose verdict was withdrawn, and the withdrawal's number, where they had none of their own.

    In format 1 a pair had one verdict, which anybody could withdraw.
    """
    holders: dict[tuple[str, str], list[str]] = {}
    for number, first, second, verdict, who in decisions:
        standing = holders.setdefault((first, second), [])
        if who in standing:
            standing.remove(who)
        elif verdict == "withdrawn" and standing:
            yield standing.pop(), number
        if verdict != "withdrawn":
            standing.append(who)
