"""Which characters are the same letter. Search and the finder both read letters by this alone."""

import unicodedata
from functools import cache
from itertools import chain

import polars as pl

# The plain Hebrew and Arabic letters, for a class in a regular expression.
LETTERS = "א-תء-ي"
# An editor's restoration, or a character that is none of those.
UNSEEN = rf"\[[^\]\n]*\]|[^{LETTERS}]"

# The Arabic alphabet, as Judaeo-Arabic writes it.
IN_HEBREW = dict(zip("ابتثجحخدذرزسشصضطظعغفقكلمنهةوي", "אבתתגחכדדרזסשצצטטעגפקכלמנההוי", strict=True))

# Letters with a hamza or without their dots, Persian's letters, and Yiddish's digraphs.
_VARIANTS = {
    "": "ءٴـ˙",
    "ا": "أإآٱ",
    "ب": "ٮپ",
    "ج": "چ",
    "ز": "ژ",
    "ف": "ڡڤ",
    "ق": "ٯ",
    "ك": "کگڭ",
    "ن": "ں",
    "ه": "ھہەۀ",
    "و": "ؤ",
    "ي": "ىیئےۓ",
    "וו": "װ",
    "וי": "ױ",
    "יי": "ײ",
}
_SCRIPTS = range(0x80, 0x2100)
_ARABIC_BLOCK = range(0x600, 0x700)
_PRESENTATION_FORMS = range(0xFB00, 0xFF00)


@cache
def letter_forms() -> dict[str, str]:
    """How to read each character that is not simply itself: `ﻻ` as `لا`, and a point as nothing."""
    variants = str.maketrans({v: letter for letter, forms in _VARIANTS.items() for v in forms})
    forms = {}
    for code in chain(_SCRIPTS, _PRESENTATION_FORMS):
        written = chr(code)
        is_form = code in _PRESENTATION_FORMS or code in _ARABIC_BLOCK
        parts = unicodedata.normalize("NFKC", written).replace(" ", "") if is_form else written
        if (read := "".join(map(_bare, parts)).translate(variants)) != written:
            forms[written] = read
    return forms


def listed_letters() -> pl.DataFrame:
    """The rows of the mart's table `letter_forms`."""
    rows = [
        *((written, read, None) for written, read in letter_forms().items()),
        *((letter, letter, hebrew) for letter, hebrew in IN_HEBREW.items()),
    ]
    schema = dict.fromkeys(["written", "letters", "in_hebrew"], pl.String)
    return pl.DataFrame(rows, schema=schema, orient="row")


def _bare(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(int(character))
    return "" if category in ("Mn", "Cf") else character
