"""Look up a fragment, see its candidates, compare and decide."""

import streamlit as st

from genizah_mart.web import data, frame, show
from genizah_mart.web.desk import comparison, facts, lists, loaders, lookup, pictures, place


def write(pair: place.Pair | None) -> None:
    """`member` is the known partner that a candidate matches, if not the fragment itself."""
    first, second = pair or (fragment_id, None)
    if first not in members:
        lookup.fill("classmark", first)
    if typed_other and pair:
        lookup.fill("with", "")
    place.set_parameter("member", first if first in members and first != fragment_id else None)
    place.set_parameter("candidate", second)


def linked() -> place.Pair | None:
    first, second = st.query_params.get("member"), st.query_params.get("candidate")
    if not second:
        return None
    first, second = (
        data.match(each).fragment_id or each for each in (first or fragment_id, second)
    )
    return first, second


def with_candidates() -> None:
    rows, route = loaders.candidates(members, scope), place.Route(write)
    pairs = place.pairs_of(rows)
    pair = place.held(linked(), pairs, route, ("find", fragment_id, scope))
    with above:
        lists.explain_candidates(rows)
        if rows.height:
            place.pick(rows, lists.candidate_columns(rows, fragment_id), pair, route, n_visible=5)
    if pair:
        comparison.compare(pair, route._replace(following=place.after(pair, pairs)), scope)
        return
    with st.container(width=760):
        alone = data.load("desk/fragments", ids=[fragment_id], images=[]).to_dicts()
        pictures.Surface.of(alone).draw({})
        facts.describe(alone)


info = frame.start("Find joins", "Name a fragment, and see which others may belong with it.")
frame.need_fragments(info)

with st.container(horizontal=True, key="gm-filters"):
    typed = lookup.box("Classmark", "classmark", "However you spell it", clears="with")
    typed_other = lookup.box("Compare with", "with", "Any other classmark (optional)")
    scope = lookup.scope()
if not typed:
    lookup.suggest_one()
    st.stop()

fragment_id = lookup.fragment_id("classmark")
members = data.load_live("desk/partners", fragment_id=fragment_id)["fragment_id"].to_list()
above = st.container()
if typed_other and (other_id := lookup.fragment_id("with")) != fragment_id:
    write(None)
    typed_pair = fragment_id, other_id
    stay = place.Route(lambda pair: None if pair == typed_pair else write(pair))
    comparison.compare(typed_pair, stay, scope)
else:
    typed_other = ""
    with_candidates()

verdicts = data.load_live("desk/verdicts", ids=[fragment_id])
if verdicts.height:
    st.subheader("Verdicts on this fragment", anchor=False)
    show.table(lists.verdicts_in_words(verdicts), lists.VERDICTS)
