"""Put the light table on a page, and read back how its pieces lie."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import streamlit as st

from genizah_mart.api.shared import Face
from genizah_mart.errors import GenizahError
from genizah_mart.web import show
from genizah_mart.web.data import Row
from genizah_mart.web.light_table.views import View, picture, views_of

_HERE = Path(__file__).parent
_SCRIPTS = ("konva/konva.min.js", "pieces.js", "viewport.js", "table.js")
_COLOURS = ("#1f5c8b", "#9a6218")

_component = st.components.v2.component(
    "genizah_light_table",
    html=(_HERE / "table.html").read_text("utf-8"),
    css=(_HERE / "table.css").read_text("utf-8"),
    js="\n".join((_HERE / name).read_text("utf-8") for name in _SCRIPTS),
)


def draw(fragments: Sequence[Row], faces: Mapping[str, Sequence[Face]], saved: Row) -> None:
    """A table for those of the fragments that have `faces`.

    The pieces begin as in the opinion `saved`, if that is not empty.
    """
    views = {id_: views_of(each) for id_, each in faces.items() if each}
    start = _restored(saved, views) if saved else None
    _mount(_key(faces), fragments, views, start)
    if start:
        show.part("parts.aside", f"First shown as {saved['who']} saved them.")


def say_missing(saved: Row) -> None:
    said = f"{saved['who']} saved an arrangement, of photographs that are not all here."
    show.part("parts.aside", said)


def _key(faces: Mapping[str, Sequence[Face]]) -> str:
    names = [(id_, [face[1:] for face in each]) for id_, each in faces.items()]
    return f"table-{abs(hash(repr(names)))}"


def arrangement(faces: Mapping[str, Sequence[Face]]) -> str | None:
    """A table's arrangement as JSON: None if it is untouched, and empty after a reset."""
    if not (text := st.session_state.get(_key(faces), {}).get("arrangement")):
        return text
    from genizah_mart.photographs.arrangement import Arrangement

    return Arrangement.from_json(text).to_json()


def _restored(saved: Row, views: Mapping[str, Sequence[View]]) -> list[Row] | None:
    from genizah_mart.photographs.arrangement import Arrangement

    try:
        pieces = Arrangement.from_json(saved["arrangement"]).pieces
    except GenizahError as error:
        show.problem(str(error))
        return None
    # A fragment's id may have changed since, but not its photograph.
    owners = {view.key: id_ for id_, each in views.items() for view in each}
    keys = [f"{placed.sha256}:{placed.piece}" for placed in pieces]
    if not owners.keys() >= set(keys):
        say_missing(saved)
        return None
    return [
        msgspec.to_builtins(placed)
        | ({} if placed.fragment_id in views else {"fragment_id": owners[key]})
        for placed, key in zip(pieces, keys, strict=True)
    ]


@st.fragment
def _mount(
    key: str, fragments: Sequence[Row], views: Mapping[str, Sequence[View]], start: list[Row] | None
) -> None:
    """Moving a piece runs only this again."""
    wanted = {*(st.session_state.get(key, {}).get("wanted") or ())}
    wanted |= {f"{placed['sha256']}:{placed['piece']}" for placed in start or ()}
    wanted |= set() if start and len(start) == len(views) else {v[0].key for v in views.values()}
    shown = [(f, c) for f, c in zip(fragments, _COLOURS, strict=False) if f["fragment_id"] in views]
    try:
        pictures = {
            view.key: picture(view, fragment)
            for fragment, _ in shown
            for view in views[fragment["fragment_id"]]
            if view.key in wanted
        }
    except GenizahError as error:
        show.problem(str(error))
        return
    pieces = [
        {
            "id": fragment["fragment_id"],
            "classmark": fragment["classmark"],
            "colour": colour,
            "views": [view.described() for view in views[fragment["fragment_id"]]],
        }
        for fragment, colour in shown
    ]
    _component(
        key=key,
        data={"key": key, "fragments": pieces, "pictures": pictures, "start": start},
        on_arrangement_change=lambda: None,
        on_wanted_change=lambda: None,
    )
