import logging
import re
from pathlib import Path
from urllib.parse import quote

import pytest

import genizah_mart
from genizah_mart.errors import GenizahError
from genizah_mart.language.vocabulary.lists import book_names
from genizah_mart.language.vocabulary.work_names import name_works
from genizah_mart.sources import downloads
from genizah_mart.sources.works import download
from tests.sources.test_downloads import server  # noqa: F401
from tests.sources.works.test_sefaria import write
from tests.support import cli, rows

LIBRARY = next(source for source in downloads.DOWNLOADS if source.kind == "works")
PATHS = download.library_paths()
FIRST = dict(list(PATHS.items())[:6])


@pytest.fixture
def sefaria(server, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr(downloads, "DOWNLOADS", [LIBRARY])
    monkeypatch.setattr(download, "library_paths", lambda: FIRST)
    monkeypatch.setenv("GENIZAH_WORKS_URL", f"http://127.0.0.1:{server.server_port}")
    for title in FIRST:
        content = write(tmp_path, title, [["אלף"]], license="CC-BY-SA").read_bytes()
        server.replies[address(title)] = (200, content, 0)
        server.replies[address(title, "merged.json")] = (404, b"", 0)
    return server


def address(title, file=None):
    folder, _, version = PATHS[title].rpartition("/")
    return quote(f"/{folder}/{file or version}")


def test_the_default_library_has_each_listed_book_once():
    names = name_works(list(PATHS), ["Bavli" in path for path in PATHS.values()])
    assert len({name.work for name in names}) == len(PATHS)
    listed = {(name.corpus, name.book) for name in book_names()} - {("Bible", "Ben Sira")}
    assert listed <= {(name.corpus, name.book) for name in names if not name.translates}
    assert not any(set(title) & set('<>:"/\\|?*') for title in PATHS)


def test_a_work_that_fails_costs_only_itself_and_is_alone_asked_for_again(
    sefaria, tmp_path, caplog
):
    whole = dict(sefaria.replies)
    merged = write(tmp_path, "Exodus", [["בית"]], versionTitle="merged", versions=[["Old", "url"]])
    sefaria.replies |= {
        address("Exodus"): (404, b"", 0),
        address("Exodus", "merged.json"): (200, merged.read_bytes(), 0),
        address("Leviticus"): (500, b"", 0),
        address("Numbers"): (200, b"<html>Sign in</html>", 0),
        address("Joshua"): (404, b"", 0),
    }
    mart = genizah_mart.open(tmp_path / "data/mart.duckdb")
    mart.fetch()
    (warning,) = [r.getMessage() for r in caplog.records if r.levelno == logging.WARNING]
    assert "3 of the library's 6 works: Leviticus; Numbers; Joshua." in warning
    mart.refresh()
    assert rows(mart.path, "select work, version, licence from works") == [
        ("Deuteronomy", "First", "CC-BY-SA"),
        ("Exodus", "merged: Old", None),
        ("Genesis", "First", "CC-BY-SA"),
    ]
    sefaria.replies, sefaria.requests = whole, []
    mart.fetch()
    mart.fetch()
    assert sorted(sefaria.requests) == sorted(map(address, ["Leviticus", "Numbers", "Joshua"]))


def test_a_server_that_is_down_is_not_asked_for_every_work(sefaria, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(download, "library_paths", lambda: PATHS)
    sefaria.replies = dict.fromkeys(sefaria.replies, (503, b"", 0))
    assert downloads.fetch(tmp_path) == []
    assert re.search(rf"{len(PATHS)} of the .* and \d+ more.*503", caplog.text)
    assert len(set(sefaria.requests)) == 4
    assert not (tmp_path / "works").exists()


def test_the_best_version_is_kept_and_an_own_edition_wins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    theirs, mine = Path("theirs"), Path("mine")
    write(theirs, "Ruth", [["אחד"] * 3], "merged.json", versionTitle="merged")
    write(theirs, "Ruth", [["שנים"] * 3], "a.json", versionTitle="Plain")
    write(
        theirs, "Ruth", [["שלשה"] * 3], "b.json", versionTitle="Best", priority="2", license="CC0"
    )
    write(theirs, "Ruth", [["ארבעה"]], "c.json", versionTitle="A part", priority=3)
    mine.mkdir()
    (mine / "Ruth.txt").write_text("Editor: Z. Cohen\n1:2 חמשה", encoding="utf-8")
    (mine / "loose.txt").write_text("Ruth\nששה", encoding="utf-8")
    cli("refresh", "--works", theirs, "--works", mine)
    mart = Path("data/genizah.duckdb")
    assert rows(mart, "from work_verses") == [
        ("Ruth", 1, 1, "שלשה", "Best"),
        ("Ruth", 1, 2, "חמשה", "Ruth"),
        ("Ruth", 1, 3, "שלשה", "Best"),
        ("Ruth (loose.txt)", 1, 1, "ששה", "loose"),
    ]
    assert rows(mart, "select corpus, editor, completed_from, n_verses, n_letters from works") == [
        ("Bible", "Z. Cohen", "Best (CC0)", 3, 12),
        (None, None, None, 1, 3),
    ]
    refused = rows(mart, "select file from rejected_rows where contains(reason, '`b.json`')")
    assert refused == [("a.json",), ("c.json",), ("merged.json",)]
    assert rows(mart, "select name, is_own, rows_used, rows_refused from sources") == [
        ("theirs", False, 1, 3),
        ("mine", True, 2, 0),
    ]


def test_works_go_with_any_source_and_replace_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    library = write(tmp_path, "Ruth", [["אלף"]])
    Path("T-S 12.1 recto.txt").write_text("בית", encoding="utf-8")
    mart = genizah_mart.open()
    assert mart.refresh(works=library)["source"].item() == "works"
    contents = mart.refresh(works=library, transcriptions="T-S 12.1 recto.txt")
    assert contents.select("source", "fragments").row(0) == ("catalogue", 1)
    with pytest.raises(GenizahError, match="So that it is not lost"):
        mart.refresh(works=library)
    with pytest.raises(GenizahError, match="--change-source"):
        mart.refresh(works=library, allow_shrink=True)
