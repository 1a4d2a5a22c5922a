"""Spans of years CE, and the arithmetic that turns other calendars' years into them."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

LATEST_YEAR = 2100
_GREGORIAN_REFORM = 1582

_AUTUMN = r"tish?re?i|(?:mar)?c?hesh?[vw]an|kisle[vw]"
_MIDWINTER = r"te[vb]eth?|sh?e?[vb]ath?"
_LATER = r"adar|nis+an|iy+ar|si[vw]an|tam+uz|a[vb]|el+ul"
# In lower case, and without diacritics.
JEWISH_MONTH = re.compile(rf"\b(?:{_AUTUMN}|{_MIDWINTER}|{_LATER})\b")


class Years(NamedTuple):
    """The earliest and the latest year. An end that is open or unknown is None."""

    first: int | None = None
    last: int | None = None

    def overlaps(self, other: "Years") -> bool:
        """Whether both could be true. An open end contradicts nothing."""
        start = max(self.first or 0, other.first or 0)
        return start <= min(self.last or LATEST_YEAR, other.last or LATEST_YEAR)


def spanning(dates: Iterable[Years]) -> Years:
    """From the earliest to the latest of several dates. An end is open if it is so in any."""
    known = [years for years in dates if years != Years()]
    firsts = [years.first for years in known if years.first is not None]
    lasts = [years.last for years in known if years.last is not None]
    return Years(
        min(firsts) if known and len(firsts) == len(known) else None,
        max(lasts) if known and len(lasts) == len(known) else None,
    )


def in_ce(first: int | None, last: int | None, calendar: str | None) -> Years:
    """From the day on which year `first` begins to that on which `last` ends."""
    if calendar not in {"ce", "hijri", "creation", "seleucid"}:
        return Years()
    years = Years(
        None if first is None else math.floor(_new_year(first, calendar)),
        None if last is None else math.ceil(_new_year(last + 1, calendar)) - 1,
    )
    ends = [year for year in years if year is not None]
    return years if ends == sorted(ends) and all(0 < y <= LATEST_YEAR for y in ends) else Years()


def in_month(years: Years, words: str) -> Years:
    """Of the two years that one Jewish year overlaps, that of the months which `words` name.

    Tevet and Shevat may fall in either, and so may Kislev in the Gregorian calendar.
    """
    months = JEWISH_MONTH.findall(words)
    if not months or years.first is None or years.last != years.first + 1:
        return years
    if all(re.fullmatch(_LATER, month) for month in months):
        return Years(years.last, years.last)
    is_late = years.first >= _GREGORIAN_REFORM and any(m.startswith("k") for m in months)
    is_autumn = not is_late and all(re.fullmatch(_AUTUMN, month) for month in months)
    return Years(years.first, years.first) if is_autumn else years


def _new_year(year: int, calendar: str | None) -> float:
    """When `year` begins, in years CE."""
    if calendar == "hijri":
        # Thirty lunar years have 10,631 days, counted from 16 July 622 in the Julian calendar.
        julian = 622.538 + (year - 1) * 10_631 / 30 / 365.25
        return julian + 11 / 365 if julian > 1582.8 else julian
    # Both Jewish eras begin their year in the autumn.
    return year - {"creation": 3760.3, "seleucid": 311.3}.get(calendar or "", 0)
