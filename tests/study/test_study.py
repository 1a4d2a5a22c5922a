import re
import signal
import subprocess
import threading
import time
import warnings

import numpy as np
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier

from genizah_mart.errors import GenizahError
from genizah_mart.mart.storage.reading import connect
from genizah_mart.sources.synthetic import write_corpus
from genizah_mart.study import experiments
from genizah_mart.study.checkpoint import Checkpoint
from genizah_mart.study.experiments import PlacedTrial, run_all
from genizah_mart.study.pairs import read_pairs
from genizah_mart.study.scoring import score, threshold_curve
from genizah_mart.study.splits import make_design
from genizah_mart.study.trials import Bench, TrialSetup
from tests.support import cli, command_line, copy_mart, process, rows, study_results

pytestmark = pytest.mark.slow

THESIS_VIEWS = ["table_5_1", "chart_6_1", *(f"table_6_{n}" for n in range(1, 14))]


@pytest.fixture(scope="module")
def thesis_mart(tmp_path_factory):
    """The whole thesis, in the thesis's own way, on a corpus small enough for a test."""
    folder = tmp_path_factory.mktemp("thesis")
    images, joins = write_corpus(folder, 600, seed=3)
    flags = ["--images", images, "--joins", joins, "--derivation", "sas"]
    cli("refresh", *flags, "--mart", folder / "m")
    cli("study", "--preset", "thesis", "--split", "pair", "--exhaustive", "--mart", folder / "m")
    return folder / "m"


def test_measures_equal_scikit_learns():
    random = np.random.default_rng(0)
    truth, weights = random.random(500) < 0.2, random.random(500)
    probability = np.round(0.3 * truth + 0.7 * random.random(500), 2)

    measures = score(truth, probability, weights)
    curve = threshold_curve(truth, probability, weights)

    for name in ("accuracy", "precision", "recall"):
        reference = getattr(metrics, f"{name}_score")
        expected = reference(truth, probability > 0.5, sample_weight=weights)
        assert measures[name] == pytest.approx(expected)
    for threshold, found, mistaken, missed, rejected in curve[::7].iter_rows():
        matrix = metrics.confusion_matrix(truth, probability >= threshold, sample_weight=weights)
        assert [rejected, mistaken, missed, found] == pytest.approx(matrix.ravel(), abs=1e-9)


def small_bench(mart):
    with connect(mart) as connection:
        pairs = read_pairs(connection, "corrected")
    main = "corrected", "pair"
    bench = Bench({main[0]: pairs}, {main: make_design(pairs, "pair", 6, 1)}, 1, 1, forest_size=3)
    trials = [TrialSetup(*main, name, ("height_diff",)) for name in ("random_forest", "bagged")]
    return bench, [PlacedTrial("comparison", "all", trial) for trial in trials]


def test_trials_never_lose_the_warning_filters(synthetic_mart, tmp_path, monkeypatch, recwarn):
    """scikit-learn empties the filters for each tree. A pause there lets any other thread in."""
    reset, threads = warnings.resetwarnings, []

    def reset_slowly():
        reset()
        time.sleep(0.005)
        threads.append(threading.current_thread())

    monkeypatch.setattr(warnings, "resetwarnings", reset_slowly)
    bench, entries = small_bench(synthetic_mart)
    before = list(warnings.filters)

    outcomes = run_all(bench, entries, 6, Checkpoint(tmp_path, "state", "settings"))

    assert [str(each.message) for each in recwarn] == []
    assert set(before) <= set(warnings.filters)
    assert set(threads) == {threading.current_thread()}
    assert len(outcomes) == 12


def test_processes_give_the_same_results(synthetic_mart, tmp_path, monkeypatch):
    def curves(name):
        outcomes = run_all(bench, entries, 6, Checkpoint(tmp_path / name, "state", "settings"))
        return {job: record["curve"] for job, record in outcomes.items()}

    bench, entries = small_bench(synthetic_mart)
    alone = curves("alone")
    monkeypatch.setattr(experiments, "WORTH_PROCESSES_PAIRS", 0)
    monkeypatch.setattr(RandomForestClassifier, "fit", None)  # In this process only.
    assert curves("apart") == alone


def test_every_classifier_beats_chance_on_all_features(studied_mart):
    query = "select list(rank order by rank) from feature_rankings group by method"
    assert rows(studied_mart, query) == [(list(range(1, 15)),)] * 4
    results = rows(
        studied_mart,
        """select baseline_accuracy, average_precision, real_precision / precision
        from evaluation_summary where experiment = 'comparison' and subset = 'all'""",
    )
    assert len(results) == 7
    for baseline, average_precision, real_share in results:
        assert baseline == pytest.approx(0.9, abs=0.03)
        assert average_precision > 0.25
        assert real_share < 0.1


def test_a_cost_trades_recall_for_fewer_false_positives(studied_mart):
    query = """select sum(false_positives), sum(true_positives) from evaluations
        where experiment = 'weighting' and weighting = ?"""
    costly, plain, balanced = (
        rows(studied_mart, query, [w])[0] for w in ("cost", "none", "balanced")
    )
    assert costly[0] < plain[0] < balanced[0]
    assert costly[1] < balanced[1]


def test_the_leakage_table_counts_what_sas_repeats(studied_mart):
    query = "select derivation, split, n_duplicate_rows, duplicate_share > 0 from leakage"
    ((repeats,),) = rows(
        studied_mart,
        """select count(*) - count(distinct list_sort([image_id_1, image_id_2]))
        from pairs_by_derivation where derivation = 'sas'""",
    )
    assert repeats > 0
    assert rows(studied_mart, query) == [
        ("sas", "pair", repeats, True),
        ("sas", "group", repeats, False),
        ("corrected", "pair", 0, False),
        ("corrected", "group", 0, False),
    ]


@pytest.mark.parametrize("classifier", ["c45", "ripper", "part"])
def test_stored_rules_run_on_pairs_and_agree_with_their_model(studied_mart, classifier):
    where = f"where classifier = '{classifier}' and subset = 'all'"
    ((prediction,),) = rows(studied_mart, f"select prediction_sql from models {where}")
    rules = rows(studied_mart, f"select condition_sql from rules {where} and predicts_join")
    covered = " or ".join(f"({condition})" for (condition,) in rules)
    query = (
        f"select count(*) filter ({prediction}), count(*) filter (({covered}) <> ({prediction}))"
    )
    ((predicted, disagreeing),) = rows(studied_mart, f"{query} from pairs")
    assert predicted > 100 and disagreeing == 0


def test_stored_conditions_and_nodes_are_those_of_the_stored_rules(studied_mart):
    spelt = """select any_value(rule), list(feature || ' ' || operator order by position)
        from rules join rule_conditions using (run_id, classifier, subset, rule_number)
        group by classifier, subset, rule_number"""
    found = rows(studied_mart, spelt)
    assert len(found) == len(rows(studied_mart, "from rules where n_conditions > 0")) > 20
    assert all(re.findall(r"\((\w+ [<>=]+) ", rule) == tests for rule, tests in found)
    leaves = """select n_pairs, covered, if(predicts_join, n_pairs - n_joins, n_joins), wrong
        from tree_nodes join rules using (run_id, classifier, subset, rule_number)"""
    weights = np.array(rows(studied_mart, leaves))
    assert weights[:, ::2] == pytest.approx(weights[:, 1::2])
    unbalanced = """from tree_nodes as a join tree_nodes as b
        on (a.subset, a.node) = (b.subset, b.parent) select a.subset, a.node, a.n_pairs
        group by all having abs(sum(b.n_pairs) - a.n_pairs) > 1e-6"""
    assert rows(studied_mart, unbalanced) == []


def test_the_thesis_preset_fills_every_table(thesis_mart):
    assert [view for view in THESIS_VIEWS if not rows(thesis_mart, f"from {view}")] == []
    assert rows(thesis_mart, "select distinct n_repeats from evaluation_summary") == [(10,)]
    assert len(rows(thesis_mart, "from table_6_7")) == 7
    assert len(rows(thesis_mart, "from table_6_4 where published_value is not null")) == 8
    gaps = rows(thesis_mart, "select search, n_subsets, merit_gap from search_gaps")
    assert len(gaps) == 4 and gaps[-1] == ("exhaustive", 2**14 - 1, 0)
    assert all(gap >= 0 for *_, gap in gaps)


def test_the_report_stands_alone_and_says_whose_figures_are_whose(thesis_mart):
    report = thesis_mart.with_name("m.report.html").read_text()
    headings = re.findall(r"<h3>(.*?)</h3>", report)
    assert sum(heading.startswith(("Table ", "Chart ")) for heading in headings) == 15
    assert all(heading.endswith("(synthetic data)") for heading in headings)
    assert "Thesis: 97.12 (0.09)" in report and "other data" in report
    assert not re.search(r"(src|href)=|<script|@import", report)
    ((accuracy,),) = rows(thesis_mart, "select accuracy from table_6_2 where n_features = 3")
    assert f"<td>{accuracy:.2f}</td>" in report


def test_the_report_never_overwrites_another_kind_of_file(synthetic_mart):
    with pytest.raises(GenizahError, match="html"):
        cli("study", "--mart", synthetic_mart, "--report", synthetic_mart)


def test_a_killed_study_resumes_to_the_same_results(synthetic_mart, studied_mart, tmp_path):
    mart = copy_mart(synthetic_mart, tmp_path)
    with subprocess.Popen(
        command_line("study", "--mart", mart), stderr=subprocess.DEVNULL
    ) as study:
        while study.poll() is None and len(list(tmp_path.glob("*.study/*/*"))) < 60:
            time.sleep(0.02)
        study.kill()
    assert study.returncode == -signal.SIGKILL
    assert rows(mart, "from runs") == []

    assert "Resuming" in process("study", "--mart", mart, check=True).stderr

    assert study_results(mart) == study_results(studied_mart)
    assert not list(tmp_path.glob("*.study"))


def test_the_real_catalogue_is_studied_on_the_features_that_it_has(catalogue_mart, tmp_path):
    mart = copy_mart(catalogue_mart, tmp_path)
    printed = cli("study", "--mart", mart, "--format", "csv")
    assert printed.startswith("classifier,accuracy,never_a_join,precision,recall,average_precision")
    features = {name for (name,) in rows(mart, "select feature from feature_rankings")}
    assert features == {"height_diff", "width_diff", "n_lines_diff", "bifolio"}
    query = "select min(average_precision) from evaluation_summary where subset = 'all'"
    assert rows(mart, query)[0][0] > 0.15
    assert rows(mart, "select derivation, split from leakage") == [
        ("corrected", "pair"),
        ("corrected", "group"),
    ]
