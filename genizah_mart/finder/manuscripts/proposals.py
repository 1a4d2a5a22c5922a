"""Store a run's manuscripts, under the ids that they had before."""

import hashlib
from itertools import count

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.manuscripts.books import Books
from genizah_mart.finder.manuscripts.clusters import manuscripts, pairs_of
from genizah_mart.mart.frames import append, frame
from genizah_mart.support.resources import query_text


def propose(
    connection: DuckDBPyConnection, run_id: int, ranked: pl.DataFrame, corpus: Corpus
) -> None:
    """On a connection from `editing`, replace `proposed_leaves`."""
    leaves = manuscripts(pairs_of(ranked, corpus), Books.read(connection))
    ids = lasting_ids(leaves, frame(connection, "manuscripts/earlier_ids"))
    named = pl.col("root").replace_strict(ids, return_dtype=pl.String)
    connection.execute(query_text("manuscripts/forget"))
    append(
        connection,
        "proposed_leaves",
        leaves.with_columns(manuscript_id=named, run_id=run_id).drop("root"),
    )


def lasting_ids(leaves: pl.DataFrame, earlier: pl.DataFrame) -> dict[str, str]:
    """Each `root`'s id. An id goes with most of its known leaves, or else with most of all."""
    shared = leaves.join(earlier, "fragment_id").group_by("root", "manuscript_id")
    claims = shared.agg(pl.sum("is_known"), pl.len(), pl.min("turn")).sort(
        "is_known",
        "len",
        "turn",
        "manuscript_id",
        "root",
        descending=[True, True, False, False, False],
    )
    ids: dict[str, str] = {}
    given: set[str] = set()
    for root, id_ in claims["root", "manuscript_id"].iter_rows():
        if root not in ids and id_ not in given:
            ids[root] = id_
            given.add(id_)
    given.update(earlier["manuscript_id"])
    for root in sorted(set(leaves["root"]) - set(ids)):
        # From the root, so that a manuscript that lapses for a run comes back under its id.
        digests = (hashlib.md5(f"{root}{n or ''}".encode()).hexdigest() for n in count())
        ids[root] = next(id_ for digest in digests if (id_ := f"M{digest[:8]}") not in given)
        given.add(ids[root])
    return ids
