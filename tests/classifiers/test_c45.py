"""C4.5 through its public interface."""

import pickle
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from genizah_mart.classifiers import C45Classifier
from tests.classifiers.tables import mixed_table


@parametrize_with_checks([C45Classifier()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@given(seed=st.integers(0, 10_000), n_classes=st.integers(2, 4), weighted=st.booleans())
def test_first_cut_is_the_best_of_all_cuts(seed, n_classes, weighted):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.integers(0, 60, 600)).astype(float)
    y = np.where(rng.random(600) < 0.4, rng.integers(0, n_classes, 600), x > rng.integers(18, 42))
    weights = rng.uniform(0.5, 2, 600) if weighted else np.ones(600)

    def cost(rows):
        return weights[rows].sum() * entropy(np.bincount(y[rows], weights[rows]))

    cuts = [t for t in np.unique(x) if min(weights[x <= t].sum(), weights[x > t].sum()) >= 25]
    costs = {t: cost(x <= t) + cost(x > t) for t in cuts}
    model = C45Classifier(pruning=None, min_samples_leaf=25).fit(x[:, None], y, weights)
    assert costs[model.tree_.value[0]] == pytest.approx(min(costs.values()), abs=1e-3)


@given(seed=st.integers(0, 10_000), n_classes=st.integers(2, 4), missing=st.sampled_from([0, 0.2]))
def test_weights_count_as_repeated_rows(seed, n_classes, missing):
    X, y = mixed_table(300, n_classes, missing, seed)
    weights = np.random.default_rng(seed).integers(0, 4, 300)
    rows = np.repeat(np.arange(300), weights)
    weighted, repeated = C45Classifier().fit(X, y, weights), C45Classifier().fit(X[rows], y[rows])
    assert weighted.n_nodes_ == repeated.n_nodes_
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize(
    "low, high", [(1.0, np.nextafter(1.0, 2)), (1e-12, 2e-12), (-1.7e308, 1.7e308), (0.0, 5e-324)]
)
def test_close_and_extreme_values_are_told_apart(low, high):
    X, y = np.repeat([[low], [high]], 20, axis=0), np.repeat([0, 1], 20)
    model = C45Classifier().fit(X, y)
    assert model.predict([[low], [high], [-np.inf], [np.inf]]).tolist() == [0, 1, 0, 1]
    assert float(model.to_text().split("x0 <= ")[1].split(":")[0]) == low


def test_unseen_and_missing_values_get_the_training_shares():
    X = pl.DataFrame({"ink": ["black"] * 30 + ["red"] * 10})
    model = C45Classifier().fit(X, ["no"] * 30 + ["yes"] * 10)
    query = pl.DataFrame({"ink": ["green", None, "red"]})
    assert model.predict_proba(query).tolist() == [[0.75, 0.25], [0.75, 0.25], [0, 1]]
    assert model.predict(query).tolist() == ["no", "no", "yes"]


def test_a_continuous_target_is_refused():
    with pytest.raises(ValueError, match="continuous"):
        C45Classifier().fit([[1], [2], [3]], [0.5, 1.5, 2.25])


def test_a_tree_thousands_of_levels_deep():
    x = np.arange(3000.0)[:, None]
    y = np.arange(3000) % 2
    model = C45Classifier().fit(x, y, np.full(3000, 100))
    assert model.to_text().count("|   " * 1500) > 0
    assert (pickle.loads(pickle.dumps(model)).predict(x) == y).all()


def test_many_levels_with_many_missing_values():
    level = np.arange(2000) % 100
    X = pl.DataFrame({"shelf": [f"s{n}" if row < 1000 else None for row, n in enumerate(level)]})
    model = C45Classifier().fit(X, level % 2)
    assert model.n_leaves_ == 100
    assert (model.predict(X[:1000]) == level[:1000] % 2).all()


def test_reduced_error_pruning_cuts_noise_and_repeats():
    X, y = mixed_table(6000, missing=0.05)
    train, test = slice(3000), slice(3000, None)
    full = C45Classifier(pruning=None).fit(X[train], y[train])
    first, again, other = (
        C45Classifier(pruning="reduced_error", random_state=seed).fit(X[train], y[train])
        for seed in (0, 0, 1)
    )
    assert first.to_text() == again.to_text() != other.to_text()
    assert first.tree_.weight[0] == 2000
    assert first.n_leaves_ < full.n_leaves_
    assert first.score(X[test], y[test]) > full.score(X[test], y[test]) - 0.01


def test_grid_search_over_a_pipeline():
    X, y = mixed_table(600)
    grid = {"c45classifier__min_samples_leaf": [2, 500]}
    search = GridSearchCV(make_pipeline(C45Classifier()), grid, cv=3).fit(X, y)
    assert search.best_params_ == {"c45classifier__min_samples_leaf": 2}


def test_a_second_process_compiles_nothing():
    C45Classifier().fit([[0], [0], [1], [1]], [0, 0, 1, 1]).predict([[0]])
    script = (
        "from numba.core import event\n"
        "from genizah_mart.classifiers import C45Classifier\n"
        "with event.install_recorder('numba:compile') as compilations:\n"
        "    C45Classifier().fit([[0], [0], [1], [1]], [0, 0, 1, 1]).predict([[0]])\n"
        "print(len(compilations.buffer))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "0"


@pytest.mark.parametrize("binary", [False, True])
def test_a_column_of_identifiers_changes_nothing(binary):
    X, y = mixed_table(2000, missing=0.05)
    with_ids = X.with_columns(id=pl.row_index().cast(pl.String))
    tree = C45Classifier(binary_splits=binary)
    assert tree.fit(with_ids, y).to_text() == tree.fit(X, y).to_text()
