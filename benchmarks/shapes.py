"""The synthetic tables on which estimators are timed: pairs, and shapes unlike theirs."""

from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks.harness import THESIS_IMAGES, THESIS_TRAINING_ROWS, synthetic_mart
from genizah_mart.mart.storage.snapshot import open_snapshot
from genizah_mart.study.pairs import read_pairs

# Rows, numeric columns, nominal columns, classes, and the share of missing values.
SHAPES = {
    "wide": (2_900, 970, 0, 2, 0.0),
    "nominal-heavy": (20_000, 2, 38, 2, 0.0),
    "many-class": (8_000, 16, 0, 26, 0.0),
    "much missing": (20_000, 12, 2, 2, 0.4),
}


class Split(NamedTuple):
    """A table's training rows and its test rows, each as features and labels."""

    title: str
    train: tuple[pl.DataFrame, pl.Series]
    test: tuple[pl.DataFrame, pl.Series]


def make_split(name: str, n_train: int | None = None) -> Split:
    """The pairs, or a shape. By default as many train as in the thesis, or two thirds."""
    if name == "pairs":
        X, y = synthetic_pairs()
        n_train = n_train or THESIS_TRAINING_ROWS
        title = f"{n_train:,} synthetic pairs"
    else:
        X, y = make_shape(name)
        n_train = n_train or len(y) * 2 // 3
        title = f"{name} synthetic table, {n_train:,} x {X.width}"
    return Split(title, (X[:n_train], y[:n_train]), (X[n_train:][:20_000], y[n_train:][:20_000]))


@cache
def synthetic_pairs(n_images: int = THESIS_IMAGES) -> tuple[pl.DataFrame, pl.Series]:
    """The 14 features and the label of a synthetic mart's pairs, shuffled."""
    with open_snapshot(synthetic_mart(n_images)) as connection:
        pairs = read_pairs(connection, "corrected")
    table = pairs.features.with_columns(is_join=pairs.is_join)
    table = table.sample(fraction=1, shuffle=True, seed=1)
    return table.drop("is_join"), table["is_join"]


def make_shape(name: str) -> tuple[pl.DataFrame, pl.Series]:
    """Each class has its own centre in ten of the columns. Levels are declared, as in ARFF."""
    n_rows, n_numeric, n_nominal, n_classes, missing = SHAPES[name]
    rng = np.random.default_rng(0)
    n_columns = n_numeric + n_nominal
    y = rng.integers(n_classes, size=n_rows)
    values = rng.normal(size=(n_rows, n_columns))
    values[:, rng.permutation(n_columns)[:10]] += 0.8 * rng.normal(size=(n_classes, 10))[y]
    values[:, n_numeric:] = np.clip(np.floor(2 * values[:, n_numeric:] + 4), 0, 7)
    values[rng.random(values.shape) < missing] = np.nan
    X = pl.DataFrame(values.round(5)).fill_nan(None)
    levels, classes = pl.Enum(list("01234567")), pl.Enum(sorted(f"c{code}" for code in set(y)))
    X = X.with_columns(pl.col(X.columns[n_numeric:]).cast(pl.Int8).cast(pl.String).cast(levels))
    return X, pl.Series("class", [f"c{code}" for code in y], classes)
