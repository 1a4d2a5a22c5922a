"""Cron's own expressions, and the times at which cron would act on them."""

import re
from datetime import datetime
from typing import NamedTuple

from cronsim import CronSim, CronSimError
from dateutil.tz import tzlocal

from genizah_mart.errors import GenizahError

WEEKDAYS = "sun mon tue wed thu fri sat".split()
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
# cronsim also takes other schedulers' additions, which a crontab would not.
_VALUE = "(?:[0-9]{1,4}|[a-z]{3})"
_ITEM = re.compile(rf"{_VALUE}|(?:\*|{_VALUE}-{_VALUE})(?:/[0-9]{{1,4}})?")


class Cron(NamedTuple):
    """What an expression allows in each field, in order. Sunday is 0."""

    text: str
    minutes: list[int]
    hours: list[int]
    days: list[int]
    months: list[int]
    weekdays: list[int]
    takes_either_day: bool  # Neither day nor weekday starts with *, so one of them suffices.

    def next_time(self, after: datetime) -> datetime:
        """The first local time after `after` at which cron would start a job."""
        times = CronSim(_NICKNAMES.get(self.text, self.text), after.astimezone(tzlocal()))
        # In an hour that the clocks repeat, cronsim may offer the first round, which is past.
        stamps = (time.timestamp() for time in times)
        return datetime.fromtimestamp(next(at for at in stamps if at > after.timestamp()))


def parse_cron(expression: str) -> Cron:
    """Read five fields, or a nickname such as @daily. Other schedulers' additions are refused."""
    text = " ".join(expression.lower().split())
    fields = _NICKNAMES.get(text, text)
    if fields.count(" ") != 4:
        raise _refusal(expression, "it needs five fields")
    if odd := [item for item in re.split("[ ,]", fields) if not _ITEM.fullmatch(item)]:
        raise _refusal(
            expression,
            f"'{odd[0]}' is not *, a number or a range, and only * or a range may have a step, as "
            "in */15 or 5-59/15",
        )
    try:
        read = CronSim(fields, datetime.now())
    except CronSimError as error:
        field = str(error).removeprefix("Bad ")
        raise _refusal(expression, f"the {field} is out of range, or runs backwards") from None
    weekdays = {day % 7 for day in read.weekdays if isinstance(day, int)}
    allowed = map(sorted, (read.minutes, read.hours, read.days, read.months, weekdays))
    return Cron._make([text, *allowed, not read.day_and])


def _refusal(expression: str, cause: str) -> GenizahError:
    return GenizahError(
        f"cron would not run '{expression}': {cause}. Give minute, hour, day, month and weekday "
        "in quotes: '30 2 * * *' is every night at 02:30."
    )
