"""What every classifier promises: of its input, its weights, its SQL and its importances."""

import io

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.io.arff import loadarff
from sklearn.datasets import load_iris
from sklearn.ensemble import AdaBoostClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.utils.class_weight import compute_sample_weight

from genizah_mart import classifiers
from genizah_mart.classifiers import C45Classifier
from tests.classifiers.tables import mixed_table

every = pytest.mark.parametrize("kind", [getattr(classifiers, n) for n in classifiers.__all__])


def in_sql(model, rows):
    with duckdb.connect() as connection:
        connection.register("rows", rows)
        return connection.sql(f"select {model.to_sql()} from rows").pl().to_series().to_list()


@every
@pytest.mark.parametrize("decimals", [1, 17])
def test_rows_get_the_same_answers_in_either_precision(kind, decimals):
    X, y = load_iris(return_X_y=True)
    X = (X + np.random.default_rng(0).uniform(-0.04, 0.04, X.shape)).round(decimals)
    narrow = X.astype(np.float32)
    for fitted, other in (X, narrow), (narrow, X):
        model = kind().fit(fitted, y)
        np.testing.assert_array_equal(model.predict_proba(other), model.predict_proba(fitted))


@every
def test_sql_compares_a_float32_column_as_predict_does(kind):
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = kind().fit(X, y)
    assert in_sql(model, X.astype("float32")) == model.predict(X).tolist()


@every
@pytest.mark.parametrize("n_classes", [2, 4])
def test_sql_equals_predict_with_missing_values_and_unseen_levels(kind, n_classes):
    model = kind().fit(*mixed_table(120, n_classes, missing=0.1))
    X, _ = mixed_table(200, n_classes, missing=0.25, seed=1)
    X = X.with_columns(pl.col('the "ink"').cast(pl.String).replace("red", "gold"))
    predicted = model.predict(X)
    X = X.with_columns(p=0, i=0, own=0, later=0, code=9, choice=9)  # As the SQL names its own.
    assert len(set(predicted)) > 1
    assert in_sql(model, X) == predicted.tolist()


@every
@pytest.mark.parametrize(("names", "cause"), [(["age", "Age"], "ignores case"), ([0, 1], "text")])
def test_sql_is_refused_where_it_would_read_other_columns(kind, names, cause):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 2)), columns=names)
    model = kind().fit(X, X.iloc[:, 1] > 0)
    with pytest.raises(ValueError, match=cause):
        model.to_sql()
    rule = getattr(model, "estimators_", [model])[0].rules_[0]
    with pytest.raises(duckdb.Error, match=cause):
        duckdb.sql(f"select {rule.sql}").fetchall()


@every
def test_weights_that_sum_to_one_are_shares(kind):
    X, y = mixed_table(150)
    assert kind().fit(X, y, np.full(150, 1 / 150)).to_text() == kind().fit(X, y).to_text()


@every
@pytest.mark.parametrize("class_weight", ["balanced", {True: 4, False: 1}])
def test_class_weights_are_weights_of_rows(kind, class_weight):
    X, y = mixed_table(256, n_classes=4)
    y = (y == "class 3").to_numpy()
    expected = kind().fit(X, y, compute_sample_weight(class_weight, y)).to_text()
    assert kind(class_weight=class_weight).fit(X, y).to_text() == expected
    assert kind().fit(X, y).to_text() != expected


@every
def test_importances_let_scikit_learn_find_the_features_that_matter(kind):
    X = np.random.default_rng(0).normal(size=(300, 6))
    y = (X[:, 1] > -0.5) & (X[:, 4] > -0.5)
    assert kind().fit(X, y).feature_importances_.sum() == pytest.approx(1)
    for selector in RFE(kind(), n_features_to_select=2, step=2), SelectFromModel(kind()):
        assert selector.fit(X, y).get_support(indices=True).tolist() == [1, 4]


@every
def test_a_bad_parameter_is_named(kind):
    with pytest.raises(ValueError, match=f"'class_weight' parameter of {kind.__name__} must be"):
        kind(class_weight="even").fit(*mixed_table(20))


def test_scikit_learns_adaboost_grows_real_trees():
    X, y = load_iris(return_X_y=True)
    boosted = AdaBoostClassifier(C45Classifier(), n_estimators=5).fit(X, y)
    assert boosted.estimators_[0].to_text() == C45Classifier().fit(X, y).to_text()
    assert boosted.score(X, y) > 0.98


@pytest.mark.parametrize("make", [list, lambda rows: np.array(rows, object), pd.DataFrame])
def test_a_column_keeps_the_kind_that_it_had_in_fit(make):
    rows = [[doors, size] for doors in (2, 3, 4, "5more") for size in (0.5, 1.5, 2.5)] * 3
    y = [f"{doors} {size > 1}" for doors, size in rows]
    model = C45Classifier().fit(make(rows), y)
    assert [model.predict(make([row]))[0] for row in rows] == y
    assert model.predict(make([[3.0, "2.5"]])).tolist() == ["3 True"]


@pytest.mark.parametrize("make", [lambda records: records, pd.DataFrame])
def test_bytes_from_scipys_arff_reader_are_nominal(make):
    lines = ["@relation r", "@attribute a {1,2,3}", "@attribute b {no,yes}", "@data"]
    records, _ = loadarff(io.StringIO("\n".join([*lines, *["1,no", "2,yes", "3,no"] * 4, "?,no"])))
    X, y = make(records[["a"]]), records["b"]
    model = C45Classifier().fit(X, y)
    assert model.schema_.levels == (("1", "2", "3"),)
    assert model.predict(X).tolist() == y.tolist() and model.score(X, y) == 1
    assert "a = 2: yes" in model.to_text()


@pytest.mark.parametrize("dtype", [None, object])
def test_zoned_dates_are_refused_by_name(dtype):
    dates = pd.Series(pd.date_range("2020", periods=4, tz="Africa/Cairo"), dtype=dtype)
    with pytest.raises(ValueError, match=r"'written' has type .* Convert it to numbers"):
        C45Classifier().fit(pd.DataFrame({"written": dates}), [0, 1, 0, 1])


@every
def test_a_failed_fit_leaves_no_old_model_to_read_the_new_columns(kind):
    X, y = load_iris(return_X_y=True)
    model = kind().fit(X, y)
    with pytest.raises(ValueError, match="inconsistent numbers"):
        model.fit(X[:, :1], y[:5])
    with pytest.raises(NotFittedError):
        model.predict(X[:, :1])
