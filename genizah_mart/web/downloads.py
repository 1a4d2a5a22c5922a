"""Buttons that download rows in forms that are safe to open in a spreadsheet."""

from functools import partial

import polars as pl
import streamlit as st

from genizah_mart.files import scratch_folder
from genizah_mart.mart.export import write_table


def offer(rows: pl.DataFrame, stem: str) -> None:
    """A file is made only when it is asked for."""
    with st.container(horizontal=True):
        for kind, label in (("csv", "Download CSV"), ("xlsx", "Download for Excel")):
            st.download_button(
                label,
                partial(_contents, rows, kind),
                f"{stem}.{kind}",
                icon=":material/download:",
                on_click="ignore",
            )


def _contents(rows: pl.DataFrame, kind: str) -> bytes:
    with scratch_folder() as folder:
        path = folder / f"rows.{kind}"
        write_table(rows, path, kind)
        return path.read_bytes()
