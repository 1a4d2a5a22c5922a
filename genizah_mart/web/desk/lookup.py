"""Boxes for a loosely typed classmark, and for where to search."""

import streamlit as st

from genizah_mart.web import data, show

_SCOPES = {"all": "Everywhere", "distant": "Other folders", "elsewhere": "Other libraries"}


def box(label: str, key: str, placeholder: str, clears: str = "") -> str:
    """The text in a box that is kept in the URL. New text empties the box named by `clears`."""
    return st.text_input(
        label,
        key=key,
        bind="query-params",
        placeholder=placeholder,
        icon=":material/search:",
        max_chars=200,
        on_change=fill if clears else None,
        args=(clears, ""),
    ).strip()


def fill(key: str, text: str) -> None:
    """Type into a box, from a callback."""
    st.session_state[key] = text


def suggest_one() -> None:
    """For a page whose box `classmark` is empty."""
    example = data.load_row("desk/example")["classmark"]
    st.text(f"Case, spaces and punctuation do not matter. One classmark here is {example}.")
    st.button("Try that one", on_click=fill, args=("classmark", example))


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


def scope() -> str:
    """A choice among the finder's scopes that this mart has."""
    possible = data.load_row("../finder/possible_scopes") | {"all": True}
    scopes = {name: label for name, label in _SCOPES.items() if possible[name]}
    return show.choice("Search", scopes, "scope") if len(scopes) > 1 else "all"


def library() -> str | None:
    libraries = data.load_row("desk/choices")["libraries"]
    return show.narrow("Library", libraries if len(libraries) > 1 else [], "library")
