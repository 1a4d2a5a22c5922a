import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmarks.weka import EXAMPLE_SETS
from genizah_mart.selectors import InfoGainSelector, ReliefFSelector


@parametrize_with_checks(
    [ReliefFSelector(k=2)],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{kind}_data": "A row's copies would be its neighbours."
        for kind in ("dense", "sparse")
    },
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", EXAMPLE_SETS)
def test_scores_are_wekas(weka, name):
    theirs = weka.scores("ReliefF", weka.path(name))
    decimals = max(len(np.format_float_positional(score).partition(".")[2]) for score in theirs)
    ours = ReliefFSelector().fit(*weka.example(name)).scores_
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=0.51 * 10.0**-decimals)


@pytest.mark.parametrize("n_samples", [None, 100])
def test_it_finds_features_that_matter_only_together(n_samples):
    X = np.random.default_rng(0).normal(size=(600, 8))
    y = X[:, 2] * X[:, 5] > 0
    assert not InfoGainSelector().fit(X, y).scores_.any()
    relief = ReliefFSelector(2, n_samples=n_samples, cv=3, n_jobs=2).fit(X, y)
    assert relief.get_support(indices=True).tolist() == [2, 5]
    assert relief.mean_rank_[[2, 5]].sum() == pytest.approx(3)
    alone = ReliefFSelector(n_samples=n_samples, n_jobs=1).fit(X, y)
    assert alone.scores_.tolist() == relief.scores_.tolist()
