"""Run an audit, record what it finds, and say so."""

import json

from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.graph.models import BLOCKS, BLOCKS_UNLESS_SAS, ONLY_RECORDED, SqlModel
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text


def bad_rows(connection: DuckDBPyConnection, audit: SqlModel) -> tuple[int, str]:
    """How many there are, and the first three as JSON."""
    connection.execute(f"create or replace temp table bad_rows as\n{audit.sql}")
    return connection.execute(query_text("mart/bad_rows")).fetchall()[0]


def report(
    connection: DuckDBPyConnection, audit: SqlModel, derivation: str, count: int, examples: str
) -> None:
    """Record what an audit found, and stop if it found a row and blocks."""
    blocks = audit.marker == BLOCKS or (audit.marker == BLOCKS_UNLESS_SAS and derivation != "sas")
    outcome = [audit.name, audit.description, blocks, count, examples]
    connection.execute(query_text("mart/record_audit"), outcome)
    if count and audit.marker != ONLY_RECORDED:
        named = " ".join(_sentence(audit.wording, row) for row in json.loads(examples))
        found = f"{count:,} cases, and these are the first." if count > 3 else "this."
        message = f"{audit.description} The audit {audit.name} found {found} {named}"
        if blocks:
            raise GenizahError(f"{message}\nNothing was published.")
        log.warning(message)


def _sentence(wording: str, row: dict[str, object]) -> str:
    values = {name: "(none)" if value is None else value for name, value in row.items()}
    return wording.format_map(values).removesuffix(".") + "."
