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
from genizah_mart.settings import load_settings
from genizah_mart.support.files import scratch_folder
from genizah_mart.verdicts.pooling import Imported, import_verdicts
from genizah_mart.verdicts.sharing import share_soon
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
        st.session_state["imported"] = upload.file_id, _import(upload)
    file_id, outcome = st.session_state.get("imported", (None, ""))
    if upload and upload.file_id == file_id:
        if isinstance(outcome, GenizahError):
            show.problem(str(outcome))
        else:
            _say_what_was_read(outcome)


def _import(upload: UploadedFile) -> Imported | GenizahError:
    with scratch_folder() as folder:
        path = saved(upload, folder)
        try:
            imported = import_verdicts(load_settings(mart=data.mart_path()), path)
        except GenizahError as error:
            return GenizahError(str(error).replace(str(path), upload.name))
    share_soon(data.mart_path())
    return imported


def _say_what_was_read(imported: Imported) -> None:
    read = words.counted(imported.read, "decision")
    st.success(f"Read {read}: {imported.new:,} new, and {imported.already_here:,} already here.")
    if imported.notices:
        show.problem("\n".join(imported.notices))


def saved(upload: UploadedFile, folder: Path) -> Path:
    """An upload as a file. Of its name, which the browser chooses, only the suffix is kept."""
    suffix = re.search(r"(\.[A-Za-z0-9]{1,10})?$", upload.name)
    path = folder / f"{upload.file_id}{suffix[0] if suffix else ''}"
    path.write_bytes(upload.getvalue())
    return path
