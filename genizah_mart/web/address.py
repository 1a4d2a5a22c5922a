"""The address, which alone says what a page shows. Nothing else reads or writes `st.query_params`.

A page reads it with `current`, and an action changes it with `go`. Streamlit's browser sends its
address with each request, and so sends the old one until a change has reached it: with a second key
press, or with the timer that looks for news. Such a request is answered for the new address.
"""

from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Address = dict[str, str]

_MOVE, _PAGE = "address-move", "address-page"


class _Move(NamedTuple):
    """A change of address that the browser may not have yet."""

    left: list[Address]
    target: Address
    is_drawn: bool = False


def current() -> Address:
    asked, move = st.query_params.to_dict(), st.session_state.get(_MOVE)
    return dict(move.target) if move and asked in move.left else asked


def get(name: str) -> str:
    return current().get(name, "")


def go(target: Mapping[str, object]) -> None:
    """Move to a whole address, less its empty parameters. The browser is told by `send`."""
    here, move = current(), st.session_state.get(_MOVE)
    wanted = {name: str(value) for name, value in target.items() if value not in (None, "")}
    if wanted != here:
        earlier = move.left if move and move.target == here else []
        st.session_state[_MOVE] = _Move([*earlier, here], wanted)


def change(parameters: Mapping[str, object]) -> None:
    """Move to the same address, but for some parameters."""
    go({**current(), **parameters})


def arrive(page: str) -> None:
    """Begin a run. Back, Forward and another page mean their address, even one that was left."""
    if is_revisited() or st.session_state.get(_PAGE) != page:
        st.session_state.pop(_MOVE, None)
    st.session_state[_PAGE] = page
    acknowledge()
    _mark_drawn()


def acknowledge() -> None:
    """Forget a move that the browser has made."""
    move = st.session_state.get(_MOVE)
    if move and st.query_params.to_dict() not in move.left:
        del st.session_state[_MOVE]


def send() -> None:
    """Give the browser the address that is being drawn. Each new one is a step for Back."""
    st.query_params.from_dict(current())
    _mark_drawn()


def _mark_drawn() -> None:
    if move := st.session_state.get(_MOVE):
        st.session_state[_MOVE] = move._replace(is_drawn=True)


def has_moved() -> bool:
    """Whether this run follows the user's own action on the page, and not a link."""
    return _MOVE in st.session_state


def is_undrawn() -> bool:
    """Whether a control's change came with the timer's request, which draws no page."""
    return has_moved() and not st.session_state[_MOVE].is_drawn


def is_revisited() -> bool:
    """Whether Back or Forward began this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)
