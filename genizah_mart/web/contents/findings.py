"""What one refresh changed, what its audits found, and what it could not use."""

import json

import polars as pl
import streamlit as st

from genizah_mart.web import data, show, words

_LINES: show.Columns = {
    "file": "File",
    "line": "Line",
    "reason": ("Reason", "wide"),
    "content": ("Text", "wide"),
}
_KEPT_OF_A_FAILURE = 200


def changes(refresh_id: int) -> None:
    st.subheader(f"What refresh {refresh_id} changed", anchor=False)
    kinds = dict(data.load("refreshes/change_kinds", refresh_id=refresh_id).rows())
    if not kinds:
        st.text("No fragment or join changed, or there was no earlier mart to compare with.")
        return
    counts = {"everything": sum(kinds.values())} | kinds
    options = {kind: f"{kind.capitalize()}: {n:,}" for kind, n in counts.items()}
    kind = show.select("Show", options, "change")
    items = data.load("refreshes/changes", refresh_id=refresh_id, label=kinds.get(kind) and kind)
    show.table(
        items,
        {
            "kind": "Among",
            "change": "Change",
            "classmark": "Fragment",
            "other_classmark": "With",
            "field": "Field",
            "old_value": ("Before", "medium"),
            "new_value": ("After", "medium"),
        },
    )
    rest = " The table changed_items has them all." if items.height < counts[kind] else ""
    st.caption(f"{words.part(items.height, counts[kind], 'change')}.{rest}")
    confirmed = data.load("refreshes/confirmed", refresh_id=refresh_id)
    if confirmed.height:
        st.subheader("New joins that the finder had suggested", anchor=False)
        show.table(
            confirmed,
            {
                "fragment_id": "Fragment",
                "candidate_id": "Candidate",
                "rank": "Rank",
                "score": ("Chance given", "bar"),
            },
        )


def audits(refresh_id: int) -> None:
    rows = data.load("refreshes/audits", refresh_id=refresh_id)
    if rows.is_empty():
        st.info(f"This mart holds no audits of refresh {refresh_id}.")
        return
    found = rows.filter(pl.col("n_bad_rows") > 0)
    st.text(f"{rows.height - found.height} of {words.counted(rows.height, 'check')} found nothing.")
    _bad_rows(found)
    show.table(
        rows,
        {
            "n_bad_rows": ("Found", "count"),
            "is_blocking": "Stops a refresh",
            "description": ("Looks for", "wide"),
        },
        height="content",
    )


def failed_audits(refresh_id: int) -> None:
    found = data.load_live("refreshes/failed_audits", refresh_id=refresh_id)
    if found.is_empty():
        st.text(f"No audit of refresh {refresh_id} has found anything.")
    _bad_rows(found)


def _bad_rows(audits: pl.DataFrame) -> None:
    for audit in audits.to_dicts():
        with st.container(border=True):
            effect = " This stopped the refresh." if audit["is_blocking"] else ""
            st.text(f"{audit['description']}{effect}\nFound: {audit['n_bad_rows']:,}. It begins:")
            st.dataframe(json.loads(audit["examples"]), hide_index=True, placeholder="")


def rejected_rows() -> None:
    """Those of the refresh whose tables the mart holds."""
    reasons = data.load("refreshes/reject_reasons")
    if reasons.is_empty():
        st.info("Every row of the input was used.")
        return
    headings: show.Columns = {
        "n_rows": ("Rows", "count"),
        "source_name": ("Source", "narrow"),
        "reason": ("Why they were not used, in whole or in part", "wide"),
    }
    chosen = show.pick_row(reasons, headings, "cause", key="cause")
    st.caption(f"{words.part(reasons.height, chosen['n_causes'], 'reason')}, commonest first.")
    rows = data.load(
        "refreshes/rejects", source_name=chosen["source_name"], reason=chosen["reason"]
    )
    st.subheader(words.part(rows.height, chosen["n_rows"], "row"), anchor=False)
    show.table(rows, _LINES)


def failed_rows(refresh_id: int) -> None:
    rows = data.load_live("refreshes/failed_rows", refresh_id=refresh_id)
    if rows.is_empty():
        st.text(f"Refresh {refresh_id} has recorded no rejected row.")
        return
    first = "The first " if rows.height >= _KEPT_OF_A_FAILURE else ""
    st.subheader(f"{first}{words.counted(rows.height, 'row')}", anchor=False)
    show.table(rows, _LINES)
