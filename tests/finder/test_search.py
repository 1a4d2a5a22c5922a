import numpy as np
import polars as pl
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from benchmarks.bench_finder import retrieval_recall
from genizah_mart.finder.evaluation.thesis import thesis_features
from genizah_mart.finder.evidence.bags import Bag
from genizah_mart.finder.ranking.ranker import Ranker
from genizah_mart.finder.retrieval.search import (
    CAPS,
    KEY_KNEE,
    MISSING,
    Barred,
    Costs,
    make_leaves,
    nearest,
)
from genizah_mart.finder.training.steps import train
from genizah_mart.finder.vectors import Vectors, highest_cosines
from genizah_mart.mart.storage.reading import connect
from tests.finder.invented import inputs


@pytest.mark.parametrize("n", [3, 128, 129, 3000])
def test_the_pruned_search_equals_comparing_every_pair(n):
    rng = np.random.default_rng(n)
    columns = rng.integers(0, [[300], [100], [4], [60_000]], (4, n))
    columns[rng.random(columns.shape) < 0.03] = MISSING
    slopes = np.array(
        [[-20, 10, 10, 900], [30, 0, 5, 0], [50, 0, 0, 2000], [0, 0, 2, 10]], np.int32
    )
    handicaps = rng.choice([0, 300], n).astype(np.uint16)
    # Products in sixteenths and slopes in sixteens, so that no cost is rounded.
    keys = (rng.random((n, 200)) < 0.01) * rng.choice([0.25, 0.5], (n, 200))
    by_keys = Vectors.of(sparse.csr_array(keys)), np.array([1600, 3200], np.float32)
    costs = Costs(columns.astype(np.uint16), slopes, handicaps, *by_keys)
    codes = np.array([np.arange(n) // 2, columns[2] == 0, rng.integers(0, 3, n)], np.int32)
    queries, leaves = np.arange(min(n, 60), dtype=np.int32), make_leaves(costs, np.arange(n))

    found = nearest(costs, leaves, Barred.of(codes, leaves), queries, 10)

    for query in queries:
        point, product = columns[:, [query]], keys @ keys[query]
        cost = sum(np.minimum(abs(columns - point), c) * slopes[:, [k]] for k, c in enumerate(CAPS))
        cost = np.where(columns == MISSING, slopes[:, [3]], cost) * (point != MISSING)
        unlike = 1600 * (1 - product.clip(max=1)) + 3200 * (1 - (product / KEY_KNEE).clip(max=1))
        order = np.argsort(cost.sum(axis=0) + handicaps + unlike.round(), kind="stable")
        for scope in range(3):
            allowed = (codes[[0, scope]] != codes[[0, scope], query][:, None]).all(axis=0)
            assert set(found[query, scope]) - {-1} == set(order[allowed[order]][:10])


def test_cosines_equal_scikit_learns():
    rng = np.random.default_rng(0)
    rows, terms = rng.integers(0, 40, 400), rng.integers(0, 50, 400)
    counts = sparse.csr_matrix((np.ones(400), (rows, terms)), (40, 50))
    expected = TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray()
    expected = expected @ expected.T
    bag = Bag.of(pl.DataFrame({"row": rows, "term": terms.astype(str)}), np.ones(40, bool))
    a, b = np.divmod(np.arange(1600, dtype=np.int32), 40)
    assert bag.likeness(a, b) == pytest.approx(expected.ravel(), abs=1e-5)
    again = bag.with_rows(pl.DataFrame({"row": 0, "term": terms[rows == 7].astype(str)}), 1)
    assert again.likeness(a[:40] + 40, b[:40]) == pytest.approx(expected[7], abs=1e-5)
    np.fill_diagonal(expected, 0)
    highest = highest_cosines(bag.vectors, Vectors.of(bag.vectors.matrix().T), b[:40], 5)
    assert highest == pytest.approx(-np.sort(-expected)[:, :5], abs=1e-5)


def test_retrieval_keeps_what_exhaustive_scoring_ranks_first(synthetic_mart):
    corpus, knowledge = inputs(synthetic_mart)
    ranker = Ranker.of(train(corpus, knowledge, seed=1), corpus, knowledge)
    assert retrieval_recall(ranker, np.arange(15)) >= 0.95


def test_the_thesiss_tree_is_asked_about_the_features_that_it_learnt(synthetic_mart):
    with connect(synthetic_mart) as connection:
        images = connection.sql("select 'gallery' as derivation, * from image_measurements").pl()
        pairs = connection.table("pairs").pl()
    ids = images["image_id"]
    a, b = (pairs[f"image_id_{n}"].replace_strict(ids, range(len(ids))).to_numpy() for n in "12")
    features = thesis_features(images.with_row_index("image_key"), a, b)
    assert features.width == 14
    assert features.equals(pairs.select(features.columns))
