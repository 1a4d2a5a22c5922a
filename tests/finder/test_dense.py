import numpy as np
import pytest

from benchmarks.bench_signatures import simulated_signatures
from genizah_mart.finder.dense import highest_rows, shortened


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
