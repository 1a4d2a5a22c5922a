"""The `documents` commands."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from typer import Argument, Option, Typer

from genizah_mart.cli.options import Format, Mart, OutputFormat, Seed
from genizah_mart.cli.output import print_rows
from genizah_mart.settings import Settings, load_settings
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text

if TYPE_CHECKING:
    from genizah_mart.documents.choice import Tables
    from genizah_mart.mart.results import Run

app = Typer(
    help="Select features of digits, drop caps and pages, and find the text in scans.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


class DescriptorName(StrEnum):
    """The descriptors that `digits` compares."""

    r_signature = "r_signature"
    zernike = "zernike"
    pixels = "pixels"
    patterns_2x3 = "patterns_2x3"
    patterns_3x3 = "patterns_3x3"


Images = Annotated[
    Path, Argument(help="A folder of IDX files, of class folders, or of images with a labels.csv.")
]
Label = Annotated[str | None, Option(help="The column of labels.csv that holds the classes.")]
Model = Annotated[
    Path | None, Option(help="The tile classifier's file.", show_default="beside the mart")
]


@app.command()
def digits(
    images: Images,
    descriptor: Annotated[
        list[DescriptorName] | None, Option(help="Study this one; repeatable.", show_default="all")
    ] = None,
    budget: Annotated[int | None, Option(min=1, help="The most features to keep.")] = None,
    label: Label = None,
    seed: Seed = None,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Compare five descriptors of small images, before and after selection."""
    from genizah_mart.documents.digits import study_digits
    from genizah_mart.documents.labelled import load_labelled

    settings = load_settings(seed=seed, mart=mart)
    names = [name.value for name in DescriptorName if not descriptor or name in descriptor]
    data = load_labelled(images, label, encoding=settings.encoding)
    run = _start("digits", settings, descriptors=names, budget=budget, label=label)
    tables = study_digits(data, names, budget, settings.seed)
    _report(settings, run, images, tables, output)


@app.command()
def dropcaps(
    images: Images,
    budget: Annotated[
        int | None, Option(min=1, help="The most patterns to keep.", show_default="2 a class")
    ] = None,
    label: Label = None,
    book: Annotated[str | None, Option(help="The column of labels.csv that names books.")] = None,
    seed: Seed = None,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Tell styles apart by selected patterns, and by the Zipf graph."""
    from genizah_mart.documents.dropcaps import study_dropcaps
    from genizah_mart.documents.labelled import load_labelled

    settings = load_settings(seed=seed, mart=mart)
    data = load_labelled(images, label, book, encoding=settings.encoding)
    run = _start("dropcaps", settings, budget=budget, label=label, book=book)
    _report(settings, run, images, study_dropcaps(data, budget, settings.seed), output)


@app.command()
def text(
    pages: Annotated[Path, Argument(help="A folder of scans, each with an ALTO or PAGE file.")],
    budget: Annotated[int, Option(min=1, max=729, help="The most patterns to keep.")] = 89,
    hold_out: Annotated[Literal["book", "page"], Option(help="What a fold keeps whole.")] = "book",
    model: Model = None,
    seed: Seed = None,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Train, score and save a classifier of tiles as text or not."""
    from genizah_mart.documents.pages import load_pages
    from genizah_mart.documents.text import study_text
    from genizah_mart.documents.tile_classifier import check_replaceable

    settings = load_settings(seed=seed, mart=mart)
    model = _model_path(model, settings)
    check_replaceable(model)
    loaded, n_skipped = load_pages(pages)
    run = _start("text", settings, budget=budget, hold_out=hold_out)
    classifier, tables = study_text(loaded, n_skipped, hold_out, budget, settings.seed)
    classifier.save(model)
    log.info("Saved the classifier as %s. Apply it with: genizah-mart documents detect", model)
    _report(settings, run, pages, tables, output)


@app.command()
def detect(
    scans: Annotated[list[Path], Argument(help="Scans, or folders of them.")],
    out: Annotated[Path, Option(help="The folder for masks and overlays.")] = Path("data/text"),
    model: Model = None,
    smooth: Annotated[bool, Option(help="Smooth over neighbouring tiles.")] = True,
    height: Annotated[int, Option(min=32, help="Scale taller scans down to this.")] = 1600,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Write a mask and an overlay of the text in each scan, with the saved classifier."""
    from genizah_mart.documents import detection
    from genizah_mart.documents.tile_classifier import TileClassifier

    classifier = TileClassifier.load(_model_path(model, load_settings(mart=mart)))
    rows = detection.detect(scans, classifier, out, smooth, height)
    print_rows(detection.Detection._fields, rows, output)


def _model_path(given: Path | None, settings: Settings) -> Path:
    return given or settings.mart.with_suffix(".tiles.npz")


def _start(kind: str, settings: Settings, **options: object) -> "Run":
    """Begin a run. A mart that cannot take its results is refused before the long work."""
    from genizah_mart.mart.refresh import ensure_mart
    from genizah_mart.mart.results import Run

    ensure_mart(settings.mart)
    return Run(kind, None, msgspec.json.encode(options).decode(), settings.seed)


def _report(
    settings: Settings, run: "Run", source: Path, tables: "Tables", output: OutputFormat
) -> None:
    """Publish the results and print the scores: as the paper's tables, or all as one."""
    import polars as pl

    from genizah_mart.documents.tables import paper_tables
    from genizah_mart.mart.results import publish_run
    from genizah_mart.mart.storage.reading import connect

    about = tables["document_sets"].with_columns(source=pl.lit(source.resolve().name))
    run_id = publish_run(settings.mart, run, tables | {"document_sets": about})
    log.info("Run %d, in per cent. %s", run_id, about["protocol"].item())
    if "caveat" in about:
        log.warning(about["caveat"].item())
    with connect(settings.mart) as connection:
        scores = connection.sql(query_text("documents/scores"), params={"run_id": run_id}).pl()
    if output != "table":
        print_rows(scores.columns, scores.iter_rows(), output)
        return
    for title, rows in paper_tables(run.kind, scores).items():
        print_rows(rows.columns, rows.iter_rows(), output, title)
        print()
