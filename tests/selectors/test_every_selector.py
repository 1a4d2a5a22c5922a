"""What the selectors share: sparse input, weights, sizes, features that stay, and output."""

import itertools
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import KFold

from genizah_mart.classifiers import C45Classifier, RipperClassifier
from genizah_mart.selectors import (
    AdaBoostGASelector,
    CfsSelector,
    ChiSquaredSelector,
    GainRatioSelector,
    InfoGainSelector,
    ReliefFSelector,
    SubsetScorer,
    WrapperSelector,
)
from genizah_mart.selectors.search import SEARCHES, run_search
from tests.classifiers.tables import mixed_table

OF_THREE = [
    InfoGainSelector(3),
    ReliefFSelector(3),
    CfsSelector(n_features_to_select=3),
    WrapperSelector(search="greedy", n_features_to_select=3, cv=2),
    AdaBoostGASelector(3, population_size=10, n_generations=5),
]
every = pytest.mark.parametrize("selector", OF_THREE, ids=lambda each: type(each).__name__)


def mostly_zeros(n_rows=300, n_columns=8):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_columns)) * (rng.random((n_rows, n_columns)) < 0.4)
    X[:, 6], X[:, 7] = 0, np.abs(X[:, 7])
    return X, (X[:, 0] + X[:, 7] > 0.3).astype(int) + (X[:, 3] < -0.2)


@every
def test_sparse_input_gives_the_same_choice_and_stays_sparse(selector):
    X, y = mostly_zeros()
    dense, thin = clone(selector).fit(X, y), clone(selector).fit(sparse.csr_array(X), y)
    chosen = thin.transform(sparse.csr_array(X))
    np.testing.assert_array_equal(chosen.toarray(), dense.transform(X))
    np.testing.assert_allclose(getattr(thin, "scores_", 0), getattr(dense, "scores_", 0), atol=1e-9)


def test_sparse_folds_with_weights_and_missing_values_score_as_dense_ones():
    X, y = mostly_zeros()
    X[::7, 0], weights = np.nan, np.random.default_rng(0).uniform(0, 2, len(y))
    dense, thin = (
        GainRatioSelector(cv=3).fit(each, y, sample_weight=weights).mean_score_
        for each in (X, sparse.csc_matrix(X))
    )
    assert dense[0] > 0
    np.testing.assert_allclose(thin, dense)


@pytest.mark.parametrize("selector", [ChiSquaredSelector(1), CfsSelector()])
def test_a_large_sparse_matrix_is_never_made_dense(selector):
    X = sparse.random_array((20_000, 5_000), density=1e-3, rng=0, format="csc")
    y = np.arange(20_000) % 2
    X = sparse.hstack([X, y[:, None] * 1.0])
    clone(selector).fit(X.tocsr()[:50], y[:50])  # Loads the kernels.
    tracemalloc.start()
    chosen = clone(selector).fit(X, y).get_support(indices=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 5_000 in chosen and peak < 40e6  # As one byte a cell, it would take 100 MB.


@pytest.mark.parametrize("kind", [ChiSquaredSelector, CfsSelector])
def test_weights_count_as_copies_of_rows(kind):
    X, y = mixed_table(300, n_classes=3, missing=0.1)
    weights = np.random.default_rng(0).integers(4, size=300)
    copies = np.arange(300).repeat(weights)
    weighted, repeated = kind().fit(X, y, sample_weight=weights), kind().fit(X[copies], y[copies])
    np.testing.assert_allclose(weighted.scores_, repeated.scores_)
    assert weighted.support_.tolist() == repeated.support_.tolist()
    nearly = kind().fit(X, y, sample_weight=weights * (1 + 1e-12))
    np.testing.assert_allclose(nearly.scores_, repeated.scores_, rtol=1e-6)


@every
def test_weights_decide_which_rows_features_are_chosen_for(selector):
    X = np.random.default_rng(0).normal(size=(1600, 12))
    is_even = np.arange(1600) % 2 == 0
    y = np.where(is_even, X[:, :3].sum(axis=1), X[:, 9:].sum(axis=1)) > 0
    for heavy, columns in (is_even, slice(3)), (~is_even, slice(9, 12)):
        support = clone(selector).fit(X, y, sample_weight=0.001 + heavy).support_
        assert support[columns].sum() >= 2


@pytest.mark.parametrize("kind", [C45Classifier, RipperClassifier])
def test_the_wrappers_quick_folds_heed_weights_and_limits(kind):
    X, y = mixed_table(300, missing=0.05)
    limit = {"max_depth": 2} if kind is C45Classifier else {"max_rules": 2}
    settings = {"class_weight": {"class 0": 3}} | limit
    weights = np.random.default_rng(0).uniform(0.2, 2, 300)
    subsets = np.random.default_rng(0).random((5, 6)) < 0.7
    quick, plain = (
        SubsetScorer(each(**settings), X, y, cv=2, sample_weight=weights)(subsets)
        for each in (kind, type("Subclass", (kind,), {}))
    )
    np.testing.assert_allclose(quick, plain)


@every
@pytest.mark.parametrize("keep", [["noise"], [5], [False] * 5 + [True]])
def test_features_that_must_stay_count_toward_the_number(selector, keep):
    X, y = mixed_table(300)
    chosen = clone(selector).set_params(keep=keep).fit(X, y).get_feature_names_out()
    assert "noise" in chosen and 2 <= len(chosen) <= 3


@every
@pytest.mark.parametrize(("keep", "words"), [(["nose"], "'nose'"), ([0, 1, 2, 3], "only 3")])
def test_features_that_cannot_stay_are_refused(selector, keep, words):
    with pytest.raises(ValueError, match=words):
        clone(selector).set_params(keep=keep).fit(*mixed_table(30))


def test_a_search_weighs_others_beside_the_features_that_stay():
    X, y = mostly_zeros()
    X[:, 1] = y
    selector = WrapperSelector(keep=[1], cv=2).fit(X, y)
    assert selector.get_support(indices=True).tolist() == [1] and selector.merit_ == 1
    assert selector.history_.subsets[:, 1].all()


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_a_search_returns_the_wanted_number_even_where_that_scores_less(search, direction):
    worth = np.array([3, -1, -4, 2, -2, -5, -3.0])
    for size in range(1, 8):
        found = run_search(search, lambda m: m @ worth, 7, direction=direction, size=size)
        assert found.support.sum() == size
        assert found.merit == np.sort(worth)[-size:].sum()
        assert len(np.unique(found.subsets, axis=0)) == len(found.merits)


def test_floating_search_drops_a_feature_that_greedy_search_is_stuck_with():
    def score(masks):
        return masks @ [3, 2, 2, 1.5, 0.1] + 4 * masks[:, 1:4].all(axis=1)

    def chosen(search, **options):
        return np.flatnonzero(run_search(search, score, 5, **options).support).tolist()

    def penalised(masks):
        return (
            score(masks) - 3 * np.maximum(masks.sum(axis=1) - 3, 0) ** 2 - masks[:, 0] * masks[:, 3]
        )

    best = max(
        map(list, itertools.product([0, 1], repeat=5)), key=lambda m: penalised(np.array([m]))
    )
    assert chosen("greedy", size=3) == [0, 1, 2] and chosen("exhaustive", size=3) == [1, 2, 3]
    assert run_search("floating", penalised, 5).support.tolist() == best == [0, 1, 1, 1, 0]
    assert run_search("greedy", penalised, 5).support[0]


def test_chi_squared_p_values_are_scipys():
    X, y = mixed_table(200, n_classes=3)
    selector = ChiSquaredSelector().fit(X, y)
    for j in 2, 3:  # One has a level that no row has.
        expected = chi2_contingency(pd.crosstab(X[:, j].to_numpy(), y.to_numpy()), False).pvalue
        assert selector.pvalues_[j] == pytest.approx(expected)
    assert selector.pvalues_[5] == 1


def test_set_output_keeps_the_types_of_a_mixed_frame():
    X, y = mixed_table(60)
    as_pandas = clone(InfoGainSelector().set_output(transform="pandas")).fit_transform(X, y)
    pd.testing.assert_frame_equal(as_pandas, X.to_pandas())
    with config_context(transform_output="polars"):
        back = InfoGainSelector().fit_transform(as_pandas, y)
    assert back.drop('the "ink"').equals(X.drop('the "ink"')) and back[:, 2].dtype == pl.Categorical


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scoring", ["roc_auc", "neg_log_loss"])
def test_a_fold_that_lacks_a_class_is_named(scoring):
    X, _ = mixed_table(60)
    y = pl.Series("kind", ["rare"] * 3 + ["usual"] * 57)
    with pytest.raises(ValueError, match="training rows of fold 1 lack class 'rare' of 'kind'"):
        WrapperSelector(scoring=scoring, cv=KFold(3)).fit(X, y)


@pytest.mark.parametrize("make", [pd.DataFrame, lambda rows: np.array(rows, object)])
def test_a_column_has_one_kind_in_every_fold(make):
    rows = [[doors, 0.5] for doors in [2, 3, 4] * 9 + ["5more"] * 3]
    selector = WrapperSelector(cv=KFold(3)).fit(make(rows), [row[0] == 3 for row in rows])
    assert selector.support_.tolist() == [True, False]


@every
def test_a_failed_fit_leaves_no_old_choice(selector):
    X, y = mostly_zeros()
    selector = clone(selector).fit(X, y)
    with pytest.raises(ValueError, match="inconsistent numbers"):
        selector.fit(X[:, :4], y[:5])
    with pytest.raises(NotFittedError):
        selector.transform(X[:, :4])


def test_a_fit_without_folds_drops_the_figures_of_earlier_folds():
    selector = InfoGainSelector(cv=3).fit(*mostly_zeros())
    assert not hasattr(selector.set_params(cv=None).fit(*mostly_zeros()), "mean_rank_")
