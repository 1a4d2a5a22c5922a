"""Years of the Common Era, from dates as cataloguers write them.

A year of the Hijra (AH), of Creation (AM) or of the Seleucid era becomes the one or two years that
it overlaps. A year whose calendar is unknown or in doubt gives nothing.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from genizah_mart.language.calendars import (
    JEWISH_MONTH,
    LATEST_YEAR,
    Years,
    in_ce,
    in_month,
    spanning,
)
from genizah_mart.language.centuries import PART, century_years, in_figures
from genizah_mart.language.characters import plain


class Equation(NamedTuple):
    """`Kislev 1436 (= 1125 CE)`: the year stated, those that the original overlaps, its month's."""

    stated: Years = Years()
    converted: Years = Years()
    exact: Years = Years()


class _Mention(NamedTuple):
    """Years as they are written, and their calendar where the text shows it."""

    first: int
    last: int
    calendar: str | None
    opens: str | None = None
    is_century: bool = False


# A Genizah document with a bare year below this is dated by the Hijra, or has lost its thousands.
_EARLIEST_BARE_YEAR = 700
_EARLIEST_OF_CREATION = 3761
_MOST_MENTIONS = 50  # In one clause. They are compared in pairs.

_ERAS = {
    "other": r"b\.? ?c\.?(?: ?e)?|(?:era of the )?martyrs|coptic|(?:of the )?destruction|khara?ji",
    "ce": r"c\.? ?e|a\.? ?d|gregorian|julian|christian|iso|לספירה",
    "seleucid": (
        r"(?:of the )?sel(?:eucid)?|s\.? ?e|a\.? ?g|(?:era of )?(?:documents|contracts)"
        r"|she?tarot|לשטרות"
    ),
    "hijri": r"a\.? ?h|h|hi[jg]r[ai]h?|hegira|islamic|muslim",
    "creation": r"a\.? ?m|anno mundi|(?:of (?:the )?)?(?:era of )?creation|hebrew|jewish|ליצירה",
}
_ERA = rf"(?:{'|'.join(_ERAS.values())})\b"
_HEBREW_MONTH = re.compile(rf"{JEWISH_MONTH.pattern}|[א-ת]")
_HIJRI_MONTH = re.compile(
    r"\b(?:muharram|safar|rabi|jumada|rajab|sh?aban|ramadan|sh?awwal|dh?u)\b|\d ?ه"
)
_JULIAN = r"jan|feb|mar(?:ch|\b)|apr|may|jun|jul|aug|sep|oct|nov|dec(?!ade)"
_JULIAN_MONTH = re.compile(rf"\b(?:{_JULIAN})[a-z.]*(?: \d\d?)?,? $")
_TH = r"(?:st|nd|rd|th|h)"
_BEFORE = r"not? (?:after|later than)|before|pre|ante|until|earlier than|<"
_AFTER = r"not? (?:before|earlier than)|after|post|since|later than|>"
_MENTION = re.compile(
    rf"(?:(?:\b|(?=[<>]))(?P<opens>{_BEFORE}|{_AFTER})(?![a-z])[^\d,(]{{0,20}}?(?:\d\d? [a-z]+ )?)?"
    r"(?:\b(?P<prefix>a\.? ?[dhmg]|c\.?e|sel)\.? ?)?(?<![\d\]])(?:"
    rf"(?:(?P<from_part>{PART})(?P<from_century>\d\d?){_TH}?-? ?(?P<between>[-/]|to|or|and) ?)?"
    rf"(?P<part>{PART})"
    rf"(?P<century>\d\d?)(?:{_TH}[ -]?c(?:ent(?:ury|uries)?)?| ?cent(?:ury|uries)?)\b\.?"
    r"|(?P<known>\d{2,3})(?P<lost>\[\.{1,2}\](?!\d)|x{1,2}\b|(?<!\d{3})(?:\.\.|\?\?|--)(?![.\d]))"
    r"|(?P<year>\d{3,4})(?:(?P<decade>s\b)|-\d\d-\d\d(?!\d)|-(?:0\d|1[0-2])(?=/\d{3})"
    r"| ?[-/] ?(?P<to>\d{1,4})(?![\d[]|s\b|-\d\d))?(?![\d[])"
    rf")\??(?:,? ?\(?(?P<era>{_ERA})(?!\.? ?\d{{3}})\.?)?(?P<later> or (?:later|earlier))?"
)
_TWO_YEARS = re.compile(r"(?<![\d/-])\d{3,4}(?=,? (?:or|and) (\d{3,4}) ?c\.? ?e\b)")
_UNDATED = re.compile(r"(?:undated|not dated|no date|[ns]\.? ?d)\.?")
_GAP = re.compile(r"\d\[?(?:\.\.|\.\]|…|[x?_]{2})|(?:\.\.|…)\]?\d")
_SPREADSHEETS = 2000
_DAYS = rf"[0-3]?\d{_TH}?(?:(?:-| or )[0-3]?\d{_TH}?)?"
_MONTH = rf"(?:{_HEBREW_MONTH.pattern}|{_HIJRI_MONTH.pattern}|\b(?:{_JULIAN})[a-z.]*)"
# The rest of a date whose year is marked #: a day beside its month, a time, or `.0`.
_DAY = re.compile(
    rf"\b{_DAYS}[ .](?:of )?(?={_MONTH})|{_MONTH} {_DAYS}\b|(?:\b\d\d?[-/.]){{1,2}}#"
    r"|[ t]\d\d:[\d:]+|#\.0\b|\b[1-4](?:st|nd|rd|th) (?:half|third|quarter)"
)


@lru_cache(maxsize=2**14)
def read_years(text: str, calendar: str | None = None) -> Years:
    """The years that `text` spans. `calendar` names that of years which it leaves unmarked."""
    default = _calendar(calendar)
    return spanning(
        years for clause in _tidy(text).split(";") for years in _clause_years(clause, default)
    )


def sole_years(text: str) -> Years | None:
    """As `read_years`, for a cell. None unless it is understood, with each of its numbers."""
    words, years = _tidy(text), read_years(text)
    if _UNDATED.fullmatch(words):
        return years
    # Other parts may lend one its calendar, as in "430 or 431 AH", and it then adds to their span.
    is_lost = any(
        _MENTION.search(part)
        and read_years(part) == Years()
        and read_years(words.replace(part, "", 1)) == years
        for part in re.split(r"[;,]| or ", re.sub(r"\(.*\)|.*=", "", words))[:_MOST_MENTIONS]
    )
    bare = re.sub(r"\([^()]*\)", "", words)
    # A remark such as "(a copy of a deed of 990)" must not stretch the date.
    own = read_years(bare)
    is_lost |= any(own) and own != years and spanning([own, years]) == years
    rest = _DAY.sub("", _MENTION.sub("#", bare))
    # A spreadsheet makes a day of this year from "11-12".
    is_made = (years.first or 0) >= _SPREADSHEETS
    return None if years == Years() or is_lost or is_made or re.search(r"\d", rest) else years


def stated_years(
    text: str, earliest: str | None, latest: str | None, calendar: str | None = None
) -> Years:
    """The years of a date that is given both in words and by ISO dates for its two ends.

    The ends count where they are possible and the words do not contradict them.
    """
    written = read_years(text, calendar)
    first, last = _iso_year(earliest), _iso_year(latest)
    ends = [year for year in (first, last) if year is not None]
    if not ends or (written == Years() and _is_illegible(text, ends)):
        return written
    if written == Years() and _may_be_unconverted(ends, text, _calendar(calendar)):
        # With no words to go by, only a number that no year CE could be is surely unconverted.
        sure = all(not _EARLIEST_BARE_YEAR <= year <= LATEST_YEAR for year in ends)
        return in_ce(first, last, _calendar(calendar)) if sure else Years()
    if ends != sorted(ends) or not all(0 < year <= LATEST_YEAR for year in ends):
        return written
    stated = Years(first or written.first, last or written.last)
    return stated if written.overlaps(Years(first, last)) else written


@lru_cache(maxsize=2**12)
def equation(text: str) -> Equation:
    """The years CE in `text`, and the year of another calendar that it gives before them."""
    words = re.sub(r"(?<=[(/])(\d{3,4})(?:-\d\d){1,2}(?=[/ ])", r"\1 ce", _tidy(text))
    mentions = _mentions(words)
    original, others = next(mentions, None), list(mentions)
    stated = spanning(_mention_years(m, None) for m in others if m.calendar == "ce")
    if not original or original.calendar == "ce" or original.is_century or stated == Years():
        return Equation()
    if stated.overlaps(Years(original.first, original.last)):  # The same year, said twice.
        return Equation()
    before = words.partition("=")[0]
    era = original.calendar or ("creation" if original.first >= _EARLIEST_OF_CREATION else None)
    era = era or ("hijri" if _HIJRI_MONTH.search(before) else None)
    converted = in_ce(original.first, original.last, era or "seleucid")
    is_known = era or JEWISH_MONTH.search(before) or converted.overlaps(stated)
    # So early a year has lost its thousands.
    if original.opens or not is_known or (converted.first or 0) < _EARLIEST_BARE_YEAR:
        return Equation()
    return Equation(stated, converted, converted if era == "hijri" else in_month(converted, before))


def _tidy(text: str) -> str:
    """Lower case with no diacritics, plain dashes, ordinals in figures and `[47]40` as `4740`."""
    text = re.sub(r"[\u0300-\u036fʿʾ‘’']", "", unicodedata.normalize("NFKD", plain(text))).lower()
    text = re.sub(r"[–—]", "-", " ".join(text.split()))
    text = re.sub(r"\[(\d+)\??\]|\((\d)\)(?=\d)", r"\1\2", text)
    text = re.sub(r"\b\d{3,4} ?\+ ?\d{1,3} ?= ?", "", text)  # The working in "4800 + 151 = 4951".
    text = re.sub(r"^(?:from (\d{3,4})|(\d{3,4}) ?[-+])$", r"after \1\2", text)
    text = re.sub(r"^(?:by |- ?)(\d{3,4})$", r"before \1", text)
    text = re.sub(r"\b(\d{4})([/.])([01]\d)\2([0-3]\d)\b", r"\1-\3-\4", text)
    return in_figures(_TWO_YEARS.sub(_both_in_ce, text))


def _both_in_ce(years: re.Match[str]) -> str:
    """In `1056 or 1061 CE` the first is too near the second to be of another era."""
    return f"{years[0]} ce" if abs(int(years[0]) - int(years[1])) < 100 else years[0]


@lru_cache(maxsize=256)
def _calendar(name: str | None) -> str | None:
    """Our name for a calendar or era, such as `#Hebrew-Seleucid` or `A.H.`."""
    if not name:
        return None
    words = _tidy(name).replace("_", " ")
    named = (era for era, names in _ERAS.items() if re.search(rf"\b(?:{names})\b", words))
    return next(named, "other")


def _clause_years(clause: str, default: str | None) -> list[Years]:
    """Where a clause gives a year CE beside another calendar's, only the former counts."""
    original, _, equivalent = clause.partition("=")
    if equivalent and (converted := _clause_years(equivalent.replace("=", " "), "ce")):
        return converted
    mentions = list(_mentions(original))
    marked = {mention.calendar for mention in mentions} - {None}
    if equivalents := [m for m in mentions if any(_restates(m, other) for other in mentions)]:
        mentions, default = equivalents, "ce"
    elif "ce" in marked:
        has_others = len(marked) > 1 or _HEBREW_MONTH.search(clause) or _HIJRI_MONTH.search(clause)
        kept = {"ce"} if has_others else {"ce", None}
        mentions, default = [m for m in mentions if m.calendar in kept], None
    elif len(marked) == 1:
        default = marked.pop()
    elif default in {None, "ce"} and _HIJRI_MONTH.search(original):
        default = "hijri"
    elif default in {None, "ce"} and _HEBREW_MONTH.search(original):
        default = "creation"
    elif default == "ce":
        default = None  # Catalogues call every date Gregorian, whatever its words say.
    found = [_mention_years(mention, default) for mention in mentions]
    if len(found) == 1 and (mentions[0].calendar or default) in {"creation", "seleucid"}:
        found = [in_month(found[0], original)]
    # "Before 1097" beside "1090s", or beside "after 1090", narrows the date.
    firsts = [years.first for years in found if years.first is not None]
    lasts = [years.last for years in found if years.last is not None]
    if not firsts and not lasts:
        return []
    years = Years(min(firsts, default=None), max(lasts, default=None))
    return [years] if not (firsts and lasts) or min(firsts) <= max(lasts) else []


def _mentions(clause: str) -> Iterator[_Mention]:
    for found in islice(_MENTION.finditer(clause), _MOST_MENTIONS):
        calendar = _calendar(found["era"] or found["prefix"])
        if found["year"] and _JULIAN_MONTH.search(clause[: found.start("year")][-20:]):
            calendar = calendar or "ce"
        if found["century"]:
            first, last = _centuries(found)
        elif found["known"]:
            scale = 10 ** len(found["lost"].strip("[]"))
            first, last = int(found["known"]) * scale, (int(found["known"]) + 1) * scale - 1
        else:
            year, to = found["year"], found["to"] or ""
            first, last = int(year), int(year[: max(0, len(year) - len(to))] + to)
            last += (99 if year.endswith("00") else 9) if found["decade"] else 0
            if last < first and len(to) >= 3:  # Two calendars, as in "4762/1313".
                yield _Mention(last, last, calendar)
                calendar = None
            last = max(first, last)
            if last - first > 300 and "/" in found[0]:  # The same, as in "430/1038".
                yield _Mention(first, first, None)
                first = last
        opens = found["opens"] or (found["later"] or "").strip() or None
        yield _Mention(first, last, calendar, opens, bool(found["century"]))


def _centuries(found: re.Match[str]) -> tuple[int, int]:
    """The first and the last year of one century or of a run of them."""
    last = int(found["century"])
    first = int(found["from_century"] or last)
    end = century_years(last, found["part"])
    # "5th/11th century" gives the Hijra's century before the Common Era's.
    if not found["from_century"] or (found["between"] == "/" and last - first == 6):
        return end
    start = century_years(first, found["from_part"])
    return (min(start[0], end[0]), max(start[1], end[1])) if first <= last else end


def _restates(mention: _Mention, other: _Mention) -> bool:
    """Whether `mention` is the year CE of `other`, as in `401-5 (1011-15)`."""
    if mention.calendar not in {None, "ce"} or other.calendar == "ce":
        return False
    if other.is_century:  # As in "11th century (5th century AH)".
        meant = in_ce(other.first, other.last, other.calendar)
        return any(meant) and meant.overlaps(Years(mention.first, mention.last))
    starts = (in_ce(other.first, other.last, era).first for era in ("hijri", "seleucid"))
    return any(start and abs(start - mention.first) <= 1 for start in starts)


def _mention_years(mention: _Mention, default: str | None) -> Years:
    calendar = mention.calendar or default
    if mention.calendar is None and mention.first >= _EARLIEST_OF_CREATION:
        calendar = "creation"
    elif mention.is_century and not mention.calendar and default in {None, "creation", "seleucid"}:
        calendar = "ce"  # Nobody counts the centuries of a Jewish era.
    elif calendar is None and mention.first >= _EARLIEST_BARE_YEAR:
        calendar = "ce"
    first, last = in_ce(mention.first, mention.last, calendar)
    if mention.opens:
        is_end = re.fullmatch(f"{_BEFORE}|or earlier", mention.opens)
        return Years(None, last) if is_end else Years(first, None)
    return Years(first, last)


def _iso_year(date: str | None) -> int | None:
    found = re.match(r"\s*(-?\d{1,5})(?!\d)", date or "")
    return int(found[1]) if found else None


def _is_illegible(text: str, ends: list[int]) -> bool:
    """Whether the ends merely fill the gaps of a year such as `1..4` with every possible digit."""
    return bool(_GAP.search(text)) and ends[-1] - ends[0] > 100


def _may_be_unconverted(ends: list[int], text: str, calendar: str | None) -> bool:
    """Whether the ends may merely repeat the number of a year in another calendar."""
    numbers = {int(digits) for digits in re.findall(r"\d{3,4}", _tidy(text))}
    if text.strip():
        return bool(numbers & set(ends))
    return calendar not in {None, "ce"}
