"""Select features of digits, drop caps and pages, and find the text in scans."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec

from genizah_mart.api.base import File, MartFile
from genizah_mart.support.progress import log

if TYPE_CHECKING:
    import polars as pl

    from genizah_mart.documents.choice import Tables
    from genizah_mart.mart.results import Run


class DocumentScores(NamedTuple):
    """A run's scores in per cent: all in one frame, and as the paper's tables, by title."""

    rows: pl.DataFrame
    tables: dict[str, pl.DataFrame]


class DocumentMethods(MartFile):
    """The part of `Mart` that the `documents` commands call. Their flags are its arguments."""

    def study_digits(
        self,
        images: File,
        descriptors: Sequence[str],
        budget: int | None = None,
        label: str | None = None,
        **settings: object,
    ) -> DocumentScores:
        """Compare descriptors of small images, before and after selection."""
        from genizah_mart.documents.digits import study_digits
        from genizah_mart.documents.labelled import load_labelled

        chosen = self._settings(**settings)
        data = load_labelled(Path(images), label, encoding=chosen.encoding)
        run = self._begin(
            "digits", chosen.seed, descriptors=descriptors, budget=budget, label=label
        )
        return self._publish(run, images, study_digits(data, descriptors, budget, chosen.seed))

    def study_dropcaps(
        self,
        images: File,
        budget: int | None = None,
        label: str | None = None,
        book: str | None = None,
        **settings: object,
    ) -> DocumentScores:
        """Tell styles apart by selected patterns, and by the Zipf graph."""
        from genizah_mart.documents.dropcaps import study_dropcaps
        from genizah_mart.documents.labelled import load_labelled

        chosen = self._settings(**settings)
        data = load_labelled(Path(images), label, book, encoding=chosen.encoding)
        run = self._begin("dropcaps", chosen.seed, budget=budget, label=label, book=book)
        return self._publish(run, images, study_dropcaps(data, budget, chosen.seed))

    def study_text(
        self,
        pages: File,
        budget: int,
        hold_out: Literal["book", "page"],
        model: File | None = None,
        **settings: object,
    ) -> DocumentScores:
        """Train and score a classifier of tiles as text or not, and save it as `model`."""
        from genizah_mart.documents.pages import load_pages
        from genizah_mart.documents.text import study_text
        from genizah_mart.documents.tile_classifier import check_replaceable

        seed, file = self._settings(**settings).seed, self._tile_model(model)
        check_replaceable(file)
        loaded, n_skipped = load_pages(Path(pages))
        run = self._begin("text", seed, budget=budget, hold_out=hold_out)
        classifier, tables = study_text(loaded, n_skipped, hold_out, budget, seed)
        classifier.save(file)
        log.info("Saved the classifier as %s. Apply it with: genizah-mart documents detect", file)
        return self._publish(run, pages, tables)

    def detect_text(
        self, scans: Sequence[File], out: File, model: File | None, smooth: bool, height: int
    ) -> pl.DataFrame:
        """Write a mask and an overlay of the text in each scan. One row per scan."""
        import polars as pl

        from genizah_mart.documents.detection import detect
        from genizah_mart.documents.tile_classifier import TileClassifier

        classifier = TileClassifier.load(self._tile_model(model))
        return pl.DataFrame(detect(list(map(Path, scans)), classifier, Path(out), smooth, height))

    def _tile_model(self, given: File | None) -> Path:
        return Path(given or self.path.with_suffix(".tiles.npz"))

    def _begin(self, kind: str, seed: int, **options: object) -> Run:
        """A mart that cannot take the results is refused before the long work."""
        from genizah_mart.mart.refresh import ensure_mart
        from genizah_mart.mart.results import Run

        ensure_mart(self.path)
        return Run(kind, None, msgspec.json.encode(options).decode(), seed)

    def _publish(self, run: Run, source: File, tables: Tables) -> DocumentScores:
        import polars as pl

        from genizah_mart.documents.tables import paper_tables
        from genizah_mart.mart.results import publish_run

        about = tables["document_sets"].with_columns(source=pl.lit(Path(source).resolve().name))
        run_id = publish_run(self.path, run, tables | {"document_sets": about})
        log.info("Run %d, in per cent. %s", run_id, about["protocol"].item())
        if "caveat" in about:
            log.warning(about["caveat"].item())
        scores = self._read("api/documents/scores", run_id=run_id)
        return DocumentScores(scores, paper_tables(run.kind, scores))
