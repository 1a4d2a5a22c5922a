"""Time an estimator beside its twin in WEKA."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from sklearn.base import clone

from benchmarks.harness import Row, best_of
from benchmarks.shapes import Split
from benchmarks.weka import Job, Weka

METHOD = """\
Ours is the quickest of several whole calls of `fit` on a polars frame, encoding and sorting
included; its nominal columns are Enums, as WEKA's are declared. WEKA is warm: one Java process
reads the file, warms up and then builds again and again for a second, and its quickest build
counts. WEKA works on one thread. We use the cores that the defaults use, and the note has the ratio
on one thread. Accuracies are on rows left out of training.
"""
J48 = ("-W", "weka.classifiers.trees.J48")


class Twins(NamedTuple):
    """One method in both programs, each with its defaults."""

    name: str
    ours: Any
    theirs: str
    options: tuple[str, ...] = ()


def compare(split: Split, *methods: Twins) -> Iterator[Row]:
    """A row for each method."""
    weka = Weka()
    files = weka.write(*split.train), weka.write(*split.test)
    timings = weka.time([Job(each.theirs, *files, each.options) for each in methods], seconds=1)
    for method, theirs in zip(methods, timings, strict=True):
        model, notes = clone(method.ours), []
        seconds = alone = fit_seconds(model, *split.train)
        if "n_jobs" in model.get_params():
            alone = fit_seconds(model.set_params(n_jobs=1), *split.train)
        notes.append(f"{theirs.seconds / alone:.1f}× on one thread")
        if not math.isnan(theirs.accuracy):
            notes.append(f"accuracy {model.score(*split.test):.2%} against {theirs.accuracy:.2%}")
        if not math.isnan(theirs.n_rules):
            notes.append(f"{model.n_rules_} rules against {theirs.n_rules:.0f}")
        peer = f"WEKA {method.theirs.rpartition('.')[2]}"
        yield Row(
            f"{method.name}, {split.title}", seconds, peer, theirs.seconds, note="; ".join(notes)
        )


def fit_seconds(model: Any, *data: Any) -> float:
    """The quickest of two fits, or of as many as take half a second."""
    fit = partial(model.fit, *data)
    first = best_of(fit, repeats=2)
    return first if first > 0.25 else min(first, best_of(fit, repeats=min(50, int(0.5 / first))))
