"""A work's words as a scribe would copy them, without what printers and editors add."""

import html

import polars as pl

LETTERS = "א-תء-ي"

_Steps = list[tuple[str, str]]
_INLINE = "a|b|i|u|em|strong|big|small|span|sup|sub|font"
_LABEL = r"(?:מתני['׳]|גמ['׳]|משנה|הלכה|גמרא):?"
_NUMERAL = r"(?:\d+|[קר]?[ט-צ]?['\"׳״]?[א-ט]?['׳]?)"
_MARKUP: _Steps = [
    (r"(?s)<sup\b[^<>]*>.*?</sup>", ""),
    # A footnote's own italics are nested in it.
    (r"(?s)<i\b[^<>]*footnote[^<>]*>(?:<i\b[^<>]*>.*?</i>|.)*?</i>", ""),
    (rf"(?:<(?:big|strong|b)>\s*)+{_LABEL}\s*(?:</(?:big|strong|b)>)+", " "),
    (rf"(?i)</?(?:{_INLINE})\b[^<>]*>", ""),  # A large letter stands within its word.
    (r"</?[A-Za-z][^<>]*>", " "),
]
_MARKS: _Steps = [
    (r"[־׀׃׆]+", " "),  # Maqaf, paseq, the verse's end and the inverted nun.
    (r"[\x{591}-\x{5C7}\x{34F}\x{64B}-\x{652}\x{FB1E}\p{Cf}]+", ""),  # Points and accents.
    (r"[(\[{][פסש][)\]}]", " "),  # Open and closed paragraphs.
]
# Sefaria's Bibles put the qere in square brackets, and the ketiv in round ones or in none.
_KETIV: _Steps = [(r"\[[^\[\]]*\]", " "), (r"[()]", "")]
_ASIDES: _Steps = [
    (r"^\s*(?:מתני|גמ)['׳]\s", ""),
    (rf"([{LETTERS}])\(([{LETTERS}]+)\)", "$1$2"),  # An abbreviation, written out.
    (r"\([^()]{0,80}\)|\{[^{}]{0,80}\}", " "),  # Sources, variants and words struck out.
    (r"\[(?:צ[\"״]ל|נ[\"״]א|דף) [^\[\]]*\]", " "),
    (rf"\[[^\[\]\s]+(?: [אב]['׳]?)? {_NUMERAL}[,:] ?{_NUMERAL}\]", " "),
    (r"[\[\]<>(){}]", ""),  # What an editor supplies is part of the text.
]
_SPACES: _Steps = [(r"\s{2,}|[^\S ]", " "), (r" ([.,:;])", "$1")]


def plain_texts(texts: pl.Series, marks_qere: pl.Series) -> pl.Series:
    """Each text without markup, footnotes, points, labels and citations. The ketiv is kept."""
    text = pl.col("text")
    rows = pl.DataFrame({"text": texts}).select(_replaced(text, _MARKUP))
    escaped = rows["text"].str.contains("&", literal=True).arg_true()
    unescaped = pl.Series(map(html.unescape, rows["text"].gather(escaped)), dtype=pl.String)
    rows = rows["text"].scatter(escaped, unescaped).to_frame()
    rows = rows.select(_replaced(text.str.normalize("NFKC"), _MARKS))
    rows = rows.select(pl.when(marks_qere).then(_replaced(text, _KETIV)).otherwise(text))
    return rows.select(_replaced(text, _ASIDES + _SPACES).str.strip_chars()).to_series()


def _replaced(text: pl.Expr, steps: _Steps) -> pl.Expr:
    for pattern, replacement in steps:
        text = text.str.replace_all(pattern, replacement)
    return text
