"""The SQL files as a graph: what each one makes, what it says of itself, and what it reads."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genizah_mart.mart.graph.parse_cache import cached
from genizah_mart.support.resources import SQL_FOLDER

if TYPE_CHECKING:
    from sqlglot import exp

# Each reads only itself and those before it.
LAYERS = ("store", "raw", "staging", "core", "derivation", "marts", "results")
_PUBLISHED_LAYERS = ("store", "core", "marts", "results")

VIEW = "View."
NOT_PUBLISHED = "Not published."
IN_PARTS = "Made in parts."
# DuckDB cannot tell how many rows an unnest makes, and may hold those in memory, not the few.
JOINS_AS_WRITTEN = "Joins as written."
BLOCKS = "Blocks."
BLOCKS_UNLESS_SAS = "Blocks, but warns under sas."
WARNS = "Warns."
ONLY_RECORDED = "Is only recorded."
_MARKERS = (VIEW, JOINS_AS_WRITTEN, BLOCKS, BLOCKS_UNLESS_SAS, WARNS, ONLY_RECORDED)
_SAYS = "Says: "
_PART_COLUMNS = ("segment", "source_name", "source")
_AS_WRITTEN = (
    "set disabled_optimizers = 'join_order,build_side_probe_side'; {}\n; reset disabled_optimizers"
)


@dataclass(frozen=True)
class SqlModel:
    """One SQL file: a query, or the declaration of a table that Python fills."""

    name: str
    layer: str
    path: Path
    sql: str
    description: str
    marker: str | None
    is_published: bool
    is_in_parts: bool
    # How an audit words a bad row, with its columns' names in braces.
    wording: str
    reads: set[str]
    # For the tables that it reads only by their columns' names, every name that it holds.
    named_columns: dict[str, list[str]]
    # Each output column, and the comment on its line.
    column_comments: dict[str, str]
    # A declaration's columns with their types and constraints. A query has none.
    declared: str

    @property
    def tree(self) -> "exp.Expr":
        from genizah_mart.mart.graph.parsing import parse

        return parse(self.sql)

    @property
    def is_declaration(self) -> bool:
        return bool(self.declared)

    @property
    def kind(self) -> str:
        return "view" if self.marker == VIEW else "table"

    def creation(self, shadowed: Collection[str] = ()) -> str:
        """The statement that makes it: in the mart, or for the length of the build.

        A view looks for its functions among the mart's macros first, so those that are
        `shadowed` get their full names.
        """
        name = f"mart.main.{self.name}" if self.is_published else self.name
        create = f"create or replace {'' if self.is_published else 'temp'} {self.kind} {name}"
        if self.is_declaration:
            return f"{create} ({self.declared})"
        sql = self.sql
        if shadowed:
            from genizah_mart.mart.graph.parsing import qualified

            sql = qualified(sql, shadowed)
        return self._planned(f"{create} as\n{sql}")

    def addition(self) -> str:
        """The statement that adds the query's rows, for one part, to the table."""
        return self._planned(f"insert into {self.name}\n{self.sql}")

    def _planned(self, statement: str) -> str:
        return _AS_WRITTEN.format(statement) if self.marker == JOINS_AS_WRITTEN else statement


def _read_model(path: Path, layer: str, outline: dict[str, Any]) -> SqlModel:
    """A file's header is the comment lines at the top."""
    sql = path.read_text(encoding="utf-8")
    header = []
    for line in sql.splitlines():
        if not line.startswith("--"):
            break
        header.append(line.removeprefix("--").strip())
    marker = next((h for h in header if h in _MARKERS), None)
    wording = header.pop().removeprefix(_SAYS) if header[-1].startswith(_SAYS) else ""
    description = " ".join(line for line in header if line not in (marker, NOT_PUBLISHED, IN_PARTS))
    is_published = layer in _PUBLISHED_LAYERS and NOT_PUBLISHED not in header
    parsed: dict[str, Any] = outline | {"reads": set(outline["reads"])}
    marks = marker, is_published, IN_PARTS in header, wording
    return SqlModel(path.stem, layer, path, sql, description, *marks, **parsed)


def _read_layers(title: str, *layers: str) -> list[SqlModel]:
    files = {
        path: layer for layer in layers for path in sorted((SQL_FOLDER / layer).rglob("*.sql"))
    }

    def parse_all() -> dict[str, dict[str, Any]]:
        from genizah_mart.mart.graph.parsing import outlines

        return outlines({path.stem: path.read_text(encoding="utf-8") for path in files})

    found = cached(title, parse_all)
    return [_read_model(path, layer, found[path.stem]) for path, layer in files.items()]


@cache
def load_models() -> dict[str, SqlModel]:
    """Every table and view by name, each after those that it reads."""
    models = {model.name: model for model in _read_layers("models", *LAYERS)}
    graph = {name: sorted(model.reads & models.keys()) for name, model in models.items()}
    return {name: models[name] for name in TopologicalSorter(graph).static_order()}


@cache
def part_column(name: str) -> str | None:
    """The column that divides a table, if it is made in parts or is read by one that is."""
    models = load_models()
    if not any(m.is_in_parts and name in (m.name, *m.reads) for m in models.values()):
        return None
    return next(
        (column for column in _PART_COLUMNS if column in models[name].column_comments), None
    )


@cache
def macros() -> str:
    """The statements that define what several models share, for the length of a build."""
    files = sorted((SQL_FOLDER / "macros").glob("*.sql"))
    return "\n;".join(file.read_text(encoding="utf-8") for file in files)


@cache
def load_audits() -> list[SqlModel]:
    """The queries for bad rows."""
    return _read_layers("audits", "audits")
