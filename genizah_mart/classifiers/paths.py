"""Where rows go in a fitted tree, and what each feature does there."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from genizah_mart.classifiers.nodes import EQUALS, LEAF, THRESHOLD, Nodes


def parents(tree: Nodes) -> np.ndarray:
    """Each node's parent. The root is its own."""
    return np.append(0, np.repeat(np.arange(len(tree.test)), tree.n_children))


def leaves_reached(tree: Nodes, columns: np.ndarray) -> np.ndarray:
    """Each row's leaf. A row that lacks the tested value takes the heaviest branch."""
    by_weight = 1 + np.lexsort((-tree.weight[1:], parents(tree)[1:]))
    reached = np.zeros(columns.shape[1], np.intp)
    rows = np.flatnonzero(tree.test[reached] != LEAF)
    while len(rows):
        node = reached[rows]
        value, tested, first = (
            columns[tree.feature[node], rows],
            tree.value[node],
            tree.first_child[node],
        )
        tests = [tree.test[node] == THRESHOLD, tree.test[node] == EQUALS]
        branch = np.select(tests, [value > tested, value != tested], value)
        reached[rows] = np.where(np.isnan(value), by_weight[first - 1], first + branch)
        rows = rows[tree.test[reached[rows]] != LEAF]
    return reached


def paths_to(tree: Nodes, leaves: np.ndarray) -> csr_array:
    """Rows by nodes, with a 1 for each node from the root to the row's leaf."""
    parent, rows, nodes = parents(tree), [np.arange(len(leaves))], [leaves]
    while (below := nodes[-1] > 0).any():
        rows.append(rows[-1][below])
        nodes.append(parent[nodes[-1][below]])
    cells = np.hstack(rows), np.hstack(nodes)
    return csr_array((np.ones(len(cells[0]), np.int64), cells), (len(leaves), len(parent)))


def information_gained(tree: Nodes, n_features: int) -> np.ndarray:
    """For each feature, the entropy that its tests remove, times the weight that they divide."""
    cost = xlogy(tree.weight, tree.weight) - xlogy(tree.counts, tree.counts).sum(axis=1)
    saved = cost - np.bincount(parents(tree)[1:], cost[1:], len(cost))
    return np.bincount(tree.feature, np.maximum(saved, 0) * (tree.test != LEAF), n_features)
