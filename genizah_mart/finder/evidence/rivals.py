"""A likeness means more where neither entry has many others that are as like it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genizah_mart.finder.evidence.family import Term
from genizah_mart.finder.vectors import Vectors, count_above, highest_cosines
from genizah_mart.learning.threads import thread_map

_N_KEPT = 32
_N_USUAL = 10
# Keeps a ratio to the rivals' likeness in bounds where there are no rivals.
_LEAST = 0.05
_STEPS = 255


@dataclass
class Rivals:
    """Each entry's highest products with the counted entries, highest first, in 255ths."""

    highest: np.ndarray

    @classmethod
    def of(cls, vectors: Vectors, is_counted: np.ndarray, entries: np.ndarray) -> "Rivals":
        """Those of some `entries`. The rows of the others are 0."""
        highest = np.zeros((len(is_counted), _N_KEPT), np.uint8)
        if not len(entries):
            return cls(highest)
        counted = vectors.keeping(vectors.terms_in(entries), is_counted)
        by_term = Vectors.of(counted.matrix().T)
        found = thread_map(
            lambda some: highest_cosines(vectors, by_term, some, _N_KEPT),
            np.array_split(entries.astype(np.int32), 8),
        )
        highest[entries] = _in_steps(np.concatenate(found))
        return cls(highest)

    @cached_property
    def _usual(self) -> np.ndarray:
        return self.highest[:, :_N_USUAL].mean(axis=1, dtype=np.float32) / _STEPS + _LEAST

    def terms(self, a: np.ndarray, b: np.ndarray, product: np.ndarray) -> list[Term]:
        terms, steps = [], _in_steps(product)
        for side, rows in ("fragment", a), ("candidate", b):
            terms += [
                Term(f"beside the {side}'s usual best", product / self._usual.take(rows), 0.5),
                Term(
                    f"the {side}'s rivals", np.log1p(count_above(self.highest, rows, steps)), -0.2
                ),
            ]
        return terms

    def with_last(self, vectors: Vectors, is_counted: np.ndarray) -> "Rivals":
        """With those of one more entry, which is not counted."""
        added = Rivals.of(vectors, is_counted, np.array([len(self.highest)]))
        return Rivals(np.concatenate([self.highest, added.highest[-1:]]))


def _in_steps(products: np.ndarray) -> np.ndarray:
    return (np.minimum(products, 1) * _STEPS + 0.5).astype(np.uint8)
