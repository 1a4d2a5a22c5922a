"""Text as it looks: without the characters that a reader cannot see or tell apart."""

import re
import unicodedata

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_LOOKALIKES = dict.fromkeys("\u2010\u2011\u2212\u05be\ufe63\uff0d", "-") | {
    "\u2012": "–",
    "\u066b": ".",  # The Arabic decimal mark.
    "\u034f": "",  # The grapheme joiner and variation selectors are invisible, but not of class Cf.
    **dict.fromkeys(map(chr, range(0xFE00, 0xFE10)), ""),
}


def plain(text: str) -> str:
    """`text` with no invisible or direction marks, and with ASCII digits, hyphens and spaces."""
    return text if text.isascii() else _BEYOND_ASCII.sub(_plain_character, text)


def _plain_character(match: re.Match[str]) -> str:
    character = match[0]
    match unicodedata.category(character):
        case "Cf":
            return ""
        case "Nd":
            return str(int(character))
        case "Zs":
            return " "
    return _LOOKALIKES.get(character, character)
