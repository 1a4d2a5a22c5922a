"""Whether two readings differ only in how they are spelt."""

import re

from genizah_mart.texts.letter_forms import IN_HEBREW
from genizah_mart.texts.letters import MARKS

_PLAIN = str.maketrans(IN_HEBREW | dict(zip("ךםןףץ", "כמנפצ", strict=True)) | dict.fromkeys(MARKS))
_DIVINE_NAME = re.compile(r"([ובלכמשד]{0,2}?)(?:יהוה|ייי?|יוי|ה׳)׳?")
# A first ו and a last ו or י change the meaning, and so do a first א and a first י.
_RESPELT = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [(r"(?<=[יה])מ\b", "נ"), (r"\Bא\b", "ה"), (r"\B[אוי]\B", "")]
]


def is_same_but_for_spelling(text: str, reading: str) -> bool:
    """Vowel letters, spaces, ים and ין, a last א or ה, and abbreviation make no variant."""
    a, b = _unspelt(text), _unspelt(reading)
    return (
        a == b
        or _joined(text) == _joined(reading)
        or _abbreviates(text, reading)
        or _abbreviates(reading, text)
    )


def _joined(words: str) -> str:
    return words.translate(_PLAIN).replace(" ", "")


def _unspelt(words: str) -> str:
    if name := _DIVINE_NAME.fullmatch(words):
        return f"{name[1]}*"
    words = words.translate(_PLAIN)
    for pattern, replacement in _RESPELT:
        words = pattern.sub(replacement, words)
    return words.replace(" ", "")


def _abbreviates(short: str, full: str) -> bool:
    """Whether `short` has a sign of abbreviation, and begins `full` and is spread through it."""
    letters, rest = _joined(short), iter(_joined(full))
    is_marked = any(mark in short for mark in MARKS)
    return is_marked and letters[:1] == _joined(full)[:1] and all(c in rest for c in letters)
