"""Spans of years CE, and the arithmetic that turns other calendars' years into them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

LATEST_YEAR = 2100
_GREGORIAN_REFORM = 1582
# The years of each era that had begun by the autumn of the year 0.
_JEWISH_ERAS = {"creation": 3761, "seleucid": 312}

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
    if calendar not in {"ce", "hijri", *_JEWISH_ERAS}:
        return Years()
    years = Years(
        None if first is None else _overlapped(first, calendar)[0],
        None if last is None else _overlapped(last, calendar)[1],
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


def _overlapped(year: int, calendar: str | None) -> tuple[int, int]:
    """The years CE of the first and the last day of `year`."""
    if calendar in _JEWISH_ERAS:
        return year - _JEWISH_ERAS[calendar], year - _JEWISH_ERAS[calendar] + 1
    if calendar == "ce":
        return year, year
    from convertdate import gregorian, islamic, julian  # It takes a tenth of a second to load.

    first, last = islamic.to_jd(year, 1, 1), islamic.to_jd(year + 1, 1, 1) - 1
    civil = julian if first < gregorian.to_jd(_GREGORIAN_REFORM, 10, 15) else gregorian
    return civil.from_jd(first)[0], civil.from_jd(last)[0]
