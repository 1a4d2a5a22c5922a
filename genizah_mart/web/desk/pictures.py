"""Fragments' photographs on the light table. Without any: outlines, and ways to get some."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from genizah_mart.api.shared import Face
from genizah_mart.api.views import FragmentView
from genizah_mart.errors import GenizahError
from genizah_mart.web import data, show
from genizah_mart.web.data import Row
from genizah_mart.web.desk import outlines
from genizah_mart.web.light_table import table

# A manifest may be of a whole volume, which is for the command to fetch.
_MOST_IMAGES = 24


class Surface(NamedTuple):
    """The `facts` of some fragments, and the photographs of each."""

    fragments: Sequence[Row]
    faces: dict[str, list[Face]]

    @classmethod
    def of(cls, views: Sequence[FragmentView]) -> "Surface":
        return cls([view.facts for view in views], {view.fragment_id: view.faces for view in views})

    def arrangement(self) -> str | None:
        return table.arrangement(self.faces)

    def draw(self, saved: Row, *, with_outlines: bool = True) -> None:
        """`saved` is the opinion whose arrangement to begin with, or empty."""
        lacking = [row for row in self.fragments if not self.faces[row["fragment_id"]]]
        if len(lacking) < len(self.fragments):
            table.draw(self.fragments, self.faces, saved)
            credits = {face.credit: None for faces in self.faces.values() for face in faces}
            notes = [f"{row['classmark']} has no photograph here." for row in lacking]
            show.part("parts.aside", *notes, *credits)
        elif with_outlines:
            outlines.draw(self.fragments)
            if saved:
                table.say_missing(saved)
        _offer(lacking)


def _offer(fragments: Sequence[Row]) -> None:
    """Neither is in the URL: a shared link must not make anyone contact a library."""
    listed = [row["fragment_id"] for row in fragments if row["has_manifest"]]
    pictured = [row for row in fragments if row["image_url"]]
    if not (listed or pictured):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        is_asked = bool(listed) and st.button(
            "Fetch photographs",
            key=f"fetch-{abs(hash(tuple(listed)))}",
            icon=":material/download:",
            help="Downloads them from the library into a folder beside the mart.",
        )
        is_shown = bool(pictured) and st.toggle(
            "Show the library's photographs",
            key="photographs",
            help="Your browser then fetches them from the address in the catalogue record.",
        )
    if is_asked:
        with st.spinner("Fetching, at the pace that the library allows"):
            st.session_state["fetch-problems"] = _fetch(listed)
        st.rerun()
    for problem in st.session_state.pop("fetch-problems", ()):
        show.problem(problem)
    if is_shown:
        st.html(show.render("library_pictures.html", fragments=pictured))


def _fetch(ids: Sequence[str]) -> list[str]:
    """Download the photographs of fragments, and return what went wrong."""
    problems = []
    for id_ in ids:
        try:
            images = data.mart().photographs(
                id_, agree=lambda plan: len(plan.wanted) <= _MOST_IMAGES
            )
        except GenizahError as error:
            problems.append(str(error))
            continue
        problems += [f"{id_}: {problem}" for problem in images["problem"].drop_nulls()]
        if n_wanted := (images["status"] == "wanted").sum():
            problems.append(
                f"{id_} has {n_wanted:,} images. Use `genizah-mart photographs` for it."
            )
    return problems
