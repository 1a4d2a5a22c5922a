"""A work's words as a scribe would copy them, without what printers and editors add."""

import html
import re
from collections.abc import Callable
from functools import partial

import polars as pl

from genizah_mart.texts.letter_forms import LETTERS

# With the presentation forms that old word processors write.
HAS_LETTERS = re.compile(f"[{LETTERS}\ufb1d-\ufdff\ufe70-\ufefc]")

_Steps = list[tuple[str, str]]
_INLINE = "a|b|i|u|em|strong|big|small|span|sup|sub|font"
_LABEL = r"(?:מתני['׳]|גמ['׳]|משנה|הלכה|גמרא):?"
_NUMERAL = r"(?:\d+|[קר]?[ט-צ]?['\"׳״]?[א-ט]?['׳]?)"
_POINTS: _Steps = [
    (r"[־׀׃׆]+", " "),  # Maqaf, paseq, the verse's end and the inverted nun.
    (r"[\x00-\x08\x0E-\x1F\x{591}-\x{5C7}\x{34F}\x{64B}-\x{652}\x{FB1E}\p{Cf}]+", ""),
]
_MARKUP: _Steps = [
    # Where labels are bold, the same word in plain type is part of the text.
    (r"^\s*(?:מתני|גמ)['׳]\s", ""),
    (rf"(?:<(?:big|strong|b)>\s*)+{_LABEL}\s*(?:</(?:big|strong|b)>)+", " "),
    (r"<sup\b[^<>]*>[^<>]*</sup>", ""),
    # A footnote's own italics are nested in it.
    (r"(?s)<i\b[^<>]*footnote[^<>]*>(?:<i\b[^<>]*>.*?</i>|.)*?</i>", ""),
    (rf"(?i)</?(?:{_INLINE})\b[^<>]*>", ""),  # A large letter stands within its word.
    (r"</?[A-Za-z][^<>]*>", " "),
]
_PARAGRAPHS: _Steps = [(r"[({][פסש][)}]", " ")]
# Sefaria's Bibles put the qere in square brackets, and the ketiv in round ones or in none.
_KETIV: _Steps = [(r"\[[^\[\]]*\]", " "), (r"[()]", "")]
_ASIDES: _Steps = [
    (r"^\s*\[[ט-צ]?[א-ט]?\]\s", ""),  # The paragraph's own number.
    (rf"([{LETTERS}])\(([{LETTERS}]+)\)", "$1$2"),  # An abbreviation, written out.
    (r"\([^()]{0,80}\)|\{[^{}]{0,80}\}", " "),  # Sources, variants and words struck out.
    (r"\[(?:צ[\"״]ל|נ[\"״]א|דף) [^\[\]]*\]", " "),
    (rf"\[[^\[\]\s]+(?: [אב]['׳]?)? {_NUMERAL}[,:] ?{_NUMERAL}\]", " "),
    (r"[\[\]<>(){}]", ""),  # What an editor supplies is part of the text.
]
_SPACES: _Steps = [(r"\s{2,}|[^\S ]", " "), (r" ([.,:;])( |$)", "$1$2")]


def plain_texts(texts: pl.Series, marks_qere: pl.Series) -> pl.Series:
    """Each text without markup, footnotes, points, labels and citations. The ketiv is kept."""
    texts = _where(texts, texts.str.contains(r"[\x{FB1D}-\x{FEFC}]"), _in_plain_forms)
    texts = _replaced(texts, _POINTS + _MARKUP)
    texts = _where(texts, texts.str.contains("&", literal=True), _unescaped)
    texts = _where(_replaced(texts, _PARAGRAPHS), marks_qere, partial(_replaced, steps=_KETIV))
    return _replaced(texts, _ASIDES + _SPACES).str.strip_chars()


def _where(
    texts: pl.Series, is_chosen: pl.Series, change: Callable[[pl.Series], pl.Series]
) -> pl.Series:
    return texts.clone().scatter(is_chosen.arg_true(), change(texts.filter(is_chosen)))


def _in_plain_forms(texts: pl.Series) -> pl.Series:
    return texts.str.normalize("NFKC")


def _unescaped(texts: pl.Series) -> pl.Series:
    return _replaced(pl.Series(map(html.unescape, texts), dtype=pl.String), _POINTS)


def _replaced(texts: pl.Series, steps: _Steps) -> pl.Series:
    for pattern, replacement in steps:
        texts = texts.str.replace_all(pattern, replacement)
    return texts
