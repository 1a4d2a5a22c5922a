"""The `documents` commands."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

import genizah_mart
from genizah_mart.cli.options import Format, Mart, OutputFormat, Seed
from genizah_mart.cli.output import print_frame

if TYPE_CHECKING:
    from genizah_mart.api.documents import DocumentScores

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
    names = [name.value for name in DescriptorName if not descriptor or name in descriptor]
    _print(genizah_mart.open(mart).study_digits(images, names, budget, label, seed=seed), output)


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
    _print(genizah_mart.open(mart).study_dropcaps(images, budget, label, book, seed=seed), output)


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
    _print(genizah_mart.open(mart).study_text(pages, budget, hold_out, model, seed=seed), output)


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
    print_frame(genizah_mart.open(mart).detect_text(scans, out, model, smooth, height), output)


def _print(scores: "DocumentScores", output: OutputFormat) -> None:
    """As the paper's tables, or all as one."""
    if output != "table":
        print_frame(scores.rows, output)
        return
    for title, rows in scores.tables.items():
        print_frame(rows, output, title)
        print()
