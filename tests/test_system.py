"""What differs between systems. `make test-windows` runs these on Windows's Python too."""

import plistlib
import re
import subprocess
import sys
from datetime import datetime, timedelta
from xml.etree import ElementTree

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.operations.cron import parse_cron
from genizah_mart.support import system
from tests.mart.small_mart import refresh
from tests.support import cli, command_line, rows

CRONS = ["30 2 * * *", "*/15 * * * *", "5,20 8-17 * * 1-5", "0 1,2,9 1,31 2,3 0", "0 0 * 2 6"]
START, END = datetime(2027, 1, 25), datetime(2027, 4, 5)


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("system") / "נתונים (copy 2)"
    folder.mkdir()
    return refresh(folder)


def test_a_pipe_gets_unicode_and_the_same_line_ends(mart):
    query = "select 'שלום' || chr(10) || 'ḥ' as t"
    printed = subprocess.check_output(command_line("sql", query, "--mart", mart, "--format", "csv"))
    assert printed == 't\n"שלום\nḥ"\n'.encode()


def test_a_mart_that_stepped_aside_for_a_killed_writer_comes_back(mart, monkeypatch):
    monkeypatch.setattr(system, "_PATIENCE_SECONDS", 0.05)
    mart.rename(f"{mart}.aside")
    assert rows(mart, "select count(*) from fragments") == [(20,)]


def test_a_limited_process_cannot_take_more_memory():
    code = "import sys, time, genizah_mart.support.system as s; s.limit_process(60, 100)\n"
    code += "taken = b'x' * (int(sys.argv[1]) << 20); time.sleep(0.5)"
    ends = [subprocess.run([sys.executable, "-c", code, mb]).returncode for mb in ("20", "300")]
    assert ends == [0, 1]


def crons_times(text):
    cron, at, times = parse_cron(text), START - timedelta(minutes=1), set()
    while (at := cron.next_time(at)) < END:
        times.add(at)
    return times


def days():
    return (START + timedelta(n) for n in range((END - START).days))


@pytest.mark.parametrize("cron", CRONS)
def test_launchd_gets_crons_times(cron):
    agent = plistlib.loads(cli("schedule", cron, "--print", "launchd").encode())
    assert agent["ProgramArguments"][-1] == "run"
    assert crons_times(cron) == {
        day.replace(hour=hour, minute=entry["Minute"])
        for day in days()
        for entry in agent["StartCalendarInterval"]
        for hour in ([entry["Hour"]] if "Hour" in entry else range(24))
        if entry.get("Day", day.day) == day.day
        and entry.get("Month", day.month) == day.month
        and entry.get("Weekday", day.isoweekday()) % 7 == day.isoweekday() % 7
    }


@pytest.mark.parametrize("cron", CRONS)
def test_task_scheduler_gets_crons_times(cron, tmp_path, monkeypatch):
    (folder := tmp_path / "תיק & co").mkdir()
    monkeypatch.chdir(folder)
    task = ElementTree.fromstring(cli("schedule", cron, "--print", "windows").encode("ascii"))
    assert task.findtext(".//{*}WorkingDirectory") == str(folder)
    times = set()
    for trigger in task.iterfind(".//{*}CalendarTrigger"):
        first = datetime.fromisoformat(trigger.findtext("{*}StartBoundary"))
        step, length = (
            int(re.search(r"\d+", trigger.findtext(f".//{{*}}{tag}", default))[0])
            for tag, default in (("Interval", "1"), ("Duration", "0"))
        )
        names = {element.tag.partition("}")[2] for element in trigger.iter()}
        names |= {day.text for day in trigger.iterfind(".//{*}Day")}
        times |= {
            datetime.combine(day, first.time()) + timedelta(minutes=later)
            for day in days()
            if f"{day:%B}" in names and names & {f"{day:%A}", str(day.day)}
            for later in range(0, length + 1, step)
        }
    assert times == crons_times(cron)


@pytest.mark.parametrize("scheduler", ["launchd", "windows"])
def test_a_schedule_that_cannot_be_expressed_is_refused(scheduler):
    with pytest.raises(GenizahError, match="cannot express"):
        cli("schedule", "0 0 */2 * 1", "--print", scheduler)
