"""The pair in hand. The URL always names it, and only the user's own action changes it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

Pair = tuple[str, str]


class Route(NamedTuple):
    """How a page opens a pair, from a callback, and the pair that comes after a verdict."""

    go: Callable[[Pair], None]
    following: Pair | None = None


def held(key: str, ids: Sequence[str], filters: object) -> str | None:
    """The id in the URL, even if it has left `ids`. With none, or new `filters`, the first."""
    wanted = st.query_params.get(key)
    earlier_filters, earlier = st.session_state.get(f"{key}-held", (filters, None))
    is_outdated = filters != earlier_filters and wanted == earlier
    chosen = wanted if wanted and not is_outdated else next(iter(ids), None)
    if chosen != wanted:
        hold(key, chosen)
    st.session_state[f"{key}-held"] = filters, chosen
    return chosen


def hold(key: str, id_: str | None) -> None:
    st.session_state.pop(f"{key}-held", None)
    if id_ is None:
        st.query_params.pop(key, None)
    else:
        st.query_params[key] = id_


def after(id_: str, ids: Sequence[str]) -> str | None:
    """The next id, round and round, or the first if this one has left the list."""
    start = ids.index(id_) + 1 if id_ in ids else 0
    return next((each for each in [*ids[start:], *ids[:start]] if each != id_), None)
