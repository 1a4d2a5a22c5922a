"""The history of the mart: refreshes, what they changed, audits and rejected rows."""

import json

import polars as pl
import streamlit as st

from genizah_mart.web import data, frame, show
from genizah_mart.web.contents import findings

_WERE_PUBLISHED = ("published", "undone")


def history() -> None:
    rows = refreshes
    if info:
        counts = data.load_live("status/refreshes", last=rows.height)
        rows = rows.join(counts, "refresh_id", "left", maintain_order="left")
    headings = {
        "fragments_added": "New fragments",
        "fragments_lost": "Lost",
        "fragments_changed": "Changed",
        "joins_added": "New joins",
        "joins_lost": "Lost joins",
        "pairs_added": "New pairs",
        "pairs_lost": "Lost pairs",
    }
    chosen = show.pick_row(
        rows,
        {
            "refresh_id": "Refresh",
            "started_at": ("Started", "time"),
            "outcome": "Outcome",
            "seconds": ("Took (s)", "1"),
            **{name: (heading, "count") for name, heading in headings.items() if name in rows},
        },
        "refresh_id",
        key="refresh",
    )
    st.caption("Select a refresh to see what it changed. Joins are counted as pairs of fragments.")
    if chosen["error"]:
        show.problem(chosen["error"])
    if info and chosen["status"] in _WERE_PUBLISHED:
        findings.changes(chosen["refresh_id"])
    with st.expander("Its settings, input checksums and versions"):
        recorded = {
            part: json.loads(chosen[part] or "{}") for part in ("settings", "inputs", "versions")
        }
        st.code(json.dumps(recorded, indent=2, ensure_ascii=False), language="json")


def choose_refresh() -> data.Row:
    """The one that History has selected, with its error if it failed."""
    rows = {row["refresh_id"]: row for row in refreshes.to_dicts()}
    names = {i: f"Refresh {i}: {row['outcome']}" for i, row in rows.items()}
    chosen = rows[show.select("Refresh", names, "refresh")]
    if chosen["error"]:
        show.problem(chosen["error"])
    return chosen


def audits() -> None:
    chosen = choose_refresh()
    if info and chosen["status"] in _WERE_PUBLISHED:
        findings.audits(chosen["refresh_id"])
    else:
        findings.failed_audits(chosen["refresh_id"])


def rejected() -> None:
    chosen = choose_refresh()
    if chosen["refresh_id"] == info.get("refresh_id"):
        findings.rejected_rows()
    elif chosen["status"] in _WERE_PUBLISHED:
        st.info("Rejected rows are kept for the refresh in use, and for those that failed.")
    else:
        findings.failed_rows(chosen["refresh_id"])


def analyses() -> None:
    if info and (runs := data.load("runs/runs")).height:
        show.table(
            runs,
            {
                "run_id": "Run",
                "kind": "Analysis",
                "finished_at": ("Finished", "time"),
                "seconds": ("Took (s)", "1"),
                "refresh_id": "From refresh",
                "state": "State",
            },
        )
    else:
        st.info("No analysis has been published yet.")
    jobs = data.load_live("runs/jobs")
    if jobs.height:
        st.subheader("The latest unattended runs", anchor=False)
        show.table(
            jobs,
            {
                "started_at": ("Started", "time"),
                "status": "Outcome",
                "steps": "Steps",
                "error": ("Error", "wide"),
            },
        )


info = frame.start(
    "Refreshes",
    "When the mart was rebuilt, what changed, and what could not be used.",
    logs_will_do=True,
)
refreshes = data.load_live("refreshes/log").with_columns(
    outcome=pl.when(refresh_id=info.get("refresh_id", -1))
    .then(pl.lit("published, in use"))
    .otherwise(pl.col("status").replace("running", "not finished"))
)
if refreshes.is_empty():
    frame.stop("refresh", "refresh --tei FOLDER_OR_ARCHIVE")
views = {"History": history, "Audits": audits, "Rejected rows": rejected, "Analyses": analyses}
views[show.tabs(*views)]()
