"""Read a history of verdicts from a colleague's store, mart or export, exactly as it was given."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.mart import history, store
from genizah_mart.mart.exports.spreadsheet import FORMULA_START
from genizah_mart.mart.history import Entry
from genizah_mart.mart.layout import DamagedError, beside
from genizah_mart.mart.snapshot import open_snapshot
from genizah_mart.mart.verdicts import MAX_TEXT_LENGTH, VERDICTS

MAX_EXPORT_BYTES = 500 * 2**20

_NEEDED = Entry._fields[:5]
_REMEDY = "Ask for their .sqlite file, or for `genizah-mart export verdict_history verdicts.csv`."

Row = dict[str, Any]


def gather(mart: Path) -> None:
    """Before the previous mart is displaced, store any verdict that it alone holds.

    The mart must be in today's format.
    """
    if (previous := beside(mart, "previous")).exists():
        with suppress(DamagedError):
            if not (entries := read_history(previous)):
                return
            with open_snapshot(mart) as connection:
                history.unite(connection, mart)
            with store.writing(mart) as log:
                history.add_missing(log, entries)


def read_history(path: Path) -> list[Entry]:
    """Every decision in the file, or an error if any cannot be read."""
    if not path.is_file():
        raise GenizahError(f"There is no file at {path}. {_REMEDY}")
    with path.open("rb") as file:
        start = file.read(16)
    if start.startswith(b"SQLite format 3"):
        with store.reading(path) as log:
            if not (entries := history.stored_entries(log)):
                raise GenizahError(f"{path} holds no verdicts. {_REMEDY}")
            return entries
    if start[8:12] == b"DUCK" or path.suffix == ".previous":
        with open_snapshot(path) as connection:
            result = connection.execute("select columns(*)::varchar from verdict_history")
            columns = [column[0] for column in result.description]
            rows = [dict(zip(columns, row, strict=True)) for row in result.fetchall()]
    else:
        rows = _exported_rows(path)
    if rows and "on_behalf_of" not in rows[0]:
        return list(_from_format_1(_entries(path, rows)))
    return _entries(path, rows)


def _exported_rows(path: Path) -> list[Row]:
    if path.stat().st_size > MAX_EXPORT_BYTES:
        raise GenizahError(f"{path} is over {MAX_EXPORT_BYTES >> 20} MB. {_REMEDY}")
    try:
        table = _read_table(path)
    except Exception as error:  # Each format's library has errors of its own.
        cause = str(error).partition("\n")[0]
        raise GenizahError(f"{path} cannot be read: {cause}. {_REMEDY}") from error
    if "is_disputed" in table.columns:
        raise GenizahError(f"{path} has what verdicts come to, not who said what. {_REMEDY}")
    if table.is_empty():
        raise GenizahError(f"{path} has no rows below its heading, or odd line ends. {_REMEDY}")
    table.columns = [name.strip().lower() for name in table.columns]
    if missing := [name for name in _NEEDED if name not in table.columns]:
        raise GenizahError(f"{path} has no column {', '.join(missing)}. {_REMEDY}")
    return table.to_dicts()


def _read_table(path: Path) -> pl.DataFrame:
    """Not through the sources' reader, which tidies text: a note must keep every character."""
    match path.suffix.lower():
        case ".parquet":
            return pl.read_parquet(path, glob=False)
        case ".json":
            return pl.read_json(path, infer_schema_length=None)
        case ".xlsx":
            return pl.read_excel(path, infer_schema_length=0, drop_empty_cols=False)
    with path.open("rb") as file:
        separator = chr(max(b",;\t", key=file.readline(1000).count))
    table = pl.read_csv(path, separator=separator, infer_schema=False, glob=False)
    return table.with_columns(pl.all().str.replace(f"^'{FORMULA_START.removeprefix('^')}", "${1}"))


def _entries(path: Path, rows: list[Row]) -> list[Entry]:
    entries = []
    for number, row in enumerate(rows, 1):
        fields = {name: str(row[name]) for name in Entry._fields if row.get(name) not in (None, "")}
        if fields and (problem := _problem(fields)):
            raise GenizahError(
                f"{path}, row {number} below the heading: {problem}. Nothing was imported. "
                + _REMEDY
            )
        if fields:
            entries.append(Entry(**fields))
    return entries


def _problem(fields: dict[str, str]) -> str | None:
    if missing := [name for name in _NEEDED if name not in fields]:
        return f"{', '.join(missing)} is empty"
    if fields["verdict"] not in VERDICTS:
        return f"the verdict '{fields['verdict'][:40]}' is none of {', '.join(VERDICTS)}"
    if max(map(len, fields.values())) > MAX_TEXT_LENGTH:
        return f"a cell is over {MAX_TEXT_LENGTH:,} characters"
    with suppress(ValueError):
        if datetime.fromisoformat(fields["decided_at"]).tzinfo:
            return None
    return (
        f"'{fields['decided_at'][:40]}' is not a time with its zone, as when a spreadsheet has "
        "rewritten it"
    )


def _from_format_1(entries: list[Entry]) -> Iterator[Entry]:
    from genizah_mart.mart.migrations.format_2 import withdrawals_for_others

    entries = sorted(entries, key=lambda entry: datetime.fromisoformat(entry.decided_at))
    numbered = ((number, *entry[:4]) for number, entry in enumerate(entries))
    owners = {number: owner for owner, number in withdrawals_for_others(numbered)}
    for number, entry in enumerate(entries):
        yield entry._replace(on_behalf_of=owners.get(number))
