"""A tree or a list of rules as rows of the result tables."""

from typing import Any

from genizah_mart.classifiers.rules import Condition
from genizah_mart.study.checkpoint import Record
from genizah_mart.study.learners import RULES_WITH_SQL, Learner

TABLES = ("models", "rules", "rule_conditions", "tree_nodes")


def model_rows(learner: Learner, model: Any) -> dict[str, list[Record]]:
    """The rows of each of `TABLES`, without the columns that name the model."""
    rules = list(enumerate(model.rules_, 1))
    return {
        "models": [{"model_text": model.to_text(), "prediction_sql": model.to_sql()}],
        "rules": [
            {
                "rule_number": number,
                "rule": rule.text,
                "n_conditions": len(rule.conditions),
                "predicts_join": bool(rule.prediction),
                "covered": rule.covered,
                "wrong": rule.wrong,
                "condition_sql": rule.sql if rule.position < RULES_WITH_SQL else None,
            }
            for number, rule in rules
        ],
        "rule_conditions": [
            {"rule_number": number, "position": position} | _test(condition)
            for number, rule in rules
            for position, condition in enumerate(rule.conditions, 1)
        ],
        "tree_nodes": _nodes(model) if learner.form == "tree" else [],
    }


def _nodes(tree: Any) -> list[Record]:
    rows: list[Record] = []
    numbers: dict[int | None, int | None] = {None: None}
    n_leaves = 0
    for number, node in enumerate(tree.nodes_, 1):
        numbers[node.number], n_leaves = number, n_leaves + node.is_leaf
        row = {
            "node": number,
            "parent": numbers[node.parent],
            "depth": node.depth,
            "n_pairs": float(node.counts.sum()),
            "n_joins": float(node.counts @ tree.classes_),
            "rule_number": n_leaves if node.is_leaf else None,
        }
        rows.append(row | (_test(node.condition) if node.condition else {}))
    return rows


def _test(condition: Condition) -> Record:
    value = (
        {"level": str(condition.value)} if condition.is_nominal else {"threshold": condition.value}
    )
    return {"feature": condition.feature, "operator": condition.operator} | value
