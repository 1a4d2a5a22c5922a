"""Cron's own expressions, and the times at which cron would act on them."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import product
from typing import NamedTuple

from genizah_mart.errors import GenizahError

WEEKDAYS = "sun mon tue wed thu fri sat".split()
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
# Each field's name, least and greatest number, and the names of its numbers from the least.
_FIELDS: tuple[tuple[str, int, int, list[str]], ...] = (
    ("minute", 0, 59, []),
    ("hour", 0, 23, []),
    ("day", 1, 31, []),
    ("month", 1, 12, _MONTHS),
    ("weekday", 0, 7, WEEKDAYS),
)
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_VALUE = "([0-9]{1,4}|[a-z]{3})"
_ITEM = re.compile(rf"{_VALUE}|(?:\*|{_VALUE}-{_VALUE})(?:/([0-9]{{1,4}}))?")
# The longest wait is for 29 February on a given weekday.
_DAYS_AHEAD = 41 * 366


class Cron(NamedTuple):
    """What an expression allows in each field, in order. Sunday is 0."""

    text: str
    minutes: list[int]
    hours: list[int]
    days: list[int]
    months: list[int]
    weekdays: list[int]
    takes_either_day: bool  # Neither day nor weekday starts with *, so one of them suffices.
    has_fixed_times: bool  # Neither minute nor hour starts with *.

    def next_time(self, after: datetime) -> datetime:
        """The first local time after `after` at which cron would start a job."""
        now = after.timestamp()
        for ahead in range(_DAYS_AHEAD):
            day = after.date() + timedelta(ahead)
            if self._is_due_on(day) and (later := [at for at in self._moments(day) if at > now]):
                return datetime.fromtimestamp(min(later))
        raise _refusal(self.text, "none of its months has such a day")

    def _is_due_on(self, day: date) -> bool:
        fits = day.day in self.days, day.isoweekday() % 7 in self.weekdays
        return day.month in self.months and (any(fits) if self.takes_either_day else all(fits))

    def _moments(self, day: date) -> Iterator[int]:
        """When the clocks change, a fixed time still comes once. Any other follows the clock."""
        for hour, minute in product(self.hours, self.minutes):
            shown = datetime.combine(day, time(hour, minute))
            first, second = (int(shown.replace(fold=fold).timestamp()) for fold in (0, 1))
            if first <= second:
                yield from [first] if self.has_fixed_times else [first, second]
            elif self.has_fixed_times:  # The clocks skip this time: take the moment that they do.
                near = range(second, first + 1, 60)
                yield next(at for at in near if datetime.fromtimestamp(at) > shown)


def parse_cron(expression: str) -> Cron:
    """Read five fields, or a nickname such as @daily. Other schedulers' additions are refused."""
    text = " ".join(expression.lower().split())
    fields = _NICKNAMES.get(text, text).split()
    if len(fields) != len(_FIELDS):
        raise _refusal(expression, "it needs five fields")
    try:
        minutes, hours, days, months, weekdays = (
            sorted({number for item in field.split(",") for number in _numbers(item, *kind)})
            for field, kind in zip(fields, _FIELDS, strict=True)
        )
    except ValueError as error:
        raise _refusal(expression, str(error)) from None
    minute, hour, day, _, weekday = (not field.startswith("*") for field in fields)
    weekdays = sorted({number % 7 for number in weekdays})
    cron = Cron(text, minutes, hours, days, months, weekdays, day and weekday, minute and hour)
    cron.next_time(datetime.now())
    return cron


def _numbers(item: str, field: str, least: int, greatest: int, names: list[str]) -> range:
    def number(word: str) -> int:
        if word in names:
            return least + names.index(word)
        if not (word.isdigit() and least <= int(word) <= greatest):
            raise ValueError(f"the {field} '{word}' is not from {least} to {greatest}")
        return int(word)

    if not (match := _ITEM.fullmatch(item)):
        raise ValueError(
            f"the {field} '{item}' is not *, a number or a range, and only * or a range may have "
            "a step, as in */15 or 5-59/15"
        )
    only, first, last, step = match.groups()
    low, high = (
        (number(only or first), number(only or last)) if only or first else (least, greatest)
    )
    if low > high:
        raise ValueError(f"the range '{item}' runs backwards, so list its two parts with a comma")
    if step and not int(step):
        raise ValueError(f"the step in '{item}' is zero")
    return range(low, high + 1, int(step or 1))


def _refusal(expression: str, cause: str) -> GenizahError:
    return GenizahError(
        f"cron would not run '{expression}': {cause}. Give minute, hour, day, month and weekday "
        "in quotes: '30 2 * * *' is every night at 02:30."
    )
