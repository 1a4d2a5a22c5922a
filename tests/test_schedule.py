import json
import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.operations import schedule
from genizah_mart.operations.cron import parse_cron
from tests.support import cli, command_line


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    path = tmp_path / "100% mine"
    path.mkdir()
    monkeypatch.chdir(path)
    return path


@pytest.fixture
def in_berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture
def simulate(monkeypatch):
    """Run `schedule` on a clock that only its sleeps move, until it has started `n_runs`."""

    def run(cron, start, n_runs, job=lambda command: SimpleNamespace(returncode=0)):
        clock, starts = SimpleNamespace(now=start.timestamp()), []
        clock.time = lambda: clock.now
        clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)

        def start_job(command, check):
            if len(starts) == n_runs:
                raise StopIteration
            starts.append(f"{datetime.fromtimestamp(clock.now).astimezone():%d %H:%M %Z}")
            clock.sleep(5)
            return job(command)

        monkeypatch.setattr(schedule, "time", clock)
        monkeypatch.setattr(schedule, "subprocess", SimpleNamespace(run=start_job))
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        with pytest.raises(StopIteration):
            cli("schedule", cron)
        return starts

    return run


AUTUMN, SPRING = datetime(2027, 10, 31, 1, 50), datetime(2027, 3, 28, 1, 50)


@pytest.mark.parametrize(
    ("cron", "start", "expected"),
    [
        ("30 2 * * *", AUTUMN, ["31 02:30 CEST", "01 02:30 CET"]),
        ("30 2 * * *", datetime(2027, 10, 31, 2, 10, fold=1), ["01 02:30 CET"]),
        (
            "*/30 * * * *",
            AUTUMN,
            ["31 02:00 CEST", "31 02:30 CEST", "31 02:00 CET", "31 02:30 CET"],
        ),
        ("30 2 * * *", SPRING, ["28 03:00 CEST", "29 02:30 CEST"]),
        ("15 * * * *", SPRING, ["28 03:15 CEST", "28 04:15 CEST"]),
        ("0 3-3 * * *", SPRING, ["28 03:00 CEST", "29 03:00 CEST"]),
    ],
)
def test_runs_start_as_under_cron_when_clocks_change(in_berlin, simulate, cron, start, expected):
    assert simulate(cron, start, len(expected)) == expected


def test_a_schedule_records_failures_and_goes_on(simulate):
    Path("genizah.toml").write_text("images = 'data/IMAGES.TXT'\njoins = 'data/JOINS.TXT'")

    def run_and_spoil_settings(command):
        result = subprocess.run(command)
        Path("genizah.toml").write_text("misspelt = 1")
        return result

    simulate("* * * * *", datetime.now(), 2, run_and_spoil_settings)
    Path("genizah.toml").unlink()
    assert "IMAGES.TXT does not exist" in json.loads(cli("status", "--format", "json"))[-1]["error"]
    assert "before its first step" in cli("status")


def test_a_schedule_stops_cleanly():
    with subprocess.Popen(command_line("schedule", "@yearly"), stderr=subprocess.PIPE) as running:
        first = running.stderr.readline()
        running.terminate()
    assert b"Next run" in first and running.returncode == 0


def test_the_crontab_line_runs_in_this_folder(folder):
    line = cli("schedule", " 30 2\n* *\t*", "--print", "crontab")
    assert r"100\% mine" in line and line.count("\n") == 1
    assert shlex.split(line.replace(r"\%", "%")) == [
        *("30", "2", "*", "*", "*", "cd", str(folder), "&&"),
        *(sys.executable, "-m", "genizah_mart", "run", "--quiet"),
    ]


def calendar_events(cron):
    return re.findall("OnCalendar=(.*)", cli("schedule", cron, "--print", "systemd"))


@pytest.mark.parametrize(
    ("cron", "events"),
    [
        ("30 2 * * *", ["*-*-* 2:30"]),
        ("0 3-3 * * *", ["*-*-* 3:0"]),
        ("*/20 8-9 * JAN 5,7", ["Sun,Fri *-1-* 8,9:0,20,40"]),
        ("0 0 13 * fri", ["*-*-13 0:0", "Fri *-*-* 0:0"]),
        ("0 0 */15 * mon", ["Mon *-*-1,16,31 0:0"]),
        ("@weekly", ["Sun *-*-* 0:0"]),
    ],
)
def test_the_timer_keeps_the_times_of_cron(cron, events):
    assert calendar_events(cron) == events


def test_the_units_name_the_folder_and_the_need_to_linger():
    units = cli("schedule", "@daily", "--print", "systemd")
    assert "100%% mine\n" in units and "loginctl enable-linger" in units


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_and_the_foreground_agree_on_random_expressions(in_berlin):
    rng, start = random.Random(0), datetime(2027, 1, 9, 12, 1)

    def field(least, greatest):
        low, high = sorted(rng.choices(range(least, greatest + 1), k=2))
        return rng.choice(["*", "*/5", f"{low}", f"{low},{high}", f"{low}-{high}/2"])

    for _ in range(40):
        hour = rng.choice(["4-4", "5,23", "6-20/7"])
        cron = f"{field(0, 59)} {hour} {field(1, 28)} {field(1, 12)} {field(0, 7)}"
        command = ["systemd-analyze", "calendar", f"--base-time={start}", *calendar_events(cron)]
        answer = subprocess.check_output(command, text=True, env=os.environ | {"TZ": "UTC"})
        first = min(re.findall(r"Next elapse: \w+ (\S+ \S+)", answer))
        assert str(parse_cron(cron).next_time(start)) == first, cron


@pytest.mark.parametrize("flags", [[], ["--print", "crontab"], ["--print", "systemd"]])
@pytest.mark.parametrize(
    "cron",
    "nightly|@reboot|61 * * * *|0 0 30 2 *|0 0 L * *|0 0 ? * 1|R 0 * * *|H 0 * * *|5/15 * * * *|"
    "0 0 * * 1#2|0 0 15W * *|* * * * * *|0 22-2 * * *|*/0 * * * *|0 0 * * monday|0 0 0 * *|"
    "1,,2 * * * *|0 0 * mon *|٥ * * * *".split("|"),
)
def test_only_the_dialect_of_cron_is_accepted(cron, flags):
    with pytest.raises(GenizahError, match="cron would not run"):
        cli("schedule", cron, *flags)


def test_task_scheduler_neither_skips_nor_stops_a_run():
    task = ElementTree.fromstring(cli("schedule", "@daily", "--print", "windows"))
    assert {each.tag.partition("}")[2]: each.text for each in task.find("{*}Settings")} == {
        "DisallowStartIfOnBatteries": "false",
        "StopIfGoingOnBatteries": "false",
        "ExecutionTimeLimit": "PT0S",
        "StartWhenAvailable": "true",
    }


@pytest.mark.parametrize(
    ("place", "settings", "denied"),
    [
        ("Documents/work", "", "genizah.toml"),
        ("work", "mart = '~/desktop/my.duckdb'", "my.duckdb"),
        ("work", "tei = '../Downloads/records'", "records"),
        ("work", "photographs = '/Volumes/Disk/scans'", "scans"),
        ("work", "pgp = '~/Library/CloudStorage/Dropbox/pgp.csv'", "pgp.csv"),
        ("Documents of mine/Desktop", "", None),
    ],
)
def test_launchd_says_what_macos_would_deny(folder, monkeypatch, caplog, place, settings, denied):
    monkeypatch.setenv("HOME", str(folder))
    (folder / place).mkdir(parents=True)
    monkeypatch.chdir(place)
    Path("genizah.toml").write_text(settings)
    cli("schedule", "@daily", "--print", "launchd")
    warnings = [message for message in caplog.messages if "Full Disk Access" in message]
    assert [denied in message for message in warnings] == [True] * bool(denied)
