"""Fitted trees as one DuckDB expression that gives the answers of `predict`.

A plain nest of CASEs decides the rows that reach one leaf. It is NULL for a row that meets a
missing value or an unseen level, and then each class's probability is summed over the branches.
"""

from typing import Any

import numpy as np

from genizah_mart.classifiers.base import TIE_DECIMALS
from genizah_mart.classifiers.nodes import LEAF
from genizah_mart.classifiers.printing import Branch, NamedTree
from genizah_mart.classifiers.sql import check_sql_names, sql_likeliest, sql_literal, sql_missing


def tree_sql(tree: NamedTree, classes: list[Any]) -> str:
    """The predicted one of `classes`, from columns that have the features' names."""
    labels, splits = list(map(sql_literal, classes)), _splits(tree)
    if not splits:
        return labels[tree.labels[0]]
    return f"coalesce(\n{_decision(tree, splits, labels)},\n{mean_sql([tree], classes)}\n)"


def mean_sql(trees: list[NamedTree], classes: list[Any]) -> str:
    """The class with the highest mean probability over the trees."""
    splits = list(map(_splits, trees))

    def mean(label: int) -> str:
        terms = ", ".join(map(_probability, trees, splits, [label] * len(trees)))
        return terms if len(trees) == 1 else f"list_avg([{terms}])"

    if len(classes) != 2:
        return sql_likeliest(f"[{', '.join(map(mean, range(len(classes))))}]", classes)
    first, second = map(sql_literal, classes)
    return f"case when round({mean(1)}, {TIE_DECIMALS}) > 0.5 then {second} else {first} end"


def vote_sql(trees: list[NamedTree], votes: np.ndarray, classes: list[Any]) -> str:
    """The class for which the trees cast the most votes."""
    codes = list(range(len(classes)))
    choices = ",\n".join(tree_sql(tree, codes) for tree in trees)
    cast = f"case when choice = code then [{', '.join(map(sql_literal, votes))}][i] else 0 end"
    total = f"list_sum(list_transform(choices, lambda choice, i: {cast}))"
    totals = f"list_transform({codes}, lambda code: {total})"
    return sql_likeliest(f"list_transform([[{choices}]], lambda choices: {totals})[1]", classes)


def _splits(tree: NamedTree) -> dict[int, list[Branch]]:
    """The branches of each test. Children come first, so in this order no recursion is needed."""
    tests = np.flatnonzero(tree.nodes.test != LEAF)
    check_sql_names(tree.schema, {tree.schema.names[j] for j in tree.nodes.feature[tests]})
    return {node: tree.branches(node) for node in tests[::-1]}


def _decision(tree: NamedTree, splits: dict[int, list[Branch]], labels: list[str]) -> str:
    below: dict[int, str] = {}
    for node, branches in splits.items():
        cases = (
            f"when {branch.sql} then {below.pop(branch.child, labels[tree.labels[branch.child]])}"
            for branch in branches
        )
        below[node] = f"case {' '.join(cases)} end"
    return below[0]


def _probability(tree: NamedTree, splits: dict[int, list[Branch]], label: int) -> str:
    """One class's probability. Each subtree is written once, and skipped by rows not in it."""
    weight, probability = tree.nodes.weight, tree.probabilities[:, label]
    below: dict[int, str] = {}
    for node, branches in splits.items():
        missing = sql_missing(tree.schema, tree.nodes.feature[node])
        terms, if_known, if_missing = [], [], 0.0
        for _, test, child in branches:
            share = weight[child] / weight[node]
            if child in below:
                factor = f"case when {missing} then {sql_literal(share)} else 1 end"
                terms.append(
                    f"case when {test} or {missing} then {factor} * {below.pop(child)} else 0 end"
                )
            elif probability[child] > 0:
                if_known.append(f"when {test} then {sql_literal(probability[child])}")
                if_missing += share * probability[child]
        if if_known:
            cases = " ".join([f"when {missing} then {sql_literal(if_missing)}", *if_known])
            terms.append(f"case {cases} else 0 end")
        if terms:
            # The last term of a sum is the least nested, and DuckDB limits nesting.
            below[node] = f"({' + '.join(sorted(terms, key=len))})"
    return below.get(0, sql_literal(0.0 if splits else probability[0]))
