"""Charts of feature rankings and searches."""

import altair as alt
import polars as pl

from genizah_mart.web.naming import in_order, in_words
from genizah_mart.web.palette import INK, JOIN, MUTED, OTHER
from genizah_mart.web.show import as_listed

_PERCENT = alt.Axis(format=".2~%")


def _features(rows: pl.DataFrame) -> alt.Y:
    return alt.Y(
        "feature:N", scale=as_listed(rows["feature"]), title=None, axis={"labelLimit": 240}
    )


def ranking(rows: pl.DataFrame, measure: str, title: str) -> alt.LayerChart:
    """`measure` is "score" or "rank"."""
    mean, spread = pl.col(f"mean_{measure}"), pl.col(f"std_{measure}")
    rows = in_words(rows).with_columns(mean=mean, low=mean - spread, high=mean + spread)
    base = alt.Chart(rows, height=alt.Step(28)).encode(y=_features(rows))
    marks = base.mark_bar() if measure == "score" else base.mark_circle(size=70, opacity=1)
    return marks.encode(
        x=alt.X("mean:Q", title=title),
        color=alt.value(JOIN),
        tooltip=[alt.Tooltip("mean:Q", title=title, format=",.4~r")],
    ) + base.mark_rule(color=INK).encode(x="low:Q", x2="high:Q")


def top_n(rows: pl.DataFrame, measure: str, title: str) -> alt.Chart | alt.LayerChart:
    base = alt.Chart(in_words(rows), height=320)
    line = base.mark_line(point=True, color=JOIN).encode(
        x=alt.X("n_features:O", title="Best features given to C4.5", axis={"labelAngle": 0}),
        y=alt.Y(f"{measure}:Q", title=title, scale={"zero": False}, axis=_PERCENT),
        tooltip=[
            alt.Tooltip("feature:N", title="Feature added"),
            alt.Tooltip(f"{measure}:Q", title=title, format=".2%"),
        ],
    )
    if measure != "accuracy":
        return line
    baseline = base.mark_rule(color=MUTED, strokeDash=[5, 4]).encode(y="mean(baseline_accuracy):Q")
    return line + baseline


def choices(subsets: pl.DataFrame, features: list[str]) -> alt.Chart:
    """`features` are labels, in the order to show them."""
    rows = in_order(subsets.select("subset", feature="features").explode("feature"))
    return (
        alt.Chart(rows, height=alt.Step(26))
        .mark_circle(size=170, color=JOIN, opacity=1)
        .encode(
            x=alt.X(
                "subset:N",
                scale=as_listed(rows["subset"]),
                title="Selector",
                axis={"orient": "top", "labelAngle": 0, "labelExpr": "split(datum.label, ', ')"},
            ),
            y=alt.Y(
                "feature:N",
                title=None,
                scale={"domain": features},
                axis={"labelLimit": 240, "grid": True},
            ),
        )
    )


def votes(rows: pl.DataFrame) -> alt.Chart:
    rows = in_words(rows)
    return (
        alt.Chart(rows, height=alt.Step(24))
        .mark_bar(color=JOIN, size=10)
        .encode(
            x=alt.X("n_chosen:Q", title="Folds in which CFS chose it", axis={"tickMinStep": 1}),
            y=_features(rows),
        )
    )


def search(rows: pl.DataFrame) -> alt.LayerChart:
    base = alt.Chart(in_words(rows), height=340).encode(
        x=alt.X("position:Q", title="Subsets scored", axis={"tickMinStep": 1})
    )
    tried = base.mark_circle(color=OTHER, size=45).encode(
        y=alt.Y("merit:Q", title="Hold-out accuracy", scale={"zero": False}, axis=_PERCENT),
        tooltip=[
            alt.Tooltip("features:N", title="Features"),
            alt.Tooltip("step:Q", title="Step or generation"),
            alt.Tooltip("merit:Q", title="Accuracy", format=".2%"),
        ],
    )
    return tried + base.mark_line(color=JOIN, interpolate="step-after").encode(y="best:Q")
