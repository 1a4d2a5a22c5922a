"""Transcriptions: PGP's editions, and text files that are named by classmark and side."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from genizah_mart.errors import GenizahError
from genizah_mart.settings import Source
from genizah_mart.sources.archives import walk
from genizah_mart.sources.classmarks import library, members, side
from genizah_mart.sources.classmarks.spelling import parse, whole_leaf
from genizah_mart.sources.delimited import decode
from genizah_mart.sources.pgp_editions import KIND, read_edition, tidy
from genizah_mart.sources.raw import About, Refusal, Row, Transcription
from genizah_mart.support.progress import track

MAX_FILE_BYTES = 4 * 2**20

_PGP_FILE = re.compile(r"(?:^|/)PGPID\d+_[^/]*$")
_CAMBRIDGE_IMAGE = re.compile(r"(MS-[A-Z\d-]+)-000-(\d{5})")
_LETTER_SIDES = {"a": "recto", "b": "verso"}


def read_transcriptions(source: Source) -> Iterator[Row]:
    n_editions = n_texts = 0
    files = walk(source.path, _is_transcription, "transcriptions", MAX_FILE_BYTES)
    for name, data in track(files, f"Reading {source.path.name}"):
        is_edition = bool(_PGP_FILE.search(name))
        n_editions += is_edition
        n_texts += not is_edition
        if data is None:
            yield _refusal(name, f"The file is over {MAX_FILE_BYTES // 2**20} MB. Split it.")
        elif is_edition:
            yield from read_edition(name, data)
        else:
            yield _text_file(name, data, source)
    if not n_editions + n_texts:
        raise GenizahError(
            f"{source.path} holds no transcriptions. Give PGP's pgp-text, or .txt files that are"
            " named by classmark and side, such as `T-S 13J5.3 recto.txt`."
        )
    if n_editions:
        # With a user's own files among them, the texts are no longer all public.
        yield About("pgp-text", "Princeton Geniza Project", "CC BY-NC 4.0", is_public=not n_texts)


def read_text(path: Path, data: bytes, encoding: str | None = None) -> str:
    """The lines of a text file. An empty line parts two blocks, such as a page and its margin."""
    try:
        text = data.decode("utf-8-sig")  # Working out the encoding takes a hundred times longer.
    except UnicodeDecodeError:
        text = decode(path, data, encoding)
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(map(tidy, text.splitlines()))).strip()
    is_double_spaced = text.count("\n") == 2 * text.count("\n\n")
    return text.replace("\n\n", "\n") if is_double_spaced else text


def _is_transcription(name: str) -> bool:
    if _PGP_FILE.search(name):
        return name.endswith("_transcription.html")  # Not its text copy, nor a translation.
    return name.lower().endswith(".txt") and not re.match(r"pgp-text[^/]*/", name)


def _refusal(name: str, reason: str) -> Refusal:
    return Refusal(KIND, name, None, reason, None)


def _text_file(name: str, data: bytes, source: Source) -> Transcription | Refusal:
    folders, written = _classmark_in(name)
    fragment_ids, which = _named(written)
    if not fragment_ids:
        return _refusal(name, "Its name is no classmark. Name it like `T-S 13J5.3 recto.txt`.")
    try:
        text = read_text(source.path / name, data, source.encoding)
    except GenizahError as error:
        return _refusal(name, str(error))
    if "\0" in text:
        return _refusal(name, "The file is not plain text. Save it as UTF-8 text.")
    if not text:
        return _refusal(name, "The file is empty.")
    document = "/".join([*folders, " + ".join(fragment_ids)])
    return Transcription(name, 1, fragment_ids, text, which, source.credit, document)


def _classmark_in(name: str) -> tuple[list[str], str]:
    """The folders, and the classmark. That may start in a folder's name, as Oxford's slash does."""
    parts = unquote(name[: -len(".txt")]).split("/")
    for start in reversed(range(len(parts))):
        written = "/".join(parts[start:])
        if library(written):
            return parts[:start], written
    start = -2 if parts[-1].lower() in ("recto", "verso", "r", "v") else -1
    return parts[:start], "/".join(parts[start:])


def _named(written: str) -> tuple[list[str], str | None]:
    """The fragments and the side that a file's name gives."""
    if image := _CAMBRIDGE_IMAGE.fullmatch(written):
        return members(image[1].replace("-", " ")), "recto" if int(image[2]) % 2 else "verso"
    fragment_ids = members(written)
    if any(re.search(r"[a-z]{4}", parse(id_).item) for id_ in fragment_ids):
        return [], None  # As in "T-S 13J5.3 notes": it would make up a fragment.
    leaves = [whole_leaf(id_) for id_ in fragment_ids]
    which = side(written.rpartition("+")[2])
    if leaves != fragment_ids and not which:
        return leaves, _LETTER_SIDES.get(fragment_ids[-1][-1])
    return fragment_ids, which
