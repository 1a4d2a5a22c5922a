"""From encoded data to pruned trees: what single trees, ensembles and wrappers all call."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from genizah_mart.classifiers.cuts import Splitter, new_splitter
from genizah_mart.classifiers.growing import Grower, grow, new_grower
from genizah_mart.classifiers.nodes import EPSILON, Nodes, empty_nodes, extract_tree
from genizah_mart.classifiers.partition import Arena, NoRoomError, empty_arena
from genizah_mart.classifiers.pruning import collapse, count_held_out, new_pruner, prune
from genizah_mart.classifiers.table import TreeTable

Result = TypeVar("Result")


class Options(NamedTuple):
    """The settings of C4.5 that shape a tree."""

    confidence: float
    min_leaf: float  # Under 1, a share of the weight.
    max_depth: int | None
    pruning: str | None = "pessimistic"
    raising: bool = False
    binary: bool = False
    n_folds: int = 3
    seed: int = 0


class Workspace(NamedTuple):
    """All that growth works on, besides the table."""

    grower: Grower
    splitter: Splitter
    arena: Arena
    nodes: Nodes


def induce_tree(table: TreeTable, weights: np.ndarray, options: Options) -> Nodes:
    """One tree on all the features."""
    every_feature = np.ones((1, len(table.n_levels)), np.bool_)
    return extract_tree(induce_trees(table, weights, every_feature, options), 0)


def induce_trees(
    table: TreeTable, weights: np.ndarray, subsets: np.ndarray, options: Options
) -> Nodes:
    """A tree for each row of the mask `subsets`. Tree i has its root at node i."""
    return with_room(lambda room: _induce(table, weights, subsets, options, room))


def with_room(work: Callable[[int], Result]) -> Result:
    """Do some work in arrays of the guessed sizes, and again in larger ones until they suffice."""
    room = 1
    while True:
        try:
            return work(room)
        except NoRoomError:
            room *= 4


def _induce(
    table: TreeTable, weights: np.ndarray, subsets: np.ndarray, options: Options, room: int
) -> Nodes:
    held_out = None
    if options.pruning == "reduced_error":
        held_out = _hold_out(table.labels, weights, options)
        weights = weights - held_out
    space = new_workspace(table, weights, subsets, options, room)
    n_nodes = grow(table, *space)
    nodes = Nodes(*(field[:n_nodes] for field in space.nodes))
    del space
    if held_out is not None:
        collapse(nodes, count_held_out(nodes, len(subsets), table, held_out), EPSILON)
    else:
        collapse(nodes, nodes.counts, 1e-3)
    if options.pruning == "pessimistic":
        pruner = new_pruner(table, options.confidence, options.raising, nodes)
        copies = room * (2 if table.complete.all() else 32)
        arena = empty_arena(1, copies, len(weights), table.most_branches, len(nodes.test))
        for root in range(len(subsets)):
            prune(pruner, arena, nodes, root, weights)
    return nodes


def new_workspace(
    table: TreeTable,
    weights: np.ndarray,
    subsets: np.ndarray,
    options: Options,
    room: int,
    copies: int = 1,
) -> Workspace:
    """Array sizes are guesses, times `room`, that seldom prove too small."""
    n_rows, n_trees, n_branches = len(weights), len(subsets), table.most_branches
    capacity = room * (n_trees * (n_rows // 8 + 256) + n_rows + n_branches)
    # Rows are divided in place, unless some take several branches or trees disagree.
    copies = room * (copies if n_trees == 1 and table.complete.all() else 8)
    min_leaf = options.min_leaf
    if min_leaf < 1:
        min_leaf = max(1, math.ceil(min_leaf * weights.sum() - EPSILON))
    return Workspace(
        new_grower(table, weights, subsets, options.binary, options.max_depth, capacity),
        new_splitter(float(min_leaf), table.n_declared_classes, table.labels, table.first_cell[-1]),
        empty_arena(len(table.order) + 1, copies, n_rows, n_branches, capacity),
        empty_nodes(capacity, table.n_classes),
    )


def _hold_out(labels: np.ndarray, weights: np.ndarray, options: Options) -> np.ndarray:
    """The weights of one stratified fold, with zeros for the other rows."""
    rows = np.random.default_rng(options.seed).permutation(np.flatnonzero(weights))
    rows = rows[np.argsort(labels[rows], kind="stable")][options.n_folds - 1 :: options.n_folds]
    held_out = np.zeros_like(weights)
    held_out[rows] = weights[rows]
    return held_out
