"""Estimators beside Python's others

Each peer is the nearest thing in a well-known library. None is quite the same algorithm, so
accuracy stands beside time. Both sides get the 13 numeric features of the synthetic
pairs, and every core where they can use them; wittgenstein and scikit-learn's tree use one.
LightGBM grows one tree, with as many leaves as ours has and a learning rate of 1. Selectors choose
five features, which are judged by C4.5 on other rows. mlxtend wraps scikit-learn's tree, pruned to
leaves of 20, and both wrappers search forward with floating, on the same three folds.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import MissingInputError, Row, best_of
from benchmarks.shapes import make_split
from benchmarks.twins import fit_seconds
from genizah_mart.classifiers import C45Classifier, RipperClassifier
from genizah_mart.selectors import InfoGainSelector, ReliefFSelector, WrapperSelector

Table = tuple[np.ndarray, np.ndarray]

N_CHOSEN = 5


def run() -> Iterator[Row]:
    try:
        from lightgbm import LGBMClassifier
        from mlxtend.feature_selection import SequentialFeatureSelector
        from skrebate import ReliefF
        from wittgenstein import RIPPER
    except ImportError as error:
        raise MissingInputError("install the `benchmarks` extra") from error
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=20, random_state=1)
    n_leaves = C45Classifier().fit(*_tables(None)[1]).n_leaves_
    single = LGBMClassifier(n_estimators=1, learning_rate=1, num_leaves=n_leaves, verbose=-1)
    yield _compare("C4.5", C45Classifier(), "LightGBM, one tree", single)
    yield _compare("C4.5", C45Classifier(), "scikit-learn's tree", tree)
    yield _compare("RIPPER", RipperClassifier(), "wittgenstein", RIPPER(random_state=1), 5000)
    information = SelectKBest(partial(mutual_info_classif, n_jobs=-1, random_state=1), k=N_CHOSEN)
    yield _compare(
        "Information gain", InfoGainSelector(N_CHOSEN), "mutual_info_classif", information
    )
    relief = ReliefF(N_CHOSEN, n_neighbors=10, n_jobs=-1)
    yield _compare("ReliefF", ReliefFSelector(N_CHOSEN), "skrebate", relief, 3000)
    folds = StratifiedKFold(3)
    ours = WrapperSelector(search="floating", n_features_to_select=N_CHOSEN, cv=folds)
    theirs = SequentialFeatureSelector(tree, N_CHOSEN, floating=True, cv=folds, n_jobs=-1)
    yield _compare("Floating wrapper", ours, "mlxtend", theirs, 20_000)


def _tables(n_rows: int | None) -> tuple[str, Table, Table]:
    title, *parts = make_split("pairs", n_rows)
    train, test = (
        (X.select(pl.selectors.numeric()).to_numpy(), y.cast(pl.Int64).to_numpy()) for X, y in parts
    )
    return title, train, test


def _compare(name: str, ours: Any, peer_name: str, peer: Any, n_rows: int | None = None) -> Row:
    title, train, test = _tables(n_rows)
    with warnings.catch_warnings(action="ignore"):
        fit = partial(peer.fit, train[0], train[1])
        if peer_name != "wittgenstein":  # It keeps the bins of its first fit, and has no workers.
            peer.fit(train[0][:300], train[1][:300])
        peer_seconds = best_of(fit, repeats=1)
        if peer_seconds < 1:
            peer_seconds = fit_seconds(peer, *train)
        seconds = fit_seconds(ours, *train)
        accuracies = [_accuracy(model, train, test) for model in (ours, peer)]
    note = "accuracy {:.2%} against {:.2%}".format(*accuracies)
    return Row(f"{name}, {title}", seconds, peer_name, peer_seconds, note=note)


def _accuracy(model: Any, train: Table, test: Table) -> float:
    if hasattr(model, "transform"):
        judge = C45Classifier().fit(model.transform(train[0]), train[1])
        return judge.score(model.transform(test[0]), test[1])
    return float(np.mean(np.array(model.predict(test[0])) == test[1]))
