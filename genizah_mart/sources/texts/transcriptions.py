"""Transcriptions: PGP's editions, and text files that are named by classmark and side."""

import re
from collections.abc import Iterator
from pathlib import Path

from genizah_mart.errors import GenizahError
from genizah_mart.settings import Source
from genizah_mart.sources.classmarks import library
from genizah_mart.sources.folders.archives import walk
from genizah_mart.sources.folders.file_names import Named, file_names, read_file_name
from genizah_mart.sources.folders.unread_files import first_of, refuse_unread
from genizah_mart.sources.pgp.editions import KIND, read_edition, tidy
from genizah_mart.sources.raw import About, Refusal, Row, Transcription
from genizah_mart.sources.tables.delimited import decode
from genizah_mart.support.progress import track

MAX_FILE_BYTES = 4 * 2**20

_PGP_FILE = re.compile(r"(?:^|/)PGPID\d+_[^/]*(?:transcription|translation)\.(?:html|txt)$")
_IN_PGP_TEXT = re.compile(r"(?:^|/)(?:pgp-text[^/]*|annotations)/")


def read_transcriptions(source: Source) -> Iterator[Row]:
    n_editions = n_texts = 0
    names, unread = [], list[str]()
    files = walk(source.path, _is_transcription, "transcriptions", MAX_FILE_BYTES, unread)
    for name, data in track(files, f"Reading {source.path.name}"):
        is_edition = bool(_PGP_FILE.search(name))
        n_editions += is_edition
        n_texts += not is_edition
        if data is None:
            yield _refusal(name, f"The file is over {MAX_FILE_BYTES // 2**20} MB. Split it.")
        elif is_edition:
            yield from read_edition(name, data)
        else:
            named = read_file_name(name)
            yield (row := _text_file(name, named, data, source))
            names += [(name, named)] if isinstance(row, Transcription) else []
    refusals = [refuse_unread(source, name) for name in unread if not _is_pgps_own(name)]
    if not n_editions + n_texts:
        raise GenizahError(
            f"{source.path} holds no transcriptions. Give PGP's pgp-text, or .txt files that are"
            f" named by classmark and side, such as `T-S 13J5.3 recto.txt`.{first_of(refusals)}"
        )
    yield from refusals
    yield file_names(KIND, names)
    if n_editions:
        # With a user's own files among them, the texts are no longer all public.
        yield About("pgp-text", "Princeton Geniza Project", "CC BY-NC 4.0", is_public=not n_texts)


def read_text(path: Path, data: bytes, encoding: str | None = None) -> str:
    """The lines of a text file. An empty line parts two blocks, such as a page and its margin."""
    lines = map(tidy, decode(path, data, encoding).splitlines())
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    is_double_spaced = text.count("\n") == 2 * text.count("\n\n")
    return text.replace("\n\n", "\n") if is_double_spaced else text


def _is_transcription(name: str) -> bool:
    if _PGP_FILE.search(name):
        return name.endswith("_transcription.html")  # Not its text copy, nor a translation.
    return name.lower().endswith(".txt") and not _is_pgps_own(name)


def _is_pgps_own(name: str) -> bool:
    """Whether a file is one of those that PGP publishes beside its editions."""
    return bool(_PGP_FILE.search(name)) or (
        bool(_IN_PGP_TEXT.search(name)) and not library(name.rpartition("/")[2])
    )


def _refusal(name: str, reason: str) -> Refusal:
    return Refusal(KIND, name, None, reason, None)


def _text_file(name: str, named: Named, data: bytes, source: Source) -> Transcription | Refusal:
    if not named.fragments:
        return _refusal(name, named.refusal)
    try:
        text = read_text(source.path / name, data, source.encoding)
    except GenizahError as error:
        return _refusal(name, str(error))
    if "\0" in text:
        return _refusal(name, "The file is not plain text. Save it as UTF-8 text.")
    if not text:
        return _refusal(name, "The file is empty.")
    fragment_ids = [fragment.spelling for fragment in named.fragments]
    return Transcription(name, 1, fragment_ids, text, named.side, source.credit)
