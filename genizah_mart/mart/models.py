"""The SQL files as a graph: what each one makes, what it says of itself, and what it reads."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path

import sqlglot
from sqlglot import TokenType, exp

from genizah_mart.resources import SQL_FOLDER

# Each reads only itself and those before it.
LAYERS = ("store", "raw", "staging", "core", "derivation", "marts", "results")
_PUBLISHED_LAYERS = ("store", "core", "marts", "results")

VIEW = "View."
NOT_PUBLISHED = "Not published."
# DuckDB cannot tell how many rows an unnest makes, and may hold those in memory, not the few.
JOINS_AS_WRITTEN = "Joins as written."
BLOCKS = "Blocks."
BLOCKS_UNLESS_SAS = "Blocks, but warns under sas."
WARNS = "Warns."
_MARKERS = (VIEW, JOINS_AS_WRITTEN, BLOCKS, BLOCKS_UNLESS_SAS, WARNS)
_AS_WRITTEN = (
    "set disabled_optimizers = 'join_order,build_side_probe_side'; {}\n; reset disabled_optimizers"
)
_FILLED_FROM = re.compile(r"^-- Filled from (\w+)\.$", re.MULTILINE)


@dataclass(frozen=True)
class Model:
    """One SQL file: a query, or the declaration of a table that Python fills."""

    name: str
    layer: str
    path: Path
    sql: str
    tree: exp.Expr
    description: str
    marker: str | None
    is_published: bool

    @property
    def is_declaration(self) -> bool:
        return isinstance(self.tree, exp.Create)

    @property
    def kind(self) -> str:
        return "view" if self.marker == VIEW else "table"

    def creation(self, shadowed: Collection[str] = ()) -> str:
        """The statement that makes it: in the mart, or for the length of the build.

        A view looks for its functions among the mart's macros first, so those that are
        `shadowed` get their full names.
        """
        name = f"mart.main.{self.name}" if self.is_published else self.name
        create = f"create {'' if self.is_published else 'temp'} {self.kind} {name}"
        if self.is_declaration:
            columns = (
                column.sql("duckdb", comments=False) for column in self.tree.this.expressions
            )
            return f"{create} ({', '.join(columns)})"
        statement = f"{create} as\n{_qualified(self.sql, shadowed) if shadowed else self.sql}"
        return _AS_WRITTEN.format(statement) if self.marker == JOINS_AS_WRITTEN else statement

    @property
    def reads(self) -> set[str]:
        """The names of the tables in the file, less its own and its CTEs'.

        The `fold_` macros read `vocabulary`, and Python reads what a table is filled from.
        """
        own = {cte.alias for cte in self.tree.find_all(exp.CTE)} | {self.name, ""}
        tables = {table.name for table in self.tree.find_all(exp.Table)}
        calls = {call.name for call in self.tree.find_all(exp.Anonymous)}
        if any(call.startswith("fold_") for call in calls):
            tables.add("vocabulary")
        return (tables | set(_FILLED_FROM.findall(self.sql))) - own

    @property
    def column_comments(self) -> dict[str, str]:
        """Each output column, and the comment on its line."""
        if isinstance(self.tree, exp.Query):
            columns = self.tree.selects
        else:
            columns = list(self.tree.this.find_all(exp.ColumnDef))
        comments: dict[str, str] = {}
        for column in columns:
            if column.is_star:
                comments |= dict.fromkeys(_expand_star(column), "")
            else:
                comments[column.alias_or_name] = _comment(column)
        return comments


def _qualified(sql: str, functions: Collection[str]) -> str:
    for token, following in reversed(list(pairwise(sqlglot.tokenize(sql, read="duckdb")))):
        if token.text.lower() in functions and following.token_type == TokenType.L_PAREN:
            sql = f"{sql[: token.start]}system.main.{sql[token.start :]}"
    return sql


def _expand_star(star: exp.Expr) -> list[str]:
    """The columns of `model.* exclude (...)` that every mart has, whatever its extra columns."""
    source = load_models().get(star.text("table"))
    excluded = {column.name for column in star.this.find_all(exp.Column)} if source else set()
    return [name for name in source.column_comments if name not in excluded] if source else []


def _comment(column: exp.Expr) -> str:
    return " ".join(text.strip() for node in column.walk() for text in node.comments or ())


def read_model(path: Path, layer: str) -> Model:
    """Parse one file. Its header is the comment lines at the top."""
    sql = path.read_text(encoding="utf-8")
    header = []
    for line in sql.splitlines():
        if not line.startswith("--"):
            break
        header.append(line.removeprefix("--").strip())
    marker = next((h for h in header if h in _MARKERS), None)
    description = " ".join(line for line in header if line not in (marker, NOT_PUBLISHED))
    tree = sqlglot.parse_one(sql, read="duckdb")
    is_published = layer in _PUBLISHED_LAYERS and NOT_PUBLISHED not in header
    return Model(path.stem, layer, path, sql, tree, description, marker, is_published)


def _read_layers(*layers: str) -> list[Model]:
    return [
        read_model(path, layer)
        for layer in layers
        for path in sorted((SQL_FOLDER / layer).rglob("*.sql"))
    ]


@cache
def load_models() -> dict[str, Model]:
    """Every table and view by name, each after those that it reads."""
    models = {model.name: model for model in _read_layers(*LAYERS)}
    graph = {name: sorted(model.reads & models.keys()) for name, model in models.items()}
    return {name: models[name] for name in TopologicalSorter(graph).static_order()}


@cache
def macros() -> str:
    """The statements that define what several models share, for the length of a build."""
    files = sorted((SQL_FOLDER / "macros").glob("*.sql"))
    return "\n;".join(file.read_text(encoding="utf-8") for file in files)


@cache
def load_audits() -> list[Model]:
    """The queries for bad rows."""
    return _read_layers("audits")
