"""The chance of a join, and what each family of evidence adds to it."""

import altair as alt
import polars as pl
import streamlit as st

from genizah_mart.web import data, palette, show
from genizah_mart.web.data import Row
from genizah_mart.web.desk import loaders
from genizah_mart.web.desk.place import Pair

_BAR_PIXELS = 26


def suggestion(pair: Pair, scope: str) -> Row:
    """The finder's row for a pair, or an empty one."""
    rows = data.load_live("desk/suggestion", first=pair[0], second=pair[1], scope=scope)
    return next(rows.iter_rows(named=True), {})


def headline(pair: Pair, found: Row) -> None:
    partners = data.load_live("desk/partners", fragment_id=pair[0])["fragment_id"]
    flags = [_sentence(flag) for flag in (found.get("flags") or "").split("; ") if flag]
    st.html(show.render("chance.html", found=found, flags=flags, is_known=pair[1] in partners))


def in_full(pair: Pair, found: Row) -> None:
    """Stored for a suggestion, and weighed afresh for any other pair."""
    statements = data.load("desk/statements", ids=list(pair), among=True).to_dicts()
    families = pl.DataFrame()
    if found:
        asked = {name: found[name] for name in ("fragment_id", "candidate_id", "scope")}
        families = data.load_live("desk/evidence", **asked)
    elif loaders.has_model():
        with st.spinner("Weighing the evidence"):
            families = loaders.published("evidence", *pair)
    if families.height:
        families = families.filter((pl.col("contribution") != 0) | (pl.col("words") != ""))
    if families.height:
        show.chart(_chart(families), "What each kind of evidence adds to the log odds of a join.")
    points = [(row["family"], row["words"]) for row in families.to_dicts() if row["words"]]
    st.html(show.render("evidence.html", points=points, found=found, statements=statements))


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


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
