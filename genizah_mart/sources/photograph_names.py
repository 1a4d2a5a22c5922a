"""The fragments and the side that a photograph's file is named for."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from genizah_mart.sources.classmarks import MAX_CLASSMARK_LENGTH, library, members, normalise, side
from genizah_mart.sources.classmarks.spelling import parse, whole_leaf

_SIDES = {"r": "recto", "v": "verso", "a": "recto", "b": "verso", "front": "recto", "back": "verso"}
_SIDE = re.compile(r"(?:\d+ ?)?(?:(r)(?:ecto)?|(v)(?:erso)?|([ab]|front|back))\.?", re.IGNORECASE)
# Cambridge's and Manchester's ids end in the image's number, which is odd for a recto.
_IMAGE_ID = re.compile(r"(MS-[A-Z\d-]+)-000-(\d{5})", re.IGNORECASE)
_CAMERA = re.compile(r"(?:IMG|DSC[FN]?|PXL|SAM|_[A-Z]{2,3})[_-]?E?\d{4}[\d_]*")
_COPY = re.compile(r"(?: \(\d+\)|(?: -)? copy(?: \d+)?)+$", re.IGNORECASE)
_SIDE_WORD = re.compile(r"[\W_]*(?<![a-z])(recto|verso|front|back)(?![a-z]).*", re.IGNORECASE)
_BOTH_SIDES = re.compile(r"recto.*verso|verso.*recto", re.IGNORECASE)
_SIDE_LETTER = re.compile(r"(?:[\W_]+|(?<=\d))[rv]$", re.IGNORECASE)
_LEAF = re.compile(r"(\d[./]\d+[a-z]?)[ _/-]+(?:f|fol|p)?\.? ?\d{1,4}$", re.IGNORECASE)
_PENN_ID = re.compile(r"h(\d{3}[a-z]?)_\w+")


class Name(NamedTuple):
    """A fragment. `ids` are what other sources may call it, likeliest first."""

    spelling: str
    ids: list[str]
    classmark: str | None = None  # As written, for a series that we cannot spell.


class Named(NamedTuple):
    """What a name says. It names no fragment if it is no classmark."""

    fragments: list[Name]
    side: str | None


def read_side(text: str) -> str | None:
    """recto or verso, from such as `r`, `1v`, `b` or `Front`."""
    found = _SIDE.fullmatch(text.strip())
    return _SIDES["".join(found.groups("")).lower()] if found else None


def read_file_name(file: str) -> Named:
    """What a path within a folder says. The classmark may be, or start in, a folder's name."""
    *folders, stem = unquote(file.rpartition(".")[0]).split("/")
    stem = _COPY.sub("", stem)
    which = next(filter(None, (read_side(f) for f in reversed(folders) if len(f) > 3)), None)
    folders = [folder for folder in folders if len(folder) <= 3 or not read_side(folder)]
    if _CAMERA.fullmatch(stem):
        written = _from_library(folders) or ""
    elif folders and (own := read_side(stem)) and _is_whole(folders, stem):
        written, which = _from_library(folders) or folders[-1], own
    else:
        written = _from_library([*folders, stem]) or stem
    named = read_name(written)
    return named._replace(side=named.side or which)


def read_name(written: str) -> Named:
    """What a classmark with its side says, or a library's id of an image."""
    if image := _IMAGE_ID.match(written):
        text = image[1].replace("-", " ")
        text = text if library(text) or not library(f"JRL {text}") else f"JRL {text}"
        return Named(_names(text), "recto" if int(image[2]) % 2 else "verso")
    if image := _PENN_ID.fullmatch(written):
        return Named(_names(f"Halper {image[1]}"), None)
    if len(written) > MAX_CLASSMARK_LENGTH:
        return Named([], None)
    bare = written
    which: str | None = side(written.rpartition("+")[2])
    if word := _SIDE_WORD.search(written):
        bare, which = written[: word.start()], read_side(word[1])
        which = None if _BOTH_SIDES.search(written) else which
    elif letter := _SIDE_LETTER.search(written):
        if which or not library(written):
            bare, which = written[: letter.start()], read_side(written[-1])
    elif whole_leaf(id_ := normalise(written)) != id_:
        return Named([Name(whole_leaf(id_), [id_, whole_leaf(id_)])], read_side(id_[-1]))
    names = _names(bare)
    if len(names) == 1:  # A table's own id may end like a side.
        names[0].ids.insert(0, written)
    return Named(names, which)


def _names(bare: str) -> list[Name]:
    ids = members(bare)
    if any(library(id_) and re.search(r"[a-z]{4}", parse(id_).item) for id_ in ids):
        return []  # As in "T-S 13J5.3 detail": it would make up a fragment.
    if len(ids) != 1:
        return [Name(id_, [id_]) for id_ in ids]
    # "T-S 13J5.3 2r" is leaf 2 of that fragment, unless there is a T-S 13J5.3.2.
    without_leaf = normalise(_LEAF.sub(r"\1", bare))
    return [Name(ids[0], [bare, ids[0], without_leaf], None if library(ids[0]) else bare)]


def _from_library(parts: list[str]) -> str | None:
    """The shortest end of a path that opens with a known series."""
    ends = ("/".join(parts[start:]) for start in reversed(range(len(parts))))
    return next((end for end in ends if library(end) or _IMAGE_ID.match(end)), None)


def _is_whole(folders: list[str], stem: str) -> bool:
    """Whether a stem such as `1r` is only a side, and no folio of the volume that holds it."""
    if not stem[0].isdigit():
        return True
    written = _from_library(folders)
    return bool(parse(written).item) if written else False
