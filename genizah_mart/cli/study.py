"""The `study` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

import genizah_mart
from genizah_mart.cli.options import Cluster, Format, Mart, Seed
from genizah_mart.cli.output import print_frame
from genizah_mart.settings import Preset, Split


def study(
    preset: Annotated[
        Preset | None, Option(help="A short study, or the whole thesis.", show_default="quick")
    ] = None,
    split: Annotated[
        Split | None,
        Option(
            help="Keep manuscripts apart, or mix pairs as the thesis did.", show_default="group"
        ),
    ] = None,
    exhaustive: Annotated[
        bool | None, Option(help="Also try every subset of features in the C4.5 wrapper.")
    ] = None,
    false_positive_cost: Annotated[
        float | None,
        Option(help="The missed joins that one false positive costs.", show_default="5"),
    ] = None,
    report: Annotated[
        Path | None, Option(help="The HTML report to write.", show_default="beside the mart")
    ] = None,
    cluster: Cluster = None,
    seed: Seed = None,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Rank and select features, evaluate classifiers, and write a report."""
    opened = genizah_mart.open(mart)
    headline = opened.study(
        preset=preset,
        split=split,
        exhaustive=exhaustive,
        false_positive_cost=false_positive_cost,
        report=report,
        cluster=cluster,
        seed=seed,
    )
    print_frame(
        headline, output, "Synthetic data" if opened.row("runs/info")["is_synthetic"] else ""
    )
