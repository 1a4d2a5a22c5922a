"""Record verdicts from a page, and undo them."""

import getpass
from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st

from genizah_mart.errors import GenizahError
from genizah_mart.mart.verdicts import MAX_TEXT_LENGTH, Verdict, record_verdict, share_soon
from genizah_mart.settings import load_settings
from genizah_mart.web import data, show, words
from genizah_mart.web.data import Row

COLUMNS: show.Columns = {
    "classmark_1": "Fragment",
    "classmark_2": "Other fragment",
    "verdict": "Verdict",
    "who": "By",
    "decided_at": ("When", "time"),
    "note": ("Note", "wide"),
}


class _Given(NamedTuple):
    verdict: Verdict
    who: str
    note: str


class _Decision(NamedTuple):
    """A verdict of this session, what stood before it, and where the user was in the URL."""

    pair: tuple[str, str]
    names: str
    given: _Given
    before: _Given | None
    place: dict[str, str]


def _opinions(pair: tuple[str, str]) -> list[_Given]:
    rows = data.load_live("desk/opinions", first=pair[0], second=pair[1]).rows()
    return [_Given(*row) for row in rows]


def _own(pair: tuple[str, str], who: str) -> _Given | None:
    with data.visit():
        return next((each for each in _opinions(pair) if each.who.lower() == who.lower()), None)


def _record(pair: tuple[str, str], given: _Given) -> None:
    record_verdict(data.mart_path(), pair[0], pair[1], *given)
    share_soon(data.mart_path())


def form(first: Row, second: Row, afterwards: Mapping[str, str]) -> None:
    """The standing verdict on two fragments, and buttons for a new one."""
    pair = first["fragment_id"], second["fragment_id"]
    names = f"{first['classmark']} and {second['classmark']}"
    # Each pair has its own widgets, so a late second click cannot judge the next pair.
    key = f"verdict-{hash(pair)}"
    standing = _opinions(pair)
    with st.form(key, enter_to_submit=False):
        st.markdown("#### Your verdict", anchors=False)
        if {"join", "not_join"} <= {opinion.verdict for opinion in standing}:
            st.warning("Disputed, so it counts as uncertain.")
        for opinion in standing:
            said = f"So far: {words.VERDICTS[opinion.verdict].lower()}, by {opinion.who}."
            st.html(show.directed(f"{said}\n{opinion.note}"))
        st.text_area("Note", key=f"{key}-note", height=68, max_chars=MAX_TEXT_LENGTH)
        name = st.session_state.get("name") or load_settings().who or getpass.getuser()
        st.text_input("Your name", name, key=f"{key}-who")
        choices: dict[Verdict, str] = {"join": "Join", "not_join": "Not a join", "unsure": "Unsure"}
        if standing:
            choices["withdrawn"] = "Withdraw"
        with st.container(horizontal=True):
            for verdict, label in choices.items():
                st.form_submit_button(
                    label,
                    type="primary" if verdict == "join" else "secondary",
                    on_click=_decide,
                    args=(key, pair, names, verdict, afterwards),
                )
            if afterwards:
                st.form_submit_button(
                    "Skip", type="tertiary", on_click=st.query_params.update, args=(afterwards,)
                )


def _decide(
    key: str, pair: tuple[str, str], names: str, verdict: Verdict, afterwards: Mapping[str, str]
) -> None:
    state = st.session_state
    given = _Given(verdict, state[f"{key}-who"].strip(), state[f"{key}-note"].strip())
    try:
        before = _own(pair, given.who)
        _record(pair, given)
    except GenizahError as error:
        state["refusal"] = str(error)
        return
    place = {name: st.query_params.get(name, "") for name in afterwards}
    state.setdefault("decisions", []).append(_Decision(pair, names, given, before, place))
    state["name"] = given.who
    st.query_params.update(afterwards)


def last() -> None:
    """The session's latest decision with a button to undo it, or why one was refused."""
    # Always one container, so that what follows keeps its place on the page.
    with st.container():
        if refusal := st.session_state.pop("refusal", None):
            show.problem(refusal)
        if made := st.session_state.get("decisions"):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.text(_account(made[-1]), width="stretch")
                st.button("Undo", icon=":material/undo:", key=f"undo-{len(made)}", on_click=_undo)


def _account(decision: _Decision) -> str:
    text = f"Recorded for {decision.names}: {words.VERDICTS[decision.given.verdict].lower()}."
    if before := decision.before:
        text += f" It replaces “{words.VERDICTS[before.verdict].lower()}”, by {before.who}."
    return text


def _undo() -> None:
    decision: _Decision = st.session_state["decisions"].pop()
    given = decision.given
    try:
        if _own(decision.pair, given.who) != (None if given.verdict == "withdrawn" else given):
            raise GenizahError(f"{decision.names} have had another verdict since, which stands.")
        restored = decision.before or _Given("withdrawn", given.who, "")
        _record(decision.pair, restored)
    except GenizahError as error:
        st.session_state["refusal"] = str(error)
        return
    st.query_params.update(decision.place)
