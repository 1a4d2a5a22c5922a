"""A mart of made-up fragments, to try everything on."""

from pathlib import Path

import msgspec
import polars as pl

from genizah_mart.api import Mart
from genizah_mart.api.base import File
from genizah_mart.errors import GenizahError
from genizah_mart.mart.refresh import refresh
from genizah_mart.mart.storage.layout import beside
from genizah_mart.mart.storage.snapshot import published_info
from genizah_mart.settings import Settings, Source
from genizah_mart.sources.synthetic import write_corpus
from genizah_mart.sources.synthetic_texts import write_texts
from genizah_mart.support.progress import log

_CREDIT = "Synthetic: made up by Genizah Mart"


class DemoMart(Mart):
    """A `Mart` that makes up its own corpus, and ignores genizah.toml."""

    def __init__(self, path: File, seed: int) -> None:
        super().__init__(path)
        self.seed = seed
        self.torn_leaf = ""  # After `build`, a fragment whose text is worth identifying.

    def build(self, n_images: int) -> pl.DataFrame:
        """Refresh it from a new synthetic corpus, and return `contents`."""
        if (info := published_info(self.path)) and not info.is_synthetic:
            raise GenizahError(f"{self.path} holds real data. Give the demo another --mart.")
        log.info("Making a synthetic corpus of %s images", f"{n_images:,}")
        images, joins = write_corpus(beside(self.path, "corpus"), n_images, self.seed)
        truth = pl.read_csv(images.with_name("TRUTH.TXT"), separator="\t").sort("BOOK_ID", "INV_ID")
        leaves = truth.filter(pl.len().over("BOOK_ID") == 3).head(12)
        work, texts = write_texts(
            images.parent, transcribed := leaves["INV_ID"][:3].to_list(), self.seed
        )
        self.torn_leaf = transcribed[1]
        sources = (
            *_photographs(images.parent, leaves, self.seed),
            Source(kind="works", path=work),
            Source(kind="transcriptions", path=texts, name="synthetic texts", credit=_CREDIT),
        )
        refresh(self._settings(images=(images,), joins=joins, sources=sources), allow_shrink=True)
        return self.contents()

    def _settings(self, **settings: object) -> Settings:
        return msgspec.structs.replace(Settings(mart=self.path, seed=self.seed), **settings)


def _photographs(corpus: Path, leaves: pl.DataFrame, seed: int) -> tuple[Source, ...]:
    """Photographs of a few books' leaves, each book by its own scribe, if the extra is there."""
    try:
        from genizah_mart.photographs.synthetic import write_photographs
    except GenizahError as error:
        log.info("The demo goes without photographs. %s", error)
        return ()
    folder = corpus / "photographs"
    for earlier in folder.glob("S* recto.jpg"):
        earlier.unlink()
    write_photographs(folder, {f"{name} recto": book for book, name in leaves.rows()}, seed)
    log.info("Synthetic photographs show %s and others", ", ".join(leaves["INV_ID"][::3]))
    return (Source(kind="photographs", path=folder, name="synthetic photographs", credit=_CREDIT),)
