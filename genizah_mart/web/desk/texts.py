"""Two fragments' transcriptions, side by side."""

import streamlit as st

from genizah_mart.web import data, show
from genizah_mart.web.data import Row


def compare(first: Row, second: Row) -> None:
    ids = {"first": first["fragment_id"], "second": second["fragment_id"]}
    sides = data.load("desk/transcriptions", **ids)
    if sides.is_empty():
        return
    columns = [
        (first["classmark"], sides.filter(is_first=True, is_second=False).to_dicts()),
        (second["classmark"], sides.filter(is_first=False, is_second=True).to_dicts()),
        ("Across both", sides.filter(is_first=True, is_second=True).to_dicts()),
    ]
    st.html(show.render("texts.html", columns=[column for column in columns if column[1]]))
