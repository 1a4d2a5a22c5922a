"""Work through the best unreviewed pairs, and look back over the decisions."""

import streamlit as st

from genizah_mart.web import data, downloads, frame, naming, show, words
from genizah_mart.web.desk import comparison, decisions


def queue() -> None:
    frame.need_run("find", "list of candidates", "find")
    facets = data.load_row("facets")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        collection = show.narrow("Collection", facets["collections"], "collection")
        subject = show.narrow("Subject", facets["subjects"], "subject")
        scope = show.choice("Search", words.SCOPES, "scope") if info["has_folders"] else "all"
        hide_copied = bool(facets["subjects"]) and st.toggle(
            "Hide copied descriptions", key="hide_copied", bind="query-params"
        )
    pairs = data.load_live(
        "desk/queue", scope=scope, collection=collection, subject=subject, hide_copied=hide_copied
    )
    if pairs.is_empty():
        st.info("No unreviewed pair passes these filters. Widen them, or run `genizah-mart find`.")
        return
    in_hand = st.container()
    st.subheader(
        f"The queue: {words.part(pairs.height, pairs['n_pairs'][0], 'pair')}", anchor=False
    )
    found = show.pick_row(
        pairs,
        {
            "overall_rank": ("Rank", "count"),
            "classmark_1": "Fragment",
            "classmark_2": "Candidate",
            "score": ("Chance of a join", "bar"),
            "flags": ("Take care", "narrow"),
            "evidence": ("Evidence", "wide"),
        },
        "pair",
        key="pair",
    )
    with in_hand:
        afterwards = {"pair": found["following"]}
        comparison.compare(found["fragment_id_1"], found["fragment_id_2"], found, afterwards)


def decided() -> None:
    verdicts = data.load_live("desk/verdicts", fragment_id=None)
    if verdicts.is_empty():
        st.info("There is no verdict yet. Give one in the queue, or on the Find joins page.")
        return
    chosen = show.pick_row(naming.in_words(verdicts), decisions.COLUMNS, "verdict_id", "verdict")
    downloads.offer(verdicts.drop("verdict_id", "both_in_mart"), "verdicts")
    if chosen["both_in_mart"]:
        comparison.compare(chosen["fragment_id_1"], chosen["fragment_id_2"], {}, afterwards={})


info = frame.start("Review", "The likeliest joins that nobody has looked at, best first.")
frame.need_fragments(info)
views = {"Queue": queue, "Decisions": decided}
tab = show.tabs(*views)
decisions.last()
views[tab]()
