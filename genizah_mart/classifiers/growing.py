"""Growing C4.5 trees: one for each of any number of feature subsets, all at once.

Nodes of different trees that hold the same rows are twins. Each feature is searched once for all
twins, and the rows are divided once for all twins that pick the same feature. So trees on
overlapping subsets share most of their work, and each is still the tree that it would be alone.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.classifiers.cuts import Splitter
from genizah_mart.classifiers.nodes import EPSILON, EQUALS, LEAF, LEVELS, THRESHOLD, Nodes, majority
from genizah_mart.classifiers.partition import (
    WEIGHTS,
    Arena,
    NoRoomError,
    assign_branches,
    child_in_turn,
    copy,
    count_classes,
    divide_lane,
    divide_weights,
    load_weights,
    place_children,
)
from genizah_mart.classifiers.splitting import count_below, nominal_split, numeric_split
from genizah_mart.classifiers.table import TreeTable, tally, training_threshold
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, inlined, subkernel

_NONE = -1
UNDECIDED = -1  # The test of a node whose features are yet to be searched.
_GAP = 1e-5  # Closer values are not cut apart, as they mostly differ by rounding alone.


@bundle
class Grower(NamedTuple):
    """The settings and the working arrays of growth."""

    binary: bool
    max_depth: int
    weights: np.ndarray  # By row; 0 leaves it out.
    subsets: np.ndarray  # bool (trees, features): what each tree may test.
    averaged: np.ndarray  # bool (trees, features): whose gains count toward the average gain.
    tree: np.ndarray  # By node: the tree that it is in,
    depth: np.ndarray  # the tests above it,
    twin: np.ndarray  # and the next of its twins.
    wanted: np.ndarray  # By feature: whether any of the twins in hand may test it,
    gap: np.ndarray  # the distance that its values must exceed to be cut apart,
    gain: np.ndarray  # and its offer at the node in hand.
    ratio: np.ndarray
    place: np.ndarray
    lanes: np.ndarray  # Room for `tally`.
    root_tallies: np.ndarray  # By cell: the root's weights, if they are kept; otherwise empty.


def new_grower(
    table: TreeTable,
    weights: np.ndarray,
    subsets: np.ndarray,
    binary: bool,
    max_depth: int | None,
    n_nodes: int,
) -> Grower:
    """A grower of one tree for each row of `subsets`."""
    # Features with very many levels have inflated gains, and stay out of the average.
    averaged = subsets & (table.n_levels < 0.3 * weights.sum() - EPSILON)
    n_features = len(table.n_levels)
    return Grower(
        binary,
        int(min(max_depth or n_nodes, n_nodes)),
        weights,
        subsets,
        averaged=np.where(averaged.any(axis=1, keepdims=True), averaged, subsets),
        tree=np.empty(n_nodes, np.int64),
        depth=np.zeros(n_nodes, np.int64),
        twin=np.empty(n_nodes, np.int64),
        wanted=np.empty(n_features, np.bool_),
        gap=np.empty(n_features),
        gain=np.empty(n_features),
        ratio=np.empty(n_features),
        place=np.empty(n_features, np.int64),
        lanes=np.empty(n_features, np.uint32),
        root_tallies=np.empty(0),
    )


@in_place
def grow(table: TreeTable, grower: Grower, splitter: Splitter, arena: Arena, nodes: Nodes) -> int:
    """Grow tree i from node i, and return the number of nodes used."""
    n_nodes = len(grower.subsets)
    plant(table, grower, arena, nodes, splitter.min_leaf)
    arena.stack[0], top = 0, 0 if nodes.test[0] == UNDECIDED else -1
    while top >= 0:
        node = arena.stack[top]
        if nodes.test[node] == UNDECIDED:
            search_features(table, grower, splitter, arena, nodes, node)
            choose_tests(table, grower, arena, nodes, node)
        others = _detach_dissenters(grower, nodes, node)
        if others == _NONE:
            place = arena.start[node]  # Nobody else needs these rows: overwrite them.
            top -= 1
        else:
            place = arena.end[node]
            arena.start[others], arena.end[others] = arena.start[node], place
            arena.stack[top] = others
        if nodes.test[node] == LEAF:
            continue
        n_nodes = add_children(table, grower, arena, nodes, node, place, n_nodes, splitter.min_leaf)
        earlier_top = top
        for turn in range(nodes.n_children[node]):
            child = child_in_turn(arena, nodes, node, turn)
            if nodes.test[child] == UNDECIDED:
                top += 1
                arena.stack[top] = child
        if top > earlier_top:
            divide_sorted_lanes(table, grower, arena, nodes, node)
    return n_nodes


@subkernel
def divide_sorted_lanes(
    table: TreeTable, grower: Grower, arena: Arena, nodes: Nodes, node: int
) -> None:
    """Hand the children their rows in the order of each numeric feature that they may test."""
    _find_wanted(grower, node)
    for feature in range(len(table.n_levels)):
        if grower.wanted[feature] and table.n_levels[feature] == 0:
            divide_lane(arena, nodes, node, table.lane[feature])


@subkernel
def plant(table: TreeTable, grower: Grower, arena: Arena, nodes: Nodes, min_leaf: float) -> None:
    """Load the rows that have weight, and make the roots."""
    root, n_trees = np.int64(0), len(grower.subsets)
    arena.start[root], arena.end[root] = 0, load_weights(arena, grower.weights)
    start_node(nodes, root, arena, table.labels, min_leaf)
    for tree in range(n_trees):
        _copy_node(nodes, root, tree)
        grower.tree[tree], grower.twin[tree] = tree, tree + 1 if tree + 1 < n_trees else _NONE
    _find_wanted(grower, root)
    for feature in range(len(table.n_levels)):
        if grower.wanted[feature] and table.n_levels[feature] == 0:
            lane = table.lane[feature]
            order, ascending = table.order[lane], table.ascending[lane]
            rows, values, size = arena.rows[lane], arena.values[lane], np.uint64(0)
            for i in range(len(order)):
                rows[size], values[size] = order[i], ascending[i]
                size += np.uint64(grower.weights[np.uint32(order[i])] > 0)
            n_known = count_below(values[: arena.end[root]], np.inf)
            spread = values[n_known - 1] - values[0] if n_known else 0.0
            grower.gap[feature] = min(_GAP, spread / 1000)  # Tiny units must not hide a feature.


@subkernel
def start_node(nodes: Nodes, node: int, arena: Arena, labels: np.ndarray, min_leaf: float) -> None:
    """Count a new node's rows. It is a leaf if they are too few to split, or of one class."""
    count_classes(nodes, node, arena, labels)
    weight, counts = nodes.weight[node], nodes.counts[node]
    settled = weight < 2 * min_leaf - EPSILON or counts[majority(counts)] > weight - EPSILON
    nodes.test[node] = LEAF if settled else UNDECIDED


@inlined
def _copy_node(nodes: Nodes, source: int, target: int) -> None:
    nodes.test[target], nodes.weight[target] = nodes.test[source], nodes.weight[source]
    copy(nodes.counts[source], nodes.counts[target])


@subkernel
def _find_wanted(grower: Grower, node: int) -> None:
    copy(grower.subsets[grower.tree[node]], grower.wanted)
    while grower.twin[node] != _NONE:
        node = grower.twin[node]
        subset = grower.subsets[grower.tree[node]]
        for feature in range(len(subset)):
            grower.wanted[feature] |= subset[feature]


@subkernel
def search_features(
    table: TreeTable, grower: Grower, splitter: Splitter, arena: Arena, nodes: Nodes, node: int
) -> None:
    """Take an offer from each feature that the node or a twin may test."""
    start, end, counts = arena.start[node], arena.end[node], nodes.counts[node]
    rows, weights = arena.rows[WEIGHTS, start:end], arena.values[WEIGHTS, start:end]
    commonest, n_present = majority(counts), 0
    for i in range(len(rows)):
        splitter.signed[rows[i]] = weights[i] * (2 * (table.labels[rows[i]] == commonest) - 1)
    for label in range(len(counts)):
        n_present += counts[label] > 0
    _find_wanted(grower, node)
    # `nominal_split` would not clear the cells of levels that outnumber the rows.
    if node == 0 and len(grower.root_tallies) and table.most_branches <= len(rows):
        copy(grower.root_tallies, splitter.table)
    else:
        tally(table, grower.wanted, grower.lanes, rows, weights, splitter.table)
    for feature in range(len(table.n_levels)):
        if not grower.wanted[feature]:
            continue
        n_levels, lane, gap = table.n_levels[feature], table.lane[feature], grower.gap[feature]
        if n_levels:
            first, cells = table.first_cell[lane], table.cells[:, lane]
            split = nominal_split(splitter, rows, cells, first, n_levels, counts, grower.binary)
        else:
            ordered, values = arena.rows[lane, start:end], arena.values[lane, start:end]
            split = numeric_split(splitter, ordered, values, gap, counts, n_present == 2)
        grower.gain[feature], grower.ratio[feature], grower.place[feature] = split


@inlined
def _best_feature(grower: Grower, tree: int) -> int:
    """Of the tree's features with at least average gain, the first with the best gain ratio."""
    total, n_offers = 0.0, 0
    for feature in range(len(grower.gain)):
        if grower.averaged[tree, feature] and grower.gain[feature] > -np.inf:
            total += grower.gain[feature]
            n_offers += 1
    best, best_ratio = _NONE, 0.0
    for feature in range(len(grower.gain) if n_offers else 0):
        eligible = grower.subsets[tree, feature] and grower.gain[feature] >= total / n_offers - 1e-3
        if eligible and grower.ratio[feature] > best_ratio + EPSILON:
            best, best_ratio = feature, grower.ratio[feature]
    return best


@subkernel
def choose_tests(table: TreeTable, grower: Grower, arena: Arena, nodes: Nodes, node: int) -> None:
    """Give the node and each of its twins the test that its own tree prefers."""
    start, previous, value = arena.start[node], _NONE, 0.0
    while node != _NONE:
        feature = nodes.feature[node] = _best_feature(grower, grower.tree[node])
        nodes.n_children[node] = 2
        if feature == _NONE:
            nodes.test[node] = LEAF
        elif table.n_levels[feature] == 0:
            if feature != previous:
                lane, place = table.lane[feature], start + grower.place[feature]
                below, above = arena.values[lane, place], arena.values[lane, place + 1]
                gap, previous = grower.gap[feature], feature
                value = training_threshold(table, lane, grower.weights, below, above, gap)
            nodes.test[node], nodes.value[node] = THRESHOLD, value
        elif grower.binary:
            nodes.test[node], nodes.value[node] = EQUALS, grower.place[feature]
        else:
            nodes.test[node], nodes.value[node] = LEVELS, 0.0
            nodes.n_children[node] = table.n_levels[feature]
        node = grower.twin[node]


@subkernel
def _detach_dissenters(grower: Grower, nodes: Nodes, node: int) -> int:
    """Leave the node with the twins that chose as it did, and return the first of the others."""
    last, others, twin = node, _NONE, grower.twin[node]
    while twin != _NONE:
        following = grower.twin[twin]
        if nodes.feature[twin] == nodes.feature[node]:
            grower.twin[last], last = twin, twin
        else:
            grower.twin[twin], others = others, twin
        twin = following
    grower.twin[last] = _NONE
    return others


@subkernel
def add_children(
    table: TreeTable,
    grower: Grower,
    arena: Arena,
    nodes: Nodes,
    node: int,
    place: int,
    n_nodes: int,
    min_leaf: float,
) -> int:
    """Make the children of a node and its twins, with their rows from `place`. Count the nodes."""
    first, n_children, twin = n_nodes, nodes.n_children[node], node
    while twin != _NONE:
        if n_nodes + n_children > len(nodes.test):
            raise NoRoomError
        nodes.first_child[twin] = n_nodes
        if twin == node:
            assign_branches(arena, nodes, node, table.columns)
            place_children(arena, nodes, node, place)
            divide_weights(arena, nodes, node)
        for branch in range(n_children):
            child = n_nodes + branch
            if twin == node:
                start_node(nodes, child, arena, table.labels, min_leaf)
            else:
                _copy_node(nodes, first + branch, child)
            grower.tree[child], grower.depth[child] = grower.tree[twin], grower.depth[twin] + 1
            if grower.depth[child] == grower.max_depth:
                nodes.test[child] = LEAF
            grower.twin[child] = _NONE if grower.twin[twin] == _NONE else child + n_children
        n_nodes += n_children
        twin = grower.twin[twin]
    return n_nodes
