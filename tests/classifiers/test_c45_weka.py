"""C4.5 against J48's printed trees and predictions."""

import re

import numpy as np
import pytest

from benchmarks.harness import THESIS_TRAINING_ROWS
from benchmarks.shapes import synthetic_pairs
from benchmarks.weka import EXAMPLE_SETS
from genizah_mart.classifiers import C45Classifier
from tests.classifiers.tables import mixed_table, with_declared_levels


def printed_tree(text):
    """The lines of the tree and its sizes, with thresholds cut to J48's six decimals."""
    tree = re.search(r"-{18}\n(.*Size of the tree : \t\d+)", text, re.DOTALL)[1].strip()
    rounded = re.sub(r"(<=|>) (-?\d[\d.e-]*)", lambda m: f"{m[1]} {float(m[2]):.6f}", tree)
    return rounded.split("\n")


def j48_tree(weka, path, *flags):
    arguments = ["-t", path, "-no-cv", "-v", *flags]
    return printed_tree(weka.run("classifiers.trees.J48", *arguments, quick_start=True))


@pytest.mark.parametrize("name", EXAMPLE_SETS)
def test_grows_j48s_tree(weka, name):
    model = C45Classifier().fit(*weka.example(name))
    assert printed_tree(model.to_text()) == j48_tree(weka, weka.path(name))


@pytest.mark.parametrize("name", ["credit-g", "soybean", "labor"])
@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("-U", {"pruning": None}),
        ("-S", {"subtree_raising": False}),
        ("-B", {"binary_splits": True}),
        ("-C 0.05 -M 5", {"confidence": 0.05, "min_samples_leaf": 5}),
    ],
)
def test_options_are_j48s(weka, name, flags, options):
    model = C45Classifier(**options).fit(*weka.example(name))
    assert printed_tree(model.to_text()) == j48_tree(weka, weka.path(name), *flags.split())


@pytest.mark.parametrize("name", ["soybean", "labor"])
@pytest.mark.parametrize("laplace", [False, True])
def test_probabilities_with_missing_values_are_j48s(weka, name, laplace):
    X, y = weka.example(name)
    theirs = weka.predict("trees.J48", weka.path(name), weka.path(name), *["-A"] * laplace)
    model = C45Classifier(laplace=laplace).fit(X, y)
    declared = np.searchsorted(model.classes_, y.dtype.categories)
    np.testing.assert_allclose(model.predict_proba(X)[:, declared], theirs.probabilities, atol=6e-4)


def test_agrees_with_j48_on_thesis_sized_pairs(weka):
    X, y = synthetic_pairs()
    X, y = with_declared_levels(X, y)
    train, test = slice(THESIS_TRAINING_ROWS), slice(-20_000, None)
    theirs = weka.predict("trees.J48", weka.write(X[train], y[train]), weka.write(X[test], y[test]))
    ours = C45Classifier().fit(X[train], y[train]).predict(X[test]) == "true"
    assert np.mean(ours == theirs.codes) >= 0.995


@pytest.mark.parametrize(("n_rows", "n_classes", "missing"), [(16, 2, 0.1), (500, 4, 0.4)])
def test_grows_j48s_tree_on_noise_with_missing_values(weka, n_rows, n_classes, missing):
    X, y = with_declared_levels(*mixed_table(n_rows, n_classes, missing))
    X.columns = [f"x{j}" for j in range(X.width)]
    model = C45Classifier(pruning=None).fit(X, y)
    assert printed_tree(model.to_text()) == j48_tree(weka, weka.write(X, y), "-U")
