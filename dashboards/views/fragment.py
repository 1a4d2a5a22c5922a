"""All that is known of one fragment, its photographs and its candidates."""

import streamlit as st

from genizah_mart.web import data, frame, show
from genizah_mart.web.desk import lists, loaders, lookup, pictures, sharing

info = frame.start("Fragment", "All that the sources say of one fragment.")
frame.need_fragments(info)

with st.container(width=460):
    typed = lookup.box("Classmark", "classmark", "However you spell it")
if not typed:
    lookup.suggest_one()

fragment_id = lookup.fragment_id("classmark")
sections = {name: rows.to_dicts() for name, rows in loaders.live("show", fragment_id).items()}
with st.container(horizontal=True, vertical_alignment="center"):
    st.html(show.render("title.html", text=sections["fragment"][0]["classmark"]))
    sharing.dossier([fragment_id])

left, right = st.columns([5, 3], gap="large")
above = left.container()
left.html(show.render("fragment.html", part="records", **sections))
right.html(show.render("fragment.html", part="summary", **sections))
with above:
    alone = data.load("desk/fragments", ids=[fragment_id], images=[]).to_dicts()
    pictures.Surface.of(alone).draw({}, with_outlines=False)

st.subheader("Candidates", anchor=False)
members = sorted([fragment_id, *(row["fragment_id"] for row in sections["partners"])])
lists.candidates(members, lookup.scope(), fragment_id)
