"""Candidates for a fragment that is in no catalogue."""

import streamlit as st

from genizah_mart.web import data, frame, show
from genizah_mart.web.desk import facts, lists, loaders, newcomer

MEASURES = {
    "height": ("Height (cm)", "height_cm"),
    "width": ("Width (cm)", "width_cm"),
    "lines": ("Lines", "lines"),
}

info = frame.start("Your own fragment", "Give whatever you have of it. Nothing is stored.")
frame.need_fragments(info)

with st.form("own", enter_to_submit=False):
    left, right = st.columns(2)
    description = left.text_area(
        "Description",
        key="describe",
        bind="query-params",
        placeholder="As a cataloguer would put it: contents, names, language, material",
    )
    with left.container(horizontal=True):
        measured = {
            name: st.number_input(
                label, 0.0, value=None, step=1.0, format="%g", key=key, bind="query-params"
            )
            for name, (label, key) in MEASURES.items()
        }
    text = right.text_area(
        "Transcription",
        key="transcription",
        persist_state="session",
        placeholder="Line for line, with [ ] where it is torn",
    )
    upload = right.file_uploader("Photograph")
    st.form_submit_button("Find candidates", type="primary")

photograph = newcomer.keep(upload)
typed = {"describe": description.strip(), "transcription": text.strip()}
given = {name: value for name, value in (typed | measured).items() if value}
if not (given or photograph):
    st.stop()
if not loaders.has_model():
    frame.stop("model of today's mart", "find")

with st.spinner("Comparing it with every fragment"):
    rows = newcomer.candidates(given, photograph)
if rows.is_empty():
    st.info("There is nothing to suggest. Give more of it.")
    st.stop()

columns = lists.candidate_columns(rows, rows["matches_id"][0])
found = show.pick_row(rows, columns, "candidate_id", "candidate", n_visible=5)
(candidate,) = data.load("desk/fragments", ids=[found["candidate_id"]], images=[]).to_dicts()
left, right = st.columns([5, 3], gap="medium")
with right:
    newcomer.explain(found)
with left:
    above = st.container()
    facts.describe([candidate])
with above:
    newcomer.lay_beside(candidate, given, photograph)
