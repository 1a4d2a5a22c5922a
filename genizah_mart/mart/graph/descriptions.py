"""What each column of a model means. One that passes through keeps its own source's meaning."""

from collections.abc import Iterator
from functools import cache

from sqlglot import exp

from genizah_mart.mart.graph.models import load_models


@cache
def column_descriptions(name: str) -> dict[str, str]:
    """A model's columns, each with the comment on its line or else that of its source."""
    model = load_models()[name]
    ctes = {cte.alias: cte.this for cte in model.tree.find_all(exp.CTE)}
    return {
        column: comment or next(filter(None, _inherited(model.tree, column, ctes)), "")
        for column, comment in model.column_comments.items()
    }


def _inherited(part: exp.Expr, column: str, ctes: dict[str, exp.Expr]) -> Iterator[str]:
    """The descriptions of the columns that a part of a query passes on under this name."""
    if isinstance(part, exp.SetOperation):
        yield from _inherited(part.left, column, ctes)
        yield from _inherited(part.right, column, ctes)
    elif isinstance(part, exp.Subquery):
        yield from _inherited(part.this, column, ctes)
    elif isinstance(part, exp.Table) and part.name in ctes:
        others = {name: cte for name, cte in ctes.items() if name != part.name}
        yield from _inherited(ctes[part.name], column, others)
    elif isinstance(part, exp.Table) and part.name in load_models():
        yield column_descriptions(part.name).get(column, "")
    elif isinstance(part, exp.Select):
        for qualifier in _qualifiers(part, column):
            for source in _sources(part):
                if qualifier in ("", source.alias_or_name):
                    yield from _inherited(source, column, ctes)


def _qualifiers(select: exp.Select, column: str) -> list[str]:
    """The tables, or "" for any, whose column of this name is in the output of this name."""
    for output in select.selects:
        if output.alias_or_name == column:
            return [each.table for each in output.find_all(exp.Column) if each.name == column]
    return [output.text("table") for output in select.selects if output.is_star]


def _sources(select: exp.Select) -> list[exp.Expr]:
    """Semi and anti joins give no columns."""
    clauses = [select.args.get("from_"), *select.args.get("joins", ())]
    return [c.this for c in clauses if c and c.text("kind").upper() not in ("SEMI", "ANTI")]
