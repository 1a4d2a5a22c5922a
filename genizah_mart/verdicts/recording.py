"""Record and withdraw scholars' verdicts, and say where they disagree."""

import getpass
import hashlib
import platform
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.mart.lookup import fragment_id
from genizah_mart.mart.storage import history, store
from genizah_mart.mart.storage.history import HistoryRow
from genizah_mart.mart.storage.layout import beside, require_mart
from genizah_mart.mart.storage.publish import publish_verdicts
from genizah_mart.mart.storage.reading import connect
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text

Verdict = Literal["join", "not_join", "unsure", "withdrawn"]

MAX_TEXT_LENGTH = 20_000
_MOST_SENTENCES = 20
_WORDS: dict[str, Verdict] = {
    "join": "join",
    "not join": "not_join",
    "not a join": "not_join",
    "unsure": "unsure",
    "withdraw": "withdrawn",
    "withdrawn": "withdrawn",
}


class Problems(NamedTuple):
    """How many there are, and sentences on the first."""

    total: int
    sentences: list[str]


def verdict_named(word: str) -> Verdict:
    """The stored form of a verdict as a command, a page or a table words it."""
    if (plain := re.sub(r"[\s_\-‐–]+", " ", word.lower()).strip()) not in _WORDS:
        raise GenizahError(f"'{word[:40]}' is no verdict. Say join, not-join, unsure or withdraw.")
    return _WORDS[plain]


def record_verdict(
    mart: Path,
    first: str,
    second: str,
    verdict: str,
    who: str | None,
    note: str = "",
    arrangement: str | None = None,
) -> int:
    """Store a person's decision on two classmarks, however typed. Return its `verdict_id`.

    With no `who`, it is the login's. Our own connections see it at once, and other clients after
    `share`.
    """
    verdict, name = verdict_named(verdict), (getpass.getuser() if who is None else who).strip()
    if not name:
        raise GenizahError("A verdict needs the name of the person who gives it.")
    if max(len(name) + len(note), len(arrangement or "")) > MAX_TEXT_LENGTH:
        raise GenizahError(f"The note is over {MAX_TEXT_LENGTH:,} characters. Shorten it.")
    require_store(mart)
    with connect(mart) as connection:
        one, other = sorted(fragment_id(connection, t, judged_too=True) for t in (first, second))
        if one == other:
            raise GenizahError(f"Both classmarks are {one}. A verdict is on two fragments.")
        pair = {"first": one, "second": other}
        standing = connection.execute(query_text("verdicts/standing"), pair | {"who": name})
        holders, own, latest, origin = standing.fetchall()[0]
        if verdict == "withdrawn" and own in (None, "withdrawn"):
            others = f" Each withdraws their own, and it stands from {holders}." if holders else ""
            raise GenizahError(f"{name} has no verdict on {one} and {other} to withdraw.{others}")
        marks = dict(connection.execute(query_text("verdicts/classmarks"), pair).fetchall())
    # A change of mind keeps the origin of what it changes, so that it does so in every mart.
    if own is None and who is None:
        origin = origin_of(mart)
    entry = HistoryRow(one, other, verdict, name, _after(latest), note.strip() or None)._replace(
        classmark_1=marks.get(one),
        classmark_2=marks.get(other),
        arrangement=arrangement,
        origin=origin,
    )
    with store.writing(mart) as rows:
        return history.append(rows, entry)


def origin_of(mart: Path) -> str:
    """A mark that differs between marts, even if one is a copy of the other."""
    real = mart.resolve()
    place = platform.node(), str(real), real.parent.stat().st_ino
    return hashlib.sha256(repr(place).encode()).hexdigest()[:6]


def require_store(mart: Path) -> None:
    """Give a mart that was moved alone an empty store, which connecting fills from its copy."""
    require_mart(mart)
    if not beside(mart, "sqlite").exists():
        beside(mart, "sqlite").touch()


def _after(latest: str | None) -> str:
    """Now, or just after the person's last decision if that came from a clock that runs ahead."""
    moment = datetime.now(UTC)
    if latest:
        moment = max(moment, datetime.fromisoformat(latest) + timedelta(microseconds=1))
    return store.as_time(moment)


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


def problems(connection: DuckDBPyConnection, verdict_ids: list[int]) -> Problems:
    """The disputes, contradictions and missing fragments that some decisions touch."""
    found = connection.execute(query_text("verdicts/disagreements"), [verdict_ids]).fetchall()
    sentences = [sentence for (sentence,) in found[:_MOST_SENTENCES]]
    if rest := len(found) - len(sentences):
        sentences.append(f"The table verdict_problems has the other {rest:,}.")
    return Problems(len(found), sentences)
