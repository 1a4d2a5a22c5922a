"""Plain words for the mart's names and numbers, and text in its own direction."""

import re

from markupsafe import Markup

STATED_IN = {
    "msFrag": "The catalogue, as fragments of one manuscript",
    "joins": "The joins file",
    "note": "A cataloguer's note",
    "summary": "The catalogue's description",
    "pgp": "Princeton Geniza Project",
    "verdict": "A verdict given here",
}
LINKS = {
    "join": "Join",
    "uncertain": "Uncertain",
    "scribe": "Same scribe",
    "denial": "Not a join",
    "mention": "Mention",
}
VERDICTS = {"join": "Join", "not_join": "Not a join", "unsure": "Unsure", "withdrawn": "Withdrawn"}
VERDICTS |= {"disputed": "Disputed"}
RELATIONS = {"sheet": "One sheet", "codex": "One codex", "related": "Related, not a join"}

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_LATIN = "A-Za-z\u00c0-\u024f\u1e00-\u1eff"
_RIGHT_TO_LEFT_RUN = re.compile(f"([{_RIGHT_TO_LEFT}](?:[^{_LATIN}\n]*[{_RIGHT_TO_LEFT}])?)")


def directed(text: str) -> Markup:
    """Escaped text in the direction of most of its letters, with quotations in their own."""
    pieces = _RIGHT_TO_LEFT_RUN.split(text)
    if sum(map(len, pieces[1::2])) > sum(map(str.isalpha, "".join(pieces[::2]))):
        return Markup('<div class="gm-text" dir="rtl">{}</div>').format(text)
    isolated = (Markup("<bdi>{}</bdi>").format(p) if i % 2 else p for i, p in enumerate(pieces))
    return Markup('<div class="gm-text" dir="ltr">{}</div>').format(Markup().join(isolated))


def verdict(decision: str, relation: str | None) -> str:
    """As in "Join, one sheet"."""
    return VERDICTS[decision] + (f", {RELATIONS[relation].lower()}" if relation else "")


def chance(probability: float) -> str:
    """A probability in per cent, never rounded to certainty."""
    if probability < 0.001:
        return "under 0.1%"
    if probability > 0.99:
        return "over 99%"
    return f"{probability:.1%}" if probability < 0.1 else f"{probability:.0%}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
