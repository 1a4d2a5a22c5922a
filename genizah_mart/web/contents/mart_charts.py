"""Charts of the mart's fragments and pairs, and of the finder."""

import altair as alt
import polars as pl

from genizah_mart.web import words
from genizah_mart.web.naming import in_words
from genizah_mart.web.palette import JOIN, OTHER, SERIES
from genizah_mart.web.show import as_listed

_CLASS = alt.Color(
    "is_join:N",
    title=None,
    scale=alt.Scale(domain=["Join", "Not a join"], range=[JOIN, OTHER]),
    legend=alt.Legend(orient="top"),
)
_COUNTS = [
    alt.Tooltip("is_join:N", title="Known as"),
    alt.Tooltip("n_pairs:Q", title="Pairs", format=","),
    alt.Tooltip("share:Q", title="Share", format=".1%"),
]


def heights(rows: pl.DataFrame) -> alt.Chart:
    return (
        alt.Chart(rows, height=220)
        .mark_bar(color=JOIN)
        .encode(
            x=alt.X("low:Q", bin="binned", title="Height (cm)"),
            x2="high:Q",
            y=alt.Y("n_fragments:Q", title="Fragments"),
        )
    )


def join_sizes(rows: pl.DataFrame) -> alt.Chart:
    return (
        alt.Chart(rows, height=220)
        .mark_bar(color=JOIN)
        .encode(
            x=alt.X(
                "members:N",
                scale=as_listed(rows["members"]),
                title="Fragments in the join",
                axis={"labelAngle": 0},
            ),
            y=alt.Y("n_joins:Q", title="Known joins"),
        )
    )


def finder_headline(rows: pl.DataFrame) -> alt.LayerChart:
    methods = [label for name, label in words.FINDER_METHODS.items() if name in rows["method"]]
    rows = rows.with_columns(
        pl.col("method").replace(words.FINDER_METHODS), pl.col("scope").replace(words.FINDER_SCOPES)
    )
    base = alt.Chart(rows, height=190 + 13 * rows.height).encode(
        y=alt.Y("scope:N", sort=list(words.FINDER_SCOPES.values()), title="Searched"),
        yOffset=alt.YOffset("method:N", sort=methods),
    )
    bars = base.mark_bar().encode(
        x=alt.X("value:Q", title="A true partner is in the top ten", axis={"format": "%"}),
        color=alt.Color(
            "method:N",
            title=None,
            scale=alt.Scale(domain=methods, range=SERIES),
            legend=alt.Legend(orient="top", columns=2),
        ),
        tooltip=[alt.Tooltip("value:Q", title="Found", format=".1%")],
    )
    return bars + base.mark_rule().encode(x="low:Q", x2="high:Q")


def histogram(rows: pl.DataFrame, name: str) -> alt.Chart:
    return (
        alt.Chart(in_words(rows), height=360)
        .mark_bar(opacity=0.65, binSpacing=0.5)
        .encode(
            x=alt.X("low:Q", bin="binned", title=words.feature(name).title),
            x2="high:Q",
            y=alt.Y("share:Q", stack=None, title="Share of pairs", axis={"format": "%"}),
            color=_CLASS,
            tooltip=_COUNTS,
        )
    )


def levels(rows: pl.DataFrame, name: str) -> alt.Chart:
    """A row without a value stands for all the rarer ones."""
    values = ["All others" if v is None else words.level(name, v) for v in rows["value"]]
    labels = pl.Series("value", values, pl.String)
    return (
        alt.Chart(in_words(rows).with_columns(labels), height=110 + 34 * labels.n_unique())
        .mark_bar()
        .encode(
            y=alt.Y(
                "value:N",
                title=None,
                scale=as_listed(labels),
                axis={"labelLimit": 200, "labelOverlap": False},
            ),
            yOffset="is_join:N",
            x=alt.X("share:Q", title="Share of pairs", axis={"format": "%"}),
            color=_CLASS,
            tooltip=[alt.Tooltip("value:N", title=words.label(name)), *_COUNTS],
        )
    )
