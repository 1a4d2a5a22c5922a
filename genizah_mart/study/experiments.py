"""Which trials each experiment needs, running them, and their rows for the result tables."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import polars as pl
from joblib import Parallel, delayed

from genizah_mart.learning.sharing import cluster_client, share
from genizah_mart.study import stored_models
from genizah_mart.study.checkpoint import Checkpoint, Record
from genizah_mart.study.learners import BASELINE, LEARNERS
from genizah_mart.study.presets import Preset
from genizah_mart.study.significance import compare
from genizah_mart.study.trials import Bench, TrialSetup, run_trial
from genizah_mart.support.progress import track

Job = tuple[TrialSetup, int]  # A trial, and the number of a repeat.
Outcomes = dict[Job, Record]

# With fewer, starting processes takes longer than they save.
WORTH_PROCESSES_PAIRS = 100_000


class PlacedTrial(NamedTuple):
    """A trial, and the place that its result takes in the tables."""

    experiment: str
    subset: str
    trial: TrialSetup

    @property
    def is_readable(self) -> bool:
        return self.experiment == "comparison" and LEARNERS[self.trial.classifier].form is not None


def plan(
    bench: Bench, main: tuple[str, str], subsets: pl.DataFrame, preset: Preset
) -> Iterator[PlacedTrial]:
    """Every entry of a study whose own derivation and split are `main`, for its `subsets`."""
    for subset in subsets.iter_rows(named=True):
        experiment = "top_n" if subset["selector"] == "chi_squared" else "comparison"
        for classifier in _classifiers_for(subset):
            trial = TrialSetup(*main, classifier, tuple(subset["features"]))
            yield PlacedTrial(experiment, subset["subset"], trial)
    every_feature = tuple(bench.pairs[main[0]].features.columns)
    for classifier in preset.probed:
        for weighting in ("none", "balanced", "cost"):
            yield PlacedTrial(
                "weighting", "all", TrialSetup(*main, classifier, every_feature, weighting)
            )
        for derivation, split in bench.designs:
            features = tuple(bench.pairs[derivation].features.columns)
            yield PlacedTrial("leakage", "all", TrialSetup(derivation, split, classifier, features))


def _classifiers_for(subset: Record) -> list[str]:
    """The classifiers that a row of `feature_subsets` is tried on."""
    match subset["selector"]:
        case "none":
            return list(LEARNERS)
        case "chi_squared":
            return [BASELINE]
        case "wrapper":
            return [name for name, each in LEARNERS.items() if each.wrapper == subset["classifier"]]
    return [name for name, learner in LEARNERS.items() if not learner.is_reference]


def run_all(
    bench: Bench, entries: list[PlacedTrial], n_repeats: int, saved: Checkpoint
) -> Outcomes:
    """Each distinct trial's repeats, side by side, less those that are already saved."""
    readable = {entry.trial for entry in entries if entry.is_readable}
    jobs = dict.fromkeys((e.trial, repeat) for e in entries for repeat in range(1, n_repeats + 1))
    outcomes = {job: record for job in jobs if (record := saved.get(job))}
    waiting = [job for job in jobs if job not in outcomes]
    ours = [job for job in waiting if not LEARNERS[job[0].classifier].is_reference]
    theirs = [job for job in waiting if LEARNERS[job[0].classifier].is_reference]
    shared = share(bench)

    def run(jobs: list[Job], n_jobs: int, workers: str) -> Iterator[tuple[Record, Job]]:
        results = Parallel(n_jobs=n_jobs, prefer=workers, return_as="generator")(
            delayed(run_trial)(shared, trial, repeat, repeat == 1 and trial in readable)
            for trial, repeat in jobs
        )
        yield from zip(results, jobs, strict=True)

    # scikit-learn's ensembles empty and refill the process's warning filters as they work. Another
    # thread can save the empty list and put it back for good, so each has a process to itself.
    n_pairs = max(len(pairs.is_join) for pairs in bench.pairs.values())
    n_jobs = -1 if cluster_client() or n_pairs >= WORTH_PROCESSES_PAIRS else 1
    finished = chain(run(ours, -1, "threads"), run(theirs, n_jobs, "processes"))
    for record, job in track(finished, f"Training and testing {len(waiting)} models", len(waiting)):
        outcomes[job] = saved.put(job, record)
    return outcomes


def tabulate(
    entries: list[PlacedTrial], outcomes: Outcomes, n_repeats: int
) -> dict[str, pl.DataFrame]:
    """Rows for the result tables, by table."""
    evaluations, curves = [], []
    stored: dict[str, list[Record]] = {name: [] for name in stored_models.TABLES}
    for entry in entries:
        records = [outcomes[entry.trial, repeat] for repeat in range(1, n_repeats + 1)]
        model = {"classifier": entry.trial.classifier, "subset": entry.subset}
        labels = model | {"experiment": entry.experiment, "weighting": entry.trial.weighting}
        labels |= {"derivation": entry.trial.derivation, "split": entry.trial.split}
        evaluations += [labels | record["measures"] for record in records]
        if entry.is_readable:
            for name, rows in stored.items():
                rows += [model | row for row in records[0][name]]
        if (entry.experiment, entry.subset) == ("comparison", "all"):
            classifier = pl.lit(entry.trial.classifier)
            curves += [
                pl.DataFrame(r["curve"]).with_columns(classifier=classifier) for r in records
            ]
    table = pl.DataFrame(evaluations, infer_schema_length=None)
    return {
        "evaluations": table,
        "significance_tests": compare(table.filter(experiment="comparison")),
        "threshold_curves": pl.concat(curves)
        .group_by("classifier", "threshold", maintain_order=True)
        .sum(),
        **{name: pl.DataFrame(rows, infer_schema_length=None) for name, rows in stored.items()},
    }
