import numpy as np
import pytest
from scipy.sparse import csr_array

from benchmarks.bench_signatures import simulated_signatures
from genizah_mart.finder.dense import highest_rows, shortened
from genizah_mart.finder.neighbours import as_pairs, nearest_sparse
from genizah_mart.finder.vectors import Vectors


@pytest.mark.parametrize(("n_rows", "n_queries"), [(3, 3), (700, 600), (1300, 5)])
def test_the_highest_products_in_each_scope_are_those_of_a_full_sort(n_rows, n_queries):
    rng = np.random.default_rng(n_rows)
    vectors = rng.integers(-3, 4, (n_rows, 16)).astype(np.float32)  # With many ties.
    scopes = np.array([np.arange(n_rows) // 2, rng.random(n_rows) < 0.01], np.int32)
    queries = rng.permutation(n_rows)[:n_queries]
    found = highest_rows(vectors, queries, scopes, 10)
    for query, by_scope in zip(queries, found, strict=True):
        order = np.argsort(-(vectors @ vectors[query]), kind="stable")
        for codes, rows in zip(scopes, by_scope, strict=True):
            allowed = (codes != codes[query]) & (scopes[0] != scopes[0, query])
            assert rows[rows >= 0].tolist() == order[allowed[order]][:10].tolist()


def test_sparse_vectors_have_the_same_neighbours_but_for_those_with_nothing_in_common():
    rng = np.random.default_rng(0)
    dense = (rng.integers(1, 4, (80, 40)) * (rng.random((80, 40)) < 0.05)).astype(np.float32)
    scopes, queries = np.array([np.arange(80) // 2, np.arange(80) % 3], np.int32), np.arange(30)
    first, second = as_pairs(queries, highest_rows(dense, queries, scopes, 5))
    is_alike = (dense[first] * dense[second]).any(axis=1)
    vectors, by_term = (Vectors.of(csr_array(each)) for each in (dense, dense.T))
    found = nearest_sparse(vectors, by_term, queries, scopes, 5)
    assert np.array_equal(found, (first[is_alike], second[is_alike])) and not is_alike.all()


@pytest.mark.parametrize("is_even", [False, True])
def test_vectors_are_shortened_only_as_far_as_keeps_their_neighbours(is_even):
    rng = np.random.default_rng(0)
    vectors = simulated_signatures(20_000, rng)
    if is_even:
        vectors = rng.standard_normal(vectors.shape, np.float32)
    short, alone = shortened(vectors), np.arange(len(vectors), dtype=np.int32)[None]
    exact, near = (
        highest_rows(each, np.arange(50), alone, n) for each, n in ((vectors, 20), (short, 50))
    )
    assert np.mean([np.isin(*rows) for rows in zip(exact, near, strict=True)]) > 0.97
    assert (short.shape[1] > 64) == is_even
