"""Two fragments side by side, with the evidence for a join and a place for a verdict."""

import streamlit as st

from genizah_mart.web import data, show
from genizah_mart.web.desk import decisions, evidence, facts, letters, pictures, sharing, texts
from genizah_mart.web.desk.ledger import own
from genizah_mart.web.desk.place import Pair, Route


def compare(pair: Pair, route: Route, scope: str = "all") -> None:
    """The quick parts are drawn first. Each has a container, so that the form keeps its place."""
    found = evidence.suggestion(pair, scope)
    images = [found.get("image_id"), found.get("candidate_image_id")]
    fragments = data.load("desk/fragments", ids=list(pair), images=images).to_dicts()
    if len(fragments) < 2:
        gone = sorted({*pair} - {fragment["fragment_id"] for fragment in fragments})
        show.problem(f"This mart has no {' or '.join(gone) or 'pair of a fragment with itself'}.")
        return
    laid = [opinion for opinion in decisions.opinions(pair) if opinion.arrangement]
    saved = own(laid, decisions.name()) or (laid[-1] if laid else None)
    surface = pictures.Surface.of(fragments)

    left, right = st.columns([5, 3], gap="medium")
    above, between = left.container(), left.container()
    with left:
        facts.describe(fragments)
    with right.container():
        evidence.headline(pair, found)
    with right:
        decisions.form(fragments[0], fragments[1], route, surface.arrangement)
        reasons = st.container()
        sharing.dossier(pair)
    with above:
        surface.draw(saved._asdict() if saved else {})
    with reasons:
        evidence.in_full(pair, found)
    with between:
        letters.compare(fragments[0], fragments[1])
        texts.compare(fragments[0], fragments[1])
