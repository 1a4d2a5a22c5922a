"""The thesis's pair features on any pairs of images, by the definition that makes `pairs`."""

from functools import cache

import duckdb
import numpy as np
import polars as pl

from genizah_mart.mart.graph.models import macros
from genizah_mart.support.resources import SQL_FOLDER, query_text


def thesis_features(
    images: pl.DataFrame, a: np.ndarray, b: np.ndarray, *names: str
) -> pl.DataFrame:
    """The named features, or all, of each pair (a[i], b[i]) of rows of `finder/images`."""
    pairs = pl.DataFrame({"image_key_1": a, "image_key_2": b}).with_row_index("number")
    used = np.zeros(images.height, bool)
    used[a] = used[b] = True
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.register("candidate_pairs", pairs)
        connection.register("measured_images", images.filter(used))
        connection.execute("attach ':memory:' as mart")  # Some macros are stored there.
        connection.execute(macros())
        connection.execute(query_text("finder/pair_rows"))
        connection.execute(f"create view pair_features as {_definition()}")
        every = connection.sql(query_text("finder/pair_features"))
        features = (every.select("number", *names) if names else every).pl()
    place = np.empty(len(a), np.int64)
    place[features["number"].to_numpy()] = np.arange(len(a))
    return features.drop("number")[place]


@cache
def _definition() -> str:
    return (SQL_FOLDER / "derivation" / "pair_features.sql").read_text(encoding="utf-8")
