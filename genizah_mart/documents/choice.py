"""A selection on some training rows, with its two controls, and its rows for the mart."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genizah_mart.selectors import AdaBoostGASelector, InfoGainSelector
from genizah_mart.selectors.folds import Rows

Tables = dict[str, pl.DataFrame]

METHODS = ("selected", "random", "information")
FINAL = "final"


class FeatureChoice:
    """Fits `selector`, and ranks the same features by their mutual information with the class."""

    def __init__(
        self, selector: AdaBoostGASelector, X: NDArray[Any], y: NDArray[Any], groups: Any = None
    ) -> None:
        self.selector = selector.fit(X, y, groups)
        self.by_information = np.argsort(InfoGainSelector().fit(X, y).ranking_, kind="stable")

    def subsets(self, n_rounds: int | None = None) -> dict[int, Rows]:
        """The features of each class code, in the end or after `n_rounds`."""
        stop = None if n_rounds is None else n_rounds + 1
        return {
            int(code): [done.features for done in history[:stop] if done.accepted][-1]
            for code, history in zip(self.selector.classes_, self.selector.history_, strict=True)
        }

    def columns(self, method: str, rng: np.random.Generator, n_rounds: int | None = None) -> Rows:
        """The selected features, or as many by one of the controls."""
        selected = np.unique(np.hstack(list(self.subsets(n_rounds).values())))
        if method == "selected":
            return selected
        order = rng.permutation(len(self.by_information)) if method == "random" else None
        return np.sort((self.by_information if order is None else order)[: len(selected)])

    def tables(self, descriptor: str, names: NDArray[np.object_], classes: Sequence[str]) -> Tables:
        """Rows for `document_features` and `document_rounds`."""
        rng = np.random.default_rng(self.selector.random_state)
        chosen: list[tuple[str, str | None, Rows]] = [
            *((method, None, self.columns(method, rng)) for method in METHODS),
            *(("selected", classes[code], own) for code, own in self.subsets().items()),
        ]
        features = [
            {"method": method, "class_name": name, "feature": feature, "name": names[feature]}
            for method, name, columns in chosen
            for feature in columns.tolist()
        ]
        rounds = [
            {
                "class_name": classes[int(code)],
                "round": number,
                "n_features": len(done.features),
                "fitness_error": done.error,
                "validation_rate": done.validation_rate,
                "n_evaluations": done.n_evaluations,
                "accepted": done.accepted,
            }
            for code, history in zip(self.selector.classes_, self.selector.history_, strict=True)
            for number, done in enumerate(history)
        ]
        label = {"descriptor": descriptor}
        return {
            "document_features": as_frame([label | row for row in features]),
            "document_rounds": as_frame([label | row for row in rounds]),
        }


def as_frame(rows: Sequence[dict[str, Any]]) -> pl.DataFrame:
    """Rows as a frame, less the columns that are always null: DuckDB refuses their lack of type."""
    return pl.DataFrame(rows, infer_schema_length=None).drop(pl.selectors.by_dtype(pl.Null))


def merge(*parts: Tables) -> Tables:
    """All the parts' rows, table by table."""
    names = dict.fromkeys(name for part in parts for name in part)
    return {
        name: pl.concat([part[name] for part in parts if name in part], how="diagonal_relaxed")
        for name in names
    }
