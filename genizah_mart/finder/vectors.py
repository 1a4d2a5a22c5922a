"""Sparse vectors, and kernels for their cosines."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from genizah_mart.learning.kernels import in_place, kernel

# The most entries that may share a term of an inverse index.
MAX_POSTINGS = 1500


class Vectors(NamedTuple):
    """A sparse matrix by rows. Unsigned indices spare the kernels a test for wraparound."""

    starts: np.ndarray
    terms: np.ndarray
    weights: np.ndarray
    n_terms: int

    @classmethod
    def of(cls, matrix: sparse.sparray) -> "Vectors":
        rows = sparse.csr_array(matrix)
        starts, terms = rows.indptr.astype(np.int64), rows.indices.astype(np.uint32)
        return cls(starts, terms, rows.data.astype(np.float32), int(rows.shape[1]))

    def matrix(self) -> sparse.csr_array:
        shape = len(self.starts) - 1, self.n_terms
        return sparse.csr_array((self.weights, self.terms.astype(np.int64), self.starts), shape)

    def scaled(self, factor: float) -> "Vectors":
        return self._replace(weights=self.weights * np.float32(factor))

    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def keeping(self, terms: np.ndarray, rows: np.ndarray | None = None) -> "Vectors":
        """With values only for the marked terms and, if any are given, in the marked rows."""
        rows = np.ones(len(self.starts) - 1, bool) if rows is None else rows
        starts, kept, weights = _kept(self, np.array(terms), np.array(rows))
        return Vectors(starts, kept, weights, self.n_terms)

    def terms_in(self, rows: np.ndarray) -> np.ndarray:
        """Marks the terms that any of these rows has. No others add to their products."""
        is_asked = np.zeros(len(self.starts) - 1, bool)
        is_asked[rows] = True
        return _frequencies(self, is_asked) > 0


def without_common_terms(vectors: Vectors, is_counted: np.ndarray) -> Vectors:
    """What is left for an inverse index, so that a query's work stops growing with the gallery."""
    return vectors.keeping(_frequencies(vectors, is_counted) <= MAX_POSTINGS)


def side_by_side(parts: list[Vectors]) -> Vectors:
    starts = np.sum([part.starts for part in parts], axis=0)
    terms, weights = np.empty(starts[-1], np.uint32), np.empty(starts[-1], np.float32)
    ends, n_terms = starts[:-1].copy(), 0
    for part in parts:
        _extend_rows(Vectors(ends, terms, weights, n_terms), part)
        n_terms += part.n_terms
    return Vectors(starts, terms, weights, n_terms)


@in_place
def _extend_rows(whole: Vectors, part: Vectors) -> None:
    """Here `whole.starts` are where the rows end so far, and they move on."""
    for row in range(len(whole.starts)):
        at = whole.starts[row]
        for k in range(part.starts[row], part.starts[row + 1]):
            whole.terms[at], whole.weights[at] = part.terms[k] + whole.n_terms, part.weights[k]
            at += 1
        whole.starts[row] = at


@kernel
def _frequencies(vectors: Vectors, is_counted: np.ndarray) -> np.ndarray:
    """How many of the counted rows have each term."""
    counts = np.zeros(vectors.n_terms, np.int32)
    for row in range(len(is_counted)):
        if is_counted[row]:
            for k in range(vectors.starts[row], vectors.starts[row + 1]):
                counts[vectors.terms[k]] += 1
    return counts


@kernel
def _kept(vectors: Vectors, terms: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, ...]:
    # Pages that are never written take no memory.
    starts, n, room = np.zeros(len(rows) + 1, np.int64), 0, len(vectors.terms)
    kept, weights = np.empty(room, np.uint32), np.empty(room, np.float32)
    for row in range(len(rows)):
        if rows[row]:
            for k in range(vectors.starts[row], vectors.starts[row + 1]):
                kept[n], weights[n] = vectors.terms[k], vectors.weights[k]
                n += terms[vectors.terms[k]]
        starts[row + 1] = n
    return starts, kept[:n], weights[:n]


@kernel(fastmath=True)
def cosines(vectors: Vectors, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The dot product of each pair of rows. It is quickest where `first` has long runs."""
    starts, terms, weights, n_terms = vectors
    dense = np.zeros(n_terms, np.float32)
    products = np.empty(len(first), np.float32)
    for pair in range(len(first)):
        a, b = first[pair], second[pair]
        if pair == 0 or a != first[pair - 1]:
            for k in range(starts[a], starts[a + 1]):
                dense[terms[k]] = weights[k]
        total = np.float32(0)
        for k in range(np.uint64(starts[b]), np.uint64(starts[b + 1])):
            total += dense[terms[k]] * weights[k]
        products[pair] = total
        if pair + 1 == len(first) or a != first[pair + 1]:
            for k in range(starts[a], starts[a + 1]):
                dense[terms[k]] = 0
    return products


@kernel
def highest_cosines(vectors: Vectors, by_term: Vectors, rows: np.ndarray, n: int) -> np.ndarray:
    """The `n` highest dot products of each of `rows` with another row, highest first.

    It visits only the rows that share a term, so its time does not grow with the others.
    """
    highest = np.zeros((len(rows), n), np.float32)
    products = np.zeros(by_term.n_terms, np.float32)
    touched = np.empty(by_term.n_terms + 1, np.uint32)
    for index, row in enumerate(rows):
        n_touched = np.uint64(0)
        for k in range(vectors.starts[row], vectors.starts[row + 1]):
            term, weight = vectors.terms[k], vectors.weights[k]
            for m in range(np.uint64(by_term.starts[term]), np.uint64(by_term.starts[term + 1])):
                other = by_term.terms[m]
                touched[n_touched] = other
                n_touched += np.uint64(products[other] == 0)
                products[other] += weight * by_term.weights[m]
        products[row] = 0
        best, lowest = highest[index], np.float32(0)
        for other in touched[:n_touched]:
            product, products[other] = products[other], 0
            if product > lowest:
                place = n - 1
                while place > 0 and best[place - 1] < product:
                    best[place] = best[place - 1]
                    place -= 1
                best[place] = product
                lowest = best[n - 1]
    return highest


@kernel
def count_above(highest: np.ndarray, rows: np.ndarray, products: np.ndarray) -> np.ndarray:
    """How many of each row's `highest` products equal or beat the given one."""
    counts = np.zeros(len(rows), np.float32)
    for pair in range(len(rows)):
        best, least, count = highest[rows[pair]], products[pair], np.int32(0)
        for place in range(len(best)):
            count += best[place] >= least
        counts[pair] = count
    return counts


@kernel
def first_shared(vectors: Vectors, first: np.ndarray, second: np.ndarray, n: int) -> np.ndarray:
    """The `n` lowest terms that each pair of rows shares, and -1 for want of more."""
    starts, terms = vectors.starts, vectors.terms
    shared = np.full((len(first), n), -1, np.int32)
    for pair in range(len(first)):
        i, j, found = starts[first[pair]], starts[second[pair]], 0
        while i < starts[first[pair] + 1] and j < starts[second[pair] + 1] and found < n:
            a, b = terms[i], terms[j]
            if a == b:
                shared[pair, found] = a
                found += 1
            i += a <= b
            j += b <= a
    return shared
