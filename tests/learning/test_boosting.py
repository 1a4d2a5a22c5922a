"""Oblivious trees, against plain Python and scikit-learn's boosting."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss

from genizah_mart.learning.boosting import boost


def sigmoid(odds):
    return 1 / (1 + np.exp(-odds))


def sample(rng, n):
    """The label needs two features together, and a missing value is below all others."""
    x = rng.normal(size=(6, n)).astype(np.float32)
    x[2, rng.random(n) < 0.3] = np.nan
    odds = 3 * ((x[0] > 0) ^ (x[1] > 0.5)) - 1.5 + x[3] - 2 * np.isnan(x[2])
    return x, rng.random(n) < sigmoid(odds)


def fitted(x, y, n_trees):
    def derivatives(odds):
        return sigmoid(odds) - y, sigmoid(odds) * sigmoid(-odds)

    everything, rng = np.ones(len(y), bool), np.random.default_rng(1)
    return boost(x, np.zeros(len(y)), derivatives, everything, n_trees, 1.0, rng)


def test_a_prediction_is_the_sum_of_the_leaves_that_a_row_reaches():
    x, y = sample(np.random.default_rng(0), 2100)
    trees = fitted(x, y, 5)
    expected = [
        sum(
            leaves[int("".join(str(int(above)) for above in row[features] > thresholds), 2)]
            for features, thresholds, leaves in zip(*trees, strict=True)
        )
        for row in x.T
    ]
    np.testing.assert_allclose(trees.predict(x), expected, atol=1e-5)


def test_new_rows_are_predicted_as_well_as_by_scikit_learn():
    rng = np.random.default_rng(0)
    (x, y), (new, truth) = sample(rng, 4000), sample(rng, 4000)
    peer = HistGradientBoostingClassifier(max_depth=4, random_state=0).fit(x.T, y)
    ours = log_loss(truth, sigmoid(fitted(x, y, 200).predict(new)))
    assert ours < log_loss(truth, peer.predict_proba(new.T)[:, 1]) + 0.02
