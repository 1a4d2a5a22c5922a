"""The finder and Splink

Each is timed as one process that reads the mart of the Cambridge catalogue, trains on its known
joins and stores every fragment's best 20, both anywhere and in other folders. `find` also
calibrates and explains them. Splink scores the pairs that pass one of four blocking rules: a shared
rare word; the same people; the same folder and material; the same title, language, material and
rounded height. It compares sizes, lines, make-up, language, title, people, shelf, opening words and
rare words, with m from the known joins and u from random pairs.
[The finder](finder.md#how-well-it-works) has both hit rates, which are measured on the same folds.
"""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from subprocess import run as run_process

import polars as pl
from duckdb import DuckDBPyConnection

from benchmarks.harness import (
    SCRATCH,
    MissingInputError,
    Row,
    best_command,
    best_of,
    catalogue_mart,
)
from genizah_mart.finder.calibration import are_partners
from genizah_mart.finder.evaluation import Trial, make_trial, queries, summarise
from genizah_mart.finder.run import read_inputs
from genizah_mart.finder.trials import ranks_by, train_folds
from genizah_mart.mart.reading import connect


def run() -> Iterator[Row]:
    if not find_spec("splink"):
        raise MissingInputError("install the benchmarks extra, for Splink")
    mart = catalogue_mart()
    ours = best_command("Each fragment's best 20", "find", "--mart", mart)
    peer = [sys.executable, "-m", "benchmarks.splink_finder", mart, SCRATCH / "splink.parquet"]
    seconds = best_of(lambda: run_process(peer, check=True))

    with connect(mart) as connection:
        trial = make_trial(*read_inputs(connection), seed=1)
        theirs = splink_ranks(trial, connection)
    found = ranks_by(trial, train_folds(trial, "Training"))
    note = f"hit@10, all / distant / hard: ours {hits(trial, found)}, Splink {hits(trial, theirs)}"
    yield ours._replace(peer="Splink", peer_seconds=seconds, note=note)


def hits(trial: Trial, ranks: pl.DataFrame) -> str:
    table = summarise(trial, queries(trial), ranks).filter(measure="hit@10", subset="all")
    return " / ".join(f"{value:.0%}" for value in table.sort("scope")["value"])


def splink_ranks(trial: Trial, connection: DuckDBPyConnection) -> pl.DataFrame:
    """Where the timed program ranks each fragment's first partner, when its fold is hidden."""
    from benchmarks.splink_finder import best_candidates, read_records

    records = read_records(connection)
    assert records["fragment_id"].equals(trial.gallery.fragment_ids)
    ranks = []
    for fold in trial.folds():
        held_out = trial.held_out(fold)
        hidden = records.with_columns(known=trial.knowledge.without(held_out).group)
        ranked = best_candidates(hidden).filter(pl.col("fragment").is_in(held_out.tolist()))
        found = ranked.filter(are_partners(ranked, trial.knowledge))
        ranks.append(found.group_by("fragment", "scope").agg(pl.min("rank")))
    return pl.concat(ranks)
