"""Each query's most alike items in each scope, for families that propose their own neighbours."""

import numpy as np

from genizah_mart.finder.evidence.family import Pairs
from genizah_mart.finder.vectors import Vectors
from genizah_mart.learning.kernels import kernel, subkernel


def nearest_sparse(
    vectors: Vectors, by_term: Vectors, queries: np.ndarray, scopes: np.ndarray, n: int
) -> Pairs:
    """The `n` highest positive dot products. `by_term` is the transpose of the items' vectors."""
    return as_pairs(queries, _highest_sparse(vectors, by_term, queries, scopes, n))


def as_pairs(queries: np.ndarray, found: np.ndarray) -> Pairs:
    """Each query with each distinct item that was found for it in any scope. -1 is no item."""
    found = np.sort(found.reshape(len(queries), found.shape[1] * found.shape[2]))
    fresh = np.diff(found, prepend=-1) != 0
    return np.repeat(queries, fresh.sum(axis=1)), found[fresh]


@kernel
def _highest_sparse(
    vectors: Vectors, by_term: Vectors, queries: np.ndarray, scopes: np.ndarray, n: int
) -> np.ndarray:
    found = np.full((len(queries), len(scopes), n), -1, np.int32)
    values, products = np.empty(n, np.float32), np.empty(by_term.n_terms, np.float32)
    for index, query in enumerate(queries):
        products[:] = 0
        for k in range(vectors.starts[query], vectors.starts[query + 1]):
            term, weight = vectors.terms[k], vectors.weights[k]
            for m in range(np.uint64(by_term.starts[term]), np.uint64(by_term.starts[term + 1])):
                products[by_term.terms[m]] += weight * by_term.weights[m]
        for scope in range(len(scopes)):
            _keep_highest(found[index, scope], values, products, scopes, scope, query)
    return found


@subkernel
def _keep_highest(
    best: np.ndarray,
    values: np.ndarray,
    likeness: np.ndarray,
    scopes: np.ndarray,
    scope: int,
    query: int,
) -> None:
    """Insert into `best`, which stays sorted. Ties go to the lower item."""
    for place in range(len(values)):
        values[place] = 0
    lowest = np.float32(0)
    for item in range(len(likeness)):
        value = likeness[item]
        if (
            value > lowest
            and scopes[0, item] != scopes[0, query]
            and scopes[scope, item] != scopes[scope, query]
        ):
            place = len(best) - 1
            while place > 0 and values[place - 1] < value:
                best[place], values[place] = best[place - 1], values[place - 1]
                place -= 1
            best[place], values[place] = item, value
            lowest = values[-1]
