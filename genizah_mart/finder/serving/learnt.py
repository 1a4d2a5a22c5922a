"""What a run learnt. It is small, lives in the mart, and outlasts a refresh."""

from typing import NamedTuple

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.ranking.calibration import Calibration
from genizah_mart.finder.serving.storage import OutdatedError, assembled, flattened
from genizah_mart.finder.training.model import JoinModel
from genizah_mart.mart.frames import append
from genizah_mart.support.resources import query_text


class Learnt(NamedTuple):
    model: JoinModel
    calibrations: dict[str, Calibration]


def write_learnt(connection: DuckDBPyConnection, learnt: Learnt) -> None:
    rows = [(path, kind, bytes(content)) for path, kind, content in flattened(learnt)]
    append(
        connection, "finder_arrays", pl.DataFrame(rows, ["path", "kind", "content"], orient="row")
    )


def read_learnt(connection: DuckDBPyConnection) -> Learnt:
    """It is empty if there was no run, or only one of a release that stored no model."""
    try:
        return assembled(connection.execute(query_text("finder/stored_model")).fetchall(), Learnt)
    except OutdatedError:
        return Learnt(JoinModel({}, np.empty(0)), {})
