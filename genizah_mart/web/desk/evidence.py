"""What each family of evidence adds to the chance of a join."""

import altair as alt
import polars as pl
import streamlit as st

from genizah_mart.api.views import PairView
from genizah_mart.web import palette, show

_BAR_PIXELS = 26


def in_full(view: PairView) -> None:
    with st.spinner("Weighing the evidence"):
        families = pl.DataFrame() if view.evidence is None else view.evidence
    if families.height:
        families = families.filter((pl.col("contribution") != 0) | (pl.col("words") != ""))
    if families.height:
        show.chart(_chart(families), "What each kind of evidence adds to the log odds of a join.")
    with st.container(gap=None):
        show.part("pair.evidence", families.to_dicts(), view.suggestion)
        show.part("parts.statements", view.statements)
        if basis := view.suggestion.get("basis"):
            show.part("parts.aside", basis)


def _chart(families: pl.DataFrame) -> alt.Chart:
    rows = families.select(
        "family",
        "contribution",
        speaks=pl.when(pl.col("contribution") < 0).then(pl.lit("against")).otherwise(pl.lit("for")),
    )
    colours = alt.Scale(domain=["for", "against"], range=[palette.JOIN, palette.OTHER])
    return (
        alt.Chart(rows, height=alt.Step(_BAR_PIXELS))
        .mark_bar()
        .encode(
            x=alt.X("contribution:Q", title="← against · for →", axis=alt.Axis(tickCount=5)),
            y=alt.Y("family:N", title=None, scale=show.as_listed(rows["family"])),
            color=alt.Color("speaks:N", scale=colours, legend=None),
            tooltip=["family", alt.Tooltip("contribution:Q", format="+.2f")],
        )
    )
