"""Search records and transcriptions."""

import streamlit as st

from genizah_mart.web import address, data, frame, show, words
from genizah_mart.web.desk import lists, lookup

STEP, MOST = 25, 1_000_000
TYPED = {
    "years": ("Years CE", "1100-1150"),
    "height": ("Height (cm)", "20-25"),
    "width": ("Width (cm)", "14"),
    "person": ("Person", "A name"),
    "passage": ("Passage", "Genesis 9"),
}

info = frame.start("Search", "Records, transcriptions and classmarks, in any spelling or script.")
frame.need_fragments(info)

query = show.text(
    "Words", "q", placeholder='Words that must all occur, or a "phrase"', icon=":material/search:"
)
choices = data.load_row("fragments/choices")
is_filtered = any(address.get(name) for name in ("library", "language", "material", *TYPED))
is_open = st.session_state.setdefault("filters-open", is_filtered)
with st.expander("Filters", is_open), st.container(horizontal=True, key="gm-filters"):
    filters = {
        "library": lookup.library(),
        "language": show.narrow("Language", choices["languages"], "language"),
        "material": show.narrow("Material", choices["materials"], "material"),
    } | {
        name: show.text(label, name, placeholder=example)
        for name, (label, example) in TYPED.items()
    }
filters = {name: value for name, value in filters.items() if value}
if not (query or filters):
    st.info("Type some words, or set a filter.")
    frame.end()

top = int(show.number("top", STEP, MOST) or STEP)
found = data.mart().search(query, **filters, top=top)
if found.is_empty():
    st.info("Nothing was found. Every word must match: try fewer words or filters.")
    frame.end()

n_results = found["n_results"][0]
st.caption(f"{words.part(found.height, n_results, 'result')}, best first.")
lists.results(found)
if found.height < n_results:
    st.button("Show more", on_click=address.change, args=({"top": 2 * top},))
