"""Limits on trees, the ways of rows through them, stages, and drawings."""

import duckdb
import numpy as np
import polars as pl
import pytest
from lxml import etree
from sklearn.metrics import mutual_info_score

from genizah_mart.classifiers import BaggedC45Classifier, BoostedC45Classifier, C45Classifier
from tests.classifiers.tables import mixed_table


def test_a_leaf_size_under_one_is_a_share_of_the_rows():
    X, y = mixed_table(410)
    as_share = C45Classifier(min_samples_leaf=0.05, pruning=None).fit(X, y)
    assert (
        as_share.to_text() == C45Classifier(min_samples_leaf=21, pruning=None).fit(X, y).to_text()
    )


@pytest.mark.parametrize("max_depth", [1, 3])
def test_a_limited_tree_is_the_top_of_the_whole_one(max_depth):
    X, y = mixed_table(600, missing=0.05)

    def nodes(**options):
        tree = C45Classifier(pruning=None, **options).fit(X, y)
        return {(node.depth, node.condition, *node.counts.round(6)) for node in tree.nodes_}

    top = nodes(max_depth=max_depth)
    assert top < nodes() and max(depth for depth, *_ in top) == max_depth


@pytest.mark.parametrize("binary", [False, True])
def test_each_row_is_in_the_leaf_whose_rule_it_meets(binary):
    X, y = mixed_table(300, n_classes=3)
    tree = C45Classifier(binary_splits=binary).fit(X, y)
    leaves = [node.number for node in tree.nodes_ if node.is_leaf]
    cases = " ".join(f"when {r.sql} then {n}" for r, n in zip(tree.rules_, leaves, strict=True))
    assert (
        tree.apply(X).tolist() == duckdb.sql(f"select case {cases} end from X").pl()[:, 0].to_list()
    )
    visits = tree.decision_path(X).sum(axis=0)
    assert [visits[node.number] for node in tree.nodes_] == [n.counts.sum() for n in tree.nodes_]


def test_a_missing_value_follows_the_heaviest_branch():
    tree = C45Classifier().fit([["a"]] * 3 + [["b"]] * 9 + [["c"]] * 4, [0] * 3 + [1] * 9 + [2] * 4)
    assert tree.apply([["b"], [None], ["unseen"], ["c"]]).tolist() == [2, 2, 2, 3]


def test_importances_are_shares_of_the_information_gained():
    rng = np.random.default_rng(0)
    X = rng.random((400, 2)) < [0.5, 0.3]
    y = X[:, 0] | X[:, 1]
    first = mutual_info_score(X[:, 0], y) / mutual_info_score(y, y)
    assert C45Classifier().fit(X, y).feature_importances_ == pytest.approx([first, 1 - first])


@pytest.mark.parametrize("kind", [BaggedC45Classifier, BoostedC45Classifier])
def test_each_stage_is_the_ensemble_of_so_many_trees(kind):
    (X, y), (other, truth) = mixed_table(300, 3, 0.1), mixed_table(100, 3, 0.1, seed=1)
    model = kind(n_estimators=4).fit(X, y)
    stages = model.staged_predict_proba(other), model.staged_predict(other)
    scores = list(model.staged_score(other, truth))
    assert len(scores) == 4
    for n, (probabilities, labels) in enumerate(zip(*stages, strict=True), 1):
        smaller = kind(n_estimators=n).fit(X, y)
        np.testing.assert_allclose(probabilities, smaller.predict_proba(other))
        assert labels.tolist() == smaller.predict(other).tolist()
        assert scores[n - 1] == smaller.score(other, truth)
    paths, starts = model.decision_path(other)
    assert paths.shape == (100, model.n_nodes_)
    assert paths.toarray()[np.arange(100)[:, None], starts[:-1] + model.apply(other)].all()


def test_a_drawing_shows_each_test_as_text(tmp_path):
    X, y = mixed_table(200)
    tree = C45Classifier().fit(X.rename({"age (years)": "<script>&\x01"}), y)
    tree.draw().save(tmp_path / "tree.svg")
    picture = etree.parse(tmp_path / "tree.svg")
    tests = [box.find("{*}text").text for box in picture.iterfind("{*}g")]
    reached = [str(n.condition).replace("\x01", " ") for n in tree.nodes_[1:] if n.counts.any()]
    assert tests == ["All rows", *reached] and any("<script>&" in test for test in tests)
    assert tree.draw(max_depth=0)._repr_svg_().count("<g ") == 1
    assert "<g " in C45Classifier().fit(pl.DataFrame({"a": [1, 1]}), [0, 1]).draw().svg
