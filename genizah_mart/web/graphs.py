"""Graphviz drawings: the top of a decision tree, and the lineage of a column."""

from collections.abc import Iterable

import polars as pl

from genizah_mart.web import palette

_STYLE = f"""
    rankdir=LR; bgcolor=transparent; nodesep=0.12; ranksep=0.35
    node [shape=box, style="rounded,filled", fontname="sans-serif", fontsize=11, height=0.3,
          margin="0.14,0.06", color="{palette.RULE}", fontcolor="{palette.INK}"]
    edge [color="{palette.MUTED}", arrowsize=0.6]
"""
_STRESSED, _PLAIN = "#cfe0ee", palette.PANEL


def _node(name: int, lines: Iterable[str], is_stressed: bool) -> str:
    label = "\\n".join(line.replace("\\", "\\\\").replace('"', '\\"') for line in lines)
    return f'{name} [label="{label}", fillcolor="{_STRESSED if is_stressed else _PLAIN}"]'


def _graph(statements: Iterable[str]) -> str:
    return "\n".join(["digraph {", _STYLE, *statements, "}"])


def tree(nodes: pl.DataFrame) -> str:
    """Rows of `tree_nodes`, each with its test in `words`."""
    statements = []
    for node in nodes.iter_rows(named=True):
        share = node["n_joins"] / node["n_pairs"]
        counts = f"{node['n_pairs']:,.0f} pairs, {share:.0%} joins"
        statements.append(_node(node["node"], [node["words"], counts], share > 0.5))
        if node["parent"] is not None:
            statements.append(f"{node['parent']} -> {node['node']}")
    return _graph(statements)


def lineage(table: str, column: str) -> str | None:
    """Every column upstream of one. None if no query of ours computes it."""
    from genizah_mart.mart.lineage import direct_sources

    sources = direct_sources()
    if not sources.get((table, column)):
        return None
    upstream = [(table, column)]
    edges = []
    for number, target in enumerate(upstream):  # It grows as it is read.
        for source in sorted(sources.get(target, ())):
            if source not in upstream:
                upstream.append(source)
            edges.append(f"{upstream.index(source)} -> {number}")
    nodes = [_node(i, each, not sources.get(each)) for i, each in enumerate(upstream)]
    return _graph([*nodes, *edges])
