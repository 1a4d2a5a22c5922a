"""What a run learnt. It is small, lives in the mart, and outlasts a refresh."""

from contextlib import suppress
from typing import Any, NamedTuple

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
    calibration: Calibration


def write_learnt(connection: DuckDBPyConnection, learnt: Learnt) -> None:
    rows = [(path, kind, bytes(content)) for path, kind, content in flattened(learnt)]
    append(
        connection, "finder_arrays", pl.DataFrame(rows, ["path", "kind", "content"], orient="row")
    )


def read_learnt(connection: DuckDBPyConnection) -> Learnt:
    """A part that no run has stored in today's form is as if nothing had been learnt."""
    fields = connection.execute(query_text("finder/stored_model")).fetchall()
    parts: dict[str, Any] = {"model": JoinModel({}, np.empty(0)), "calibration": Calibration()}
    for name, unlearnt in parts.items():
        with suppress(OutdatedError):
            parts[name] = assembled(fields, type(unlearnt), name)
    return Learnt(**parts)
