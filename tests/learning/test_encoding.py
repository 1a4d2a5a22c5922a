from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy import nan
from numpy.testing import assert_array_equal
from sklearn.base import BaseEstimator

from genizah_mart.learning.encoding import (
    encode_groups,
    encode_labels,
    encode_query,
    encode_training,
    encode_weights,
)

COLUMNS = {"size": [1.5, None, 3.0], "ink": ["red", "black", None], "torn": [True, None, False]}
ROWS = [list(row) for row in zip(*COLUMNS.values(), strict=True)]
FORMS = {
    "polars": pl.DataFrame(COLUMNS),
    "polars categorical": pl.DataFrame(COLUMNS).cast({"ink": pl.Categorical}),
    "arrow": pl.DataFrame(COLUMNS).to_arrow(),
    "pandas": pd.DataFrame(COLUMNS),
    "pandas objects": pd.DataFrame(COLUMNS, dtype=object),
    "pandas nullable": pd.DataFrame(COLUMNS).convert_dtypes(),
    "pandas arrow": pl.DataFrame(COLUMNS).to_pandas(use_pyarrow_extension_array=True),
    "objects": np.array(ROWS, dtype=object),
    "objects with NA": pd.DataFrame(COLUMNS).convert_dtypes().to_numpy(),
    "lists": ROWS,
}


class Model(BaseEstimator):
    def fit(self, X):
        encode_training(self, X)
        return self


@pytest.mark.parametrize("form", FORMS)
def test_every_container_gives_the_same_matrix(form):
    model = Model()
    values, schema = encode_training(model, FORMS[form])
    assert_array_equal(values, [[1.5, 1, 1], [nan, 0, nan], [3, nan, 0]])
    assert_array_equal(encode_query(model, FORMS[form]), values)
    assert schema.levels == (None, ("black", "red"), (False, True))
    assert schema.n_levels.tolist() == [0, 2, 2]


@pytest.mark.parametrize(
    "X",
    [
        pl.DataFrame({"q": pl.Series(["bad", "good"], dtype=pl.Enum(["good", "fair", "bad"]))}),
        pd.DataFrame({"q": pd.Categorical(["bad", "good"], ["good", "fair", "bad"])}),
    ],
)
def test_declared_levels_keep_their_order_and_unseen_ones_are_missing(X):
    model = Model().fit(X)
    assert model.schema_.levels == (("good", "fair", "bad"),)
    query = pl.DataFrame({"q": ["bad", "new", "fair", None]})
    assert_array_equal(encode_query(model, query)[:, 0], [2, nan, 1, nan])


def test_numbered_categories_are_matched_by_value():
    model = Model().fit(pd.DataFrame({"q": pd.Categorical([30, 10])}))
    assert_array_equal(encode_query(model, pd.DataFrame({"q": [30, 1, nan]}))[:, 0], [1, nan, nan])


@pytest.mark.parametrize("nothing", [None, nan])
def test_a_row_of_nothing_is_missing_whatever_its_type(nothing):
    query = pl.DataFrame({name: [nothing] for name in COLUMNS})
    assert np.isnan(encode_query(Model().fit(FORMS["polars"]), query)).all()


@pytest.mark.parametrize("change", [{"size": pl.lit("wide")}, {"ink": 1}, {"torn": pl.lit("no")}])
def test_a_column_that_changes_type_is_named(change):
    with pytest.raises(ValueError, match=f"'{next(iter(change))}' held"):
        encode_query(Model().fit(FORMS["polars"]), FORMS["polars"].with_columns(**change))


def test_reordered_columns_are_refused():
    with pytest.raises(ValueError, match="same order"):
        encode_query(Model().fit(FORMS["polars"]), FORMS["polars"].select("ink", "size", "torn"))


@pytest.mark.parametrize("value", [np.inf, date(2011, 9, 1)])
def test_an_unusable_column_is_named(value):
    with pytest.raises(ValueError, match="Column 'odd'"):
        Model().fit(pl.DataFrame({"fine": [1], "odd": [value]}))


@pytest.mark.parametrize("container", [list, np.array, pl.Series, pd.Series])
@pytest.mark.parametrize(
    "y", [["b", "א", "b"], [7, -1, 7], [True, False, True], [1.0, 0.0, 1.0], [2**60 + 1, 2**60, 0]]
)
def test_labels_come_back_unchanged(container, y):
    labels = encode_labels(container(y), 3)
    assert labels.classes.tolist() == sorted(set(y))
    assert repr(labels.classes[labels.codes].tolist()) == repr(y)


def test_labels_remember_their_declared_order():
    labels = encode_labels(pl.Series("y", ["a", "c", "b"], pl.Enum(["c", "x", "a", "b"])), 3)
    assert labels.classes[labels.order].tolist() == ["c", "a", "b"]
    assert (labels.n_declared, labels.name) == (4, "y")


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0.5, 1.0], "continuous"),
        (pl.Series(["a", None]), "no label"),
        (["a", nan], "no label"),
        ([1, None], "no label"),
        ([1], "inconsistent"),
    ],
)
def test_unusable_labels_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        encode_labels(y, 2)


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1, nan], [1]])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        encode_weights(weights, 2)


def test_long_group_ids_stay_distinct():
    assert encode_groups(pl.Series([2**60 + 1, 2**60, 2**60 + 1])).tolist() == [1, 0, 1]


def test_a_frame_that_shares_an_arrays_memory_gives_a_fresh_matrix_in_column_order():
    array = np.asfortranarray(np.arange(12.0).reshape(4, 3))
    for frame in (pl.DataFrame(array), pd.DataFrame(array, copy=False)):
        values, _ = encode_training(Model(), frame)
        assert_array_equal(values, array)
        assert values.flags.f_contiguous  # Another order would compile every kernel again.
        assert not np.shares_memory(values, array)


def test_part_of_a_categorical_column_has_only_its_own_levels():
    whole = pl.DataFrame({"ink": ["sepia", "red", "black"]}, {"ink": pl.Categorical})
    values, schema = encode_training(Model(), whole[1:])
    assert schema.levels == (("black", "red"),)
    assert_array_equal(values, [[1], [0]])
