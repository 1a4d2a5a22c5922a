"""A cron expression and a command, in the words of each system's own scheduler."""

import plistlib
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping
from itertools import pairwise, product
from pathlib import Path
from xml.etree import ElementTree

from genizah_mart.errors import BUSY_EXIT_CODE, GenizahError
from genizah_mart.operations.cron import WEEKDAYS, Cron
from genizah_mart.settings import SETTINGS_FILE, Settings
from genizah_mart.support.progress import log

_LABEL = "org.genizah-mart.run"
_MOST_TRIGGERS = 48
_DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()
_MONTHS = (
    "January February March April May June July August September October November December"
).split()
# What macOS keeps from programs that a scheduler starts: also iCloud Drive, the folders of
# Dropbox and its like, and other disks.
_GUARDED_ON_MACOS = (
    *("~/Documents", "~/Desktop", "~/Downloads"),
    *("~/Library/Mobile Documents", "~/Library/CloudStorage", "/Volumes"),
)

# An XML element: its tag, and its text or children.
_Node = tuple[str, "str | list[_Node]"]


def crontab_line(cron: Cron, command: list[str], folder: Path) -> str:
    """A line for `crontab -e`. To cron, a bare per cent sign is a line break."""
    line = f"cd {shlex.quote(str(folder))} && {shlex.join([*command, '--quiet'])}"
    return f"{cron.text} " + line.replace("%", r"\%")


def systemd_units(cron: Cron, command: list[str], folder: Path) -> str:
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
        *(f"OnCalendar={event}" for event in _calendar_events(cron)),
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


def launchd_agent(cron: Cron, command: list[str], folder: Path) -> str:
    """A property list for macOS."""
    fields = [
        ("Minute", cron.minutes, 60),
        ("Hour", cron.hours, 24),
        ("Month", cron.months, 12),
    ]
    times = []
    for days, weekdays in _kinds_of_day(cron, "launchd"):
        every = [*fields, ("Day", days, 31), ("Weekday", weekdays, 7)]
        limited = {key: values for key, values, n_possible in every if len(values) < n_possible}
        times += [dict(zip(limited, each, strict=True)) for each in product(*limited.values())]
    file = f"~/Library/LaunchAgents/{_LABEL}.plist"
    log.info("Save this as %s, then run: launchctl bootstrap gui/$(id -u) %s", file, file)
    agent = {
        "Label": _LABEL,
        "ProgramArguments": command,
        "WorkingDirectory": str(folder),
        "StartCalendarInterval": times,
        "StandardErrorPath": str(folder / "genizah-mart.log"),
    }
    return plistlib.dumps(agent).decode().rstrip()


def warn_of_guarded_folders(settings: Settings) -> None:
    """Say which of the files that a run needs macOS would deny it."""

    def folded(path: Path) -> Path:
        return Path(str(path).casefold())  # Its disks ignore case.

    sources = (path for source in settings.all_sources() for path in source.files.values())
    needed = [path.resolve() for path in (SETTINGS_FILE, settings.mart, *sources, Path(sys.prefix))]
    for guarded in (Path(folder).expanduser().resolve() for folder in _GUARDED_ON_MACOS):
        if denied := [str(path) for path in needed if folded(path).is_relative_to(folded(guarded))]:
            log.warning(
                "macOS does not let scheduled programs into %s, so every run would fail on %s. "
                "Move that to a folder such as ~/genizah and print this again, or give %s Full "
                "Disk Access under System Settings > Privacy & Security.",
                guarded,
                ", ".join(denied),
                Path(sys.executable).resolve(),
            )


def windows_task(cron: Cron, command: list[str], folder: Path) -> str:
    """A task for Windows's Task Scheduler, in ASCII, so that any shell can save it."""
    triggers: list[_Node] = [
        ("CalendarTrigger", [*clock, _task_days(days, weekdays, cron.months)])
        for days, weekdays in _kinds_of_day(cron, "Task Scheduler")
        for clock in _task_clocks(cron)
    ]
    if len(triggers) > _MOST_TRIGGERS:
        raise _too_intricate(cron, "Task Scheduler")
    action: list[_Node] = [
        ("Command", command[0]),
        ("Arguments", subprocess.list2cmdline(command[1:])),
        ("WorkingDirectory", str(folder)),
    ]
    settings: list[_Node] = [
        ("DisallowStartIfOnBatteries", "false"),
        ("StopIfGoingOnBatteries", "false"),
        ("ExecutionTimeLimit", "PT0S"),  # None, in place of three days.
        ("StartWhenAvailable", "true"),
    ]
    task = _element(
        ("Task", [("Triggers", triggers), ("Settings", settings), ("Actions", [("Exec", action)])])
    )
    task.attrib = {
        "version": "1.2",
        "xmlns": "http://schemas.microsoft.com/windows/2004/02/mit/task",
    }
    ElementTree.indent(task)
    log.info("Save this as task.xml, then run: schtasks /create /tn genizah-mart /xml task.xml")
    return ElementTree.tostring(task).decode()


def _kinds_of_day(cron: Cron, scheduler: str) -> list[tuple[list[int], list[int]]]:
    """Days of the month and weekdays, of which at most one is limited in each pair."""
    if cron.takes_either_day:
        return [(cron.days, list(range(7))), (list(range(1, 32)), cron.weekdays)]
    if len(cron.days) < 31 and len(cron.weekdays) < 7:
        raise _too_intricate(cron, scheduler)
    return [(cron.days, cron.weekdays)]


def _task_clocks(cron: Cron) -> list[list[_Node]]:
    """The day's times as starts, each repeated at even steps, in the way that needs fewest."""
    table = [[60 * hour + minute for minute in cron.minutes] for hour in cron.hours]
    every = [at for row in table for at in row]
    ways = [
        [every],
        table,
        [list(column) for column in zip(*table, strict=True)],
        [[at] for at in every],
    ]
    even = (way for way in ways if all(len({b - a for a, b in pairwise(run)}) < 2 for run in way))
    clocks = []
    for first, *later in min(even, key=len):
        clock: list[_Node] = [("StartBoundary", f"2020-01-01T{first // 60:02}:{first % 60:02}:00")]
        if later:
            steps = f"PT{later[0] - first}M", f"PT{later[-1] - first}M30S"
            clock.append(("Repetition", [("Interval", steps[0]), ("Duration", steps[1])]))
        clocks.append(clock)
    return clocks


def _task_days(days: list[int], weekdays: list[int], months: list[int]) -> _Node:
    in_months: _Node = "Months", [(_MONTHS[month - 1], "") for month in months]
    if len(weekdays) == 7:
        return "ScheduleByMonth", [("DaysOfMonth", [("Day", str(day)) for day in days]), in_months]
    weeks: _Node = "Weeks", [("Week", week) for week in ("1", "2", "3", "4", "Last")]
    on_days: _Node = "DaysOfWeek", [(_DAYS[day], "") for day in weekdays]
    return "ScheduleByMonthDayOfWeek", [weeks, on_days, in_months]


def _element(node: _Node) -> ElementTree.Element:
    tag, content = node
    element = ElementTree.Element(tag)
    if isinstance(content, str):
        element.text = content
    else:
        element.extend(map(_element, content))
    return element


def _too_intricate(cron: Cron, scheduler: str) -> GenizahError:
    return GenizahError(
        f"{scheduler} cannot express '{cron.text}'. Simplify it, or leave `genizah-mart schedule` "
        "running without --print."
    )


WRITERS: Mapping[str, Callable[[Cron, list[str], Path], str]] = {
    "crontab": crontab_line,
    "systemd": systemd_units,
    "launchd": launchd_agent,
    "windows": windows_task,
}
