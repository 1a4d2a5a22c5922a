"""The wrapper

WEKA's ClassifierSubsetEval scores the random first population of a genetic search with J48, on
held-out rows and one thread. We then score the same subsets on the same split, on every core,
encoding and sorting included. WEKA's time is that of its process, less that of the same run with
ZeroR, which only starts and reads the files. Random subsets share less work than a search's do.
"""

import re
import time
from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from benchmarks.harness import Row, best_of
from benchmarks.shapes import Split, make_split, synthetic_pairs
from benchmarks.weka import Weka
from genizah_mart.classifiers import C45Classifier
from genizah_mart.selectors import SubsetScorer, WrapperSelector

_MEMBER = re.compile(r"^ *([\d.]+) *\t.*\t([\d ]+)$", re.MULTILINE)


def run() -> Iterator[Row]:
    weka = Weka()
    yield _compare(weka, make_split("pairs"), population=20)
    yield _compare(weka, make_split("nominal-heavy"), population=100)
    X, y = synthetic_pairs()
    selector = WrapperSelector(cv="holdout")
    seconds = best_of(partial(selector.fit, X, y), repeats=1)
    work = f"C4.5 wrapper, best-first search, {len(y):,} synthetic pairs"
    yield Row(work, seconds, note=f"{len(selector.history_.merits):,} subsets")


def _compare(weka: Weka, split: Split, population: int) -> Row:
    X, y = (pl.concat(parts) for parts in zip(split.train, split.test, strict=True))
    train, test = np.split(np.arange(len(y)), [len(split.train[1])])
    files = ["-i", weka.write(*split.train), "-H", weka.write(*split.test)]

    def search(classifier: str) -> tuple[str, float]:
        method = f"weka.attributeSelection.GeneticSearch -Z {population} -G 0"
        start = time.perf_counter()
        text = weka.run(
            "attributeSelection.ClassifierSubsetEval", *files, "-s", method, "-B", classifier
        )
        return text, time.perf_counter() - start

    (_, reading), (text, whole) = (
        search("weka.classifiers.rules.ZeroR"),
        search("weka.classifiers.trees.J48"),
    )
    errors = {columns: float(error) for error, columns in _MEMBER.findall(text)}
    numbers = np.arange(1, X.width + 1)
    subsets = np.array([np.isin(numbers, list(map(int, columns.split()))) for columns in errors])

    def score() -> np.ndarray:
        return SubsetScorer(C45Classifier(), X, y, cv=[(train, test)])(subsets)

    gap = np.abs(1 - score() - list(errors.values())).max()
    note = f"accuracies differ by at most {100 * gap:.3f} points"
    work = f"C4.5 wrapper, {len(subsets)} subsets, {split.title}"
    return Row(work, best_of(score), "WEKA", whole - reading, note=note)
