"""The process that runs one console query: a Request on stdin, an Answer or a message on stdout."""

import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from genizah_mart.errors import GenizahError
from genizah_mart.mart.console.sandbox import Answer, Request, lock_down, memory_advice
from genizah_mart.mart.storage.reading import connect
from genizah_mart.support.system import limit_process

_THREADS = 2
_LONGEST_MESSAGE = 2_000
_LARGEST_EXACT_INTEGER = 2**53  # In a browser.

_PRINTED_BY_DUCKDB = ("list", "array", "struct", "tuple", "map", "union", "variant", "interval")

# PIVOT is a MULTI. This list gives a clear refusal; what keeps the mart safe is `lock_down`.
_READING = ("SELECT", "EXPLAIN", "PRAGMA", "MULTI")


def _answer(request: Request) -> Answer:
    limits = request.limits
    with connect(Path(request.mart), users_macros=True) as connection:
        connection.execute("set threads = ?", [_THREADS])
        connection.execute("set memory_limit = ?", [f"{limits.memory_mb // 2}MiB"])
        lock_down(connection)
        # The parent keeps the time; this limit on it ends a worker that has lost its parent.
        limit_process(2 * _THREADS * limits.seconds, limits.memory_mb)
        statements = connection.extract_statements(request.query)
        if len(statements) != 1:
            raise GenizahError("Give one query at a time, such as: select * from fragments")
        if statements[0].type.name not in _READING:
            raise GenizahError("The console only reads. Start the query with SELECT, FROM or WITH.")
        names, rows = _first_rows(connection, request.query, limits.rows + 1)
    columns: dict[str, list[Any]] = {}
    for index, name in enumerate(names):
        while name in columns:
            name += "_"
        columns[name] = _plain([row[index] for row in rows[: limits.rows]])
    return Answer(columns, is_cut=len(rows) > limits.rows)


def _first_rows(
    connection: duckdb.DuckDBPyConnection, query: str, n_rows: int
) -> tuple[list[str], list[tuple[Any, ...]]]:
    # Only `execute` points at a fault in the query, and only a relation can be cast.
    result = connection.execute(query)
    names = [column[0] for column in result.description]
    as_text = [column[1].id in _PRINTED_BY_DUCKDB for column in result.description]
    if not any(as_text):
        return names, result.fetchmany(n_rows)
    result.abort()
    columns = (f"#{place}{'::varchar' * cast}" for place, cast in enumerate(as_text, 1))
    return names, connection.sql(query).limit(n_rows).select(", ".join(columns)).fetchall()


def _plain(values: Sequence[Any]) -> list[Any]:
    """A column as booleans or numbers if a browser shows those exactly, and otherwise as text."""
    known = [value for value in values if value is not None]
    if all(type(value) is Decimal and Decimal(str(float(value))) == value for value in known):
        return [None if value is None else float(value) for value in values]
    if all(map(_is_exact, known)):
        return list(values)
    return [None if value is None else _text(value) for value in values]


def _is_exact(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int) and abs(value) < _LARGEST_EXACT_INTEGER


def _text(value: object) -> str:
    return f"({len(value):,} bytes)" if isinstance(value, bytes) else str(value)


def _reply(request: Request) -> bytes:
    limits = request.limits
    try:
        answer = msgspec.msgpack.encode(_answer(request))
        if len(answer) <= limits.result_mb * 2**20:
            return answer
        message = f"The result is over {limits.result_mb} MB. Ask for fewer rows or columns."
    except (MemoryError, duckdb.OutOfMemoryException):
        message = f"The query ran out of memory. {memory_advice(limits)}"
    except duckdb.PermissionException:
        message = "The console reads the mart only: no files, addresses or extensions."
    except (GenizahError, duckdb.Error) as error:
        message = str(error)[:_LONGEST_MESSAGE]
    return msgspec.msgpack.encode(message)


if __name__ == "__main__":
    sys.stdout.buffer.write(_reply(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Request)))
