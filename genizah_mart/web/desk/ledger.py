"""The verdicts of one browser tab: each is recorded once, and can be undone.

Nothing here calls Streamlit, which may stop a run at any such call when a second click arrives.
"""

import threading
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from genizah_mart.errors import GenizahError
from genizah_mart.mart.frames import frame
from genizah_mart.mart.storage.reading import connect
from genizah_mart.verdicts.recording import Verdict, record_verdict
from genizah_mart.verdicts.sharing import share_soon
from genizah_mart.web import words
from genizah_mart.web.desk.place import Pair


class Opinion(NamedTuple):
    """A row of the query `desk/opinions`, or one that is about to be."""

    verdict: Verdict
    who: str
    note: str = ""
    arrangement: str | None = None


class Decision(NamedTuple):
    """A verdict, and the same person's that it replaced."""

    pair: Pair
    names: str
    given: Opinion
    before: Opinion | None


def own(opinions: Sequence[Opinion], who: str) -> Opinion | None:
    def person(name: str) -> str:
        return unicodedata.normalize("NFC", name).strip().lower()

    return next((each for each in opinions if person(each.who) == person(who)), None)


def said(verdict: str) -> str:
    return words.VERDICTS[verdict].lower()


@dataclass
class Ledger:
    """`turn` counts the actions, and `notes` holds those that were typed but are not stored."""

    turn: int = 0
    message: str = ""
    is_refusal: bool = False
    decisions: list[Decision] = field(default_factory=list)
    notes: dict[frozenset[str], str] = field(default_factory=dict)
    _pair: Pair | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def open(self, pair: Pair) -> None:
        """A refusal is of one pair, and goes with it."""
        if pair != self._pair and self.is_refusal:
            self.message, self.is_refusal = "", False
        self._pair = pair

    def once(self, turn: int, action: Callable[[], str]) -> bool:
        """Act, unless a button that was drawn at `turn` already has. Return whether it was done."""
        with self._lock:
            if turn != self.turn:
                return False
            try:
                self.message, self.is_refusal = action(), False
            except GenizahError as error:
                self.message, self.is_refusal = str(error), True
            self.turn += 1
            return not self.is_refusal

    def decide(self, mart: Path, wanted: Decision, seen: Sequence[Opinion]) -> str:
        """Record a verdict, unless the pair has one that is not among those `seen`.

        `wanted.before` is the opinion whose note was offered. An arrangement of None keeps the old.
        """
        pair, names, given, offered = wanted
        if not given.who:
            raise GenizahError("Type your name first. This browser will remember it.")
        standing = _standing(mart, pair)
        if news := [
            f"{o.who} has just said “{said(o.verdict)}”" for o in standing if o not in seen
        ]:
            raise GenizahError(f"Not saved yet: {', and '.join(news)}. Press again to save yours.")
        before = own(standing, given.who)
        if before and before != offered and not given.note:
            given = given._replace(note=before.note)
        laid = before.arrangement if before and given.arrangement is None else given.arrangement
        given = given._replace(arrangement=laid or None)
        if given == before:
            return f"Your verdict on {names} is already “{said(given.verdict)}”."
        _record(mart, pair, given)
        self.decisions.append(Decision(pair, names, given, before))
        self.notes.pop(frozenset(pair), None)
        if given.verdict == "withdrawn":
            self.notes[frozenset(pair)] = given.note
        replaced = f" It replaces your “{said(before.verdict)}”." if before else ""
        kept = " The arrangement is saved with it." if laid and given.verdict != "withdrawn" else ""
        return f"Recorded for {names}: {said(given.verdict)}.{replaced}{kept}"

    def undo(self, mart: Path) -> str:
        pair, names, given, before = self.decisions[-1]
        stands = own(_standing(mart, pair), given.who)
        if stands != (None if given.verdict == "withdrawn" else given):
            self.decisions.pop()
            raise GenizahError(f"You have given {names} another verdict since, which stands.")
        _record(mart, pair, before or Opinion("withdrawn", given.who))
        self.decisions.pop()
        self.notes[frozenset(pair)] = given.note or (before.note if before else "")
        now = f"Your verdict is “{said(before.verdict)}” again" if before else "You have no verdict"
        return f"Undone for {names}. {now}."


def _standing(mart: Path, pair: Pair) -> list[Opinion]:
    with connect(mart) as connection:
        rows = frame(connection, "dashboard/desk/opinions", {"first": pair[0], "second": pair[1]})
    return [Opinion(*row) for row in rows.select(Opinion._fields).rows()]


def _record(mart: Path, pair: Pair, opinion: Opinion) -> None:
    record_verdict(mart, *pair, opinion.verdict, opinion.who, opinion.note, opinion.arrangement)
    share_soon(mart)
