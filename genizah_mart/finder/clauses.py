"""Columns of clauses. Few are distinct, so each is worded once, and the rest is done on numbers."""

import numpy as np
import polars as pl

from genizah_mart.learning.kernels import kernel

# Multiplying by this odd number, 2**64 over the golden ratio, spreads keys over the high bits.
SCATTER = np.uint64(0x9E3779B97F4A7C15)


def picked(words: pl.Series, places: np.ndarray) -> pl.Series:
    """`words[places]`, as categories."""
    return words.cast(pl.Categorical)[places.astype(np.uint32, copy=False)]


def distinct_rows(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row of these 32-bit columns first comes, and each row's place in that."""
    return _distinct_rows(np.column_stack([column.view(np.uint32) for column in columns]))


@kernel
def _distinct_rows(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By a hash table with linear probing, which is ten times as quick as sorting."""
    bits = int(np.log2(len(rows) + 1)) + 2
    slots, n = np.full(2**bits, -1, np.int32), 0
    firsts, places = np.empty(len(rows), np.uint32), np.empty(len(rows), np.uint32)
    for row in range(len(rows)):
        key = np.uint64(0)
        for column in range(rows.shape[1]):
            key = (key + np.uint64(rows[row, column])) * SCATTER
        slot = np.int64(key >> np.uint64(64 - bits))
        while slots[slot] >= 0:
            is_same = True
            for column in range(rows.shape[1]):
                is_same &= rows[firsts[slots[slot]], column] == rows[row, column]
            if is_same:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], firsts[n], n = n, row, n + 1
        places[row] = slots[slot]
    return firsts[:n], places
