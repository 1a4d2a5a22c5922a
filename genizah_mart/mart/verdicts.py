"""Record, withdraw and import scholars' verdicts, and say where they disagree."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart import history, store
from genizah_mart.mart.history import Entry
from genizah_mart.mart.layout import beside, require_mart
from genizah_mart.mart.lookup import fragment_id
from genizah_mart.mart.publish import publish_verdicts
from genizah_mart.mart.reading import connect
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text

Verdict = Literal["join", "not_join", "unsure", "withdrawn"]

VERDICTS = get_args(Verdict)
MAX_TEXT_LENGTH = 20_000
_MOST_WARNINGS = 20


class Imported(NamedTuple):
    """How many decisions a file held, and the `verdict_id`s of those that were new."""

    n_read: int
    added: list[int]


def record_verdict(
    mart: Path,
    first: str,
    second: str,
    verdict: Verdict,
    who: str,
    note: str = "",
    arrangement: str | None = None,
) -> int:
    """Store a person's decision on two classmarks, however typed. Return its `verdict_id`.

    Our own connections see it at once, and other clients after `share`.
    """
    who = who.strip()
    if verdict not in VERDICTS:
        raise GenizahError(f"A verdict is one of {', '.join(VERDICTS)}, and not '{verdict}'.")
    if not who:
        raise GenizahError("A verdict needs the name of the person who gives it.")
    if max(len(who) + len(note), len(arrangement or "")) > MAX_TEXT_LENGTH:
        raise GenizahError(f"The note is over {MAX_TEXT_LENGTH:,} characters. Shorten it.")
    _require_store(mart)
    with connect(mart) as connection:
        one, other = sorted(fragment_id(connection, t, judged_too=True) for t in (first, second))
        if one == other:
            raise GenizahError(f"Both classmarks are {one}. A verdict is on two fragments.")
        standing = connection.execute(query_text("verdicts/standing"), [one, other, who])
        has_own, holders, latest = standing.fetchall()[0]
        if verdict == "withdrawn" and not has_own:
            others = f" Each withdraws their own, and it stands from {holders}." if holders else ""
            raise GenizahError(f"{who} has no verdict on {one} and {other} to withdraw.{others}")
        own_ids = "select fragment_id, alias from aliases where kind = 'classmark'"
        marks = dict(
            connection.execute(f"{own_ids} and fragment_id in (?, ?)", [one, other]).fetchall()
        )
    entry = Entry(one, other, verdict, who, _after(latest), note.strip() or None)._replace(
        classmark_1=marks.get(one), classmark_2=marks.get(other), arrangement=arrangement
    )
    with store.writing(mart) as rows:
        return history.append(rows, entry)


def _require_store(mart: Path) -> None:
    """Give a mart that was moved alone an empty store, which connecting fills from its copy."""
    require_mart(mart)
    if not beside(mart, "sqlite").exists():
        beside(mart, "sqlite").touch()


def _after(latest: str | None) -> str:
    """Now, or just after the person's last decision if that came from a clock that runs ahead."""
    moment = datetime.now(UTC)
    if latest:
        moment = max(moment, datetime.fromisoformat(latest) + timedelta(microseconds=1))
    return moment.astimezone(UTC).isoformat()


def import_verdicts(mart: Path, path: Path) -> Imported:
    """Add the decisions in a colleague's file that the mart lacks: all of them, or none."""
    from genizah_mart.mart.exchange import read_history

    entries = read_history(path)
    _require_store(mart)
    with connect(mart), store.writing(mart) as rows:
        return Imported(len(entries), history.add_missing(rows, entries))


def share(mart: Path) -> None:
    """Let other DuckDB clients see the stored verdicts. It never waits for a build."""
    try:
        if not publish_verdicts(mart):
            log.info("The mart is being written. Other programs will see this when that ends.")
    except GenizahError as error:
        log.warning("This is stored, but other programs do not see it yet. %s", error)


def share_soon(mart: Path) -> None:
    """`share` in a process of its own, for a server that must go on reading the mart."""
    code = f"import sys, pathlib, {__name__} as v; v.share(pathlib.Path(sys.argv[1]))"
    subprocess.Popen([sys.executable, "-c", code, mart], stdin=subprocess.DEVNULL)


def warn_of_problems(connection: DuckDBPyConnection, verdict_ids: list[int]) -> int:
    """Log and count the disputes, contradictions and missing fragments that decisions touch."""
    found = connection.execute(query_text("verdicts/disagreements"), [verdict_ids]).fetchall()
    for (sentence,) in found[:_MOST_WARNINGS]:
        log.warning("%s", sentence)
    if len(found) > _MOST_WARNINGS:
        log.warning("The table verdict_problems has the other %d.", len(found) - _MOST_WARNINGS)
    return len(found)
