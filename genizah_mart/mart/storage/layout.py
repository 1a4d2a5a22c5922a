"""The files that make up a mart, the version of their format, and what can be wrong with them."""

from pathlib import Path
from typing import TYPE_CHECKING

from genizah_mart.errors import GenizahError
from genizah_mart.support.system import await_replacement

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT_VERSION = 3
_locks: dict[Path, "BaseFileLock"] = {}


class DamagedError(GenizahError):
    """A mart's file is cut short, corrupt, or no mart at all."""


class InUseError(GenizahError):
    """A DuckDB client has the mart open for writing."""


def beside(mart: Path, suffix: str) -> Path:
    """The mart's companion file, such as genizah.duckdb.sqlite, wherever a link to it points."""
    real = mart.resolve()
    return real.with_name(f"{real.name}.{suffix}")


def lock(mart: Path, suffix: str) -> "BaseFileLock":
    """One of the mart's locks, which a thread that holds it may take again."""
    from filelock import FileLock

    return _locks.setdefault(path := beside(mart, suffix), FileLock(path))


def is_there(mart: Path) -> bool:
    await_replacement(mart.resolve())
    return mart.is_file()


def require_mart(mart: Path) -> None:
    if not is_there(mart):
        refuse_if_lost(mart)
        raise GenizahError(
            f"There is no mart at {mart}. Build one with `genizah-mart refresh`, try "
            "`genizah-mart demo`, or name another with --mart."
        )


def refuse_if_lost(mart: Path) -> None:
    """A new mart would displace the last copy of the results and tables of one that is gone."""
    previous = beside(mart, "previous")
    if not is_there(mart) and previous.exists():
        raise GenizahError(
            f"{mart} is gone, but the mart from before its last refresh is there. Bring that back "
            f"with `genizah-mart restore`, or delete {previous} to start afresh."
        )


def check_version(path: Path, version: int) -> None:
    if version > FORMAT_VERSION:
        raise GenizahError(
            f"{path} has format {version}, from a newer Genizah Mart; this one reads format "
            f"{FORMAT_VERSION}. Upgrade Genizah Mart. The file was not changed."
        )


def damaged(mart: Path, cause: object) -> DamagedError:
    remedy = "Put back a backup, or move it away and refresh."
    if beside(mart, "previous").exists():
        remedy = "`genizah-mart restore` brings back the mart from before its last refresh."
    return DamagedError(
        f"{mart} is damaged, or is not a Genizah mart ({str(cause).splitlines()[0]}). {remedy}"
    )


def open_elsewhere(mart: Path) -> InUseError:
    return InUseError(
        f"Another connection has {mart} open for writing. Close it, or open it "
        "read-only, and try again. The mart was not changed."
    )
