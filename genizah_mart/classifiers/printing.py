"""A fitted tree in the user's own names: as text, as rules and as nodes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from genizah_mart.classifiers.base import first_best
from genizah_mart.classifiers.nodes import EPSILON, EQUALS, LEAF, THRESHOLD, Nodes
from genizah_mart.classifiers.paths import parents
from genizah_mart.classifiers.rules import Condition, Rule, format_label, format_weight
from genizah_mart.classifiers.sql import sql_literal, sql_name, unless_misnamed
from genizah_mart.learning.encoding import Schema


class Branch(NamedTuple):
    """The way from a node to one of its children."""

    condition: Condition
    sql: str  # True for the rows that take this branch alone.
    child: int


class Node(NamedTuple):
    """A node of a fitted tree."""

    number: int  # As `apply` and `decision_path` number it; the root is 0.
    parent: int | None
    depth: int
    condition: Condition | None  # What leads to it from its parent.
    prediction: Any
    counts: np.ndarray  # The training weight that arrives, for each of `classes_`.
    is_leaf: bool


class NamedTree:
    """A tree with the names of its features, levels and classes, and each node's answer."""

    def __init__(self, nodes: Nodes, schema: Schema, classes: list[Any], prior: float) -> None:
        self.nodes, self.schema, self.classes = nodes, schema, classes
        own, self.parents = np.arange(len(nodes.test)), parents(nodes)
        counts = nodes.counts[np.where(nodes.weight > 0, own, self.parents)] + prior
        self.probabilities = counts / counts.sum(axis=1, keepdims=True)
        self.labels = first_best(self.probabilities)

    def branches(self, node: int) -> list[Branch]:
        """The branches of a node in order; none for a leaf."""
        test, value = self.nodes.test[node], float(self.nodes.value[node])
        if test == LEAF:
            return []
        feature, first = self.nodes.feature[node], int(self.nodes.first_child[node])
        name, levels = self.schema.names[feature], self.schema.levels[feature] or ()
        if test == THRESHOLD:
            conditions = [Condition(name, operator, value) for operator in ("<=", ">")]
        elif test == EQUALS:
            conditions = [Condition(name, operator, levels[int(value)]) for operator in ("=", "!=")]
        else:
            conditions = [Condition(name, "=", level) for level in levels]
        tests = [condition.to_sql() for condition in conditions]
        if test == EQUALS:  # An unseen level counts as missing, so the other levels are named.
            others = ", ".join(
                sql_literal(level) for level in levels if level != levels[int(value)]
            )
            tests[1] = f"{sql_name(name)} in ({others})"
        return list(map(Branch, conditions, tests, range(first, first + len(tests))))

    def walk(self) -> Iterator[tuple[tuple[Branch, ...], int]]:
        """Every node, depth first, with the path to it."""
        stack: list[tuple[tuple[Branch, ...], int]] = [((), 0)]
        while stack:
            path, node = stack.pop()
            yield path, node
            stack += [((*path, branch), branch.child) for branch in self.branches(node)[::-1]]

    def outcome(self, leaf: int) -> tuple[Any, float, float]:
        """A leaf's class, its weight, and the weight of other classes in it."""
        label, weight = self.labels[leaf], float(self.nodes.weight[leaf])
        return self.classes[label], weight, weight - float(self.nodes.counts[leaf, label])


def tree_text(tree: NamedTree, pruned: bool) -> str:
    """The tree in J48's layout."""
    lines, n_leaves = [], 0
    for path, node in tree.walk():
        line = "|   " * (len(path) - 1) + str(path[-1].condition) if path else ""
        if tree.nodes.test[node] == LEAF:
            label, weight, wrong = tree.outcome(node)
            errors = f"/{format_weight(wrong)}" if wrong > EPSILON else ""
            line += f": {format_label(label)} ({format_weight(weight)}{errors})"
            n_leaves += 1
        lines.append(line)
    title = f"C4.5 {'pruned' if pruned else 'unpruned'} tree"
    sizes = f"Number of Leaves  : \t{n_leaves}\n\nSize of the tree : \t{len(lines)}"
    return "\n".join([title, "-" * 18, *lines, "", sizes])


def tree_rules(tree: NamedTree, target: str) -> list[Rule]:
    """A rule for each leaf, in printed order."""
    rules = []
    for path, node in tree.walk():
        if tree.nodes.test[node] == LEAF:
            # Of the bounds on one side of one feature, the last is the tightest.
            steps = {_subject(step.condition): step for step in path}.values()
            sql = " and ".join(step.sql for step in steps) or "true"
            conditions = tuple(step.condition for step in steps)
            sql = unless_misnamed(sql, tree.schema, conditions)
            rules.append(Rule(conditions, *tree.outcome(node), sql, target))
    return rules


def tree_nodes(tree: NamedTree, class_order: np.ndarray) -> list[Node]:
    """Every node, in printed order."""
    counts = tree.nodes.counts[:, np.argsort(class_order)]
    return [
        Node(
            number=node,
            parent=int(tree.parents[node]) if path else None,
            depth=len(path),
            condition=path[-1].condition if path else None,
            prediction=tree.classes[tree.labels[node]],
            counts=counts[node],
            is_leaf=bool(tree.nodes.test[node] == LEAF),
        )
        for path, node in tree.walk()
    ]


def _subject(condition: Condition) -> tuple[Any, ...]:
    return condition[:2] if condition.operator in ("<=", ">") else condition
