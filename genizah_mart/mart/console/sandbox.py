"""Run a query that anyone may have typed: in a process of its own, under hard limits."""

import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.support.resources import query_text

MAX_QUERY_LENGTH = 100_000

# Further queries wait their turn, so the console as a whole has a memory limit too.
_SLOTS = threading.BoundedSemaphore(4)


class Limits(msgspec.Struct, frozen=True):
    """What one query may take."""

    seconds: int = 10
    memory_mb: int = 1024
    rows: int = 10_000
    result_mb: int = 20


class Request(msgspec.Struct):
    """What the worker reads."""

    mart: str
    query: str
    limits: Limits


class Answer(msgspec.Struct):
    """Columns of booleans, numbers or text, by name. `is_cut` if there were more rows."""

    columns: dict[str, list[Any]]
    is_cut: bool


LIMITS = Limits()


def lock_down(connection: DuckDBPyConnection) -> None:
    """Cut an open connection off from files, the network, extensions and its own settings."""
    connection.execute(query_text("console/lock_down"))


def run_query(mart: Path, query: str, limits: Limits = LIMITS) -> Answer:
    """The first rows of a query on the mart. Any failure is a GenizahError."""
    if len(query) > MAX_QUERY_LENGTH:
        raise GenizahError(f"The query is over {MAX_QUERY_LENGTH:,} characters. Shorten it.")
    request = msgspec.msgpack.encode(Request(str(mart), query, limits))
    command = [sys.executable, "-P", "-m", "genizah_mart.mart.console.worker"]
    try:
        with _SLOTS:
            worker = subprocess.run(
                command, input=request, capture_output=True, timeout=limits.seconds
            )
    except subprocess.TimeoutExpired:
        raise GenizahError(
            f"The query was stopped after {limits.seconds} s. Narrow it, or run it with "
            "`genizah-mart sql`, which has no limits."
        ) from None
    if worker.returncode:
        raise GenizahError(f"The query ended abruptly. {memory_advice(limits)}")
    reply = msgspec.msgpack.decode(worker.stdout, type=Answer | str)
    if isinstance(reply, str):
        raise GenizahError(reply)
    return reply


def memory_advice(limits: Limits) -> str:
    return (
        f"It may use {limits.memory_mb:,} MB of memory. Narrow it, or run it with "
        "`genizah-mart sql`, which has no limits."
    )
