"""Trees as flat arrays of nodes, and the way of a row through them."""

from typing import NamedTuple

import numpy as np

from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, inlined, subkernel

# What a node tests.
LEAF = 0
THRESHOLD = 1  # Branch 0 if the number is at most the node's value, else branch 1.
EQUALS = 2  # Branch 0 if the level is the node's value, else branch 1.
LEVELS = 3  # One branch for each level.

# Weights, and gains in bits a row, that differ by less than this count as equal.
EPSILON = 1e-6


@bundle
class Nodes(NamedTuple):
    """The nodes of one or more trees. Siblings are adjacent, and come after their parent."""

    test: np.ndarray  # int8: LEAF, THRESHOLD, EQUALS or LEVELS.
    feature: np.ndarray  # int64
    value: np.ndarray  # float64: the threshold, or the level.
    first_child: np.ndarray  # int64
    n_children: np.ndarray  # int64
    weight: np.ndarray  # float64: the training weight that arrives here.
    counts: np.ndarray  # float64 (nodes, classes): that weight by class.


def empty_nodes(capacity: int, n_classes: int) -> Nodes:
    """Room for `capacity` nodes."""
    return Nodes(
        test=np.empty(capacity, np.int8),
        feature=np.empty(capacity, np.int64),
        value=np.empty(capacity),
        first_child=np.empty(capacity, np.int64),
        n_children=np.empty(capacity, np.int64),
        weight=np.empty(capacity),
        counts=np.empty((capacity, n_classes)),
    )


def extract_tree(nodes: Nodes, root: int) -> Nodes:
    """The nodes that can be reached from `root`, as a tree of their own with its root at 0."""
    kept = np.empty(len(nodes.test), np.int64)
    kept = kept[: _breadth_first(nodes.test, nodes.first_child, nodes.n_children, root, kept)]
    tree = Nodes(*(field[kept] for field in nodes))
    for field in (tree.feature, tree.value, tree.n_children):
        field[tree.test == LEAF] = 0
    tree.first_child[:] = 1 + np.cumsum(tree.n_children) - tree.n_children
    return tree


@in_place
def _breadth_first(
    test: np.ndarray, first_child: np.ndarray, n_children: np.ndarray, root: int, queue: np.ndarray
) -> int:
    queue[0], head, tail = root, 0, 1
    while head < tail:
        node = queue[head]
        head += 1
        if test[node] != LEAF:
            for branch in range(n_children[node]):
                queue[tail] = first_child[node] + branch
                tail += 1
    return tail


@subkernel
def branch_taken(test: int, tested: float, value: float) -> int:
    """The branch that a known `value` takes."""
    if test == THRESHOLD:
        return np.int64(value > tested)  # type: ignore[return-value]
    return np.int64(value != tested if test == EQUALS else value)  # type: ignore[return-value]


@subkernel
def majority(counts: np.ndarray) -> int:
    """The first of the heaviest classes."""
    best = 0
    for label in range(1, len(counts)):
        if counts[label] > counts[best] + EPSILON:
            best = label
    return best


@inlined
def find_leaves(
    nodes: Nodes, root: int, row: np.ndarray, reached: np.ndarray, shares: np.ndarray
) -> int:
    """List the leaves that a row reaches, with its share in each, and return their number.

    Where its value is missing, the row divides as the training weight did. A branch that no
    training row took is answered by its parent.
    """
    reached[0], shares[0] = root, 1.0
    done, n_reached = np.int64(0), np.int64(1)  # Bare numbers would compile `_fan_out` twice.
    while done < n_reached:
        node = reached[done]
        while nodes.test[node] != LEAF:
            value, first = row[nodes.feature[node]], nodes.first_child[node]
            if np.isnan(value):
                n_reached = _fan_out(nodes, node, reached, shares, done, n_reached)
                node = reached[done]
                continue
            child = first + branch_taken(nodes.test[node], nodes.value[node], value)
            if nodes.weight[child] == 0:
                break
            node = child
        reached[done] = node
        done += 1
    return n_reached  # type: ignore[return-value]


@inlined
def _fan_out(
    nodes: Nodes, node: int, reached: np.ndarray, shares: np.ndarray, place: int, n_reached: int
) -> int:
    """Replace the entry at `place` with one for each child that has weight."""
    share = shares[place] / nodes.weight[node]
    for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.n_children[node]):
        if nodes.weight[child] > 0:
            reached[place], shares[place] = child, share * nodes.weight[child]
            place = n_reached
            n_reached += 1
    return n_reached - 1


def class_probabilities(nodes: Nodes, root: int, columns: np.ndarray, prior: float) -> np.ndarray:
    """A matrix of rows by classes. `prior` is added to each class count of a leaf."""
    reached, shares = np.empty(len(nodes.test), np.int64), np.empty(len(nodes.test))
    out = np.zeros((columns.shape[1], nodes.counts.shape[1]))
    _add_leaves(nodes, root, columns, prior, reached, shares, out)
    return out


@in_place
def _add_leaves(
    nodes: Nodes,
    root: int,
    columns: np.ndarray,
    prior: float,
    reached: np.ndarray,
    shares: np.ndarray,
    out: np.ndarray,
) -> None:
    n_rows, n_classes = out.shape
    for row in range(n_rows):
        for i in range(find_leaves(nodes, root, columns[:, row], reached, shares)):
            leaf = reached[i]
            total = nodes.weight[leaf] + prior * n_classes
            for label in range(n_classes):
                out[row, label] += shares[i] * ((nodes.counts[leaf, label] + prior) / total)
