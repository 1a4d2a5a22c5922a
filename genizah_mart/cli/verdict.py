"""The `verdict` and `import` commands."""

import getpass
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from genizah_mart.cli.options import Format, Mart
from genizah_mart.cli.output import print_result, print_rows
from genizah_mart.progress import log
from genizah_mart.settings import load_settings

_MOST_WARNINGS = 20


def verdict(
    first: Annotated[str, Argument(help="One classmark.")],
    second: Annotated[str, Argument(help="The other.")],
    decision: Annotated[
        Literal["join", "not-join", "unsure", "withdraw"], Argument(help="Your verdict.")
    ],
    note: Annotated[str, Option(help="Your reasons.")] = "",
    who: Annotated[str | None, Option(help="Your name.", show_default="your login")] = None,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Record or withdraw your verdict on a pair. The next refresh learns from it."""
    from genizah_mart.mart.reading import connect
    from genizah_mart.mart.verdicts import Verdict, record_verdict, share

    stored: dict[str, Verdict] = {
        "join": "join",
        "not-join": "not_join",
        "unsure": "unsure",
        "withdraw": "withdrawn",
    }
    settings = load_settings(mart=mart, who=who)
    name = settings.who or getpass.getuser()
    verdict_id = record_verdict(settings.mart, first, second, stored[decision], name, note)
    share(settings.mart)
    with connect(settings.mart) as connection:
        recorded = connection.execute(
            "select verdict_id, fragment_id_1, fragment_id_2, verdict, who, decided_at, note"
            " from verdict_history where verdict_id = ?",
            [verdict_id],
        )
        print_result(recorded, output)
    _warn(settings.mart, [verdict_id])


def import_(
    file: Annotated[
        Path, Argument(help="A colleague's .sqlite, or their export of verdict_history.")
    ],
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Add a colleague's verdicts to yours, and report disagreements. It can be repeated."""
    from genizah_mart.mart.verdicts import import_verdicts, share

    path = load_settings(mart=mart).mart
    n_read, added = import_verdicts(path, file)
    share(path)
    counts = [n_read, len(added), n_read - len(added), _warn(path, added)]
    print_rows(["read", "new", "already_here", "disagreements"], [counts], output, str(file))


def _warn(mart: Path, verdict_ids: list[int]) -> int:
    from genizah_mart.mart.verdicts import disagreements

    found = disagreements(mart, verdict_ids)
    for sentence in found[:_MOST_WARNINGS]:
        log.warning("%s", sentence)
    if len(found) > _MOST_WARNINGS:
        log.warning("The table verdict_problems has the other %d.", len(found) - _MOST_WARNINGS)
    return len(found)
