"""The `photographs` command."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, confirm

import genizah_mart
from genizah_mart.cli.options import Format, Mart
from genizah_mart.cli.output import print_frame
from genizah_mart.errors import GenizahError
from genizah_mart.support.progress import log

if TYPE_CHECKING:
    from genizah_mart.photographs.iiif import Plan

# At a terminal, more images than this wait for a yes.
_FEW = 100


def photographs(
    classmarks: Annotated[
        list[str] | None, Argument(help="Classmarks, each in quotes.", show_default=False)
    ] = None,
    folder: Annotated[
        str | None, Option(help="Every fragment of a library's folder, such as 'T-S 13J5'.")
    ] = None,
    query: Annotated[str | None, Option(help="SQL that selects fragment_id or classmark.")] = None,
    into: Annotated[
        Path | None, Option(help="Where to keep the files.", show_default="beside the mart")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say how much it is, and download no image.")
    ] = False,
    yes: Annotated[bool, Option("--yes", help=f"Do not ask before over {_FEW} images.")] = False,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Download fragments' photographs through IIIF, for the next refresh to measure."""

    def agree(plan: "Plan") -> bool:
        must_ask = len(plan.wanted) > _FEW and sys.stdin.isatty() and not yes
        return not dry_run and (not must_ask or confirm("Download them?", err=True))

    images = genizah_mart.open(mart).photographs(
        *classmarks or (), folder=folder, query=query, into=into, agree=agree
    )
    print_frame(images.drop("path", "attribution") if output == "table" else images, output)
    if "downloaded" in images["status"]:
        flag = f" --photographs {shlex.quote(str(into))}" if into else ""
        log.info("To measure them, refresh as before%s", flag and f", adding{flag}")
    if n_failed := (images["status"] == "failed").sum():
        raise GenizahError(f"{n_failed:,} could not be had. Run this again to try only those.")
