"""The finder and Splink

Each is timed as one process that reads a mart of the Cambridge catalogue and PGP's joins, trains on
those joins and stores every fragment's best 20, both anywhere and in other folders. `find` also
calibrates and explains them, and stores its model. Splink gets the words, names and passages that
the finder reads, and the fewest blocking rules that reach its plateau. Its ceiling is the share of
queries for which they let a partner through. Both are asked the same queries on that mart.
[The finder's page](finder.md#beside-splink) has the set-up.
"""

import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from subprocess import run as run_process

from benchmarks.harness import SCRATCH, MissingInputError, Row, best_of, cambridge_mart, command


def run() -> Iterator[Row]:
    if not find_spec("splink"):
        raise MissingInputError("install the benchmarks extra, for Splink")
    from benchmarks.splink_accuracy import CHOSEN, Trial

    mart, times = cambridge_mart(), []
    for _ in range(3):
        # A mart that has had no `find`, as Splink's output is a new file each time.
        fresh = shutil.copy(mart, SCRATCH / "fresh.duckdb")
        times.append(command("Each fragment's best 20", "find", "--mart", fresh))
    peer = [sys.executable, "-m", "benchmarks.splink_finder", mart, SCRATCH / "splink.parquet"]
    seconds = best_of(lambda: run_process(peer, check=True))

    trial = Trial.of(mart)
    theirs = trial.ranks(CHOSEN)
    note = (
        f"hit@10 in per cent, all / distant / hard: ours {trial.figures(trial.folds.ranks())}; "
        f"Splink {trial.figures(theirs)}; its ceiling {trial.figures(theirs, measure='retrieved')}"
    )
    ours = min(times, key=lambda row: row.seconds)
    yield ours._replace(peer="Splink", peer_seconds=seconds, note=note)
