"""Exact search for each entry's nearest under the retriever's cost.

The gallery is cut into the leaves of a k-d tree. A leaf's bounding box, with the highest product of
keys in it, gives a floor to the cost of all its entries, so most leaves are never opened. Values
and costs are 16-bit integers, so that one instruction handles 16 or 32 of them.
"""

from typing import Any, NamedTuple

import numpy as np

from genizah_mart.finder.vectors import Vectors
from genizah_mart.learning.kernels import inlined, kernel, subkernel

# A column's cost is a broken line in the difference, which bends at these and is flat beyond.
CAPS = (8, 32, 128)
MISSING = 65_535
# The cost of unlike keys is a broken line too, which bends at this product.
KEY_KNEE = 0.2
LEAF = 128
_EMPTY = 65_535 << 32
_OPENED = 65_535
_MIXED = np.iinfo(np.int32).min
# Leaves are opened in rounds, up to these shares of the cost to beat, so that it falls early.
_ROUNDS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)


class Costs(NamedTuple):
    """The cost of a pair of entries.

    `slopes` has a row for each row of `columns`: a factor for the difference cut off at each cap,
    then the cost of a missing value. `handicaps` are costs of each candidate by itself.
    """

    columns: np.ndarray
    slopes: np.ndarray
    handicaps: np.ndarray
    keys: Vectors
    key_slopes: np.ndarray


class SearchTree(NamedTuple):
    """The candidates by leaf, the leaves' boxes by column, and the places that have each key.

    `ceilings` holds the cost of a missing value for leaves that have one. The last leaf is padded
    with entry -1.
    """

    entries: np.ndarray
    values: np.ndarray
    handicaps: np.ndarray
    least_handicaps: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    ceilings: np.ndarray
    by_key: Vectors


class Barred(NamedTuple):
    """Each scope's codes by entry, and by leaf where all of a leaf's entries have the same."""

    codes: np.ndarray
    of_leaves: np.ndarray

    @classmethod
    def of(cls, codes: np.ndarray, leaves: SearchTree) -> "Barred":
        by_place = codes[:, leaves.entries]
        lowest = by_place.min(axis=2)
        of_leaves = np.where(lowest == by_place.max(axis=2), lowest, _MIXED)
        return cls(np.ascontiguousarray(codes), np.ascontiguousarray(of_leaves))


def make_leaves(costs: Costs, entries: np.ndarray, *, sort: bool = True) -> SearchTree:
    """For a few queries, leaves in any order are quicker, and they give the same answers."""
    order = (np.concatenate(_split(costs, entries)) if sort else entries).astype(np.int32)
    padding = -len(order) % LEAF
    filled = np.pad(order, (0, padding), "edge").reshape(-1, LEAF)
    values, handicaps = costs.columns[:, filled], costs.handicaps[filled]
    is_missing = values == MISSING
    boxes = (
        handicaps.min(axis=1),
        values.min(axis=2),
        np.where(is_missing, 0, values).max(axis=2),
        np.where(is_missing.any(axis=2), costs.slopes[:, -1:], MISSING),
    )
    least, lows, highs, ceilings = (np.ascontiguousarray(box, np.uint16) for box in boxes)
    return SearchTree(
        np.pad(order, (0, padding), constant_values=-1).reshape(-1, LEAF),
        np.ascontiguousarray(values.transpose(1, 0, 2)),
        *(handicaps, least, lows, highs, ceilings),
        Vectors.of(costs.keys.matrix()[order].T),
    )


def _split(costs: Costs, entries: np.ndarray) -> list[np.ndarray]:
    """Halve `entries` again and again, on the column that costs most between them."""
    if len(entries) <= LEAF or not len(costs.columns):
        return [entries]
    some = costs.columns[:, entries[:LEAF]].astype(np.int32)
    cut = np.minimum(np.abs(np.diff(some))[:, :, None], CAPS).sum(axis=1)
    column = costs.columns[(cut * costs.slopes[:, :-1]).sum(axis=1).argmax(), entries]
    order = np.argsort(column, kind="stable")
    half = (len(entries) + LEAF) // (2 * LEAF) * LEAF
    return [
        leaf for side in np.split(order, [half]) for leaf in _split(costs, entries[np.sort(side)])
    ]


@kernel
def nearest(
    costs: Costs, leaves: SearchTree, barred: Barred, queries: np.ndarray, depth: int
) -> np.ndarray:
    """For each query and scope, the `depth` cheapest entries in any order, and -1 for want of more.

    An entry with the query's code in the first scope is in no scope, and one with its code in
    another is not in that one. Ties go to the lower entry.
    """
    found = np.empty((len(queries), len(barred.codes), depth), np.int32)
    heaps = np.empty((len(barred.codes), depth), np.int64)
    floors = np.empty(len(leaves.entries), np.uint16)
    products = np.zeros(leaves.entries.shape, np.float32)
    highest = np.zeros(len(floors), np.float32)
    totals, near = np.empty(LEAF, np.uint16), np.empty(LEAF, np.uint8)
    point = np.empty(len(costs.columns), np.uint16)
    for index, query in enumerate(queries):
        heaps[:] = _EMPTY
        for column in range(len(point)):
            point[column] = costs.columns[column, query]
        _add_products(products, highest, costs.keys, leaves.by_key, query)
        for leaf in range(len(floors)):
            floors[leaf] = leaves.least_handicaps[leaf] + _key_cost(highest[leaf], costs.key_slopes)
        _raise_floors(floors, leaves, point, costs.slopes)
        to_beat = MISSING - 1
        for share in _ROUNDS:
            for leaf in range(len(floors)):
                if floors[leaf] <= share * to_beat:
                    floor, floors[leaf] = floors[leaf], _OPENED
                    if _is_wanted(heaps, barred, leaf, query, floor):
                        _start_totals(
                            totals, leaves.handicaps[leaf], products[leaf], costs.key_slopes
                        )
                        _add_columns(totals, leaves.values[leaf], point, costs.slopes)
                        to_beat = _keep_nearest(
                            heaps, totals, near, leaves.entries[leaf], barred, leaf, query
                        )
        _clear_products(products, highest)
        for scope in range(len(heaps)):
            for place, key in enumerate(heaps[scope]):
                found[index, scope, place] = key & 0xFFFFFFFF if key < _EMPTY else -1
    return found


@subkernel
def _add_products(
    products: np.ndarray, highest: np.ndarray, keys: Vectors, by_key: Vectors, query: int
) -> None:
    for k in range(keys.starts[query], keys.starts[query + 1]):
        key, weight = keys.terms[k], keys.weights[k]
        for m in range(np.uint64(by_key.starts[key]), np.uint64(by_key.starts[key + 1])):
            leaf, place = by_key.terms[m] // np.uint32(LEAF), by_key.terms[m] % np.uint32(LEAF)
            products[leaf, place] += weight * by_key.weights[m]
            highest[leaf] = max(highest[leaf], products[leaf, place])


@subkernel
def _clear_products(products: np.ndarray, highest: np.ndarray) -> None:
    for leaf in range(len(highest)):
        if highest[leaf]:
            highest[leaf] = 0
            for place in range(LEAF):
                products[leaf, place] = 0


@inlined
def _key_cost(product: np.float32, slopes: np.ndarray) -> np.int32:
    one, knee = np.float32(1), np.float32(1 / KEY_KNEE)
    gentle, steep = one - min(product, one), one - min(product * knee, one)
    return np.int32(slopes[0] * gentle + slopes[1] * steep)


@inlined
def _is_wanted(heaps: np.ndarray, barred: Barred, leaf: int, query: int, floor: int) -> bool:
    """Whether the leaf could add to a scope that it has entries in."""
    for scope in range(len(heaps)):
        is_inside = barred.of_leaves[scope, leaf] != barred.codes[scope, query]
        if is_inside and floor <= heaps[scope, 0] >> 32:
            return True
    return False


@subkernel
def _cost(difference: np.uint16, steep: int, middle: int, gentle: int) -> np.uint16:
    # numba widens integers at every step. The casts let LLVM narrow them again, and vectorise.
    # A negative factor wraps around in them, and the sum comes right again.
    short: Any = np.uint16
    return short(
        short(min(difference, short(CAPS[0])) * steep)
        + short(min(difference, short(CAPS[1])) * middle)
        + short(min(difference, short(CAPS[2])) * gentle)
    )


@subkernel
def _raise_floors(
    floors: np.ndarray, leaves: SearchTree, point: np.ndarray, slopes: np.ndarray
) -> None:
    for column, value in enumerate(point):
        if value != MISSING:
            steep, middle, gentle = slopes[column, 0], slopes[column, 1], slopes[column, 2]
            lows, highs, ceilings = (
                leaves.lows[column],
                leaves.highs[column],
                leaves.ceilings[column],
            )
            for leaf in range(len(floors)):
                outside = np.uint16(max(lows[leaf], value) - min(highs[leaf], value))
                cost = min(_cost(outside, steep, middle, gentle), ceilings[leaf])
                floors[leaf] = np.uint16(floors[leaf] + cost)


@subkernel
def _start_totals(
    totals: np.ndarray, handicaps: np.ndarray, products: np.ndarray, slopes: np.ndarray
) -> None:
    for place in range(LEAF):
        totals[place] = handicaps[place] + _key_cost(products[place], slopes)


@subkernel
def _add_columns(
    totals: np.ndarray, values: np.ndarray, point: np.ndarray, slopes: np.ndarray
) -> None:
    for column, value in enumerate(point):
        if value != MISSING:
            steep, middle, gentle = slopes[column, 0], slopes[column, 1], slopes[column, 2]
            missing, others = np.uint16(slopes[column, 3]), values[column]
            for place in range(LEAF):
                other = others[place]
                cost = _cost(
                    np.uint16(max(other, value) - min(other, value)), steep, middle, gentle
                )
                totals[place] += missing if other == np.uint16(MISSING) else cost


@inlined
def _keep_nearest(
    heaps: np.ndarray,
    totals: np.ndarray,
    near: np.ndarray,
    entries: np.ndarray,
    barred: Barred,
    leaf: int,
    query: int,
) -> int:
    """Offer a leaf to each scope's max-heap of cost << 32 | entry. Return the cost to beat."""
    lowest, to_beat, codes = np.uint16(MISSING), 0, barred.codes
    for place in range(LEAF):
        lowest = min(lowest, totals[place])
    for scope in range(len(heaps)):
        heap = heaps[scope]
        # Most leaves hold nothing near enough, and their minimum shows that at vector speed.
        if lowest <= heap[0] >> 32 and barred.of_leaves[scope, leaf] != codes[scope, query]:
            # Listing the near ones takes no branch, which would be hard to predict.
            n, limit = np.uint64(0), np.uint16(heap[0] >> 32)
            for place in range(LEAF):
                near[n] = place
                n += np.uint64(totals[place] <= limit)
            for place in near[:n]:
                entry = entries[place]
                key = np.int64(totals[place]) << 32 | entry
                if (
                    0 <= key < heap[0]
                    and codes[0, entry] != codes[0, query]
                    and codes[scope, entry] != codes[scope, query]
                ):
                    _replace_top(heap, key)
        to_beat = max(to_beat, heap[0] >> 32)
    return min(to_beat, MISSING - 1)


@subkernel
def _replace_top(heap: np.ndarray, key: int) -> None:
    parent, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap):
            child += heap[child + 1] > heap[child]
        if heap[child] <= key:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = key
