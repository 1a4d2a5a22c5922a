"""What the mart holds, how fresh it is, the headline results and the data's credits."""

from itertools import compress

import streamlit as st

from genizah_mart.sources.downloads import SOURCES
from genizah_mart.web import data, frame, naming, show, words
from genizah_mart.web.holdings import mart_charts

info = frame.start("Overview", "Fragments of the Cairo Genizah, and which of them belong together.")
frame.need_fragments(info)
held = data.load_live("contents").row(0, named=True)

with st.container(horizontal=True):
    st.metric("Fragments", f"{held['n_fragments']:,}", border=True)
    st.metric("Known joins", f"{held['n_joins']:,}", border=True)
    st.metric("Labelled pairs", f"{held['n_pairs']:,}", border=True)
    st.metric("Verdicts", f"{held['n_verdicts']:,}", border=True)
    st.metric("Refreshed", words.ago(info["refreshed_at"]), border=True)
st.text(
    f"{words.SOURCES[info['source_kind']]}, as of {info['refreshed_at']:%-d %B %Y, %H:%M %Z}. "
    f"Of its fragments, {held['n_joined']:,} are in a known join."
    + (
        f" It measures {held['n_images']:,} images."
        if held["n_images"] > held["n_fragments"]
        else ""
    )
)
if held["last_status"] in ("failed", "interrupted"):
    st.error("The latest refresh did not finish, so this is an earlier one. See Refreshes.")

finder, study = st.columns(2, gap="large")
with finder:
    st.subheader("Finding a fragment's partners", anchor=False)
    if evaluation := data.load_row("runs", kind="find_evaluation"):
        hits = data.load("finder_headline", run_id=evaluation["run_id"])
        hard = " Hard cases lie in other folders and are described in other words."
        show.chart(
            mart_charts.finder_headline(hits),
            "Each bar is the share of fragments, from joins held out of training, that had a true "
            "partner among their first ten candidates. Lines are 95% intervals."
            + (hard if "hard" in hits["scope"] else ""),
        )
        frame.note_stale(evaluation, "find --evaluate")
    else:
        frame.missing("evaluation of the finder", "find --evaluate")
with study:
    st.subheader("Telling joins from random pairs", anchor=False)
    if latest := data.load_row("runs", kind="study"):
        trials = data.load("trials", run_id=latest["run_id"], experiment="comparison")
        show.table(
            naming.in_order(trials.filter(subset="all")),
            {"classifier": "Classifier", **words.SCORES},
        )
        st.caption(
            f"{words.run(latest)}. "
            f"Always answering “not a join” is {trials['baseline_accuracy'][0]:.1%} accurate. "
            "Precision is the share of pairs called joins that are joins, and recall the share of "
            "joins that are found."
        )
        frame.note_stale(latest, "study")
    else:
        frame.missing("study", "study")

sizes, joins = st.columns(2, gap="large")
with sizes:
    st.subheader("The fragments", anchor=False)
    show.chart(
        mart_charts.heights(data.load("heights")),
        "Each bar counts the fragments of one height. Any above 45 cm are in the last bar.",
    )
with joins:
    st.subheader("The known joins", anchor=False)
    show.chart(
        mart_charts.join_sizes(data.load("join_sizes")),
        "Each bar counts the joins that have that many of their fragments in this mart.",
    )

st.subheader("Credits", anchor=False)
used = compress(SOURCES, (held["has_cambridge"], held["has_pgp"]))
credit_lines = [f"{source.name}: {source.credit}, {source.licence}." for source in used]
credit_lines += words.CREDITS.get(info["source_kind"], [])
st.text(
    "\n".join([*credit_lines, "The pair features and the study: after Rima Laidani's 2011 thesis."])
)
