"""The commands in the docs are real, and the tutorial's run."""

import re
import shlex
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import typer

from genizah_mart.cli import app
from genizah_mart.sources.downloads import DOWNLOADS
from tests.support import cli

ROOT = Path(__file__).parents[2]


def commands(page):
    lines = re.findall(r"^ *genizah-mart ((?:.*\\\n)*.*)", page.read_text(), re.M)
    return [shlex.split(line.replace("\\\n", ""), comments=True) for line in lines]


@pytest.fixture
def mirror(public_data, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=public_data)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        for source in DOWNLOADS:
            # The repositories' archives may be packed in another way.
            copy = next(public_data.glob(source.file.replace(".tar.gz", ".tar.*")))
            url = (
                f"http://127.0.0.1:{server.server_port}/{copy.relative_to(public_data).as_posix()}"
            )
            monkeypatch.setenv(f"GENIZAH_{source.key}_URL", url)
        yield
        server.shutdown()


def test_every_command_in_the_docs_parses():
    lines = [
        line for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] for line in commands(page)
    ]
    assert len(lines) > 20
    for arguments in lines:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context(command.name, arguments)


def test_the_tutorial_runs_on_the_real_catalogue(mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    *steps, last = commands(ROOT / "docs/tutorial.md")
    assert last == ["dashboard"]  # It serves until stopped, and has tests of its own.

    printed = {shlex.join(arguments): cli(*arguments) for arguments in steps}

    assert "T-S AS 155.31" in printed["find 'ts as 155.32' --top 5"]
    assert "T-S AS 155." not in printed["find 'ts as 155.32' --top 5 --distant"]
    assert "Check the hand" in printed["sql 'select * from verdicts'"]
    assert Path("distant.xlsx").exists() and Path("data/genizah.duckdb.report.html").exists()
    readme = commands(ROOT / "README.md")
    assert [line for line in readme if line not in [*steps, last]] == []
