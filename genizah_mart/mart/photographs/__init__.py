"""A mart's photographs, for pages and dossiers. Only `like_letters_of` needs the extra."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.frames import frame
from genizah_mart.mart.storage.warm import connect_warm
from genizah_mart.settings import photograph_cache

if TYPE_CHECKING:
    from genizah_mart.photographs import Handwriting, LetterPair


def photographs_of(mart: Path, fragment_id: str) -> pl.DataFrame:
    """A fragment's rows of `photographs`, rectos first. `path` is the file now, or null if gone.

    `pixels_per_cm` is the scale of that file, and null if it is unknown.
    """
    with connect_warm(mart, live_logs=False) as connection:
        return located(connection, mart, fragment_id)


def located(connection: DuckDBPyConnection, mart: Path, fragment_id: str) -> pl.DataFrame:
    """The same, on a connection that is open."""
    rows = frame(connection, "photographs/of_fragment", {"fragment_id": fragment_id})
    paths = [path and str(path) for path in (_locate(mart, row) for row in rows.to_dicts())]
    return rows.with_columns(path=pl.Series(paths, dtype=pl.String)).drop("path_from_mart")


def like_letters_of(mart: Path, first: str | Path, second: str, n: int = 8) -> "list[LetterPair]":
    """Crops of like letter shapes, from the two fragments' photographs whose hands are closest.

    Each is given by its id, but the first may be a photograph's file. There are no crops if either
    has no signature, or if both its file and the cache are gone.
    """
    from genizah_mart.photographs import HandModel, like_letters
    from genizah_mart.photographs.given import examine_given

    own = examine_given(first).handwriting if isinstance(first, Path) else None
    asked: dict[str, object] = {"first": str(first), "second": second, "signature": None}
    with connect_warm(mart, live_logs=False) as connection:
        if own and (model := frame(connection, "finder/hand_model")).height:
            asked["signature"] = HandModel.from_bytes(model.item()).sign(own).tolist()
        rows = frame(connection, "photographs/closest_hands", asked).to_dicts()
    samples = [each for each in (own, *(_handwriting(mart, row) for row in rows)) if each]
    return like_letters(samples[0], samples[1], n) if len(samples) == 2 else []


def _locate(mart: Path, row: dict[str, Any]) -> Path | None:
    places = (mart.resolve().parent / row["path_from_mart"], Path(row["path"]))
    return next((place.resolve() for place in places if place.is_file()), None)


def _handwriting(mart: Path, row: dict[str, Any]) -> "Handwriting | None":
    from genizah_mart.photographs import Album, examine

    cache, path = photograph_cache(mart), _locate(mart, row)
    try:
        sample = Album(cache).handwriting(row["sha256"]) if cache.exists() else None
        return sample or (examine(path).handwriting if path else None)
    except GenizahError:
        return None
