"""A mart's labelled pairs, as the study reads them."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from genizah_mart.support.resources import query_text

Rows = NDArray[np.intp]

_NOT_FEATURES = ("image_id_1", "image_id_2", "is_join", "split_block_1", "split_block_2")


@dataclass(frozen=True)
class StudyPairs:
    """One derivation's pairs."""

    derivation: str
    features: pl.DataFrame
    is_join: NDArray[np.bool_]
    # Both fragments' split blocks. They differ only for the non-joins of `sas`.
    blocks: NDArray[np.int64]
    # The same number for rows that hold the same two images.
    identity: NDArray[np.int64]
    prevalence: float


def read_pairs(connection: DuckDBPyConnection, derivation: str) -> StudyPairs:
    """A derivation's pairs, less the features that the source lacks."""
    table = connection.sql(query_text("study/pairs"), params={"derivation": derivation}).pl()
    (prevalence,) = connection.execute(query_text("study/prevalence")).fetchall()[0]
    features = [
        _nominal(column) if column.dtype == pl.String else column
        for column in table.drop(_NOT_FEATURES)
        if column.null_count() < table.height
    ]
    images = ("image_id_1", "image_id_2")
    identity = pl.struct(low=pl.min_horizontal(images), high=pl.max_horizontal(images))
    return StudyPairs(
        derivation=derivation,
        features=pl.DataFrame(features),
        is_join=table["is_join"].to_numpy(),
        blocks=table.select("split_block_1", "split_block_2").cast(pl.Int64).to_numpy(),
        identity=table.select(identity.rank("dense").cast(pl.Int64)).to_series().to_numpy(),
        prevalence=prevalence,
    )


def _nominal(column: pl.Series) -> pl.Series:
    """Text with its levels declared, so that every part of the data has the same ones."""
    return column.cast(pl.Enum(column.drop_nulls().unique().sort()))


def summarise(features: pl.DataFrame) -> pl.DataFrame:
    """Rows for `feature_summaries`."""
    rows = []
    for column in features:
        numbers = column.cast(pl.Float64) if column.dtype.is_numeric() else None
        row = {
            "feature": column.name,
            "is_nominal": numbers is None,
            "missing_share": column.null_count() / len(column),
            "n_distinct": column.drop_nulls().n_unique(),
        }
        if numbers is not None:
            row |= {"minimum": numbers.min(), "maximum": numbers.max()}
            row |= {"mean": numbers.mean(), "std_dev": numbers.std()}
        rows.append(row)
    return pl.DataFrame(rows, infer_schema_length=None)
