"""How well the classifiers do, and what they have learnt."""

import polars as pl
import streamlit as st

from genizah_mart.api.shared import CLASSIFIERS
from genizah_mart.web import data, frame, naming, show, words
from genizah_mart.web.analysis import model_charts, rules, runs

_MEASURES = {name: measure.label for name, measure in words.MEASURES.items()}
_COSTS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50]
_BASELINES = {"c45": "C4.5 on the same features", "all": "The same classifier on all features"}


def comparison() -> None:
    with st.container(horizontal=True):
        name = show.choice("Measure", _MEASURES, "measure")
        baseline = show.select("Tested against", _BASELINES, "against")
    rows = data.load("study/comparison", run_id=run_id, measure=name, baseline=baseline)
    cells = model_charts.comparison_table(rows, words.MEASURES[name])
    show.table(cells, {column: column for column in cells.columns} | {"subset": "Features"})
    st.caption("▲ significantly higher, ▼ significantly lower: corrected resampled t-test at 0.05.")
    show.chart(
        model_charts.comparison(rows, words.MEASURES[name], with_baseline=name == "accuracy"),
        "Dots are means over the repeated splits, and lines span one standard deviation."
        + (" The dashed line is “never a join”." if name == "accuracy" else ""),
    )
    st.subheader("On all features", anchor=False)
    trials = data.load("study/trials", run_id=run_id, experiment="comparison").filter(subset="all")
    real = {"real_precision": ("Precision among all possible pairs", "rare")}
    show.table(naming.in_order(trials), {"classifier": "Classifier", **words.SCORES, **real})
    weighted = data.load("study/trials", run_id=run_id, experiment="weighting")
    if weighted.height:
        st.subheader("With the classes weighted", anchor=False)
        show.table(
            naming.in_order(weighted),
            {"classifier": "Classifier", "weighting": "Weighting", **words.SCORES},
        )


def thresholds() -> None:
    first, second, third = st.columns(3, gap="large")
    threshold = 0.5 if (linked := show.number("threshold", 0.0, 1.0)) is None else linked
    label = "Call it a join from a probability of"
    second.slider(label, 0.0, 1.0, step=0.01, **show.bound("threshold", threshold))
    cost = next((each for each in _COSTS if each == show.number("cost")), 1)
    label = "A false join costs this many missed ones"
    third.select_slider(label, _COSTS, **show.bound("cost", cost))
    curves = data.load("study/thresholds", run_id=run_id, cost=float(cost))
    with first:
        present = {
            name: label for name, label in CLASSIFIERS.items() if name in curves["classifier"]
        }
        curve = curves.filter(classifier=show.select("Classifier", present, "classifier"))
    point = curve.bottom_k(1, by=(pl.col("threshold") - threshold).abs())
    here = point.row(0, named=True)
    st.caption("Of every 1,000 test pairs:")
    with st.container(horizontal=True):
        st.metric("Joins found", f"{here['found']:.1f}", border=True)
        st.metric("Joins missed", f"{here['missed']:.1f}", border=True)
        st.metric("False joins", f"{here['mistaken']:.1f}", border=True)
        st.metric("Cost", f"{here['cost']:.1f}", border=True)
        st.metric(
            "Cheapest threshold",
            f"{curve.sort('cost', 'threshold')['threshold'][0]:.2f}",
            border=True,
        )
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(
            model_charts.precision_recall(curves, point),
            "Nearer the top right is better, and the ring is your threshold. Among all possible "
            "pairs joins are far rarer than among these, so precision there is far lower.",
        )
    with right:
        show.chart(
            model_charts.costs(curve, point),
            "The ring is your threshold. The lowest point suits your cost best on these test "
            "pairs, and may do a little worse on new ones.",
        )


def leakage() -> None:
    rows = data.load("study/leakage", run_id=run_id)
    show.table(
        naming.in_order(rows),
        {
            "classifier": "Classifier",
            "derivation": "Pairs",
            "split": "Split",
            "n_duplicate_rows": ("Repeated rows", "count"),
            "duplicate_share": ("Seen in training", "share"),
            "baseline_accuracy": ("“Never a join”", "share"),
            **words.SCORES,
        },
        height="content",
    )
    show.chart(
        model_charts.leakage(rows),
        "A split by pair lets one manuscript, or the very same row, into both training and test. "
        "Whatever it gains over the split by manuscript will not hold for new manuscripts.",
    )


def two_runs() -> None:
    studies = runs.studies()
    names = runs.study_names(list(studies.values()))
    name = names.pop(run_id)
    if not names:
        frame.stop("second study", "study --split pair")
    with st.container(horizontal=True):
        measure = show.choice("Measure", _MEASURES, "measure")
        other = show.select("Beside", names, "beside", 520)
    if studies[other]["is_synthetic"] != studies[run_id]["is_synthetic"]:
        st.warning("**Synthetic data.** One of these two studies is of made-up fragments.")
    rows = data.load("study/two_runs", first=run_id, second=other, measure=measure)
    kind = "share" if words.MEASURES[measure].format.endswith("%") else "2"
    st.text(f"{name}\n{names[other]}")
    headings = {
        "first": (f"Run {run_id}", kind),
        "second": (f"Run {other}", kind),
        "change": (f"Run {other} less run {run_id}", kind),
    }
    show.table(
        naming.in_order(rows), {"subset": "Features", "classifier": "Classifier", **headings}
    )
    show.chart(
        model_charts.two_runs(rows, words.MEASURES[measure], [f"Run {run_id}", f"Run {other}"]),
        "Each row is one trial. The further apart its rings, the more the two studies disagree.",
    )


frame.start("Models", "How well classifiers tell a join from a random pair, and how they do it.")
run_id = runs.choose_study()
views = {
    "Comparison": comparison,
    "Thresholds": thresholds,
    "Leakage": leakage,
    "Rules and trees": lambda: rules.explore(run_id),
    "Two runs": two_runs,
}
views[show.tabs(*views)]()
