"""What every part of `Mart` shares."""

from os import PathLike
from pathlib import Path

from genizah_mart.settings import Settings, load_settings

File = str | PathLike[str]


class MartFile:
    """A mart's path and settings."""

    def __init__(self, path: File | None = None) -> None:
        self.path = (load_settings().mart if path is None else Path(path).expanduser()).absolute()

    def __repr__(self) -> str:
        return f"Mart({str(self.path)!r})"

    def _settings(self, **settings: object) -> Settings:
        return load_settings(**settings | {"mart": self.path})
