"""Column lineage: the columns that each column is computed from."""

from collections.abc import Iterator
from functools import cache

from sqlglot import exp
from sqlglot.lineage import Node, lineage
from sqlglot.optimizer.qualify import qualify

from genizah_mart.mart.graph.models import load_models

Column = tuple[str, str]

# In place of a column's name. A count, or a label that each branch of a union sets, comes from
# which rows a table has, and from none of their values.
ROWS = "(its rows)"

# A mapped table's extra features are in no SQL file by name. They take this way into `pairs`.
_EXTRAS = {"pairs": "pairs_by_derivation", "pairs_by_derivation": "pair_extras"}


def direct_sources(table: str, column: str) -> set[Column] | None:
    """The columns one step upstream: none if it is not computed from any, and None if unknown."""
    model = load_models().get(table)
    if model is None:
        return None
    if column.startswith("extra_") and column not in model.column_comments:
        if table == "pair_extras":
            return {("pair_extra_values", "value")}
        return {(_EXTRAS[table], column)} if table in _EXTRAS else None
    if model.is_declaration:
        return set() if column in (*model.column_comments, ROWS) else None
    if column == ROWS:
        return {(name, ROWS) for name in _leading_tables(model.tree, model.tree)}
    return _traced(table).get(column)


def upstream(table: str, column: str) -> dict[Column, set[Column] | None]:
    """A column and all that it comes from, nearest first, each with its direct sources."""
    found: dict[Column, set[Column] | None] = {}
    waiting = [(table, column)]
    for each in waiting:  # It grows as it is read.
        if each not in found:
            found[each] = direct_sources(*each)
            waiting += sorted(found[each] or ())
    return found


def origins(table: str, column: str) -> set[Column]:
    """The columns at which the trail ends, as a rule those of raw, stored and result tables."""
    return {each for each, sources in upstream(table, column).items() if not sources}


@cache
def _traced(name: str) -> dict[str, set[Column] | None]:
    models = load_models()
    schema: dict[str, object] = {
        source: dict.fromkeys(_column_names(source), "unknown")
        for source in models[name].reads & models.keys()
    }
    if models[name].tree.find(exp.Pivot):
        return dict.fromkeys(models[name].column_comments)
    query = qualify(
        models[name].tree.copy(), dialect="duckdb", schema=schema, validate_qualify_columns=False
    )
    _align_unions(query)
    nodes = lineage(None, query, schema=schema, dialect="duckdb", trim_selects=False)
    return {column: _leaves(node, query) for column, node in nodes.items()}


def _column_names(name: str) -> list[str]:
    """A star needs tracing, which takes much longer than reading the names off the file."""
    model = load_models()[name]
    has_star = isinstance(model.tree, exp.Query) and model.tree.is_star
    return list(_traced(name) if has_star else model.column_comments)


def _leaves(column: Node, query: exp.Expr) -> set[Column] | None:
    found: set[Column] = set()
    is_lost = False
    for node in column.walk():
        if isinstance(node.expression, exp.Table):
            found.add((node.expression.name, exp.to_column(node.name).name))
        elif isinstance(node.expression, exp.Placeholder):
            is_lost = True
        elif not node.downstream and node.expression.find(exp.Literal, exp.Boolean, exp.Star):
            found |= {(name, ROWS) for name in _leading_tables(node.source, query)}
    ours = {source for source in found if source[0] in load_models()}
    return ours if ours or not is_lost else None


def _leading_tables(select: exp.Expr, query: exp.Expr) -> set[str]:
    """The tables that a part of `query` draws its rows from: each FROM's, and not its joins'."""
    ctes = {cte.alias: cte.this for cte in query.find_all(exp.CTE)}

    def follow(part: exp.Expr) -> Iterator[str]:
        if isinstance(part, exp.Union):
            yield from (*follow(part.left), *follow(part.right))
        elif isinstance(part, exp.SetOperation | exp.Subquery):
            yield from follow(part.this)
        elif isinstance(part, exp.Select) and (clause := part.args.get("from_")):
            yield from follow(clause.this)
        elif isinstance(part, exp.Table):
            # Each is followed once, so a recursive one ends.
            yield from follow(ctes.pop(part.name)) if part.name in ctes else [part.name]

    return set(follow(select)) & load_models().keys()


def _align_unions(query: exp.Expr) -> None:
    """Rewrite each UNION BY NAME as a union by position, the only kind that sqlglot traces."""
    for union in query.find_all(exp.Union):
        if union.args.pop("by_name", None):
            branches = _branches(union)
            names = dict.fromkeys(name for branch in branches for name in branch.named_selects)
            for branch in branches:
                own = {column.alias_or_name: column for column in branch.selects}
                branch.set("expressions", [own.get(n) or exp.null().as_(n) for n in names])


def _branches(query: exp.Query) -> list[exp.Query]:
    if isinstance(query, exp.Union):
        return _branches(query.left) + _branches(query.right)
    return [query]
