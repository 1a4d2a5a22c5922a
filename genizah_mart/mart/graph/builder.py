"""Bring tables up to date, and make only those whose inputs have changed.

A table's *key* is a digest of the columns that it reads. The cache says which rows each key gave in the last
refresh, and a table that has those rows is left alone. So a table that comes out as it was changes
nothing downstream, and one that was edited by hand, or restored, is made again.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.mart.frames import append
from genizah_mart.mart.graph.models import SqlModel, load_models, part_column
from genizah_mart.mart.graph.steps import FILLERS, define_macros
from genizah_mart.support.cache import Cache, digest
from genizah_mart.support.resources import query_text

# A source's name or a segment's number. A table that is not divided has the one part None.
Part = str | int | None
Digests = dict[Part, str]

_OUTCOMES = "outcomes of the last refresh"


class Builder:
    """Give `settle` each model after those that it reads. With no cache, every one is made."""

    def __init__(self, connection: DuckDBPyConnection, cache: Cache | None = None) -> None:
        self._connection, self._cache = connection, cache
        self._earlier = (cache and cache.get(_OUTCOMES, [], dict[str, Any])) or {}
        self._outcomes: dict[str, Any] = {}
        self._found: dict[str, Digests] = {}  # What the tables held before the build.
        self._digests: dict[str, Digests] = {}  # What they hold, or would if they were made.
        self._put_off: set[str] = set()
        self._shadowed = shadowed_functions(connection)
        self.made: set[str] = set()

    def survey(self) -> set[str]:
        """Find the tables that can be read, and are defined as the last refresh left them."""
        for name, definition in self._definitions().items() if self._earlier else ():
            if self._earlier.get(name) == definition:
                with suppress(duckdb.Error):  # A damaged table is made again.
                    self._found[name] = self._measured(name)
        return set(self._found)

    def settle(self, model: SqlModel, rows: pl.DataFrame | None = None) -> None:
        """Bring a table or view up to date. One that is not published waits until it is needed."""
        name = model.name
        if model.is_declaration and name not in FILLERS:
            self._create(model)
            if rows is None:
                self._digests[name] = {}
            else:
                append(self._connection, name, rows)
        elif model.kind == "table" and self._cache:
            self._settle_table(model, self._cache)
        elif model.kind == "table" or model.is_published:
            self._make(model)
        else:
            self._put_off.add(name)
        define_macros(self._connection, name)

    def recall(self, model: SqlModel, compute: Callable[[], Any]) -> Any:
        """What `compute` finds in the tables that a query reads. It runs only if they changed."""

        def provided() -> Any:
            self._provide(model.reads)
            return compute()

        return self._recalled(self._key(model), provided)

    def save(self) -> None:
        """Tell the next refresh what this one made."""
        if self._cache:
            self._cache.put(_OUTCOMES, [], self._outcomes | self._definitions())

    def _settle_table(self, model: SqlModel, cache: Cache) -> None:
        name, key = model.name, self._key(model)
        digests = self._earlier.get(key)
        if digests is None or (model.is_published and digests != self._found.get(name)):
            self._make(model)
            digests = self._measured(name)
        elif not model.is_published:
            self._put_off.add(name)
        self._digests[name] = self._outcomes[key] = digests
        for part in self._parts(model):
            self._outcomes[self._key(model, part)] = digests.get(part)
            cache.keep(f"{name} {part}")

    def _make(self, model: SqlModel) -> None:
        self._provide(model.reads)
        if model.is_in_parts and model.kind == "table":
            self._make_parts(model)
        else:
            self._create(model)
            if model.name in FILLERS:
                self._fill(model)

    def _provide(self, names: Iterable[str]) -> None:
        for name in sorted(names):
            if name in self._put_off:
                self._put_off.remove(name)
                self._make(load_models()[name])

    def _make_parts(self, model: SqlModel) -> None:
        """The parts that are as they should be stay in the mart, or else come from the cache."""
        name, found = model.name, self._found.get(model.name, {})
        keys = {part: self._key(model, part) for part in self._parts(model)}
        sound = [p for p in keys if p in found and self._earlier.get(keys[p]) == found[p]]
        if sound:
            others = f"not coalesce({part_column(name)} in ?, false)"
            self._connection.execute(f"delete from mart.main.{name} where {others}", [sound])
        else:
            self._create(model)
        for part in (part for part in keys if part not in sound):
            self._connection.execute("set variable part = ?", [part])
            if self._cache and not model.is_published:
                compute = partial(self._rows, model)
                rows = self._cache.remember(f"{name} {part}", keys[part], pl.DataFrame, compute)
                append(self._connection, name, rows)
            else:
                self._fill(model)
        self._connection.execute("reset variable part")

    def _create(self, model: SqlModel) -> None:
        self._connection.execute(model.creation(self._shadowed))
        self.made.add(model.name)

    def _fill(self, model: SqlModel) -> None:
        if model.name in FILLERS:
            append(self._connection, model.name, self._rows(model))
        else:
            self._connection.execute(model.addition())

    def _rows(self, model: SqlModel) -> pl.DataFrame:
        if model.name in FILLERS:
            return FILLERS[model.name](self._connection)
        return pl.DataFrame(self._connection.sql(model.sql))

    def _parts(self, model: SqlModel) -> list[Part]:
        inputs = self._inputs(model).values() if model.is_in_parts else ()
        return sorted({part for digests in inputs for part in digests if part is not None})

    def _key(self, model: SqlModel, part: Part = None) -> str:
        """A part depends on the same part of each input that is divided, and on all of the rest."""
        inputs: dict[str, object] = {}
        for name, digests in self._inputs(model).items() if self._cache else ():
            if part is not None and None not in digests:
                inputs[name] = digests.get(part)
            elif digests and name in model.named_columns and load_models()[name].kind == "table":
                columns = self._columns_of(name).items()
                # With no column named, the rows are only counted.
                named = [each for each in columns if each[0].lower() in model.named_columns[name]]
                inputs[name] = named or list(digests.items())
            else:
                inputs[name] = list(digests.items())
        return digest(model.sql, part, inputs)

    def _inputs(self, model: SqlModel) -> dict[str, Digests]:
        return {name: self._digests_of(name) for name in sorted(model.reads & load_models().keys())}

    def _digests_of(self, name: str) -> Digests:
        """A view's key stands for its rows, unless only those can tell its parts apart."""
        if name not in self._digests:
            model = load_models()[name]
            if model.kind == "table":
                self._digests[name] = self._measured(name)
            elif part_column(name) and not model.is_in_parts:
                self._digests[name] = self.recall(model, partial(self._measured, name))
            else:
                parts = self._parts(model) or [None]
                self._digests[name] = {part: self._key(model, part) for part in parts}
        return self._digests[name]

    def _columns_of(self, name: str) -> dict[str, str]:
        def measure() -> dict[str, str]:
            self._provide([name])
            sums = self._connection.execute(query_text("mart/digest_columns"), [name]).fetchall()[0]
            return dict(zip(self._connection.table(name).columns, map(str, sums), strict=True))

        return self._recalled(digest(name, list(self._digests[name].items())), measure)

    def _recalled(self, key: str, compute: Callable[[], Any]) -> Any:
        if key not in self._outcomes:
            self._outcomes[key] = self._earlier[key] if key in self._earlier else compute()
        return self._outcomes[key]

    def _measured(self, name: str) -> Digests:
        self._provide([name])
        first = self._connection.execute(f"from {name} limit 1")
        columns = [column[0] for column in first.description]
        if not first.fetchall():
            return {}
        found = self._connection.execute(
            query_text("mart/digest"), [name, part_column(name) or "whole"]
        )
        return {part: digest(columns, *sums) for part, *sums in found.fetchall()}

    def _definitions(self) -> dict[str, str]:
        rows = self._connection.execute(query_text("mart/definitions")).fetchall()
        return {name: digest(*definition) for name, *definition in rows}


def shadowed_functions(connection: DuckDBPyConnection) -> set[str]:
    return {
        name for (name,) in connection.execute(query_text("mart/shadowed_functions")).fetchall()
    }
