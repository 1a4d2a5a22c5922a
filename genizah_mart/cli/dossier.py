"""The `dossier` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import genizah_mart
from genizah_mart.cli.options import Mart
from genizah_mart.support.progress import log


def dossier(
    file: Annotated[Path, Argument(help="The HTML file to write.")],
    classmarks: Annotated[list[str], Argument(help="The fragments, each in quotes.")],
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an existing file.")] = False,
    mart: Mart = None,
) -> None:
    """Write one self-contained, printable page on some fragments, to send or cite."""
    genizah_mart.open(mart).dossier(file, *classmarks, overwrite=overwrite)
    log.info("Wrote %s", file)
