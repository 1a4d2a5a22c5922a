"""Seeded tables with numeric and nominal columns, noise and missing values."""

import numpy as np
import polars as pl


def with_declared_levels(X, y):
    """The nominal columns as Enums, so that every slice has the same ARFF header."""

    def declared(column):
        if column.dtype.is_numeric():
            return column
        text = column.cast(pl.String)
        return text.cast(pl.Enum(text.drop_nulls().unique().sort()))

    return pl.DataFrame([declared(column) for column in X]), declared(y)


def mixed_table(n_rows, n_classes=2, missing=0.0, seed=0):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(4, n_rows))
    ink, ruled = rng.integers(0, 4, n_rows), rng.random(n_rows) < 0.5
    signal = numbers[0] + numbers[1] * (ink - 1) + ruled + rng.normal(0, 0.7, n_rows)
    codes = np.searchsorted(np.quantile(signal, np.arange(1, n_classes) / n_classes), signal)
    inks = ["red", "black", "o'chre", "חום", "unused"]
    X = pl.DataFrame(
        {
            "age (years)": numbers[0],
            "age-years": numbers[1].round(1),
            'the "ink"': pl.Series(np.array(inks)[ink], dtype=pl.Enum(inks)),
            "ruled": ruled,
            "רוחב": numbers[2] + numbers[0],
            "noise": numbers[3],
        }
    )
    X = pl.DataFrame([c.scatter(np.flatnonzero(rng.random(n_rows) < missing), None) for c in X])
    return X, pl.Series("kind", [f"class {code}" for code in codes])
