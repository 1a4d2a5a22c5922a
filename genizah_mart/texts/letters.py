"""What can be seen on a manuscript, as one byte a letter, with all that an editor added left out.

Restorations often quote the very partner that is sought, and points, stops and signs are the
editor's habits as much as the scribe's. So only bare letters, spaces and gaps remain.
"""

import numpy as np
import polars as pl

from genizah_mart.texts.letter_forms import IN_HEBREW, letter_forms

# A text is its lines, each ended by END. An empty line parts two blocks.
END, GAP, SPACE, FIRST_LETTER = range(4)
HEBREW = "אבגדהוזחטיךכלםמןנסעףפץצקרשת"
ARABIC = "".join(IN_HEBREW)
LATIN = "abcdefghijklmnopqrstuvwxyz"
# The signs of abbreviation, after a word and within one. They are kept only on request.
MARKS = "׳״"
_SHOWN = f"\n… {HEBREW}{ARABIC}{LATIN}{MARKS}"
FIRST_MARK = _SHOWN.index(MARKS)
# Arabic as Judaeo-Arabic writes it, so that the two scripts share their names and statistics.
_AS_HEBREW = f"\n… {HEBREW}{''.join(IN_HEBREW.values())}{HEBREW[: len(LATIN)]}"

N_SYMBOLS = 32
SYMBOL = np.array([_SHOWN.index(letter) for letter in _AS_HEBREW], np.uint8)
SCRIPT = np.repeat(np.arange(4, dtype=np.uint8), [3, len(HEBREW), len(ARABIC), len(LATIN)])

_CODES = np.zeros(2**16, np.uint8)
_CODES[[ord(letter) for letter in _SHOWN]] = range(len(_SHOWN))
_POINTS = np.array([ord(letter) for letter in _SHOWN], np.uint16)
_SEMITIC = f"א-ת{ARABIC}"
_TEXTS_AT_ONCE = 2_000
_TYPED_MARKS = dict.fromkeys("'`’‘׳", "׳") | dict.fromkeys('"“”״', "״")

_STEPS = [
    (r"\[\[|\]\]|[⟦⟧{}/\\]+", ""),  # Erased and inserted words were seen.
    (r"\([^()\n]*\)|<[^<>\n]*>|〈[^〉\n]*〉", ""),  # Expansions, corrections and remarks.
    (r"\[[^\]\n]*\]?", "…"),
    (r"(?m)^[^\n]*\]", "…"),  # A restoration that opens with its line needs no bracket there.
    (r"\.(?: ?\.)+|[?؟]{2,}|_{2,}|-{3,}", "…"),
    (rf"([{_SEMITIC}])\.([{_SEMITIC}])", "$1…$2"),
    (rf"[^{_SEMITIC}{MARKS}a-z…\n]+", " "),
    (r" ?…[… ]*…", "…"),
    (r"(?m)^ $", "…"),  # A line of figures is still a line.
    (r"(?m)^ | $", ""),
]


def encode(texts: pl.Series, *, with_marks: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The codes of all the texts, and where each starts, with one start more for the end."""
    codes, lengths = [np.zeros(0, np.uint8)], [np.zeros(1, np.int64)]
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        seen = _visible(texts.slice(first, _TEXTS_AT_ONCE), with_marks)
        codes.append(_CODES[np.frombuffer("".join(seen).encode("utf-16-le"), np.uint16)])
        lengths.append(seen.str.len_chars().to_numpy())
    return np.concatenate(codes), np.concatenate(lengths).cumsum()


def has_hebrew_or_arabic(text: str) -> bool:
    return any(c in HEBREW + ARABIC for c in text.translate(str.maketrans(letter_forms())))


def decode(codes: np.ndarray) -> str:
    return _POINTS[codes].tobytes().decode("utf-16-le")


def _visible(texts: pl.Series, with_marks: bool) -> pl.Series:
    texts = texts.fill_null("").str.normalize("NFC").str.to_lowercase()
    marks = _TYPED_MARKS if with_marks else dict.fromkeys(_TYPED_MARKS, "")
    texts = texts.str.replace_many(letter_forms() | marks | {"…": "..."})
    # Among Hebrew or Arabic, Latin letters are the editor's notes, which may name classmarks.
    is_latin = texts.str.len_bytes() < 1.1 * texts.str.len_chars()
    is_latin &= ~texts.str.contains(f"[{_SEMITIC}]{{2}}")
    texts = texts.zip_with(is_latin, texts.str.replace_all("[a-z]+", " "))
    for pattern, replacement in _STEPS:
        texts = texts.str.replace_all(pattern, replacement)
    return texts.str.strip_chars("\n") + "\n\n"


def isolated(text: str) -> str:
    """`text` between direction marks, so that Hebrew phrases keep their order in English."""
    return f"\u200e{text}\u200e"
