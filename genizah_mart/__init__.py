"""Tools for studying and finding joins in the Cairo Genizah."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genizah_mart.api import Mart


def open(path: str | PathLike[str] | None = None) -> "Mart":
    """The mart at `path`, or the one that genizah.toml names. `refresh` makes it if it is new."""
    from genizah_mart.api import Mart

    return Mart(path)
