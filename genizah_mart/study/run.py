"""Run a study on a snapshot of the mart, and publish its results."""

from itertools import product

import numpy as np
import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.mart.results import Run, publish_run
from genizah_mart.mart.storage.layout import beside, require_mart
from genizah_mart.mart.storage.snapshot import open_snapshot, read_info
from genizah_mart.settings import STUDY_SETTINGS, Settings
from genizah_mart.study import experiments
from genizah_mart.study.checkpoint import Checkpoint
from genizah_mart.study.learners import BASELINE
from genizah_mart.study.pairs import StudyPairs, read_pairs, summarise
from genizah_mart.study.presets import PRESETS
from genizah_mart.study.report import write_report
from genizah_mart.study.selection import select
from genizah_mart.study.splits import Design, make_design
from genizah_mart.study.trials import Bench
from genizah_mart.support.cluster import workers
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text
from genizah_mart.support.versions import code_checksum, versions


def run_study(settings: Settings) -> int:
    """Run the study that `settings` describe, write its report, and return its `run_id`."""
    require_mart(settings.mart)
    report = settings.report or beside(settings.mart, "report.html")
    if report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir():
        raise GenizahError(
            f"{report} cannot be the report. Name an .html file in a folder that exists."
        )
    with open_snapshot(settings.mart) as connection:
        info = read_info(connection)
        derivations = connection.execute(query_text("study/derivations")).fetchall()
        pairs = {name: read_pairs(connection, name) for (name,) in derivations}
    if info.derivation not in pairs:
        raise GenizahError(f"{settings.mart} holds no pairs. Run `genizah-mart refresh` first.")
    run = Run("study", info.refresh_id, settings.as_json(*STUDY_SETTINGS), settings.seed)
    state = (info, code_checksum(), versions())
    saved = Checkpoint(beside(settings.mart, "study"), state, (run.settings, run.seed))
    if len(saved):
        log.info("Resuming an interrupted study, with %d pieces done", len(saved))
    with workers(settings.cluster):
        tables = _study(pairs, (info.derivation, settings.split), settings, saved)
    run_id = publish_run(settings.mart, run, tables)
    saved.discard()
    write_report(settings.mart, run_id, report)
    log.info("Wrote %s", report)
    return run_id


def _study(
    pairs: dict[str, StudyPairs], main: tuple[str, str], settings: Settings, saved: Checkpoint
) -> dict[str, pl.DataFrame]:
    preset = PRESETS[settings.preset]
    designs = _designs(pairs, main, preset.n_repeats, settings.seed)
    bench = Bench(pairs, designs, settings.seed, settings.false_positive_cost, preset.forest_size)
    wrappers = preset.wrappers + ((BASELINE, "exhaustive"),) * settings.exhaustive
    tables = select(pairs[main[0]], designs[main], wrappers, settings.seed, saved)
    entries = list(experiments.plan(bench, main, tables["feature_subsets"], preset))
    outcomes = experiments.run_all(bench, entries, preset.n_repeats, saved)
    tables |= experiments.tabulate(entries, outcomes, preset.n_repeats)
    tables["feature_summaries"] = summarise(pairs[main[0]].features)
    tables["duplicate_counts"] = pl.DataFrame(
        {
            "derivation": name,
            "n_rows": len(each.identity),
            "n_duplicate_rows": len(each.identity) - len(np.unique(each.identity)),
        }
        for name, each in pairs.items()
    )
    return tables


def _designs(
    pairs: dict[str, StudyPairs], main: tuple[str, str], n_repeats: int, seed: int
) -> dict[tuple[str, str], Design]:
    """The study's own design, and for the leakage table each other one that the data allows."""
    designs = {main: make_design(pairs[main[0]], main[1], n_repeats, seed)}
    for derivation, split in product(pairs, ("group", "pair")):
        if (derivation, split) != main:
            try:
                designs[derivation, split] = make_design(pairs[derivation], split, n_repeats, seed)
            except GenizahError:
                log.warning("Too few pairs for the leakage row of %s, by %s.", derivation, split)
    return designs
