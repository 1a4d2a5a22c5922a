"""Give an id that changes an alias, so that verdicts and links to it follow."""

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.mart.frames import frame
from genizah_mart.sources.classmarks import normalise
from genizah_mart.sources.raw import Alias, RawTables, as_frame


def with_earlier_ids(connection: DuckDBPyConnection, raw: RawTables) -> RawTables:
    """Add aliases for the mart's ids that `raw` no longer has, if it has their classmarks."""
    if "raw_classmarks" not in raw:
        return raw
    shelved = raw["raw_classmarks"].select("spelling", "fragment_id").unique()
    earlier = frame(connection, "mart/earlier_ids")
    lost = earlier.join(shelved, left_on="alias", right_on="fragment_id", how="anti")
    if lost.is_empty():
        return raw
    ids = dict(shelved.filter(pl.col("spelling").is_unique()).rows())
    aliases = (
        Alias(old, ids[spelling], "earlier id")
        for old, classmark in lost.rows()
        # A bare number is an id of FGP's or of a table's own, and says nothing of a shelf.
        if not classmark.isdigit() and (spelling := normalise(classmark)) in ids
    )
    frames = [as_frame(Alias, aliases), raw.get("raw_aliases", pl.DataFrame())]
    return raw | {"raw_aliases": pl.concat(frames, how="diagonal")}
