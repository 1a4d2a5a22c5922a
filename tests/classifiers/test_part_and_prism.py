"""PART and PRISM against WEKA's output, and the limits that all rule learners take."""

import re

import duckdb
import numpy as np
import polars as pl
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from benchmarks.weka import EXAMPLE_SETS
from genizah_mart.classifiers import PartClassifier, PrismClassifier, RipperClassifier
from genizah_mart.classifiers.rules import format_weight
from tests.classifiers.tables import mixed_table, with_declared_levels

rule_learners = pytest.mark.parametrize("kind", [PartClassifier, PrismClassifier, RipperClassifier])


def expected_failures(estimator):
    reason = "Its rules make no error on the training rows, whatever those weigh."
    is_prism = isinstance(estimator, PrismClassifier)
    return {"check_class_weight_classifiers": reason} if is_prism else {}


@parametrize_with_checks(
    [PartClassifier(), PrismClassifier()], expected_failed_checks=expected_failures
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def to_six_decimals(text):
    return re.sub(r"(<=|>) (-?\d[\d.e-]*)", lambda m: f"{m[1]} {float(m[2]) + 0:.6f}", text)


def assert_wekas_part(weka, X, y, *flags, **options):
    arguments = "-t", weka.write(X, y), "-no-cv", "-v", *flags
    printed = weka.run("classifiers.rules.PART", *arguments, quick_start=True)
    theirs = re.search(r"-{18}\n(.*)Number of Rules", printed, re.DOTALL)[1].strip().split("\n\n")
    ours = [
        " AND\n".join(map(str, rule.conditions))
        + f": {rule.prediction} ({format_weight(rule.covered)}"
        + (f"/{format_weight(rule.wrong)})" if rule.wrong > 1e-6 else ")")
        for rule in PartClassifier(**options).fit(X, y).rules_
    ]
    assert list(map(to_six_decimals, ours)) == list(map(to_six_decimals, theirs))


@pytest.mark.parametrize("name", EXAMPLE_SETS)
def test_part_learns_wekas_rules(weka, name):
    assert_wekas_part(weka, *weka.example(name))


def test_parts_options_are_wekas(weka):
    options = {"confidence": 0.1, "min_samples_leaf": 5}
    assert_wekas_part(weka, *weka.example("credit-g"), "-C", 0.1, "-M", 5, **options)


@pytest.mark.parametrize(("n_classes", "missing"), [(12, 0), (3, 0.2)])
def test_part_learns_wekas_rules_on_noise(weka, n_classes, missing):
    X, y = with_declared_levels(*mixed_table(600, n_classes, missing))
    X = X.with_columns(pl.selectors.numeric().round(3))
    X.columns = [f"x{j}" for j in range(X.width)]
    assert_wekas_part(weka, X, y)


def test_parts_probabilities_with_missing_values_are_wekas(weka):
    X, y = weka.example("soybean")
    theirs = weka.predict("rules.PART", weka.path("soybean"), weka.path("soybean"))
    model = PartClassifier().fit(X, y)
    declared = np.searchsorted(model.classes_, y.dtype.categories)
    np.testing.assert_allclose(model.predict_proba(X)[:, declared], theirs.probabilities, atol=6e-4)
    assert model.predict(X).tolist() == model.classes_[declared[theirs.codes]].tolist()


def test_part_is_exact_up_to_its_limit_on_rows():
    X, y = mixed_table(1500)
    exact, within, beyond = (
        PartClassifier(max_exact_rows=limit).fit(X, y).to_text() for limit in (None, 1500, 1499)
    )
    assert exact == within != beyond


@pytest.mark.parametrize(("n_classes", "missing"), [(2, 0), (5, 0), (3, 0.1)])
def test_part_is_as_accurate_beyond_its_limit_on_rows(n_classes, missing):
    X, y = mixed_table(12_000, n_classes, missing)
    exact, bounded = (
        PartClassifier(max_exact_rows=limit).fit(X[:4000], y[:4000]).score(X[4000:], y[4000:])
        for limit in (None, 2000)
    )
    assert bounded > exact - 0.01


@pytest.mark.parametrize("seed", range(12))
def test_rules_that_share_a_top_count_the_rows_that_they_decide(seed):
    X, y = mixed_table(600, 2 + seed % 4, missing=0.15 * (seed % 3), seed=seed)
    weights = np.random.default_rng(seed).integers(4, size=600)
    longest = (None, 4)[seed % 2]
    model = PartClassifier(max_exact_rows=50 + 30 * seed, max_conditions=longest)
    model.fit(X, y, sample_weight=weights)
    by_class = [weights @ (y == label).to_numpy() for label in model.classes_]
    np.testing.assert_allclose(weights @ model.predict_proba(X), by_class, rtol=1e-4)
    assert max(len(rule.conditions) for rule in model.rules_) <= (longest or np.inf)


@pytest.mark.parametrize(
    "name", ["contact-lenses", "weather.nominal", "vote", "breast-cancer", "soybean"]
)
def test_prism_learns_wekas_rules(weka, name):
    X, y = weka.example(name)
    rows = X.with_columns(y).drop_nulls()  # WEKA's takes no missing values.
    X, y = rows[:, :-1], rows[:, -1]
    path = weka.write(X, y)
    printed = weka.run("classifiers.rules.Prism", "-t", path, "-no-cv", quick_start=True)
    model = PrismClassifier().fit(X, y)
    ours = [
        ("\n   and ".join(map(str, rule.conditions)), rule.prediction) for rule in model.rules_[:-1]
    ]
    assert ours == re.findall(r"^If (.*?) then (.*?)$", printed, re.DOTALL | re.MULTILINE)
    right = int(re.search(r"Correctly Classified Instances +(\d+)", printed)[1])
    assert (model.predict(X) == y.to_numpy()).sum() == right


@rule_learners
@pytest.mark.parametrize("n_classes", [2, 5])
def test_each_rules_sql_picks_the_rows_that_it_decides(kind, n_classes):
    X, y = mixed_table(120, n_classes)
    model = kind().fit(X, y)
    picked = duckdb.sql(
        f"select [{', '.join(rule.sql for rule in model.rules_)}] from X"
    ).fetchall()
    assert [np.flatnonzero(row).tolist() for (row,) in picked] == model.apply(X)[:, None].tolist()
    assert np.bincount(model.apply(X), minlength=model.n_rules_).tolist() == [
        rule.covered for rule in model.rules_
    ]


@rule_learners
def test_no_rule_has_more_conditions_than_the_limit(kind):
    X, y = mixed_table(800)
    longest = [
        max(len(rule.conditions) for rule in kind(max_conditions=limit).fit(X, y).rules_)
        for limit in (1, 2, None)
    ]
    assert longest[:2] == [1, 2] and longest[2] > 2


@rule_learners
def test_a_limit_on_rules_leaves_each_large_class_a_rule(kind):
    rng = np.random.default_rng(0)
    X = rng.integers(8, size=(900, 3)).astype(str)
    y = np.minimum(X[:, 0].astype(int), 2)
    y[(X[:, 1] == "0") & (X[:, 2] < "2")] = 3
    assert kind().fit(X, y).n_rules_ > 3
    model = kind(max_rules=3).fit(X, y)
    assert model.n_rules_ == len(model.rules_) <= 3
    assert sum(rule.covered for rule in model.rules_) == 900
    if kind is not PrismClassifier:  # Its rules are too narrow for one to take a class.
        assert set(model.predict(X)) == {0, 1, 2} and model.score(X, y) > 0.9
    assert set(kind(max_rules=1).fit(X, y).predict(X)) == {2}
