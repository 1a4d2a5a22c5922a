"""Buttons that download rows in forms that are safe to open in a spreadsheet."""

from functools import partial

import polars as pl
import streamlit as st

from genizah_mart.api.shared import write_table
from genizah_mart.support.files import scratch_folder

_EXCEL_CELL_CHARACTERS = 32_767


def offer(rows: pl.DataFrame, stem: str) -> None:
    """A file is made only when it is asked for, which is too late to explain a failure."""
    too_long = _too_long_for_excel(rows)
    with st.container(horizontal=True):
        for kind, label in (("csv", "Download CSV"), ("xlsx", "Download for Excel")):
            st.download_button(
                label,
                partial(_contents, rows, kind),
                f"{stem}.{kind}",
                icon=":material/download:",
                on_click="ignore",
                disabled=kind == "xlsx" and bool(too_long),
            )
    if too_long:
        st.text(too_long)


def _too_long_for_excel(rows: pl.DataFrame) -> str | None:
    for column in rows.select(pl.col(pl.String)):
        lengths = column.str.len_chars()
        for row in (lengths > _EXCEL_CELL_CHARACTERS).arg_true():
            return (
                f"A cell of Excel holds {_EXCEL_CELL_CHARACTERS:,} characters, and row {row + 1:,} "
                f"of {column.name} has {lengths[row]:,}. The CSV file has it whole."
            )
    return None


def _contents(rows: pl.DataFrame, kind: str) -> bytes:
    with scratch_folder() as folder:
        path = folder / f"rows.{kind}"
        write_table(rows, path, kind)
        return path.read_bytes()
