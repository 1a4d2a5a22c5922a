"""A box for a loosely typed classmark."""

import streamlit as st

from genizah_mart.web import data, show


def box(label: str, key: str, placeholder: str, clears: str = "") -> str:
    """The text in a box that is kept in the URL. New text empties the box named by `clears`."""
    return st.text_input(
        label,
        key=key,
        bind="query-params",
        placeholder=placeholder,
        icon=":material/search:",
        max_chars=200,
        on_change=_start_afresh,
        args=(clears,),
    ).strip()


def _start_afresh(clears: str) -> None:
    if clears:
        st.session_state[clears] = ""
        st.query_params.pop("candidate", None)


def fill(key: str, text: str) -> None:
    """Type into a box, from a callback."""
    st.session_state[key] = text


def fragment_id(key: str) -> str:
    """The fragment that a box names. If there is none, offer the nearest and end the page."""
    text = st.session_state[key]
    found = data.match(text)
    if found.fragment_id is not None:
        return found.fragment_id
    show.problem(found.problem)
    if found.nearest:
        st.selectbox(
            "Did you mean",
            found.nearest,
            index=None,
            key="meant",
            width=400,
            on_change=lambda: fill(key, st.session_state["meant"] or text),
        )
    return st.stop()
