"""The `study` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from genizah_mart.cli.options import Cluster, Format, Mart, OutputFormat, Seed
from genizah_mart.cli.output import print_result
from genizah_mart.settings import Preset, Settings, Split, load_settings
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text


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
    settings = load_settings(
        preset=preset,
        split=split,
        exhaustive=exhaustive,
        false_positive_cost=false_positive_cost,
        report=report,
        cluster=cluster,
        seed=seed,
        mart=mart,
    )
    study_and_print(settings, output)


def study_and_print(settings: Settings, output: OutputFormat) -> None:
    from genizah_mart.mart.storage.reading import connect
    from genizah_mart.mart.storage.snapshot import read_info
    from genizah_mart.study.run import run_study

    run_id = run_study(settings)
    log.info("Run %d, split by %s. All features, in per cent:", run_id, settings.split)
    with connect(settings.mart) as connection:
        title = "Synthetic data" if read_info(connection).is_synthetic else ""
        headline = connection.execute(query_text("study/headline"), {"run_id": run_id})
        print_result(headline, output, title)
