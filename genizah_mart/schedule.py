"""Repeat `run` on a cron expression, or write the lines that let cron or systemd do it."""

import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from genizah_mart.cron import WEEKDAYS, Cron, parse_cron
from genizah_mart.errors import GenizahError
from genizah_mart.jobs import BUSY_EXIT_CODE
from genizah_mart.mart import store
from genizah_mart.progress import log
from genizah_mart.resources import query_text


def repeat(cron: str, command: list[str], mart: Path) -> NoReturn:
    """Run `command` whenever it is due, until stopped. Times that pass during a run are skipped.

    Each job is a process of its own, which reads the settings afresh and cannot crash this one.
    """
    times = parse_cron(cron)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    while True:
        due = times.next_time(datetime.fromtimestamp(time.time()))
        log.info("Next run: %s", due.isoformat(" ", "seconds"))
        # In short naps, because the clock may jump, or the machine sleep.
        while (left := due.timestamp() - time.time()) > 0:
            time.sleep(min(left, 30))
        started_at = store.now()
        code = subprocess.run(command, check=False).returncode
        if code not in (0, BUSY_EXIT_CODE):
            log.warning("The run failed with exit code %d. The schedule goes on.", code)
            error = f"It ended with exit code {code} before its first step. Check genizah.toml."
            entry = {"started_at": started_at, "finished_at": store.now(), "error": error}
            with suppress(GenizahError), store.writing(mart) as entries:
                entries.execute(query_text("jobs/record_crash"), entry)


def crontab_line(cron: str, command: list[str], folder: Path) -> str:
    """A line for `crontab -e`. To cron, a bare per cent sign is a line break."""
    line = f"cd {shlex.quote(str(folder))} && {shlex.join(command)}"
    return f"{parse_cron(cron).text} " + line.replace("%", r"\%")


def systemd_units(cron: str, command: list[str], folder: Path) -> str:
    """A service and its timer, each under the path to save it at."""
    words = (word.replace("\\", "\\\\").replace('"', '\\"').replace("$", "$$") for word in command)
    lines = [
        "# ~/.config/systemd/user/genizah-mart.service",
        "[Unit]\nDescription=Bring Genizah Mart up to date\n",
        "[Service]\nType=oneshot",
        f"WorkingDirectory={folder}",
        "ExecStart=" + " ".join(f'"{word}"' for word in words),
        f"SuccessExitStatus={BUSY_EXIT_CODE}\n",
        "# ~/.config/systemd/user/genizah-mart.timer",
        "[Unit]\nDescription=Genizah Mart's schedule\n",
        "[Timer]",
        *(f"OnCalendar={event}" for event in _calendar_events(parse_cron(cron))),
        "Persistent=true\n",
        "[Install]\nWantedBy=timers.target\n",
        "# Then: systemctl --user enable --now genizah-mart.timer",
        "# The timer stops when you log out, unless lingering is on: loginctl enable-linger",
    ]
    return "\n".join(lines).replace("%", "%%")


def _calendar_events(cron: Cron) -> list[str]:
    def listed(numbers: list[int], n_possible: int) -> str:
        return "*" if len(numbers) == n_possible else ",".join(map(str, numbers))

    clock = f"{listed(cron.hours, 24)}:{listed(cron.minutes, 60)}"
    month, day = listed(cron.months, 12), listed(cron.days, 31)
    names = ",".join(WEEKDAYS[number].title() for number in cron.weekdays)
    names = "" if len(cron.weekdays) == len(WEEKDAYS) else f"{names} "
    # systemd wants both the day and the weekday to fit, so cron's "either" takes two events.
    if cron.takes_either_day:
        return [f"*-{month}-{day} {clock}", f"{names}*-{month}-* {clock}"]
    return [f"{names}*-{month}-{day} {clock}"]
