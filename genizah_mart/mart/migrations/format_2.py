"""What format 2 adds to format 1."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from duckdb import DuckDBPyConnection


def fill_store(store: sqlite3.Connection | DuckDBPyConnection) -> None:
    decisions = store.execute(
        "select verdict_id, fragment_id_1, fragment_id_2, verdict, who"
        " from verdict_history order by verdict_id"
    ).fetchall()
    for row in withdrawals_for_others(decisions):
        store.execute("update verdict_history set on_behalf_of = ? where verdict_id = ?", row)


def fill_mart(connection: DuckDBPyConnection) -> None:
    fill_store(connection)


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
