"""Languages under one name each, where a catalogue gives codes."""

import re

_NAMES = {
    "Hebrew": "he heb iw hbo",
    "Judaeo-Arabic": "jrb ar-hebr ara-hebr judeo-arabic",
    "Arabic": "ar ara",
    "Aramaic": "arc tmr jpa oar",
    "Syriac": "syr syc",
    "Judaeo-Persian": "jpr judeo-persian",
    "Persian": "fa per fas",
    "Ladino": "lad",
    "Yiddish": "yi yid",
    "Greek": "el gre grc",
    "Coptic": "cop",
    "Latin": "la lat",
    "Spanish": "es spa",
    "": "und zxx",
}
LANGUAGES = [name for name in _NAMES if name]
_BY_CODE = {code: name for name, codes in _NAMES.items() for code in codes.split()}


def language_names(text: str) -> str:
    """`heb|jrb` as `Hebrew; Judaeo-Arabic`. `und` gives nothing, and other words stay."""
    parts = (part.strip() for part in re.split(r"[|;]", text))
    names = dict.fromkeys(_BY_CODE.get(part.lower(), part) for part in parts)
    return "; ".join(filter(None, names))
