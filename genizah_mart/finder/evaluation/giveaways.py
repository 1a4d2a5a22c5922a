"""The known joins that a cataloguer's or an editor's work may give away.

They are read from all of the mart's sources, so that `--source` does not change which they are.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.data.gallery import Gallery
from genizah_mart.finder.data.wording import cleaned, words_of
from genizah_mart.finder.evidence.descriptions import COPIED
from genizah_mart.finder.vectors import Vectors, cosines
from genizah_mart.mart.frames import frame

WORDS_IN_A_ROW = 10


class Giveaways(NamedTuple):
    """`same_words` are the fragments with a partner that is described in their own words.

    It is None if there are no descriptions. `one_edition` has each `fragment` and `partner` whose
    texts come from one edition.
    """

    same_words: np.ndarray | None
    one_edition: pl.DataFrame


def read_giveaways(
    connection: DuckDBPyConnection, gallery: Gallery, pairs: pl.DataFrame, words: Vectors | None
) -> Giveaways:
    """Among `pairs` of partners. `words` are the entries' descriptions, as vectors."""
    editions = _numbered(frame(connection, "finder/editions"), gallery)
    one_edition = pairs.join(editions, "fragment").join(
        editions.rename({"fragment": "partner"}), ["partner", "source", "document"], "semi"
    )
    if words is None:
        return Giveaways(None, one_edition)
    a, b = (gallery.starts[pairs[side]].astype(np.int32) for side in ("fragment", "partner"))
    copied = pairs["fragment"].filter(cosines(words, a, b) >= COPIED)
    described = _numbered(cleaned(frame(connection, "finder/joined_descriptions")), gallery)
    members = pairs.select("fragment", "group").unique()
    quoting = _sharing_a_run(described.join(members, "fragment"), gallery)
    return Giveaways(np.union1d(copied, quoting), one_edition)


def _numbered(rows: pl.DataFrame, gallery: Gallery) -> pl.DataFrame:
    return rows.with_columns(fragment=gallery.numbers(rows["fragment_id"]))


def _sharing_a_run(described: pl.DataFrame, gallery: Gallery) -> pl.Series:
    """The fragments with a run of words that another of their `group` has, outside their part."""
    following = [pl.col("term").shift(-n) for n in range(WORDS_IN_A_ROW)]
    runs = (
        words_of(described["description"])
        .select("row", run=pl.concat_str(following, separator=" "))
        .filter(pl.col("row") == pl.col("row").shift(1 - WORDS_IN_A_ROW))
    )
    runs = runs.hstack(described.select("fragment", "group")[runs["row"]])
    runs = runs.with_columns(unit=gallery.unit[runs["fragment"]])
    return runs.filter(pl.n_unique("unit").over("group", "run") > 1)["fragment"]
