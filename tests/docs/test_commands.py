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
from genizah_mart.sources import downloads
from tests.docs.test_docs import blocks
from tests.support import cli, rows

ROOT = Path(__file__).parents[2]


def commands(page):
    lines = re.findall(r"^ *(?:\$ )?genizah-mart ((?:.*\\\n)*.*)", page.read_text(), re.M)
    return [shlex.split(line.replace("\\\n", ""), comments=True) for line in lines]


@pytest.fixture
def mirror(public_data, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=public_data)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        # The library's stand-in is one archive, and not Sefaria's files.
        mirrored = [source for source in downloads.DOWNLOADS if source.kind != "works"]
        monkeypatch.setattr(downloads, "DOWNLOADS", mirrored)
        for source in mirrored:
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
        line for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")] for line in commands(page)
    ]
    assert len(lines) > 20
    for arguments in lines:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context(command.name, arguments)


def test_the_tutorial_runs_on_the_real_sources(mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = ROOT / "docs/guide/tutorial.md"
    first, *steps, last = commands(page)
    assert last == ["dashboard"]  # It serves until stopped, and has tests of its own.
    # The spreadsheet is added before the first step, which spares building the mart twice.
    Path("mine.csv").write_text(*blocks(page, "csv"))
    Path("genizah.toml").write_text("fetch = true\n" + "".join(blocks(page, "toml")))
    cli(*first)

    printed = {shlex.join(step): cli(*step) for step in steps if step != first}

    assert "Ḥalfon" in printed["search 'Halfon ketubba' --top 5"]
    assert "AIU VII.A.23" in printed["show 'TS 13 J 35, f. 3'"]
    assert "T-S AS 155.31" in printed["find 'ts as 155.32' --top 5"]
    assert "T-S AS 155." not in printed["find 'ts as 155.32' --top 5 --distant"]
    assert "Nahray" in printed["find 'My collection 1' --top 5"]
    assert "Check the hand" in Path("pair.html").read_text() and Path("distant.xlsx").exists()
    sizes = "select count(*), (select count(distinct join_id) from joins) from fragments"
    ((n_fragments, n_groups),) = rows(Path("data/genizah.duckdb"), sizes)
    assert n_fragments > 70_000 and n_groups > 1500
