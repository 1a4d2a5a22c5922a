"""PART (Frank and Witten 1998): each rule is the best leaf of a partial C4.5 tree."""

from statistics import NormalDist
from typing import Any, ClassVar

import numpy as np

from genizah_mart.classifiers.base import first_best
from genizah_mart.classifiers.c45 import CONFIDENCE, LEAF_WEIGHT
from genizah_mart.classifiers.induction import Options, new_workspace, with_room
from genizah_mart.classifiers.nodes import THRESHOLD, Nodes
from genizah_mart.classifiers.partial_trees import Coverer, next_rule
from genizah_mart.classifiers.partition import WEIGHTS, Arena
from genizah_mart.classifiers.rule_classifier import RULE_DOCS, RULE_PARAMETERS, RuleClassifier
from genizah_mart.classifiers.rule_list import ColumnTest, Floats, RuleList, shares_meeting
from genizah_mart.classifiers.table import TreeTable, sort_table
from genizah_mart.learning.encoding import Labels
from genizah_mart.learning.parameters import LIMIT, THREADS, Parameters

_SMALL = 0.2  # The rows of a small node, as a share of `max_exact_rows`.


class PartClassifier(RuleClassifier):
    __doc__ = f"""Frank and Witten's PART rule learner, with the defaults of WEKA's.

    Text and categorical columns are nominal. A row that lacks a tested value meets the rule in
    part, as the training weight did, and the rest of it goes on to the later rules.

    Parameters
    ----------
    confidence : float in (0, 0.5], default=0.25
        Lower values prune more (-C).
    min_samples_leaf : float, default=2
        The weight that at least two branches of a split must have (-M); under 1, as a share.
    max_exact_rows : int or None, default=None
        On more rows than this, several rules in turn share the tests at the top of one tree, so
        that time grows about as the rows do. None always gives WEKA's rules, in quadratic time.
    n_jobs : int or None, default=None
        Threads for sorting the columns. None is every core.{RULE_DOCS}"""

    _allowed: ClassVar[Parameters] = {
        "confidence": CONFIDENCE,
        "min_samples_leaf": LEAF_WEIGHT,
        "max_exact_rows": LIMIT,
        "n_jobs": THREADS,
        **RULE_PARAMETERS,
    }

    def __init__(
        self,
        *,
        confidence: float = 0.25,
        min_samples_leaf: float = 2,
        max_exact_rows: int | None = None,
        n_jobs: int | None = None,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        class_weight: Any = None,
    ) -> None:
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf
        self.max_exact_rows = max_exact_rows
        self.n_jobs = n_jobs
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.class_weight = class_weight

    def _learn(self, values: Floats, labels: Labels, weights: Floats) -> RuleList:
        table = sort_table(values, self.schema_.n_levels, labels, self.n_jobs)
        options = Options(float(self.confidence), self.min_samples_leaf, self.max_conditions)
        limit = self.max_exact_rows or len(weights)
        small = int(_SMALL * limit) if np.count_nonzero(weights) > limit else 0
        conditions, counts = with_room(lambda room: _cover(table, weights, options, small, room))
        predictions = labels.order[first_best(counts)].astype(np.intp)
        return RuleList(conditions, counts[:, np.argsort(labels.order)], predictions, labels.order)


def _cover(
    table: TreeTable, weights: Floats, options: Options, small: int, room: int
) -> tuple[list[list[ColumnTest]], Floats]:
    """Rules, and their weights by class, up to a tree that is a single leaf.

    After each rule from the root, some come from the first node on its path with at most `small`
    rows. Those do not pass over the other rows.
    """
    every_feature = np.ones((1, len(table.n_levels)), np.bool_)
    space = new_workspace(table, weights, every_feature, options, room, copies=3)
    # Counting the root's rows afresh for each rule would take most of the time.
    if table.first_cell[-1] <= table.cells.size:
        grower = space.grower._replace(root_tallies=np.zeros(table.first_cell[-1]))
        space = space._replace(grower=grower)
    nodes, z = space.nodes, -NormalDist().inv_cdf(options.confidence)
    parent, free = np.zeros((2, len(nodes.test)), np.int64)
    coverer = Coverer(
        options.confidence, z, small, weights.copy(), np.ones(len(weights)), parent, free
    )
    conditions: list[list[ColumnTest]] = []
    counts = []
    while not conditions or conditions[-1]:
        leaf = next_rule(table, *space, coverer, not conditions, 0)
        conditions.append(_path(nodes, parent, leaf, 0))
        counts.append(nodes.counts[leaf].copy())
        if not (top := _first_small(space.arena, coverer, leaf)):
            continue
        border = _path(nodes, parent, top, 0)
        rows = space.arena.rows[WEIGHTS, space.arena.start[top] : space.arena.end[top]]
        rows, shares = shares_meeting(border, table.columns.T, rows)
        coverer.share[rows] = shares
        # The trees from the small node together cost about as much as the one from the root did.
        for _ in range(space.arena.end[0] // len(rows)):
            if (leaf := next_rule(table, *space, coverer, False, top)) == top:
                break
            conditions.append(border + _path(nodes, parent, leaf, top))
            counts.append(nodes.counts[leaf].copy())
    return conditions, np.array(counts)


def _first_small(arena: Arena, coverer: Coverer, leaf: int) -> int:
    """The highest small node above a leaf, or 0 for the root if there is no other."""
    top, node = 0, coverer.parent.item(leaf)
    while node and arena.end[node] - arena.start[node] <= coverer.small:
        top, node = node, coverer.parent.item(node)
    return top if arena.end[0] > coverer.small else 0


def _path(nodes: Nodes, parent: np.ndarray, node: int, top: int) -> list[ColumnTest]:
    """The conditions from `top` down to a node."""
    path = []
    while node != top:
        above = parent.item(node)
        branch = node - nodes.first_child.item(above)
        if nodes.test.item(above) == THRESHOLD:
            test = ("<=", ">")[branch], nodes.value.item(above)
        else:
            test = "=", branch
        share = nodes.weight.item(node) / nodes.weight.item(above)
        path.append(ColumnTest(nodes.feature.item(above), *test, share))
        node = above
    return path[::-1]
