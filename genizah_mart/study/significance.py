"""Nadeau and Bengio's corrected resampled t-test, as WEKA's Experimenter applies it."""

import math

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.special import stdtr

from genizah_mart.study.learners import BASELINE

LEVEL = 0.05
MEASURES = ("accuracy", "average_precision", "train_seconds", "n_rules")


def corrected_t_test(differences: NDArray[np.float64], test_to_train: float) -> float:
    """The two-sided p-value that paired differences over random splits have a mean of 0.

    Splits of one data set overlap, so the ratio of test to training rows widens the variance.
    """
    mean, variance = differences.mean(), differences.var(ddof=1)
    if variance == 0:
        return float(mean == 0)
    t = mean / math.sqrt((1 / len(differences) + test_to_train) * variance)
    return float(2 * stdtr(len(differences) - 1, -abs(t)))


def compare(evaluations: pl.DataFrame) -> pl.DataFrame:
    """Rows for `significance_tests`: each trial against C4.5, and itself on all features."""
    trials = evaluations.sort("repeat").partition_by("subset", "classifier", as_dict=True)
    rows = []
    for (subset, classifier), trial in sorted(trials.items()):
        test_to_train = float(trial["n_test"].sum()) / float(trial["n_train"].sum())
        for baseline, key in {BASELINE: (subset, BASELINE), "all": ("all", classifier)}.items():
            if key == (subset, classifier) or key not in trials:
                continue
            for measure in MEASURES:
                differences = trial[measure] - trials[key][measure]
                if differences.has_nulls():
                    continue
                values = differences.cast(pl.Float64).to_numpy()
                p_value = corrected_t_test(values, test_to_train)
                mark = "" if p_value > LEVEL else "v" if values.mean() > 0 else "*"
                rows.append((subset, classifier, measure, baseline, values.mean(), p_value, mark))
    columns = ["subset", "classifier", "measure", "baseline", "difference", "p_value", "mark"]
    return pl.DataFrame(rows, schema=columns, orient="row")
