"""Two fragments' transcriptions: side by side, and line against line where they fit a tear."""

import streamlit as st

from genizah_mart.settings import load_settings
from genizah_mart.web import data, show
from genizah_mart.web.data import Row
from genizah_mart.web.desk import loaders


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
    above = st.container()
    st.html(show.render("texts.html", columns=[column for column in columns if column[1]]))
    if columns[0][1] and columns[1][1] and loaders.has_model():
        above.html(_aligned(first, second))


def _aligned(first: Row, second: Row) -> str:
    from genizah_mart.finder.evidence.torn_lines import TornLines
    from genizah_mart.finder.evidence.transcribed.alignment import RUNS_ON
    from genizah_mart.finder.serving.live import current_finder

    corpus = current_finder(data.connection(), load_settings().seed).corpus
    family = next((each for each in corpus.families if isinstance(each, TornLines)), None)
    a, b = corpus.gallery.numbers([first["fragment_id"], second["fragment_id"]]).tolist()
    # The family has a `detail` only for a fit that is better than those which arise by chance.
    if not (family and family.detail(a, b) and (fit := family.side_by_side(a, b))):
        return show.render("aside.html", lines=["No fit of their lines across a tear was found."])
    names = {a: first["classmark"], b: second["classmark"]}
    right, left = (
        ", ".join(filter(None, [names[piece.item], piece.side])) for piece in (fit.right, fit.left)
    )
    lines = [row | {"runs_on": (row["across"] or 0) > RUNS_ON} for row in fit.lines.to_dicts()]
    return show.render("aligned.html", right=right, left=left, lines=lines)
