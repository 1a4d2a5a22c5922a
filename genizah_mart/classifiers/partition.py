"""Dividing a node's rows among its branches, for growing and pruning alike.

The rows of a node fill one span of an arena, the same span in each of its lanes. The last lane
holds rows with their weights. Each other lane holds the rows sorted by one numeric feature, with
its values. Division is stable, so no lane is ever sorted again.
"""

from typing import NamedTuple

import numpy as np

from genizah_mart.classifiers.nodes import LEVELS, Nodes, branch_taken
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import inlined, subkernel

WEIGHTS = -1  # The lane of weights.


class NoRoomError(Exception):
    """A kernel has filled its arrays, and must be run again with larger ones."""


@bundle
class Arena(NamedTuple):
    """The rows of the nodes that are being worked on, and the room to divide them."""

    rows: np.ndarray  # uint32 (lanes, capacity)
    values: np.ndarray  # float64 (lanes, capacity)
    spare_rows: np.ndarray
    spare_values: np.ndarray
    branch: np.ndarray  # uint32, by row: its branch, or the number of branches if it takes all.
    size: np.ndarray  # By branch: its number of rows.
    share: np.ndarray  # By branch: its share of the rows whose value is missing.
    cursor: np.ndarray  # By branch: where its next row goes.
    start: np.ndarray  # By node: where its span starts,
    end: np.ndarray  # and where it ends.
    stack: np.ndarray  # The nodes that wait their turn.


def empty_arena(n_lanes: int, copies: int, n_rows: int, n_branches: int, n_nodes: int) -> Arena:
    """Room in each lane for `copies` of the rows. Pages that are never touched cost no memory."""
    capacity = copies * n_rows + 1
    return Arena(
        rows=np.empty((n_lanes, capacity), np.uint32),
        values=np.empty((n_lanes, capacity)),
        spare_rows=np.empty(capacity, np.uint32),
        spare_values=np.empty(capacity),
        branch=np.empty(n_rows, np.uint32),
        size=np.empty(n_branches + 1, np.int64),
        share=np.empty(n_branches + 1),
        cursor=np.empty(n_branches + 1, np.uint64),
        start=np.empty(n_nodes, np.int64),
        end=np.empty(n_nodes, np.int64),
        stack=np.empty(n_nodes, np.int64),
    )


@subkernel
def load_weights(arena: Arena, weights: np.ndarray) -> int:
    """Put the rows that have weight at the start of the weights' lane, and count them."""
    size = 0
    for row in range(len(weights)):
        arena.rows[WEIGHTS, size], arena.values[WEIGHTS, size] = row, weights[row]
        size += weights[row] > 0
    return size


@inlined
def add_counts(arena: Arena, node: int, labels: np.ndarray, counts: np.ndarray) -> None:
    """Add the weights of a node's rows to `counts`, by class."""
    start, end = arena.start[node], arena.end[node]
    rows, weights = arena.rows[WEIGHTS, start:end], arena.values[WEIGHTS, start:end]
    if len(counts) == 2:  # Sums in registers are four times as fast as sums in memory.
        first = second = 0.0
        for i in range(len(rows)):
            part = weights[i] * labels[rows[i]]
            first += weights[i] - part
            second += part
        counts[0] += first
        counts[1] += second
    else:
        for i in range(len(rows)):
            counts[labels[rows[i]]] += weights[i]


@inlined
def count_classes(nodes: Nodes, node: int, arena: Arena, labels: np.ndarray) -> None:
    """Set a node's counts and weight from its rows."""
    counts = nodes.counts[node]
    clear(counts)
    add_counts(arena, node, labels, counts)
    nodes.weight[node] = total_of(counts)


@subkernel
def assign_branches(arena: Arena, nodes: Nodes, node: int, columns: np.ndarray) -> int:
    """Find each row's branch and each branch's size. Return how many rows lack the value."""
    start, end = arena.start[node], arena.end[node]
    rows, weights = arena.rows[WEIGHTS, start:end], arena.values[WEIGHTS, start:end]
    column, test, tested = columns[nodes.feature[node]], nodes.test[node], nodes.value[node]
    n_branches = nodes.n_children[node]
    size, share = arena.size[: n_branches + 1], arena.share[: n_branches + 1]
    for branch in range(n_branches + 1):
        size[branch], share[branch] = 0, 0.0
    for i in range(len(rows)):
        value = column[rows[i]]
        taken = np.uint32(n_branches if np.isnan(value) else branch_taken(test, tested, value))
        arena.branch[rows[i]] = taken
        size[taken] += 1
    n_missing = size[n_branches]
    if n_missing:
        for i in range(len(rows)):
            share[arena.branch[rows[i]]] += weights[i]
        known = total_of(share[:n_branches])
        for branch in range(n_branches):
            share[branch] = share[branch] / known if known > 0 else 1 / n_branches
            if share[branch] > 0 or n_branches == 2:
                size[branch] += n_missing
    return n_missing


@subkernel
def place_children(arena: Arena, nodes: Nodes, node: int, place: int) -> int:
    """Give the children adjacent spans from `place`, the largest first, and return their end."""
    first, n_branches = nodes.first_child[node], nodes.n_children[node]
    for turn in range(n_branches):
        child = child_in_turn(arena, nodes, node, turn)
        arena.start[child] = place
        place += arena.size[child - first]
        arena.end[child] = place
    if place >= len(arena.spare_rows):
        raise NoRoomError
    return place


@inlined
def child_in_turn(arena: Arena, nodes: Nodes, node: int, turn: int) -> int:
    """The children in the order of their spans. Of two, the larger is first, and so stays put."""
    swap = nodes.n_children[node] == 2 and arena.size[1] > arena.size[0]
    return nodes.first_child[node] + (1 - turn if swap else turn)


@subkernel
def divide_weights(arena: Arena, nodes: Nodes, node: int) -> None:
    """Divide the weights' lane. A row that takes every branch has a share in each."""
    divide_lane(arena, nodes, node, len(arena.rows) - 1)
    first, n_branches = nodes.first_child[node], nodes.n_children[node]
    if arena.size[n_branches]:
        for branch in range(n_branches):
            start, end = arena.start[first + branch], arena.end[first + branch]
            rows, weights = arena.rows[WEIGHTS, start:end], arena.values[WEIGHTS, start:end]
            share = arena.share[branch]
            for i in range(len(rows)):
                weights[i] *= share if arena.branch[rows[i]] == n_branches else 1.0


@subkernel
def divide_lane(arena: Arena, nodes: Nodes, node: int, lane: int) -> None:
    """Move one lane of a node's span into its children's, which may begin where it does."""
    start, end = arena.start[node], arena.end[node]
    rows, values = arena.rows[lane], arena.values[lane]
    leader = child_in_turn(arena, nodes, node, np.int64(0))
    place = arena.start[leader]
    if nodes.test[node] == LEVELS and nodes.n_children[node] > 2:
        n_spare = _scatter(arena, nodes.n_children[node], rows[start:end], values[start:end])
    else:
        stays = leader - nodes.first_child[node]
        n_spare = _sift(
            arena, stays, rows[start:end], values[start:end], rows[place:], values[place:]
        )
        place = arena.end[leader]
    copy(arena.spare_rows[:n_spare], rows[place:])
    copy(arena.spare_values[:n_spare], values[place:])


@inlined
def _sift(
    arena: Arena,
    stays: int,
    rows: np.ndarray,
    values: np.ndarray,
    kept_rows: np.ndarray,
    kept_values: np.ndarray,
) -> np.int64:
    """Keep the rows of branch `stays`; put the other's in the spare lane, and count those.

    Each row is written to both, and only the cursors differ: an `if` here is often mispredicted.
    """
    n_kept = n_spare = np.uint64(0)
    branches, spare_rows, spare_values = arena.branch, arena.spare_rows, arena.spare_values
    for i in range(len(rows)):
        row, value = rows[i], values[i]
        kept_rows[n_kept], kept_values[n_kept] = row, value
        spare_rows[n_spare], spare_values[n_spare] = row, value
        branch = branches[row]
        n_kept += np.uint64(branch != 1 - stays)
        n_spare += np.uint64(branch != stays)
    return np.int64(n_spare)


@subkernel
def divide_at_threshold(arena: Arena, nodes: Nodes, node: int, column: np.ndarray) -> None:
    """Assign, place and divide the weights' lane in one pass, in place. No value may be missing."""
    start, end, threshold = arena.start[node], arena.end[node], nodes.value[node]
    rows, weights = arena.rows[WEIGHTS, start:end], arena.values[WEIGHTS, start:end]
    n_left = n_right = np.uint64(0)
    for i in range(len(rows)):
        row, weight = rows[i], weights[i]
        rows[n_left], weights[n_left] = row, weight
        arena.spare_rows[n_right], arena.spare_values[n_right] = row, weight
        n_right += np.uint64(column[row] > threshold)
        n_left = np.uint64(i + 1) - n_right
    copy(arena.spare_rows[:n_right], rows[n_left:])
    copy(arena.spare_values[:n_right], weights[n_left:])
    left, middle = nodes.first_child[node], start + np.int64(n_left)
    arena.start[left], arena.end[left] = start, middle
    arena.start[left + 1], arena.end[left + 1] = middle, end


@subkernel
def _scatter(arena: Arena, n_branches: int, rows: np.ndarray, values: np.ndarray) -> int:
    """Put the rows in the spare lane, branch after branch, and count them."""
    n_spare, cursor, size = 0, arena.cursor, arena.size
    branches, spare_rows, spare_values = arena.branch, arena.spare_rows, arena.spare_values
    for branch in range(n_branches):
        cursor[branch] = n_spare
        n_spare += size[branch]
    for i in range(len(rows)):
        row, value = rows[i], values[i]
        taken = branches[row]
        if taken < n_branches:
            place = cursor[taken]
            spare_rows[place], spare_values[place], cursor[taken] = row, value, place + np.uint64(1)
            continue
        for branch in range(n_branches):
            place = cursor[branch]
            if size[branch]:
                spare_rows[place], spare_values[place] = row, value
                cursor[branch] = place + np.uint64(1)
    return n_spare


# numpy's own forms of these three take longer to compile than the whole of this module.


@subkernel
def copy(source: np.ndarray, target: np.ndarray) -> None:
    """Copy `source` to the start of `target`."""
    for i in range(len(source)):
        target[i] = source[i]


@subkernel
def clear(array: np.ndarray) -> None:
    """Set every element to zero."""
    for i in range(len(array)):
        array[i] = 0


@subkernel
def total_of(array: np.ndarray) -> float:
    """The sum of the elements."""
    total = 0.0
    for i in range(len(array)):
        total += array[i]
    return total
