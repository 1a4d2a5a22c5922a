"""PART's kernel: grow as much of a C4.5 tree as it takes to find a subtree that pruning keeps.

The rows that no rule has covered yet fill the start of each lane of the arena, in sorted order.
A tree grows from there, or from a small node of the last tree that did, which has kept its rows.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.classifiers.cuts import Splitter, cost_of
from genizah_mart.classifiers.growing import (
    UNDECIDED,
    Grower,
    add_children,
    choose_tests,
    divide_sorted_lanes,
    plant,
    search_features,
    start_node,
)
from genizah_mart.classifiers.nodes import EPSILON, LEAF, Nodes
from genizah_mart.classifiers.partition import WEIGHTS, Arena
from genizah_mart.classifiers.pruning import SLACK, expected_errors
from genizah_mart.classifiers.table import TreeTable, tally
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, subkernel

_NONE = -1


@bundle
class Coverer(NamedTuple):
    """The settings and the working arrays of covering."""

    confidence: float
    z: float  # The normal deviate that is exceeded with that probability.
    small: int  # The most rows of a node from which later trees may grow.
    left: np.ndarray  # By row: the weight that no rule has covered,
    share: np.ndarray  # and the share of that which reaches the small node.
    parent: np.ndarray  # By node,
    free: np.ndarray  # and where the arena is free while it is in hand.


@in_place
def next_rule(
    table: TreeTable,
    grower: Grower,
    splitter: Splitter,
    arena: Arena,
    nodes: Nodes,
    coverer: Coverer,
    is_first: bool,
    top: int,
) -> int:
    """Grow a partial tree from `top`, cover the rows of its chosen leaf, and return that leaf.

    A small node that ends as a leaf covers nothing: only the nodes above it could judge it.
    """
    if is_first:
        plant(table, grower, arena, nodes, splitter.min_leaf)
        size = arena.end[top] if len(grower.root_tallies) else 0
        rows, weights = arena.rows[WEIGHTS, :size], arena.values[WEIGHTS, :size]
        tally(table, grower.wanted, grower.lanes, rows, weights, grower.root_tallies)
    _drop_covered(arena, coverer, top)
    start_node(nodes, top, arena, table.labels, splitter.min_leaf)
    leaf = _grow_partial_tree(table, grower, splitter, arena, nodes, coverer, top)
    if leaf != top:
        _cover_rows(arena, coverer.left, leaf, table.cells, grower.root_tallies)
    return leaf


@subkernel
def _grow_partial_tree(
    table: TreeTable,
    grower: Grower,
    splitter: Splitter,
    arena: Arena,
    nodes: Nodes,
    coverer: Coverer,
    top: int,
) -> int:
    """Expand the purest child first, and its siblings only if it ends as a leaf."""
    node, n_nodes = top, nodes.first_child[top] if top else np.int64(1)
    coverer.free[0] = arena.end[0]
    while True:
        if nodes.test[node] == UNDECIDED:
            search_features(table, grower, splitter, arena, nodes, node)
            choose_tests(table, grower, arena, nodes, node)
            if nodes.test[node] != LEAF:
                # A top's order must last, and a node whose rows are split needs more room.
                is_top = node == 0 or _is_first_small(arena, coverer, node)
                is_copied = is_top or not table.complete[nodes.feature[node]]
                place = coverer.free[node] if is_copied else arena.start[node]
                first = n_nodes
                n_nodes = add_children(
                    table, grower, arena, nodes, node, place, n_nodes, splitter.min_leaf
                )
                free = coverer.free[node]
                for child in range(first, n_nodes):
                    free = max(free, arena.end[child])
                for child in range(first, n_nodes):
                    coverer.parent[child], coverer.free[child] = node, free
                if _purest_child(splitter, nodes, node) != _NONE:
                    divide_sorted_lanes(table, grower, arena, nodes, node)
        if nodes.test[node] != LEAF:
            child = _purest_child(splitter, nodes, node)
            if child != _NONE:
                node = child
                continue
            if not _is_pruned(coverer, nodes, node):
                return _largest_leaf(splitter, nodes, coverer, node, top)
            nodes.test[node] = LEAF
        if node == top:
            return top
        node = coverer.parent[node]


@subkernel
def _is_first_small(arena: Arena, coverer: Coverer, node: int) -> bool:
    above = coverer.parent[node]
    n_rows, n_above = arena.end[node] - arena.start[node], arena.end[above] - arena.start[above]
    return n_rows <= coverer.small < n_above


@subkernel
def _purest_child(splitter: Splitter, nodes: Nodes, node: int) -> int:
    """Of the children that are yet to be expanded, the first with the least entropy."""
    best, least = _NONE, np.inf
    for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.n_children[node]):
        if nodes.test[child] == UNDECIDED:
            entropy = _entropy(splitter, nodes, child)
            if entropy < least - EPSILON:
                best, least = child, entropy
    return best


@subkernel
def _entropy(splitter: Splitter, nodes: Nodes, node: int) -> float:
    return cost_of(splitter.x_log_x, nodes.counts[node]) / nodes.weight[node]


@subkernel
def _is_pruned(coverer: Coverer, nodes: Nodes, node: int) -> bool:
    """Whether a node whose children are all leaves is expected to do as well as a leaf."""
    as_tree = 0.0
    for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.n_children[node]):
        as_tree += expected_errors(nodes.counts[child], coverer.confidence, coverer.z)
    as_leaf = expected_errors(nodes.counts[node], coverer.confidence, coverer.z)
    return as_leaf < as_tree + SLACK + EPSILON


@subkernel
def _largest_leaf(splitter: Splitter, nodes: Nodes, coverer: Coverer, node: int, top: int) -> int:
    """The first of the heaviest leaves, among the children of the node and of those above it.

    Above it, only the leaves count whose turn came before that of the subtree that was kept.
    """
    best, below = _NONE, _NONE
    while below != top:
        inherited, best, most, first = best, _NONE, 0.0, nodes.first_child[node]
        for child in range(first, first + nodes.n_children[node]):
            leaf = inherited if child == below else child
            if nodes.test[leaf] != LEAF or nodes.weight[leaf] <= most + EPSILON:
                continue
            if below != _NONE and child != below:
                lead = _entropy(splitter, nodes, below) - _entropy(splitter, nodes, child)
                if lead < (-EPSILON if child < below else EPSILON):
                    continue
            best, most = leaf, nodes.weight[leaf]
        below, node = node, coverer.parent[node]
    return best


@subkernel
def _cover_rows(
    arena: Arena, left: np.ndarray, leaf: int, cells: np.ndarray, tallies: np.ndarray
) -> None:
    """Take the leaf's weights from its rows."""
    for i in range(arena.start[leaf], arena.end[leaf]):
        row, covered = arena.rows[WEIGHTS, i], arena.values[WEIGHTS, i]
        covered = covered if covered < left[row] * (1 - EPSILON) else left[row]
        left[row] -= covered
        for lane in range(cells.shape[1] if len(tallies) else 0):
            tallies[cells[row, lane]] -= covered


@subkernel
def _drop_covered(arena: Arena, coverer: Coverer, top: int) -> None:
    """Close the gaps that covered rows leave in each lane of a node, and weigh the others anew."""
    left, start, size = coverer.left, arena.start[top], np.uint64(0)
    for lane in range(len(arena.rows)):
        rows, values, size = arena.rows[lane, start:], arena.values[lane, start:], np.uint64(0)
        for i in range(np.uint64(arena.end[top] - start)):
            row = rows[i]
            rows[size], values[size] = row, values[i]
            size += np.uint64(left[row] > 0)
    arena.end[top] = start + np.int64(size)
    rows, weights = arena.rows[WEIGHTS, start:], arena.values[WEIGHTS, start:]
    for i in range(size):
        weights[i] = left[rows[i]] * (coverer.share[rows[i]] if top else 1.0)
