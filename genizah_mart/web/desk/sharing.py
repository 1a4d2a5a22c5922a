"""Take work out of the desk as a dossier, and bring a colleague's verdicts in."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from genizah_mart.api import Mart
from genizah_mart.api.dossiers import MAX_FRAGMENTS
from genizah_mart.errors import GenizahError
from genizah_mart.support.files import scratch_folder
from genizah_mart.web import data, show, words


def dossier(ids: Sequence[str]) -> None:
    """A button for one page of HTML on some fragments, which is made only when it is asked for."""
    stem = re.sub(r"[^\w.+-]+", "_", " + ".join(ids[:2]))[:120]
    st.download_button(
        "Download a dossier",
        partial(Mart(data.mart_path()).dossier_html, ids),
        f"{stem}.html",
        "text/html",
        icon=":material/description:",
        on_click="ignore",
        disabled=len(ids) > MAX_FRAGMENTS,
        help=f"A dossier takes {MAX_FRAGMENTS} fragments." if len(ids) > MAX_FRAGMENTS else None,
    )


def importer() -> None:
    upload = st.file_uploader(
        "A colleague's verdicts: their export of `verdict_history`, or their `.sqlite` file"
    )
    if upload and st.button("Import", type="primary"):
        st.session_state["imported"] = upload.file_id, *_import(upload)
    file_id, summary, problems = st.session_state.get("imported", (None, "", []))
    if upload and upload.file_id == file_id:
        if summary:
            st.success(summary)
        if problems:
            show.problem("\n".join(problems))


def _import(upload: UploadedFile) -> tuple[str, list[str]]:
    """A sentence on what was read, if anything was, and others on any problems."""
    problems: list[str] = []
    with scratch_folder() as folder:
        path = saved(upload, folder)
        try:
            counts = data.mart().import_verdicts(path, wait=False, warn=problems.append)
        except GenizahError as error:
            return "", [str(error).replace(str(path), upload.name)]
    n_read, n_new, n_old = counts.select("read", "new", "already_here").row(0)
    read = words.counted(n_read, "decision")
    return f"Read {read}: {n_new:,} new, and {n_old:,} already here.", problems


def saved(upload: UploadedFile, folder: Path) -> Path:
    """An upload as a file. Of its name, which the browser chooses, only the suffix is kept."""
    suffix = re.search(r"(\.[A-Za-z0-9]{1,10})?$", upload.name)
    path = folder / f"{upload.file_id}{suffix[0] if suffix else ''}"
    path.write_bytes(upload.getvalue())
    return path
