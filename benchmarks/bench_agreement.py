"""Agreement with WEKA

RIPPER and bagging are random, and boosting magnifies rounding, so they are compared by their means
over WEKA's 13 example sets and ten seeds. For each seed, both programs train on the same random 66%
of the rows and are tested on the rest. The times are means per fit, both warm and on one thread.
These sets are small, so ours is largely the fixed cost of a call.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.base import clone

from benchmarks.bench_rules import RIPPER
from benchmarks.bench_trees import BAGGED, BOOSTED
from benchmarks.harness import Row, best_of
from benchmarks.shapes import Split
from benchmarks.weka import EXAMPLE_SETS, Job, Weka

SEEDS = range(1, 11)
TRAINING_SHARE = 0.66


def run() -> Iterator[Row]:
    weka = Weka()
    splits = [(seed, split) for name in EXAMPLE_SETS for seed, split in _splits(weka, name)]
    files = [(seed, weka.write(*split.train), weka.write(*split.test)) for seed, split in splits]
    for name, estimator, twin, options in (RIPPER, BAGGED, BOOSTED):
        jobs = [Job(twin, train, test, ("-S", seed, *options)) for seed, train, test in files]
        theirs = weka.time(jobs, seconds=0)
        outcomes = []
        for seed, split in splits:
            model = clone(estimator).set_params(random_state=seed)
            model.set_params(**{key: 1 for key in model.get_params() if key == "n_jobs"})
            seconds = best_of(partial(model.fit, *split.train), repeats=2)
            outcomes.append((seconds, model.score(*split.test), getattr(model, "n_rules_", np.nan)))
        seconds, accuracy, n_rules = np.mean(outcomes, axis=0)
        their_seconds, _, their_accuracy, their_rules = np.mean(theirs, axis=0)
        note = f"accuracy {accuracy:.2%} against {their_accuracy:.2%}"
        if not np.isnan(n_rules):
            note += f"; {n_rules:.1f} rules against {their_rules:.1f}"
        yield Row(name, seconds, f"WEKA {twin.rpartition('.')[2]}", their_seconds, note=note)


def _splits(weka: Weka, name: str) -> Iterator[tuple[int, Split]]:
    X, y = weka.example(name)
    for seed in SEEDS:
        shuffled = np.random.default_rng(seed).permutation(len(y))
        train, test = np.split(shuffled, [round(TRAINING_SHARE * len(y))])
        yield seed, Split(name, (X[train], y[train]), (X[test], y[test]))
