"""Replace a mart's file in one step with a changed copy. Only the holder of its lock does so."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import duckdb

from genizah_mart.mart.storage.layout import beside, open_elsewhere
from genizah_mart.mart.storage.snapshot import open_snapshot
from genizah_mart.support.system import await_replacement, replace_under_readers, sync

# Its name is the catalogue's name, and must not collide with a schema or keyword.
DRAFT = "mart.duckdb"
_OUTGOING = "outgoing"


@contextmanager
def drafting(mart: Path, *, keep_previous: bool, start_from: Path | None) -> Iterator[Path]:
    """The path of a copy of the mart, which replaces it if the block ends without error."""
    mart, folder = mart.resolve(), beside(mart, "build")
    draft, original = folder / DRAFT, start_from or mart
    with ExitStack() as stack:
        stack.callback(tidy, mart)
        folder.mkdir(exist_ok=True)
        if exists := original.exists():
            stack.enter_context(_held_against_writers(original))
            shutil.copy(original, draft)
        yield draft
        sync(draft)
        if start_from:
            _set_aside(mart)
        elif keep_previous and exists:
            _keep(mart, folder / _OUTGOING)
        replace_under_readers(draft, mart)
    sync(mart.parent)


def tidy(mart: Path) -> None:
    """Finish or clear away a swap, at whatever point it stopped."""
    await_replacement(mart.resolve())
    folder = beside(mart, "build")
    outgoing = folder / _OUTGOING
    if outgoing.exists():
        if (folder / DRAFT).exists():
            outgoing.unlink()
        else:
            replace_under_readers(outgoing, beside(mart, "previous"))
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _held_against_writers(mart: Path) -> Iterator[None]:
    """A reader's lock on the live file keeps DuckDB's writers out."""
    log_file = beside(mart, "wal")
    if log_file.exists():
        with open_snapshot(mart):
            pass  # It refuses a mart that is damaged, or whose writer is alive.
        # A client died with committed writes in its log. Let DuckDB fold them into the file.
        try:
            with duckdb.connect(mart) as connection:
                connection.execute("checkpoint")
        except duckdb.Error as error:
            raise open_elsewhere(mart) from error
    with open_snapshot(mart):
        if log_file.exists():
            raise open_elsewhere(mart)
        yield


def _set_aside(mart: Path) -> None:
    """Keep a damaged mart and its log, from which an expert may yet recover something."""
    number = 1
    while (kept := beside(mart, f"damaged-{number}")).exists():
        number += 1
    for path, target in (beside(mart, "wal"), beside(kept, "wal")), (mart, kept):
        if path.exists():
            path.replace(target)


def _keep(mart: Path, path: Path) -> None:
    """Give the live file a second name, or copy it where the file system has no hard links."""
    try:
        path.hardlink_to(mart)
    except OSError:
        shutil.copy(mart, path)
        sync(path)
