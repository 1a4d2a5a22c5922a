"""Letter shapes that two photographed hands share."""

import streamlit as st

from genizah_mart.mart.photographs import like_letters_of
from genizah_mart.web import data, show
from genizah_mart.web.data import Row
from genizah_mart.web.light_table.views import address


def compare(first: Row, second: Row) -> None:
    if not (first["has_photographs"] and second["has_photographs"]):
        return
    if pairs := _crops(first["fragment_id"], second["fragment_id"], data.version().published):
        st.html(show.render("letters.html", fragments=[first, second], pairs=pairs))


@st.cache_data(max_entries=100, show_spinner=False)
def _crops(first: str, second: str, key: data.Stamp) -> list[tuple[str, str]]:
    pairs = like_letters_of(data.mart_path(), first, second)
    return [(address(pair.first), address(pair.second)) for pair in pairs]
