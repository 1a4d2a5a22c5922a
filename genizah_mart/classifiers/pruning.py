"""Pruning: C4.5's pessimistic estimate with subtree raising, and reduced-error pruning."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from genizah_mart.classifiers.nodes import EPSILON, LEAF, Nodes, find_leaves, majority
from genizah_mart.classifiers.partition import (
    WEIGHTS,
    Arena,
    NoRoomError,
    add_counts,
    assign_branches,
    clear,
    copy,
    count_classes,
    divide_at_threshold,
    divide_weights,
    load_weights,
    place_children,
    total_of,
)
from genizah_mart.classifiers.table import TreeTable
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, subkernel

SLACK = 0.1  # The simpler tree wins unless it is expected to make this many more errors.


@bundle
class Pruner(NamedTuple):
    """The settings and the working arrays of pessimistic pruning."""

    confidence: float
    z: float  # The normal deviate that is exceeded with that probability.
    raising: bool
    columns: np.ndarray
    complete: np.ndarray  # By feature: whether it is numeric, and no row lacks it.
    labels: np.ndarray
    counts: np.ndarray  # By class.
    errors: np.ndarray  # By node: the errors expected of its subtree,
    fractional: np.ndarray  # whether a row is split between branches in its subtree,
    free: np.ndarray  # and where the arena is free while it is in hand.


def new_pruner(table: TreeTable, confidence: float, raising: bool, nodes: Nodes) -> Pruner:
    """A pruner for any of the trees in `nodes`."""
    n_nodes, n_classes = nodes.counts.shape
    return Pruner(
        confidence,
        -NormalDist().inv_cdf(confidence),
        raising,
        table.columns,
        table.complete & (table.n_levels == 0),
        table.labels,
        counts=np.empty(n_classes),
        errors=np.empty(n_nodes),
        fractional=np.empty(n_nodes, np.bool_),
        free=np.empty(n_nodes, np.int64),
    )


def collapse(nodes: Nodes, counts: np.ndarray, slack: float) -> None:
    """Make a leaf of each subtree that errs on `counts` no less than a leaf would."""
    _collapse(nodes, counts, slack, np.empty(len(counts)))


@in_place
def _collapse(nodes: Nodes, counts: np.ndarray, slack: float, errors: np.ndarray) -> None:
    for node in range(len(counts) - 1, -1, -1):
        errors[node] = total_of(counts[node]) - counts[node, majority(nodes.counts[node])]
        if nodes.test[node] != LEAF:
            first = nodes.first_child[node]
            below = total_of(errors[first : first + nodes.n_children[node]])
            if below >= errors[node] - slack:
                nodes.test[node] = LEAF
            else:
                errors[node] = below


def count_held_out(nodes: Nodes, n_trees: int, table: TreeTable, weights: np.ndarray) -> np.ndarray:
    """Nodes by classes: the weights of the rows that pass through each node."""
    counts = np.zeros_like(nodes.counts)
    reached, shares = np.empty(len(counts), np.int64), np.empty(len(counts))
    _send_down(nodes, n_trees, table, weights, reached, shares, counts)
    return counts


@in_place
def _send_down(
    nodes: Nodes,
    n_trees: int,
    table: TreeTable,
    weights: np.ndarray,
    reached: np.ndarray,
    shares: np.ndarray,
    counts: np.ndarray,
) -> None:
    columns, labels = table.columns, table.labels
    for root in range(n_trees):
        for row in range(len(weights)):
            if weights[row] > 0:
                for i in range(find_leaves(nodes, root, columns[:, row], reached, shares)):
                    counts[reached[i], labels[row]] += shares[i] * weights[row]
    for node in range(len(counts) - 1, -1, -1):
        if nodes.test[node] != LEAF:
            _add_children(nodes, node, counts)


@subkernel
def _add_children(nodes: Nodes, node: int, counts: np.ndarray) -> None:
    for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.n_children[node]):
        for label in range(counts.shape[1]):
            counts[node, label] += counts[child, label]


@in_place
def prune(pruner: Pruner, arena: Arena, nodes: Nodes, root: int, weights: np.ndarray) -> None:
    """Prune a tree from its leaves up. On the stack, ~node is one whose children are done."""
    size = load_weights(arena, weights)
    arena.start[root], arena.end[root], pruner.free[root] = 0, size, size
    arena.stack[0], top = root, np.int64(0)  # A bare 0 would compile its callees twice.
    while top >= 0:
        node = arena.stack[top]
        if node < 0:
            raised = _simplify(pruner, arena, nodes, ~node, top)
            arena.stack[top] = ~node  # A raised subtree has new rows, so it is pruned again.
            top -= not raised
        elif nodes.test[node] == LEAF:
            count_classes(nodes, node, arena, pruner.labels)
            pruner.errors[node] = expected_errors(nodes.counts[node], pruner.confidence, pruner.z)
            pruner.fractional[node] = False
            top -= 1
        else:
            arena.stack[top] = ~node
            pruner.fractional[node] = _descend(pruner, arena, nodes, node, top + 1)
            top += nodes.n_children[node]


@subkernel
def _descend(pruner: Pruner, arena: Arena, nodes: Nodes, node: int, top: int) -> bool:
    """Hand a node's rows to its children, and stack them from `top`. Say if any row was split.

    The node's span keeps its rows: they are either just reordered, or copied to free space.
    """
    feature, free, fractional = nodes.feature[node], pruner.free[node], False
    if pruner.complete[feature]:
        divide_at_threshold(arena, nodes, node, pruner.columns[feature])
    else:
        fractional = assign_branches(arena, nodes, node, pruner.columns) > 0
        place = free if fractional else arena.start[node]
        free = max(free, place_children(arena, nodes, node, place))
        divide_weights(arena, nodes, node)
    for branch in range(nodes.n_children[node]):
        child = arena.stack[top + branch] = nodes.first_child[node] + branch
        pruner.free[child] = free
    return fractional


@subkernel
def _simplify(pruner: Pruner, arena: Arena, nodes: Nodes, node: int, top: int) -> bool:
    """Keep a subtree, or replace it with a leaf or its largest branch. Say if it was the last."""
    clear(nodes.counts[node])
    _add_children(nodes, node, nodes.counts)
    nodes.weight[node] = total_of(nodes.counts[node])
    largest, as_tree = nodes.first_child[node], 0.0
    for child in range(largest, largest + nodes.n_children[node]):
        as_tree += pruner.errors[child]
        pruner.fractional[node] |= pruner.fractional[child]
        if nodes.weight[child] > nodes.weight[largest] - EPSILON:
            largest = child

    as_leaf, as_branch = expected_errors(nodes.counts[node], pruner.confidence, pruner.z), np.inf
    if pruner.raising and nodes.test[largest] != LEAF:
        if not pruner.fractional[node]:
            as_branch = _errors_if_raised(pruner, arena, nodes, node, largest, top, np.bool_(True))
        if as_branch == np.inf:
            as_branch = _errors_if_raised(pruner, arena, nodes, node, largest, top, np.bool_(False))

    if as_leaf < min(as_tree, as_branch) + SLACK + EPSILON:
        nodes.test[node], pruner.errors[node], pruner.fractional[node] = LEAF, as_leaf, False
        return False
    if as_branch < as_tree + SLACK + EPSILON:
        nodes.test[node], nodes.feature[node] = nodes.test[largest], nodes.feature[largest]
        nodes.value[node], nodes.n_children[node] = nodes.value[largest], nodes.n_children[largest]
        nodes.first_child[node] = nodes.first_child[largest]
        return True
    pruner.errors[node] = as_tree
    return False


@subkernel
def _errors_if_raised(
    pruner: Pruner, arena: Arena, nodes: Nodes, parent: int, branch: int, base: int, quick: bool
) -> float:
    """The errors expected of a branch if it took all of its parent's rows.

    The quick way sends down only the other branches' rows, and adds them to the counts that the
    leaves have. That holds only while no row is split, so it gives up, with inf, at the first.
    """
    start, end, free = arena.start[parent], arena.end[parent], pruner.free[parent]
    skip_from, skip_to = (arena.start[branch], arena.end[branch]) if quick else (end, end)
    if free + end - start >= len(arena.spare_rows):
        raise NoRoomError
    arena.start[branch] = free
    for low, high in ((start, skip_from), (skip_to, end)):
        copy(arena.rows[WEIGHTS, low:high], arena.rows[WEIGHTS, free:])
        copy(arena.values[WEIGHTS, low:high], arena.values[WEIGHTS, free:])
        free += high - low
    arena.end[branch] = pruner.free[branch] = free

    errors, top = 0.0, base + 1
    arena.stack[top] = branch
    while top > base:
        node = arena.stack[top]
        if arena.start[node] == arena.end[node]:
            errors += pruner.errors[node] if quick else 0.0
        elif nodes.test[node] == LEAF:
            for label in range(len(pruner.counts)):
                pruner.counts[label] = nodes.counts[node, label] if quick else 0.0
            add_counts(arena, node, pruner.labels, pruner.counts)
            errors += expected_errors(pruner.counts, pruner.confidence, pruner.z)
        elif _descend(pruner, arena, nodes, node, top) and quick:
            return np.inf
        else:
            top += nodes.n_children[node]
        top -= 1
    return errors


@subkernel
def expected_errors(counts: np.ndarray, confidence: float, z: float) -> float:
    """The upper confidence limit of the number of errors at a leaf."""
    total = total_of(counts)
    if total < EPSILON:
        return 0.0
    wrong = total - counts[majority(counts)]
    if wrong >= 1:
        return _upper_limit(total, wrong, z)
    # The normal approximation fails here. The limit for no error is exact: go from that to one.
    if_none = total * (1 - confidence ** (1 / total))
    return if_none + wrong * (max(1.0, _upper_limit(total, 1.0, z)) - if_none)


@subkernel
def _upper_limit(total: float, wrong: float, z: float) -> float:
    """Wilson's score limit with a continuity correction, as a weight."""
    wrong += 0.5
    if wrong >= total:
        return total
    spread = z * np.sqrt(wrong * (1 - wrong / total) + z * z / 4)
    return total * (wrong + z * z / 2 + spread) / (total + z * z)
