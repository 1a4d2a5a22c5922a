"""Sets of labelled images: IDX files, a folder for each class, or a table of labels."""

import re
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genizah_mart.documents.idx import find_idx, read_labelled_idx
from genizah_mart.errors import GenizahError
from genizah_mart.learning.images import as_text, find_images, read_each, read_grey
from genizah_mart.sources.tables.reader import read_table
from genizah_mart.support.progress import log

LABELS_FILE = "labels.csv"
LABEL_COLUMNS = ("label", "class", "style", "style3")
BOOK_COLUMNS = ("book", "book_ark")

_TRAIN = re.compile(r"train(ing)?([-_ ]?set)?", re.I)
_TEST = re.compile(r"(test(ing)?|t10k)([-_ ]?set)?", re.I)
_VALIDATION = re.compile(r"val(id(ation)?)?([-_ ]?set)?", re.I)


class LabelledImages(NamedTuple):
    """Images and what is known of each."""

    images: Any  # A stack, or a list of images of any sizes.
    classes: list[str]
    codes: NDArray[np.int32]  # Each image's index into `classes`.
    is_test: NDArray[np.bool_]  # Whether the set itself reserves it for testing.
    books: NDArray[np.str_] | None
    n_skipped: int


class _LabelledImage(NamedTuple):
    label: str
    book: str | None = None
    is_test: bool = False


def load_labelled(
    source: Path, label: str | None = None, book: str | None = None, encoding: str | None = None
) -> LabelledImages:
    """Read a set in whichever form it has. `label` and `book` name columns of a table."""
    if not source.exists():
        raise GenizahError(f"{source} does not exist. Give the folder that holds the images.")
    table = source if source.is_file() else source / LABELS_FILE
    if source.is_file() and source in find_idx(source.parent):
        raise GenizahError(f"{source} is one IDX file. Give the folder that holds them all.")
    if table.exists():
        return _read(source, _list_table(table, label, book, encoding))
    if label or book:
        raise GenizahError(f"--label and --book name columns of {table}, which does not exist.")
    if idx_files := find_idx(source):
        return _read_idx_files(source, idx_files)
    return _read(source, _list_folders(source))


def _read_idx_files(folder: Path, files: list[Path]) -> LabelledImages:
    is_test = [bool(_TEST.search(path.name)) for path in files]
    if len(set(is_test)) < len(files):
        raise GenizahError(
            f"{folder} holds several sets: {', '.join(path.name for path in files)}. "
            "Keep one training set and one test set in a folder."
        )
    stacks, labels = zip(*map(read_labelled_idx, files), strict=True)
    if len({stack.shape[1:] for stack in stacks}) > 1:
        raise GenizahError(f"The files in {folder} hold images of two sizes. Use files of one set.")
    reserved = np.repeat(is_test, [len(stack) for stack in stacks])
    return _assemble(folder, np.concatenate(stacks), np.hstack(labels), reserved, None, 0)


def _list_folders(folder: Path) -> dict[Path, _LabelledImage]:
    """Images by the folder that they are in, which may itself be under train or test."""
    places = {path: path.relative_to(folder).parts[:-1] for path in find_images(folder)}
    if n_loose := sum(not place for place in places.values()):
        log.warning("%d images in %s are in no class's folder, and are left out.", n_loose, folder)
    places = {path: place for path, place in places.items() if place}
    if not places:
        raise GenizahError(
            f"{folder} holds no labelled images. It needs a folder for each class, "
            f"a {LABELS_FILE} with the columns file and label, or IDX files."
        )
    roles = (_TRAIN, _TEST, _VALIDATION)
    tops = {place[0] for place in places.values() if len(place) > 1}
    if not any(role.fullmatch(top) for role in roles for top in tops):
        return {path: _LabelledImage(_label(place[0])) for path, place in places.items()}
    for path, place in places.items():
        if len(place) < 2 or not any(role.fullmatch(place[0]) for role in roles):
            raise GenizahError(
                f"{path} is in no class's folder under train or test. Move it into one, or away."
            )
    return {
        path: _LabelledImage(_label(place[1]), is_test=bool(_TEST.fullmatch(place[0])))
        for path, place in places.items()
    }


def _label(folder_name: str) -> str:
    return unicodedata.normalize("NFC", as_text(folder_name))


def _list_table(
    path: Path, label: str | None, book: str | None, encoding: str | None
) -> dict[Path, _LabelledImage]:
    labels, books = ([label] if label else LABEL_COLUMNS), ([book] if book else BOOK_COLUMNS)
    names = list(dict.fromkeys(["file", *labels, *books]))
    optional = set(names) - {"file", label, book}
    rows, unreadable = read_table(path, "labels", text=names, optional=optional, encoding=encoding)
    for line, reason in unreadable.select("line", "reason").iter_rows():
        log.warning("Skipped: %s, line %d: %s", path, line, reason)
    filled = {name for name in names if rows[name].count()}
    present = [name for name in labels if name in filled]
    if len(present) != 1:
        cause = f"has both {' and '.join(present)}" if present else f"has no {' or '.join(labels)}"
        raise GenizahError(f"{path} {cause}. Name the column of classes with --label.")
    book = next((name for name in books if name in filled), None)
    labelled = rows.drop_nulls(["file", present[0]])
    if labelled.height < rows.height:
        log.info("%d rows of %s have no label or no file.", rows.height - labelled.height, path)
    entries: dict[Path, _LabelledImage] = {}
    for row in labelled.iter_rows(named=True):
        entry = _LabelledImage(row[present[0]], row[book] if book else None)
        file = path.parent / row["file"].replace("\\", "/")
        if entries.setdefault(file, entry).label != entry.label:
            raise GenizahError(
                f"{path}, line {row['line']}: {row['file']} already has another label. Keep one."
            )
    return entries


def _read(source: Path, entries: dict[Path, _LabelledImage]) -> LabelledImages:
    images = read_each(read_grey, sorted(entries), f"Reading {len(entries):,} images")
    labels, books, is_test = zip(*(entries[path] for path in images), strict=True)
    if any(books) and not all(books):
        log.warning("Some images in %s name no book, so none is held out by book.", source)
    known = np.array(books) if all(books) else None
    n_skipped = len(entries) - len(images)
    return _assemble(source, list(images.values()), labels, np.array(is_test), known, n_skipped)


def _assemble(
    source: Path, images: Any, labels: Any, is_test: NDArray[np.bool_], books: Any, n_skipped: int
) -> LabelledImages:
    classes, codes = np.unique(labels, return_inverse=True)
    is_test = is_test & ~is_test.all()
    counts = np.bincount(codes[~is_test], minlength=len(classes))
    if np.count_nonzero(counts >= 2) < 2:
        raise GenizahError(
            f"{source} needs two classes with at least two training images each, but has "
            + ", ".join(f"{n} of {name}" for name, n in zip(classes[:5], counts, strict=False))
            + ". Add images, or give the folder that holds one folder for each class."
        )
    names = [str(name) for name in classes]
    return LabelledImages(images, names, codes.astype(np.int32), is_test, books, n_skipped)
