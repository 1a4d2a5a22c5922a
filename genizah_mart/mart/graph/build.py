"""Run the models and their audits on a connection."""

import json
from collections.abc import Collection
from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.frames import append
from genizah_mart.mart.graph.models import (
    BLOCKS,
    BLOCKS_UNLESS_SAS,
    ONLY_RECORDED,
    SqlModel,
    load_audits,
    load_models,
    macros,
)
from genizah_mart.mart.graph.parse_cache import cached
from genizah_mart.mart.graph.steps import follow, store_search
from genizah_mart.support.progress import log, track
from genizah_mart.support.resources import query_text

_AUDITS_NEED = {"audit_history", "build_settings"}
_SEARCH_FOLDERS = ("vocabulary", "search")
_WITH_EXTRAS = ("pairs", "pairs_by_derivation")


def build(connection: DuckDBPyConnection, raw: dict[str, pl.DataFrame], derivation: str) -> None:
    """Derive every table from `raw`. Results, and whatever users made, stay as they are.

    Each frame is taken out of `raw` as it is loaded, to free its memory.
    """
    _drop_derived(connection)
    existing, shadowed = objects(connection), shadowed_functions(connection)
    audits = [(audit, audit.reads | _AUDITS_NEED) for audit in load_audits()]
    pending = set(load_models())
    connection.execute(macros())
    connection.execute(query_text("mart/begin_build"))
    for model in track(load_models().values(), "Deriving tables"):
        if not (model.is_published and model.name in existing):
            connection.execute(model.creation(shadowed))
        if model.name in raw:
            append(connection, model.name, raw.pop(model.name))
        follow(connection, model.name)
        # An audit runs as soon as it can, so that hopeless input is refused before the long steps.
        pending.remove(model.name)
        for audit, needs in audits:
            if model.name in needs and not needs & pending:
                _audit(connection, audit, derivation)
    store_search(connection)
    describe(connection, kept=existing)
    connection.execute("commit")


def copy_previous(connection: DuckDBPyConnection, previous: Path) -> None:
    """Replace the derived tables with those of an earlier mart of the same format."""
    connection.execute("attach ? as previous (read_only, type duckdb)", [str(previous)])
    _drop_derived(connection)
    shadowed = shadowed_functions(connection)
    connection.execute(query_text("mart/begin_build"))
    for name, model in load_models().items():
        if model.is_published and model.kind == "view":
            connection.execute(model.creation(shadowed))
        elif model.is_published and not model.is_declaration:
            connection.execute(f"create table mart.main.{name} as from previous.main.{name}")
    store_search(connection)
    describe(connection)
    connection.execute("commit; detach previous")


def rebuild_search(connection: DuckDBPyConnection) -> None:
    """Make the vocabulary's tables and the search index anew, from the tables that the mart has."""
    shadowed = shadowed_functions(connection)
    for name, model in load_models().items():
        if model.path.parent.name in _SEARCH_FOLDERS:
            if model.is_published:
                connection.execute(f"drop {model.kind} if exists mart.main.{name}")
            connection.execute(model.creation(shadowed))
            follow(connection, name)
    store_search(connection)


def objects(connection: DuckDBPyConnection) -> dict[str, str]:
    """Whether each name in the mart is a table or a view."""
    return dict(connection.execute(query_text("mart/objects")).fetchall())


def our_objects(connection: DuckDBPyConnection) -> dict[str, bool]:
    """The objects that the last refresh made, and whether a refresh makes each anew."""
    if "data_dictionary" not in objects(connection):
        return {}
    return dict(connection.execute("select table_name, is_derived from data_dictionary").fetchall())


def shadowed_functions(connection: DuckDBPyConnection) -> set[str]:
    return {
        name for (name,) in connection.execute(query_text("mart/shadowed_functions")).fetchall()
    }


def users_name(connection: DuckDBPyConnection, name: str) -> str:
    """A free name, under which to keep what a user had under one of ours."""
    while name in objects(connection):
        name = f"my_{name}"
    return name


def _keep_users_columns(connection: DuckDBPyConnection) -> None:
    for name, columns in connection.execute(query_text("mart/users_columns")).fetchall():
        copy = users_name(connection, name)
        connection.execute(f"create table mart.main.{copy} as from {name}")
        log.warning(
            f"The table {name} is made anew, without what you added to it: {columns}. You will "
            f"find that in {copy}, a copy of the table as it was, which every refresh keeps."
        )


def _drop_derived(connection: DuckDBPyConnection) -> None:
    existing, ours = objects(connection), our_objects(connection)
    for name, model in load_models().items():
        if name in existing and name not in ours and model.is_published and model.layer != "store":
            raise GenizahError(
                f"The mart holds a {existing[name]} of yours named '{name}', and this version "
                "needs that name. Rename yours, and refresh again."
            )
    if ours:
        _keep_users_columns(connection)
    for name, is_derived in ours.items():
        if is_derived and name in existing:
            connection.execute(f"drop {existing[name]} {name}")
    # Only a checkpoint frees their space for the new tables.
    connection.execute("checkpoint mart")


def _audit(connection: DuckDBPyConnection, audit: SqlModel, derivation: str) -> None:
    """Record what an audit finds, and stop if it finds a row and blocks."""
    blocks = audit.marker == BLOCKS or (audit.marker == BLOCKS_UNLESS_SAS and derivation != "sas")
    connection.execute(f"create or replace temp table bad_rows as\n{audit.sql}")
    count, examples = connection.execute(query_text("mart/bad_rows")).fetchall()[0]
    outcome = [audit.name, audit.description, blocks, count, examples]
    connection.execute(query_text("mart/record_audit"), outcome)
    if count and audit.marker != ONLY_RECORDED:
        named = "; ".join(map(_in_words, json.loads(examples)))
        found = f"{count:,}, such as {named}" if count > 3 else f"{count}: {named}"
        message = f"{audit.description} The audit {audit.name} found {found}."
        if blocks:
            raise GenizahError(f"{message}\nNothing was published.")
        log.warning(message)


def _in_words(row: dict[str, object]) -> str:
    """An audit's row, as in `T-S 12.1 and T-S 12.2 (conflict: paper and vellum)`."""
    ids = [str(row.pop(name)) for name in list(row) if name.startswith(("fragment_id", "image_id"))]
    rest = ", ".join(
        f"{name.removeprefix('n_').replace('_', ' ')}: {value}"
        for name, value in row.items()
        if value is not None
    )
    return f"{' and '.join(ids)} ({rest})" if ids and rest else " and ".join(ids) or rest


def describe(connection: DuckDBPyConnection, kept: Collection[str] = ()) -> None:
    """Copy the SQL files' comments into `data_dictionary` and the objects' own comments.

    The tables that are `kept` from before already have the comments that the dictionary lists.
    """
    schema = list(load_models()["data_dictionary"].column_comments)
    listed = set(connection.table("data_dictionary").select(*schema).fetchall())
    rows, statements = [], []
    described = cached("descriptions", _published_columns)
    extras = dict(connection.execute(query_text("mart/extra_features")).fetchall())
    for name, model in load_models().items():
        if not model.is_published:
            continue
        statements.append(f"comment on {model.kind} {name} is {_literal(model.description)}")
        columns = described[name] | (extras if name in _WITH_EXTRAS else {})
        for position, (column, text) in enumerate(columns.items(), 1):
            rows.append((name, model.description, not model.is_declaration, position, column, text))
            if name not in kept or rows[-1] not in listed:
                statements.append(f'comment on column {name}."{column}" is {_literal(text)}')
    connection.execute("; ".join(statements))
    connection.execute("delete from data_dictionary")
    append(connection, "data_dictionary", pl.DataFrame(rows, schema=schema, orient="row"))


def _published_columns() -> dict[str, dict[str, str]]:
    from genizah_mart.mart.graph.descriptions import column_descriptions

    return {name: column_descriptions(name) for name, m in load_models().items() if m.is_published}


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
