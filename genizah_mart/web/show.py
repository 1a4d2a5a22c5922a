"""Put text, tables and charts on a page. Text from the mart or from a user always stays text.

Streamlit reads labels, captions and alerts as Markdown, so only our own words go there.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import altair as alt
import jinja2
import polars as pl
import streamlit as st
from markupsafe import Markup

from genizah_mart.web import words

# A heading, or a heading and a kind: bar, time, or one of the _FORMATS or _WIDEST.
Columns = Mapping[str, str | tuple[str, str]]
Key = TypeVar("Key")

_FORMATS = {
    "count": "%,.0f",
    "1": "%.1f",
    "2": "%.2f",
    "3": "%.3f",
    "4": "%.4f",
    "share": "%.1f%%",
    "rare": "%.2g%%",
}
_WIDEST = {
    "narrow": 200,
    "medium": 380,
    "wide": 900,
}  # Pixels, of which a letter takes about seven.
_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_LATIN = "A-Za-z\u00c0-\u024f\u1e00-\u1eff"
_RIGHT_TO_LEFT_RUN = re.compile(f"([{_RIGHT_TO_LEFT}](?:[^{_LATIN}\n]*[{_RIGHT_TO_LEFT}])?)")


def directed(text: str) -> Markup:
    """Escaped text in the direction of most of its letters, with quotations in their own."""
    pieces = _RIGHT_TO_LEFT_RUN.split(text)
    if sum(map(len, pieces[1::2])) > sum(map(str.isalpha, "".join(pieces[::2]))):
        return Markup('<div class="gm-text" dir="rtl">{}</div>').format(text)
    isolated = (Markup("<bdi>{}</bdi>").format(p) if i % 2 else p for i, p in enumerate(pieces))
    return Markup('<div class="gm-text" dir="ltr">{}</div>').format(Markup().join(isolated))


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(sorted(Path(__file__).parent.glob("*/templates"))),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(directed=directed, chance=words.chance, counted=words.counted)


def render(template: str, **values: object) -> str:
    """A file of any subject's templates/, with every value escaped."""
    return _TEMPLATES.get_template(template).render(values)


def problem(text: str, *, is_code: bool = False) -> None:
    """An error message, which may quote what a user typed. `is_code` keeps a caret in its place."""
    with st.container(key=f"gm-problem-{'code-' * is_code}{abs(hash(text))}"):
        st.text(text)


def as_listed(values: pl.Series, **options: Any) -> alt.Scale:
    """A scale in the order of the rows. With `sort=None`, an open chart keeps its old order."""
    return alt.Scale(domain=values.unique(maintain_order=True).to_list(), **options)


def chart(drawing: alt.TopLevelMixin, how_to_read: str) -> None:
    """A chart, with a sentence under it."""
    if isinstance(rows := drawing.data, pl.DataFrame) and rows.is_empty():
        st.info("There is nothing to draw.")
        return
    st.altair_chart(drawing, width="stretch", alt=how_to_read)  # type: ignore[call-overload]
    st.caption(how_to_read)


def table(
    rows: pl.DataFrame, columns: Columns, height: int | Literal["auto", "content"] = "auto"
) -> None:
    """The named columns under plain headings. Columns without a single value are left out."""
    st.dataframe(**_arrange(rows, columns), height=height)


def pick_row(
    rows: pl.DataFrame, columns: Columns, id_column: str, key: str, n_visible: int = 7
) -> dict[str, Any]:
    """A table in which one row is selected: the first, until another is chosen.

    A chosen row's `id_column` is kept in the URL, under `key`. Return the row, with the id of the
    next one as `following`.
    """
    ids = rows[id_column].cast(pl.String).to_list()
    position = ids.index(_wanted(key, {each: each for each in ids}))
    pick(
        rows,
        columns,
        id_column,
        key,
        ids[position],
        lambda row: st.query_params.update({key: str(row[id_column])}),
        n_visible,
    )
    return rows.row(position, named=True) | {"following": ids[(position + 1) % len(ids)]}


def pick(
    rows: pl.DataFrame,
    columns: Columns,
    id_column: str,
    key: str,
    selected: str | None,
    on_pick: Callable[[dict[str, Any]], object],
    n_visible: int = 7,
) -> None:
    """A table that marks the row whose id is `selected`, if any. The caller keeps that id.

    A click anywhere in another row calls `on_pick` with the row, before the page runs again.
    """
    ids = rows[id_column].cast(pl.String).to_list()
    marked = [ids.index(selected)] if selected in ids else []
    # The browser reports a position, so other rows make it another table.
    table_key = f"{key}-{hash(tuple(ids))}"

    def report() -> None:
        # Streamlit also calls this when the browser merely echoes the selection set below.
        selection = st.session_state[table_key]["selection"]
        clicked = [row for row, _ in selection.get("cells", ())] or selection["rows"]
        if clicked and clicked != marked:
            on_pick(rows.row(clicked[0], named=True))

    shown = st.session_state.get(table_key, {}).get("selection", {})
    if shown.get("rows") != marked or shown.get("cells"):
        st.session_state[table_key] = {"selection": {"rows": marked, "cells": []}}
    st.dataframe(
        **_arrange(rows, columns),
        height=38 + 35 * min(len(ids), n_visible),
        key=table_key,
        on_select=report,
        selection_mode=["single-row", "single-cell"],
    )


def _wanted(key: str, options: Mapping[str, Key]) -> Key:
    """The option that the URL names, or else the first.

    One that is gone is said to be gone, unless the user's own change of a control removed it.
    """
    url = st.query_params.to_dict()
    wanted = url.pop(key, "")
    before = st.session_state.get(f"{key}-context", url)
    st.session_state[f"{key}-context"] = url
    if wanted in options:
        return options[wanted]
    if wanted and before == url:
        st.info("What was selected is no longer in this list, so the first is shown.")
    elif wanted:
        del st.query_params[key]
    return next(iter(options.values()))


def _arrange(rows: pl.DataFrame, columns: Columns) -> dict[str, Any]:
    shown = [name for name in columns if rows.is_empty() or rows[name].count()]
    kinds = {name: c if isinstance(c := columns[name], tuple) else (c, "") for name in shown}
    # A bar is a probability, which must not be rounded to certainty.
    most = {"share": None, "rare": None, "bar": 99}
    shares = [(pl.col(n) * 100).clip(None, most[k]) for n, (_, k) in kinds.items() if k in most]
    return {
        "data": rows.select(shown).with_columns(shares),
        "column_config": {name: _column(rows[name], *kinds[name]) for name in shown},
        "hide_index": True,
        "placeholder": "",
    }


def _column(values: pl.Series, heading: str, kind: str) -> Any:
    config = st.column_config
    if kind == "bar":
        return config.ProgressColumn(
            heading, format="%.2g%%", min_value=0, max_value=100, width=130
        )
    if kind == "time":
        return config.DatetimeColumn(f"{heading} (UTC)", format="D MMM YYYY, HH:mm", timezone="UTC")
    if kind in _WIDEST:
        longest = max(map(len, [heading, *values.drop_nulls()]))
        return config.Column(heading, width=min(20 + 7 * longest, _WIDEST[kind]))
    return config.NumberColumn(heading, format=_FORMATS[kind]) if kind else config.Column(heading)


def tabs(*labels: str, default: str | None = None) -> str:
    """A row of tabs, kept in the URL. Return the open one's label, for the page to draw below."""
    st.tabs(labels, default=default, key="tab", bind="query-params")
    return st.session_state["tab"]


def choice(label: str, options: Mapping[str, str], key: str) -> str:
    """A row of buttons, one of them always chosen, kept in the URL. `options` are our own words."""
    return st.segmented_control(
        label,
        options,
        default=next(iter(options)),
        required=True,
        wrap=True,
        format_func=options.__getitem__,
        key=key,
        bind="query-params",
    )


def select(label: str, options: Mapping[Key, str], key: str, width: int = 380) -> Key:
    """A drop-down list of labels by id, as plain text. The chosen id is kept in the URL.

    The URL decides, so the choice holds when the options or their labels change.
    """
    by_id = {str(option): option for option in options}
    by_label = {text: option for option, text in options.items()}
    st.session_state[key] = chosen = _wanted(key, by_label | by_id)
    st.selectbox(
        label,
        list(options),
        format_func=options.__getitem__,
        key=key,
        on_change=lambda: st.query_params.update({key: str(st.session_state[key])}),
        width=width,
    )
    return chosen


def narrow(label: str, options: Sequence[str], key: str, anything: str = "Any") -> str | None:
    """An optional filter, kept in the URL. With nothing to choose from, it is not drawn."""
    if not options:
        return None
    return st.selectbox(label, options, None, placeholder=anything, key=key, bind="query-params")
