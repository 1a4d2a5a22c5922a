"""The description length, in bits, of one class's rules and of their errors (Quinlan, 1995)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.classifiers.ripper.table import Floats, Rows
from genizah_mart.learning.kernels import in_place, subkernel


class Coding(NamedTuple):
    """What the lengths depend on, besides the rules."""

    n_conditions: float  # How many there are to choose from.
    positive: float  # The weight of the class's rows.
    negative: float  # The weight of the others.
    false_positive_share: float  # The share of errors that are expected to be false positives.


@subkernel
def _subset_bits(size: float, chosen: float, chance: float) -> float:
    """The bits that pick out `chosen` of `size` things, each expected with `chance`."""
    chance = min(max(chance, 1e-15), 1 - 1e-15)
    return -chosen * np.log2(chance) - (size - chosen) * np.log2(1 - chance)


@in_place
def rule_bits(coding: Coding, size: int) -> float:
    """The bits of a rule's size and conditions, halved because conditions are redundant."""
    if size == 0:
        return 0.0
    size_bits = np.log2(size) + (2 * np.log2(np.log2(size)) if size > 1 else 0.0)
    return (size_bits + _subset_bits(coding.n_conditions, size, size / coding.n_conditions)) / 2


@in_place
def error_bits(coding: Coding, true_positive: float, false_positive: float) -> float:
    """The bits that name the errors among the covered rows and among the others."""
    total, false_negative = coding.positive + coding.negative, coding.positive - true_positive
    inside = true_positive + false_positive
    outside, errors = total - inside, false_positive + false_negative
    # The larger side is coded by its expected errors, and the smaller by those that remain.
    if inside > outside:
        chance_inside = coding.false_positive_share * errors / inside
        chance_outside = false_negative / outside if outside > 0 else 0.0
    else:
        chance_inside = false_positive / inside if inside > 0 else 0.0
        chance_outside = (1 - coding.false_positive_share) * errors / outside
    return (
        np.log2(total + 1)
        + _subset_bits(inside, false_positive, chance_inside)
        + _subset_bits(outside, false_negative, chance_outside)
    )


def shorten(
    coding: Coding,
    signed_weights: Floats,
    rows: Rows,
    n_rows: NDArray[np.int64],
    sizes: NDArray[np.int64],
    n_fixed: int,
) -> tuple[float, NDArray[np.bool_]]:
    """Drop rules that lengthen the description, from the last back to the first `n_fixed`.

    `rows` lists the `n_rows` rows that each rule covers, and negatives have negative weights.
    A rule is judged by the rows that it decides, as if no later rule could take them over.
    Returns the length, and which rules stay.
    """
    decided = np.zeros(len(signed_weights), np.bool_)
    (right, wrong), kept = np.zeros((2, len(sizes))), np.ones(len(sizes), np.bool_)
    room = decided, right, wrong, kept
    return _shorten(coding, signed_weights, rows, n_rows, sizes, n_fixed, room), kept


@in_place
def _shorten(
    coding: Coding,
    signed_weights: Floats,
    rows: Rows,
    n_rows: NDArray[np.int64],
    sizes: NDArray[np.int64],
    n_fixed: int,
    room: tuple[NDArray[np.bool_], Floats, Floats, NDArray[np.bool_]],
) -> float:
    decided, right, wrong, kept = room
    p, n, start = 0.0, 0.0, 0
    for r in range(len(sizes)):
        for row in rows[start : start + n_rows[r]]:
            weight = signed_weights[row] * (not decided[row])
            right[r] += max(weight, 0.0)
            wrong[r] += max(-weight, 0.0)
            decided[row] = True
        p, n, start = p + right[r], n + wrong[r], start + n_rows[r]
    bits = 0.0
    for r in range(len(sizes) - 1, -1, -1):
        cost, without = rule_bits(coding, sizes[r]), error_bits(coding, p - right[r], n - wrong[r])
        if r >= n_fixed and without <= cost + error_bits(coding, p, n):
            kept[r], p, n = False, p - right[r], n - wrong[r]
        else:
            bits += cost
    return bits + error_bits(coding, p, n)
