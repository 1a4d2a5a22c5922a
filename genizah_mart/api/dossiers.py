"""Put fragments and the evidence between them on one page."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from genizah_mart.api.base import File, MartFile

if TYPE_CHECKING:
    pass


class DossierMethods(MartFile):
    """The part of `Mart` that writes dossiers."""

    def dossier(self, file: File, *classmarks: str, overwrite: bool = False) -> None:
        """Write one self-contained HTML page on some fragments, and the evidence between them."""
        from genizah_mart.dossier import write

        write(self.path, Path(file), classmarks, overwrite=overwrite, seed=self._settings().seed)
