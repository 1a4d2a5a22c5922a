"""The pair in hand. The URL always names it, and only the user's own action changes it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import polars as pl
import streamlit as st

from genizah_mart.web import show

Pair = tuple[str, str]

_MEMORY = "pair-in-hand"


class Route(NamedTuple):
    """How a page writes a pair into the URL, and the pair that comes after a verdict."""

    write: Callable[[Pair | None], None]
    following: Pair | None = None

    def go(self, pair: Pair) -> None:
        """Open a pair, from a callback."""
        st.session_state.pop(_MEMORY, None)
        self.write(pair)


def pairs_of(rows: pl.DataFrame) -> list[Pair]:
    return list(dict.fromkeys(rows.select("fragment_id_1", "fragment_id_2").rows()))


def held(linked: Pair | None, pairs: Sequence[Pair], route: Route, filters: object) -> Pair | None:
    """The URL's pair, even if it has left `pairs`. With none, or with new `filters`, the first."""
    earlier_filters, earlier = st.session_state.get(_MEMORY, (filters, None))
    is_outdated = filters != earlier_filters and linked == earlier
    chosen = linked if linked and not is_outdated else next(iter(pairs), None)
    if chosen != linked:
        route.write(chosen)
    st.session_state[_MEMORY] = filters, chosen
    return chosen


def after(pair: Pair, pairs: Sequence[Pair]) -> Pair | None:
    """The next pair, round and round, or the first if this one has left the list."""
    start = pairs.index(pair) + 1 if pair in pairs else 0
    return next((each for each in [*pairs[start:], *pairs[:start]] if each != pair), None)


def pick(
    rows: pl.DataFrame, columns: show.Columns, pair: Pair | None, route: Route, n_visible: int = 7
) -> None:
    """A table of pairs, in which a click opens one."""
    ids = pl.concat_str("fragment_id_1", "fragment_id_2", separator="\n")
    show.pick(
        rows.with_columns(id=ids),
        columns,
        "id",
        "pairs",
        pair and "\n".join(pair),
        lambda row: route.go((row["fragment_id_1"], row["fragment_id_2"])),
        n_visible,
    )


def set_parameter(key: str, value: str | None) -> None:
    if value is None:
        st.query_params.pop(key, None)
    elif st.query_params.get(key) != value:
        st.query_params[key] = value
