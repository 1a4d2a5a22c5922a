"""Open a mart's file as it is now. Later publications do not disturb the connection."""

import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.storage.layout import (
    DamagedError,
    InUseError,
    check_version,
    damaged,
    lock,
    open_elsewhere,
    require_mart,
)
from genizah_mart.support.resources import query_text
from genizah_mart.support.system import handles_on, is_sharing_violation, keep_writers_out

# Queries never download code, and never see Python's variables as tables.
SAFE_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}
# DuckDB's own functions come first, or a user's macro named `round` would stand in for one.
OUR_SEARCH_PATH = "set search_path = 'system.main,mart.main'"

_DAMAGE = re.compile(
    r"(?:[\w ]*Error: )?(?:Corrupt database file|Could not read (?:enough|all) bytes)"
)
_IN_USE = re.compile(r"(?i) lock |^Resource In Use")  # By another process, or by this one.
HEADER_BYTES = 3 * 4096

attaching = threading.RLock()
# Those of the warm connection, which locks them itself whenever it is used.
idle_handles: set[int] = set()


class MartInfo(NamedTuple):
    """The one row of `mart_info`."""

    format_version: int
    refresh_id: int
    refreshed_at: datetime
    source_kind: str
    is_synthetic: bool
    derivation: str


def read_info(connection: DuckDBPyConnection) -> MartInfo:
    query = f"select {', '.join(MartInfo._fields)} from mart_info"
    return MartInfo(*connection.execute(query).fetchall()[0])


def format_of(connection: DuckDBPyConnection) -> int:
    """The one column that every format has."""
    return connection.execute("select format_version from mart_info").fetchall()[0][0]


def published_info(mart: Path) -> MartInfo | None:
    """What the mart holds, or None before its first refresh."""
    if not mart.exists():
        return None
    with open_snapshot(mart) as connection:
        return read_info(connection)


@contextmanager
def open_snapshot(mart: Path) -> Iterator[DuckDBPyConnection]:
    """A read-only connection to the file alone, in whatever format it has.

    It attaches the file to a database in memory, because `duckdb.connect(path)` keeps serving
    the old file for as long as the process has any connection to that path.
    """
    with duckdb.connect(config=SAFE_CONFIG) as connection, naming_damage(mart):
        # A publication at this very moment can make a sound mart look gone or short.
        try:
            attach(connection, mart)
        except (DamagedError, FileNotFoundError, InUseError) as error:
            connection.execute("use memory; detach database if exists mart")
            with ExitStack() as stack:
                if isinstance(error, InUseError):  # Perhaps for the moment that a verdict takes.
                    with suppress(OSError):
                        stack.enter_context(lock(mart, "verdicts.lock"))
                attach(connection, mart)
        yield connection


def attach(connection: DuckDBPyConnection, mart: Path) -> None:
    """Attach a sound mart for reading. Nobody can write to its file until it is detached."""
    require_mart(mart)
    try:
        with attaching:
            connection.execute("attach ? as mart (read_only, type duckdb)", [str(mart.resolve())])
            # Other connections' handles too, since closing ours would take their locks away.
            for handle in handles_on(mart) - idle_handles:
                keep_writers_out(handle)
        connection.execute(f"{OUR_SEARCH_PATH}; set enable_progress_bar = false")
        version = format_of(connection)
        blocks = "select used_blocks, block_size from pragma_database_size()"
        n_blocks, block = connection.execute(f"{blocks} where database_name = 'mart'").fetchall()[0]
    except BlockingIOError as error:
        raise open_elsewhere(mart) from error
    except (duckdb.Error, IndexError) as error:
        if _IN_USE.search(str(error).replace(str(mart.resolve()), "")):
            raise open_elsewhere(mart) from error
        try:
            mart.open("rb").close()
        except OSError as refusal:
            raise (open_elsewhere(mart) if is_sharing_violation(refusal) else refusal) from error
        raise damaged(mart, error) from error
    check_version(mart, version)
    n_whole, rest = divmod((size := mart.stat().st_size) - HEADER_BYTES, block)
    if rest or n_whole < n_blocks:
        raise damaged(mart, f"it is cut short, at {size:,} bytes")


@contextmanager
def naming_damage(mart: Path) -> Iterator[None]:
    """A bad block or a dropped column shows only when it is read. Say so, whatever came of it."""
    try:
        yield
    except (duckdb.BinderException, duckdb.CatalogException):
        _refuse_if_altered(mart)
        raise
    except Exception as error:
        for cause in error, error.__cause__:
            if isinstance(cause, duckdb.Error) and _DAMAGE.match(str(cause)):
                raise damaged(mart, cause) from None
        raise


def _refuse_if_altered(mart: Path) -> None:
    with duckdb.connect(config=SAFE_CONFIG) as connection, suppress(duckdb.Error):
        if mart.exists():
            attach(connection, mart)
            if missing := connection.execute(query_text("mart/missing_columns")).fetchone():
                table, columns = missing
                raise GenizahError(
                    f"The table {table} of {mart} has lost what Genizah Mart needs: {columns}. "
                    "Put that back with a DuckDB client, or use a backup. Nothing was changed."
                )


def verify(connection: DuckDBPyConnection, *, derived_too: bool) -> None:
    """Read every value of the tables that a refresh keeps, which checks their checksums."""
    for (table,) in connection.execute(query_text("mart/stored_tables"), [derived_too]).fetchall():
        connection.execute("select max(hash(columns(*))) from query_table(?)", [table]).fetchall()
