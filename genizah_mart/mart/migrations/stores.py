"""Give a store today's tables, with the rows that it has."""

import sqlite3

import sqlglot
from sqlglot import exp

from genizah_mart.mart.store import DECLARATIONS


def reshape_store(store: sqlite3.Connection) -> None:
    for name, declaration in DECLARATIONS.items():
        store.execute(_keyed(declaration, "reshaped"))
        earlier, ours = _columns(store, name), _columns(store, "reshaped")
        for users_column in (column for column in earlier if column not in ours):
            store.execute(f"alter table reshaped add {users_column} {earlier[users_column]}")
        if columns := ", ".join(earlier):
            store.execute(f"insert into reshaped ({columns}) select {columns} from {name}")
            store.execute(f"drop table {name}")
        store.execute(f"alter table reshaped rename to {name}")


def _columns(store: sqlite3.Connection, table: str) -> dict[str, str]:
    """Each column's type, by its quoted name."""
    listed = "select printf('\"%w\"', name), type from pragma_table_info(?)"
    return dict(store.execute(listed, [table]))


def _keyed(declaration: str, name: str) -> str:
    """The first column numbers the rows.

    Only here is it a key, because DuckDB 1.0 cannot open a file with one of DuckDB 2's indexes.
    """
    table = sqlglot.parse_one(declaration, read="duckdb").this
    table.set("this", exp.to_table(name))
    key = exp.ColumnConstraint(kind=exp.PrimaryKeyColumnConstraint())
    table.expressions[0].append("constraints", key)
    return f"create table {table.sql('sqlite', comments=False)}"
