"""Put some fragments, and the evidence between them, on one page."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from genizah_mart.api.base import File
from genizah_mart.api.views import FragmentView, PairView, ViewMethods
from genizah_mart.errors import GenizahError
from genizah_mart.support.files import replacing

MAX_FRAGMENTS = 300
# Of more fragments than this, only the first is compared with the others.
_ALL_PAIRS_UP_TO = 5


class DossierMethods(ViewMethods):
    """The part of `Mart` that chooses the views for a dossier."""

    def dossier(self, file: File, *classmarks: str, overwrite: bool = False) -> None:
        """Write one self-contained HTML page on some fragments, and the evidence between them."""
        path = Path(file)
        if path.suffix.lower() not in (".html", ".htm"):
            raise GenizahError(f"Give the file first, with the ending .html, and not '{path}'.")
        if path.exists() and not overwrite:
            raise GenizahError(f"{path} exists. Name another file, or replace it with --overwrite.")
        page = self.dossier_html(classmarks)
        with replacing(path) as draft:
            draft.write_text(page, encoding="utf-8")

    def dossier_html(self, classmarks: Sequence[str]) -> str:
        """That page as text."""
        from genizah_mart import dossier

        if not 0 < len(classmarks) <= MAX_FRAGMENTS:
            raise GenizahError(f"A dossier is on 1 to {MAX_FRAGMENTS} fragments. Name that many.")
        with self.snapshot() as mart:
            ids = list(dict.fromkeys(map(mart.fragment_id, classmarks)))
            n_pairs = None if len(ids) <= _ALL_PAIRS_UP_TO else len(ids) - 1
            return dossier.render(
                mart.draw_arrangement,
                fragments=[FragmentView(mart, id_) for id_ in ids],
                pairs=[PairView(mart, pair) for pair in list(combinations(ids, 2))[:n_pairs]],
                statements=mart.query("fragments/statements", ids=ids),
                opinions=mart.query("verdicts/opinions", ids=ids),
                info=mart.row("runs/info"),
                sources=mart.query("runs/sources"),
            )
