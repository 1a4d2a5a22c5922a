"""The table that Splink is given, made of what the finder reads."""

from pathlib import Path

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import read_gallery, read_knowledge
from genizah_mart.finder.evidence import Names, Passages
from genizah_mart.learning.threads import thread_map


def read_records(connection: DuckDBPyConnection) -> pl.DataFrame:
    """A row per fragment, with the words, names and passages that the finder reads in it."""
    gallery = read_gallery(connection)
    named, cited = thread_map(lambda family: family.load(connection, gallery), [Names, Passages])
    names, runs, entries = named.bags["names"], cited.runs, np.arange(gallery.entries.height)
    known = read_knowledge(connection, gallery).group[gallery.fragment]
    inputs = {
        "entries": gallery.entries.with_columns(
            entry=entries, unique_id=gallery.fragment, known=known
        ),
        "words": gallery.words.select("term", entry="row"),
        "names": pl.DataFrame({"entry": np.repeat(entries, names.lengths), "term": names.terms}),
        "passages": pl.DataFrame(
            {
                "entry": np.repeat(entries, np.diff(runs.starts)),
                "first": runs.first,
                "last": runs.last,
            }
        ),
    }
    for name, rows in inputs.items():
        connection.register(f"read_{name}", rows)
    query = Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")
    return connection.sql(query).pl()
