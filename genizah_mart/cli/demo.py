"""The `demo` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

import genizah_mart
from genizah_mart.cli.find import find_and_print
from genizah_mart.cli.output import print_frame
from genizah_mart.cli.study import study_and_print
from genizah_mart.errors import GenizahError
from genizah_mart.settings import Settings, Source
from genizah_mart.support.progress import log
from genizah_mart.support.system import shell_word


def demo(
    images: Annotated[int, Option(min=500, max=5_000_000, help="The corpus's size.")] = 10_000,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Seeds every random draw.")] = 1,
    mart: Annotated[Path, Option(help="The mart's file.")] = Path("data/demo.duckdb"),
) -> None:
    """Refresh, study and find on a synthetic corpus. It ignores genizah.toml."""
    from genizah_mart.mart.refresh import refresh
    from genizah_mart.mart.storage.layout import beside
    from genizah_mart.mart.storage.snapshot import open_snapshot, read_info
    from genizah_mart.sources.synthetic import write_corpus

    if mart.exists():
        with open_snapshot(mart) as connection:
            if not read_info(connection).is_synthetic:
                raise GenizahError(f"{mart} holds real data. Give the demo another --mart.")
    log.info("Making a synthetic corpus of %s images", f"{images:,}")
    images_file, joins_file = write_corpus(beside(mart, "corpus"), images, seed)
    pictured = _photographs(images_file.parent, seed)
    settings = Settings(
        mart=mart, seed=seed, images=(images_file,), joins=joins_file, sources=pictured
    )
    refresh(settings, allow_shrink=True)
    print_frame(genizah_mart.open(mart).contents(), "table", f"Published {mart}")
    study_and_print(settings, "table")
    find_and_print(settings, "table")
    log.info("Next: genizah-mart dashboard --mart %s", shell_word(str(mart)))


def _photographs(corpus: Path, seed: int) -> tuple[Source, ...]:
    """Photographs of a few books' leaves, each book by its own scribe, if the extra is there."""
    import polars as pl

    try:
        from genizah_mart.photographs.synthetic import write_photographs
    except GenizahError as error:
        log.info("The demo goes without photographs. %s", error)
        return ()
    truth = pl.read_csv(corpus / "TRUTH.TXT", separator="\t").sort("BOOK_ID", "INV_ID")
    leaves = truth.filter(pl.len().over("BOOK_ID") == 3).head(12)
    folder = corpus / "photographs"
    for earlier in folder.glob("S* recto.jpg"):
        earlier.unlink()
    write_photographs(folder, {f"{name} recto": book for book, name in leaves.rows()}, seed)
    log.info("Synthetic photographs show %s and others", ", ".join(leaves["INV_ID"][::3]))
    name, credit = "synthetic photographs", "Synthetic: made up by Genizah Mart"
    return (Source(kind="photographs", path=folder, name=name, credit=credit),)
