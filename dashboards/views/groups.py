"""Known joins: their members, all that is said of them, and candidates for the whole."""

import streamlit as st

from genizah_mart.web import data, frame, show, words
from genizah_mart.web.desk import lists, lookup, sharing

WHICH = {"all": "All", "across": "Across libraries", "disputed": "Disputed"}
COLUMNS: show.Columns = {
    "n_members": "Members",
    "libraries": ("Libraries", "narrow"),
    "subject": ("Subject", "narrow"),
    "classmarks": ("Classmarks", "wide"),
}

info = frame.start("Groups", "Fragments that are known to belong together, and on whose word.")
frame.need_fragments(info)

with st.container(horizontal=True, key="gm-filters"):
    typed = lookup.box("Classmark", "classmark", "Of any member")
    library = lookup.library()
    which = show.choice("List", WHICH, "which")
ids = []
if typed:
    members = data.load_live("desk/members", fragment_id=lookup.fragment_id("classmark"))
    ids = members["fragment_id"].to_list()

groups = data.load_live("desk/groups", library=library, which=which)
if groups.height:
    show.pick(
        groups,
        COLUMNS,
        "join_id",
        "groups",
        next((row["join_id"] for row in groups.to_dicts() if row["fragment_id"] in ids), None),
        lambda row: lookup.fill("classmark", row["fragment_id"]),
        n_visible=4 if typed else 14,
    )
    listed = words.part(groups.height, groups["n_groups"][0], "group")
    st.caption(f"{listed} as of the last refresh, largest first. Select one to open it.")
else:
    st.info("No known group passes these filters.")
if not typed:
    st.stop()

if len(ids) == 1:
    st.info("This fragment has no known partner.")
said = {
    "members": members.to_dicts(),
    "problems": data.load_live("desk/problems", ids=ids).to_dicts(),
    "opinions": data.load_live("desk/verdicts", ids=ids).to_dicts(),
    "statements": data.load("desk/statements", ids=ids, among=False).to_dicts(),
}
for column, part in zip(st.columns(2, gap="large"), ("members", "statements"), strict=True):
    column.html(show.render("group.html", part=part, **said))
sharing.dossier(ids)

st.subheader("Candidates for the whole group", anchor=False)
lists.candidates(sorted(ids), lookup.scope())
