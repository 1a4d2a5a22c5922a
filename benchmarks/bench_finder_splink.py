"""The finder and Splink

Each is timed as one process that reads a mart of the Cambridge catalogue and PGP's joins, trains on
those joins and stores every fragment's best 20, both anywhere and in other folders. `find` also
calibrates and explains them, and stores its model. Splink scores the pairs that pass one of four
blocking rules: a shared rare word; the same people; the same folder and material; the same title,
language, material and rounded height.
It compares sizes, lines, make-up, language, title, people, shelf, opening words and
rare words, with m from the known joins and u from random pairs.
The hit rates are measured on the folds of [the finder's evaluation](finder.md#how-well-it-works).
"""

import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from subprocess import run as run_process

import polars as pl
from duckdb import DuckDBPyConnection

from benchmarks.harness import (
    SCRATCH,
    MissingInputError,
    Row,
    best_of,
    catalogue_flags,
    catalogue_mart,
    command,
)
from genizah_mart.finder.evaluation import Folds, first_partners, queries, summarise
from genizah_mart.finder.report import read_folds
from genizah_mart.mart.reading import connect

# PGP's joins among Cambridge's records, without PGP's own records.
JOINS = """
select group_id as JOIN_ID, fragment_id as classmark
from known_groups
semi join (from record_fragments where starts_with(record_id, 'cambridge:')) using (fragment_id)
qualify count(*) over (partition by group_id) > 1
order by all
"""


def run() -> Iterator[Row]:
    if not find_spec("splink"):
        raise MissingInputError("install the benchmarks extra, for Splink")
    mart = cambridge_alone()
    times = []
    for _ in range(3):
        # A mart that has had no `find`, as Splink's output is a new file each time.
        fresh = shutil.copy(mart, SCRATCH / "fresh.duckdb")
        times.append(command("Each fragment's best 20", "find", "--mart", fresh))
    peer = [sys.executable, "-m", "benchmarks.splink_finder", mart, SCRATCH / "splink.parquet"]
    seconds = best_of(lambda: run_process(peer, check=True))

    with connect(mart) as connection:
        folds = read_folds(connection, seed=1)
        asked = queries(folds, folds.giveaways(connection))
        theirs = splink_ranks(folds, connection)
    found = f"ours {hits(asked, folds.ranks())}, Splink {hits(asked, theirs)}"
    note = f"hit@10, all / distant / hard: {found}"
    ours = min(times, key=lambda row: row.seconds)
    yield ours._replace(peer="Splink", peer_seconds=seconds, note=note)


def cambridge_alone() -> Path:
    joins, mart = SCRATCH / "cambridge-joins.csv", SCRATCH / "cambridge.duckdb"
    with connect(catalogue_mart()) as connection:
        connection.sql(JOINS).pl().write_csv(joins)
    command("refresh", "refresh", *catalogue_flags()[:2], "--joins", joins, "--mart", mart)
    return mart


def hits(asked: pl.DataFrame, ranks: pl.DataFrame) -> str:
    table = summarise(asked, ranks, 1).filter(measure="hit@10", subset="all")
    return " / ".join(f"{value:.0%}" for value in table.sort("scope")["value"])


def splink_ranks(folds: Folds, connection: DuckDBPyConnection) -> pl.DataFrame:
    """Where the timed program ranks each fragment's first partner, when its fold is hidden."""
    from benchmarks.splink_finder import best_candidates, read_records

    records, corpus = read_records(connection), folds.corpus
    numbers = corpus.gallery.numbers(records["fragment_id"])
    records, ranks = records.with_columns(unique_id=numbers), []
    for fold in folds.numbers():
        hidden = records.with_columns(known=folds.hidden(fold)[1].group[numbers])
        ranked = best_candidates(hidden).filter(
            pl.col("fragment").is_in(folds.joined(fold).tolist())
        )
        ranks.append(first_partners(corpus.with_partners(ranked, folds.knowledge)))
    return pl.concat(ranks)
