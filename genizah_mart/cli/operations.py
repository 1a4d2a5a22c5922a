"""The commands that keep a mart up to date: `run`, `schedule`, `status` and `restore`."""

import logging
import sys
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import genizah_mart
from genizah_mart.cli.options import Format, Mart
from genizah_mart.cli.output import print_frame, print_rows
from genizah_mart.errors import BUSY_EXIT_CODE, BusyError, GenizahError
from genizah_mart.settings import load_settings
from genizah_mart.support.progress import log

_STATUS_TITLES = {
    "totals": "{path}",
    "unpublished": "Nothing is published at {path} yet",
    "refreshes_in_brief": "\nRefreshes",
    "results": "\nResults",
    "verdict_problems": "\nVerdicts that need a second look",
    "confirmed": "\nCandidates that have since been confirmed",
    "jobs": "\nCalls of run",
}


def run(
    quiet: Annotated[
        bool, Option("--quiet", help="Print only warnings and errors, as suits cron.")
    ] = False,
    mart: Mart = None,
) -> None:
    """Fetch, refresh, study and find as genizah.toml says, skipping what has not changed."""
    if quiet:
        log.setLevel(logging.WARNING)
    try:
        steps = genizah_mart.open(mart).run()
    except BusyError as error:
        log.warning("%s", error)
        raise Exit(BUSY_EXIT_CODE) from error
    log.info("Done: %s", ", ".join(steps) or "nothing to do")


def schedule(
    cron: Annotated[
        str | None, Argument(help="When to run, in local time, such as '30 2 * * *'.")
    ] = None,
    print_for: Annotated[
        Literal["crontab", "systemd", "launchd", "windows"] | None,
        Option("--print", help="Only print what this scheduler needs."),
    ] = None,
    mart: Mart = None,
) -> None:
    """Repeat `run` on a cron expression, in the foreground."""
    if not (cron := load_settings(cron=cron).cron):
        raise GenizahError("Say when: genizah-mart schedule '30 2 * * *', or cron in genizah.toml.")
    command = [sys.executable, "-m", "genizah_mart", "run", *([f"--mart={mart}"] if mart else [])]
    if print_for:
        print(genizah_mart.open(mart).scheduler_entry(print_for, cron, command))
    else:
        genizah_mart.open(mart).schedule(cron, command)


def status(
    last: Annotated[int, Option(min=1, max=10**9, help="How many rows of each kind.")] = 10,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Show the refreshes, what they changed, and whether results are stale."""
    path = load_settings(mart=mart).mart
    if output != "table":
        print_frame(genizah_mart.open(path).status(last), output)
        return
    for name, table in genizah_mart.open(path).status_tables(last):
        if rows := list(table.rows):
            print_rows(table.columns, rows, output, _STATUS_TITLES[name].format(path=path))


def restore(mart: Mart = None, output: Format = "table") -> None:
    """Bring back the tables from before the last refresh. Results and verdicts stay."""
    opened = genizah_mart.open(mart)
    print_frame(opened.restore(), output, f"Published {opened.path}")
