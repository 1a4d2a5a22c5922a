"""Charts that compare classifiers."""

from itertools import cycle

import altair as alt
import polars as pl

from genizah_mart.api.shared import CLASSIFIERS
from genizah_mart.web.naming import in_order, in_words
from genizah_mart.web.palette import INK, JOIN, MUTED, OTHER, SERIES
from genizah_mart.web.show import as_listed
from genizah_mart.web.words import Metric

_SHARE = alt.Scale(domain=[0, 1])
_LEGEND_COLUMNS = alt.ExprRef(expr="windowSize()[0] < 600 ? 1 : 3")
_MARKS = {"v": " ▲", "*": " ▼", "": ""}


def _by_classifier(rows: pl.DataFrame) -> alt.Color:
    """Each classifier has one colour on every chart."""
    colours = dict(zip(CLASSIFIERS.values(), cycle(SERIES)))
    names = [name for name in colours if name in rows["classifier"]]
    return alt.Color(
        "classifier:N",
        title=None,
        scale=alt.Scale(domain=names, range=[colours[name] for name in names]),
        legend=alt.Legend(orient="top", columns=_LEGEND_COLUMNS, columnPadding=6),
    )


def comparison_table(rows: pl.DataFrame, measure: Metric) -> pl.DataFrame:
    """Subsets down and classifiers across, as the thesis prints them."""
    rows = in_order(rows)
    cells = [
        f"{value:{measure.format}}"
        + ("" if spread is None else f" ± {spread:{measure.format}}".removesuffix("%"))
        + _MARKS[mark]
        for value, spread, mark in rows.select("value", "spread", "mark").iter_rows()
    ]
    cell = pl.Series("cell", cells, pl.String)
    return rows.with_columns(cell).pivot("classifier", index="subset", values="cell")


def comparison(rows: pl.DataFrame, measure: Metric, with_baseline: bool) -> alt.LayerChart:
    value, spread = pl.col("value"), pl.col("spread")
    rows = in_order(rows).with_columns(low=value - spread, high=value + spread)
    base = alt.Chart(rows, height=240 + 75 * rows["subset"].n_unique()).encode(
        y=alt.Y("subset:N", scale=as_listed(rows["subset"]), title=None, axis={"labelLimit": 240}),
        yOffset=alt.YOffset("classifier:N", scale=as_listed(rows["classifier"], padding=1.5)),
        color=_by_classifier(rows),
    )
    points = base.mark_circle(size=70, opacity=1).encode(
        x=alt.X(
            "value:Q", title=measure.label, scale={"zero": False}, axis={"format": measure.axis}
        ),
        tooltip=[alt.Tooltip("value:Q", title=measure.label, format=measure.format)],
    )
    layers = [points, base.mark_rule().encode(x="low:Q", x2="high:Q")]
    if with_baseline:
        rule = alt.Chart(rows).mark_rule(color=MUTED, strokeDash=[5, 4])
        layers.append(rule.encode(x="mean(baseline_accuracy):Q"))
    return alt.LayerChart(layer=layers)


def precision_recall(curves: pl.DataFrame, point: pl.DataFrame) -> alt.LayerChart:
    curves = in_words(curves.drop_nulls("precision"))
    x = alt.X("recall:Q", title="Recall: joins found", scale=_SHARE, axis={"format": "%"})
    y = alt.Y(
        "precision:Q", title="Precision: calls that are right", scale=_SHARE, axis={"format": "%"}
    )
    lines = alt.Chart(curves, height=420).mark_line()
    here = alt.Chart(point).mark_point(size=130, color=INK, strokeWidth=2)
    colour = _by_classifier(curves)
    return lines.encode(x=x, y=y, color=colour, order="threshold:Q") + here.encode(x=x, y=y)


def costs(curve: pl.DataFrame, point: pl.DataFrame) -> alt.LayerChart:
    x = alt.X("threshold:Q", title="Threshold", scale=_SHARE)
    # Calling everything a join can cost so much that it would flatten the rest of the curve.
    top = 1.2 * max(curve["cost"].quantile(0.85) or 0, point["cost"][0])
    y = alt.Y("cost:Q", title="Cost per 1,000 pairs, in missed joins", scale={"domain": [0, top]})
    line = alt.Chart(curve, height=420).mark_line(color=JOIN, clip=True)
    here = alt.Chart(point).mark_point(size=130, color=INK, strokeWidth=2)
    return line.encode(x=x, y=y) + here.encode(x=x, y=y)


def leakage(rows: pl.DataFrame) -> alt.Chart:
    rows = in_order(rows).with_columns(trial=pl.format("{}, split {}", "derivation", "split"))
    return (
        alt.Chart(rows, height=140 + 26 * rows.height)
        .mark_bar()
        .encode(
            x=alt.X("average_precision:Q", title="Average precision", axis={"format": "%"}),
            y=alt.Y(
                "trial:N", scale=as_listed(rows["trial"]), title=None, axis={"labelLimit": 300}
            ),
            yOffset=alt.YOffset("classifier:N", scale=as_listed(rows["classifier"])),
            color=_by_classifier(rows),
        )
    )


def two_runs(rows: pl.DataFrame, measure: Metric, names: list[str]) -> alt.Chart:
    trials = in_order(rows).select(
        pl.format("{}: {}", "subset", "classifier").alias("trial"), "first", "second"
    )
    values = trials.unpivot(index="trial", variable_name="run").with_columns(
        pl.col("run").replace(["first", "second"], names)
    )
    return (
        alt.Chart(values, height=alt.Step(22))
        .mark_point(size=80, strokeWidth=2)
        .encode(
            x=alt.X(
                "value:Q", title=measure.label, scale={"zero": False}, axis={"format": measure.axis}
            ),
            y=alt.Y(
                "trial:N",
                scale=as_listed(values["trial"]),
                title=None,
                axis={"labelLimit": 320, "grid": True},
            ),
            color=alt.Color(
                "run:N",
                title=None,
                scale={"domain": names, "range": [JOIN, OTHER]},
                legend={
                    "orient": "top",
                },
            ),
        )
    )
