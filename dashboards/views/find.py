"""Look up a fragment, see its candidates, compare and decide."""

import streamlit as st

from genizah_mart.web import address, data, frame, show
from genizah_mart.web.desk import comparison, lists, lookup, pictures, place


def link(pair: place.Pair) -> dict[str, str | None]:
    """`member` is the known partner that a candidate matches, if not the fragment itself."""
    if pair == typed_pair:
        return {**here, "member": None, "candidate": None}
    first, second = pair
    return {
        **here,
        "classmark": here["classmark"] if first in members else first,
        "with": None,
        "member": first if first in members and first != fragment_id else None,
        "candidate": second,
    }


def linked() -> place.Pair | None:
    if not here.get("candidate"):
        return None
    named = here.get("member") or fragment_id, here["candidate"]
    first, second = (data.match(each).fragment_id or each for each in named)
    return first, second


def with_candidates() -> None:
    rows, route = lists.with_chances(fragment.candidates(scope)), place.Route(link)
    rows = rows.with_columns(fragment_id_1="matches_id", fragment_id_2="candidate_id")
    pairs = place.pairs_of(rows)
    pair = place.held(linked(), pairs, route)
    with above:
        lists.explain_candidates(rows)
        if rows.height:
            place.pick(rows, lists.candidate_columns(rows, fragment_id), pair, route, n_visible=5)
    if pair:
        comparison.compare(pair, route._replace(following=place.after(pair, pairs)), scope)
        return
    with st.container(width=760):
        pictures.Surface.of([fragment]).draw({})
        show.part("fragment.side_by_side", [fragment])


info = frame.start("Find joins", "Name a fragment, and see which others may belong with it.")
frame.need_fragments(info)

with st.container(horizontal=True, key="gm-filters"):
    typed = lookup.box("Classmark", "classmark", "However you spell it", clears=["with"])
    typed_other = lookup.box("Compare with", "with", "Any other classmark (optional)")
    scope = lookup.scope()
if not typed:
    lookup.suggest_one()

here = address.current()
fragment_id = lookup.fragment_id("classmark")
other_id = lookup.fragment_id("with") if typed_other else fragment_id
typed_pair = (fragment_id, other_id) if other_id != fragment_id else None
fragment = data.mart().fragment(fragment_id)
members = fragment.member_ids
above = st.container()
if typed_pair:
    place.held(None, [typed_pair], place.Route(link))
    comparison.compare(typed_pair, place.Route(link), scope)
else:
    with_candidates()

if fragment.opinions.height:
    st.subheader("Verdicts on this fragment", anchor=False)
    show.table(lists.verdicts_in_words(fragment.opinions), lists.VERDICTS)
