import re

import numpy as np
import polars as pl
import pytest
from scipy.stats import ttest_1samp

from genizah_mart.mart.exports.arff import write_arff
from genizah_mart.study.significance import MEASURES, compare, corrected_t_test


def test_without_overlap_it_is_the_paired_t_test():
    differences = np.random.default_rng(0).normal(0.3, 1, 10)
    assert corrected_t_test(differences, 0) == pytest.approx(ttest_1samp(differences, 0).pvalue)


def test_equal_results_do_not_differ():
    assert corrected_t_test(np.zeros(10), 0.5) == 1


def test_marks_equal_those_of_wekas_experimenter(weka, tmp_path):
    random = np.random.default_rng(1)
    results = pl.DataFrame(
        {
            "subset": f"s{subset:02}",
            "repeat": repeat,
            "classifier": classifier,
            "n_train": 660.0,
            "n_test": 340.0,
            "accuracy": 90 + random.normal() + (subset - 20) / 4 * (classifier == "ripper"),
        }
        for subset in range(40)
        for classifier in ("c45", "ripper")
        for repeat in range(10)
    )
    names = {"n_train": "Number_of_training_instances", "n_test": "Number_of_testing_instances"}
    write_arff(results.rename(names), tmp_path / "results.arff")
    printed = weka.run(
        "experiment.PairedCorrectedTTester",
        *["-t", tmp_path / "results.arff", "-D", 1, "-R", 2, "-G", 3, "-c", 6, "-b", 1],
    )
    expected = re.findall(r"^s\d\d .*\|\s+[\d.]+ *([v*]?) *$", printed, re.M)

    tests = compare(results.with_columns(**dict.fromkeys(MEASURES, pl.col("accuracy"))))

    assert tests.filter(measure="accuracy")["mark"].to_list() == expected
    assert set(expected) == {"v", "*", ""}
