"""The commands that keep a mart up to date: `run`, `schedule`, `status` and `restore`."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

import genizah_mart
from genizah_mart.cli.options import Format, Mart
from genizah_mart.cli.output import print_frame, print_result, print_rows
from genizah_mart.errors import GenizahError
from genizah_mart.settings import load_settings
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text


def run(
    quiet: Annotated[
        bool, Option("--quiet", help="Print only warnings and errors, as suits cron.")
    ] = False,
    mart: Mart = None,
) -> None:
    """Fetch, refresh, study and find as genizah.toml says, skipping what has not changed."""
    from genizah_mart.operations.jobs import BUSY_EXIT_CODE, BusyError, run_job

    if quiet:
        log.setLevel(logging.WARNING)
    try:
        steps = run_job(load_settings(mart=mart))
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
    from genizah_mart.operations.cron import parse_cron
    from genizah_mart.operations.schedule import repeat
    from genizah_mart.operations.schedulers import WRITERS, warn_of_guarded_folders

    settings = load_settings(mart=mart, cron=cron)
    if not settings.cron:
        raise GenizahError("Say when: genizah-mart schedule '30 2 * * *', or cron in genizah.toml.")
    command = [sys.executable, "-m", "genizah_mart", "run", *([f"--mart={mart}"] if mart else [])]
    if print_for:
        print(WRITERS[print_for](parse_cron(settings.cron), command, Path.cwd()))
        if print_for == "launchd":
            warn_of_guarded_folders(settings)
    else:
        repeat(settings.cron, command, settings.mart)


def status(
    last: Annotated[int, Option(min=1, max=10**9, help="How many rows of each kind.")] = 10,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Show the refreshes, what they changed, and whether results are stale."""
    from genizah_mart.operations.status import connect_to_logs

    path = load_settings(mart=mart).mart
    sections = {"unpublished": f"Nothing is published at {path} yet", "jobs": "Calls of run"}
    with connect_to_logs(path) as connection:
        if path.exists() and output == "table":
            print_result(connection.execute(query_text("mart/contents")), output, str(path))
            sections = {
                "refreshes_in_brief": "\nRefreshes",
                "results": "\nResults",
                "verdict_problems": "\nVerdicts that need a second look",
                "confirmed": "\nCandidates that have since been confirmed",
                "jobs": "\nCalls of run",
            }
        elif output != "table":
            sections = {"refreshes" if path.exists() else "unpublished": ""}
        for name, title in sections.items():
            result = connection.execute(query_text(f"status/{name}"), [last])
            columns = [column[0] for column in result.description]
            if (rows := result.fetchall()) or output != "table":
                print_rows(columns, rows, output, title)


def restore(mart: Mart = None, output: Format = "table") -> None:
    """Bring back the tables from before the last refresh. Results and verdicts stay."""
    opened = genizah_mart.open(mart)
    print_frame(opened.restore(), output, f"Published {opened.path}")
