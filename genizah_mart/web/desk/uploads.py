"""The files of a user's own fragment. They outlast the form's boxes, which another page empties."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from genizah_mart.api.shared import Face, given_text
from genizah_mart.errors import GenizahError
from genizah_mart.web.desk import sharing

_KEY = "own-files"


@dataclass
class Files:
    """`folder` is removed when others are given or the session ends. `names` are by path."""

    text: str = ""
    photograph: Face | None = None
    names: dict[str, str] = field(default_factory=dict)
    folder: TemporaryDirectory[str] | None = None

    def save(self, upload: UploadedFile) -> Path:
        self.folder = self.folder or TemporaryDirectory(prefix="genizah-upload-")
        path = sharing.saved(upload, Path(self.folder.name))
        self.names[str(path)] = upload.name
        return path

    @contextmanager
    def named(self) -> Iterator[None]:
        """Have an error call a file by the user's name for it."""
        try:
            yield
        except GenizahError as error:
            message = str(error)
            for path, name in self.names.items():
                message = message.replace(path, name)
            raise GenizahError(message) from error


def kept(text: UploadedFile | None, picture: UploadedFile | None, *, is_asked: bool) -> Files:
    """Those of the last question."""
    if is_asked:
        st.session_state[_KEY] = Files(), text, picture
    files, *unread = st.session_state.get(_KEY, (Files(),))
    if unread:  # They stay so if this run is cut short, or if one is refused.
        files = _read(*unread)
        st.session_state[_KEY] = (files,)
    if files.names and not (text or picture):
        st.text(f"With {' and '.join(files.names.values())}, until you ask again.")
    return files


def _read(text: UploadedFile | None, picture: UploadedFile | None) -> Files:
    files = Files()
    with files.named():
        if text:
            files.text = given_text(files.save(text))
            if not files.text:
                raise GenizahError(f"{text.name} has no text. Give the transcription itself.")
        if picture:
            files.photograph = _examined(files.save(picture))
    return files


def _examined(path: Path) -> Face:
    from genizah_mart.photographs.given import examine_given

    found = examine_given(path).measurements
    if not found.n_pieces:
        raise GenizahError(f"No fragment was found in {path}. Lay it on a plain backdrop.")
    per_cm, origin = found.pixels_per_cm, "file" if found.pixels_per_cm else None
    sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
    return Face(path, sha256, None, "", per_cm, origin, found.n_pieces, is_measured=True)
