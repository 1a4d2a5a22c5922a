"""Look up a fragment, see its candidates, compare and decide."""

import streamlit as st

from genizah_mart.web import data, frame, naming, show, words
from genizah_mart.web.desk import comparison, decisions, lookup

info = frame.start("Find joins", "Name a fragment, and see which others may belong with it.")
frame.need_fragments(info)

own, other, where = st.columns([3, 3, 2])
with own:
    typed = lookup.box("Classmark", "classmark", "However you spell it", clears="with")
with other:
    typed_other = lookup.box("Compare with", "with", "Any other classmark (optional)")
with where:
    scope = show.choice("Search", words.SCOPES, "scope") if info["has_folders"] else "all"
decisions.last()

if not typed:
    example = data.load_row("desk/example")["classmark"]
    st.text(f"Case, spaces and punctuation do not matter. One classmark here is {example}.")
    st.button("Try that one", on_click=lookup.fill, args=("classmark", example))
    st.stop()

fragment_id = lookup.fragment_id("classmark")
candidates = data.load_live("desk/candidates", fragment_id=fragment_id, scope=scope)
finder = data.load_row("runs", kind="find")

if typed_other and (other_id := lookup.fragment_id("with")) != fragment_id:
    found = next(candidates.filter(candidate_id=other_id).iter_rows(named=True), {})
    comparison.compare(fragment_id, other_id, found, afterwards={})
elif candidates.height:
    frame.note_stale(finder, "find")
    found = show.pick_row(
        candidates,
        {
            "rank": "Rank",
            "classmark": "Candidate",
            "score": ("Chance of a join", "bar"),
            "title": ("Title", "narrow"),
            "flags": ("Take care", "narrow"),
            "evidence": ("Evidence", "wide"),
        },
        "candidate_id",
        key="candidate",
    )
    st.caption("Select a candidate, in the first column, to compare it below.")
    afterwards = {"candidate": found["following"]}
    comparison.compare(fragment_id, found["candidate_id"], found, afterwards)
else:
    if finder:
        st.info("The finder has no open suggestion for this fragment.")
        frame.note_stale(finder, "find")
    else:
        frame.missing("list of candidates", "find")
    with st.container(width=760):
        comparison.describe(data.load("desk/fragments", ids=[fragment_id], images=[]).to_dicts())

verdicts = data.load_live("desk/verdicts", fragment_id=fragment_id)
if verdicts.height:
    st.subheader("Verdicts on this fragment", anchor=False)
    show.table(naming.in_words(verdicts), decisions.COLUMNS)
