"""What commit 813bbc0 wrote opens whole. released/write_format_1.py made the files."""

import os
import shutil
import tarfile
from pathlib import Path

import duckdb
import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.mart.layout import FORMAT_VERSION
from tests.mart.small_mart import execute
from tests.support import cli, rows

FLAGS = {
    "catalogue": ["--tei", "tei"],
    "table": [],
    "synthetic": ["--images", "IMAGES.TXT", "--joins", "JOINS.TXT"],
}
# These are about the format itself, or lag behind the store.
NOT_COMPARED = {"mart_info", "data_dictionary", "source_sizes", "verdict_history", "verdicts"}
NOT_COMPARED |= {"candidates", "best_pairs"}
COLUMNS = """select table_name, column_name, data_type from duckdb_columns()
    where database_name = 'mart' and table_name in (select table_name from data_dictionary)"""
VERDICTS = [("join", "first reader", "=שלום\nsame tear"), ("not_join", "second reader", None)]


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).parent / "released/format_1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def old(released, tmp_path, monkeypatch):
    def copy(kind):
        monkeypatch.chdir(shutil.copytree(released / kind, tmp_path / kind))
        return tmp_path / kind / "mart.duckdb"

    return copy


def stored_bytes(mart):
    return [Path(f"{mart}{end}").read_bytes() for end in ("", ".sqlite", ".previous")]


def standing(mart):
    return rows(mart, "select verdict, who, note from verdicts order by verdict_id")


@pytest.mark.parametrize("kind", FLAGS)
def test_every_row_is_there_and_the_mart_goes_on_working(old, kind):
    mart, before = old(kind), {}
    with duckdb.connect(mart, read_only=True) as connection:
        names = connection.execute("select distinct table_name from data_dictionary").fetchall()
        for name in {name for (name,) in names} - NOT_COMPARED:
            columns = {*connection.table(name).columns} - {"image_url"}
            query = f"select {', '.join(sorted(columns))} from {name} order by all"
            before[query] = repr(connection.execute(query).fetchall())

    cli("status", "--mart", mart)

    with duckdb.connect(mart, read_only=True) as connection:
        for query, expected in before.items():
            assert repr(connection.execute(query).fetchall()) == expected, query
    assert execute(mart, "select format_version from mart_info") == [(FORMAT_VERSION,)]
    assert standing(mart) == VERDICTS
    assert rows(mart, "select name, twice(1) from my_view") == [("a library", 2)]
    (first,), *_ = migrated = rows(mart, "select fragment_id from fragments order by all")
    assert (
        len(cli("find", first, "--new", "--top", 3, "--mart", mart, "--format", "csv").splitlines())
        == 4
    )
    columns = set(rows(mart, COLUMNS))

    cli("restore", "--mart", mart)
    assert rows(mart, "select count(*) from links where source = 'verdict'") == [(0,)]
    cli("refresh", *FLAGS[kind], "--mart", mart)

    assert set(rows(mart, COLUMNS)) == columns
    assert set(rows(mart, "select fragment_id from fragments")) >= set(migrated)
    assert standing(mart) == VERDICTS
    assert rows(mart, "select count(*) from verdict_history") == [(4,)]


def test_photographs_get_addresses_that_are_served(old):
    assert rows(old("catalogue"), "select image_url from fragments order by sort_key")[0][0] == (
        "https://images.lib.cam.ac.uk/iiif/MS-TS-00012-00001-000-00001.jp2"
        "/full/!1000,1000/0/default.jpg"
    )


def test_a_failed_migration_changes_nothing(old):
    mart = old("table")
    execute(mart, "update verdict_history set verdict = 'perhaps'")
    before = stored_bytes(mart)
    for command in ["status"], ["refresh"], ["run"], ["verdict", "0001", "0009", "join"]:
        with pytest.raises(GenizahError, match="could not be brought from format 1"):
            cli(*command)
    assert stored_bytes(mart) == before


def test_a_read_only_mart_opens_and_stays_as_it_is(old, monkeypatch):
    mart = old("table")
    before = stored_bytes(mart)
    monkeypatch.setattr(os, "access", lambda path, mode: not mode & os.W_OK)
    assert standing(mart) == VERDICTS
    assert stored_bytes(mart) == before


def test_a_lost_mart_comes_back_from_a_released_previous_one(old):
    mart = old("catalogue")
    mart.unlink()
    cli("restore", "--mart", mart)
    assert standing(mart) == VERDICTS


@pytest.mark.parametrize(("ending", "expected"), [(".sqlite", VERDICTS), ("", VERDICTS[:1])])
def test_a_colleague_on_the_release_can_send_verdicts(old, new_mart, ending, expected):
    theirs, mart = old("table"), new_mart()
    before = stored_bytes(theirs)
    cli("import", f"{theirs}{ending}", "--mart", mart)
    assert standing(mart) == expected
    assert stored_bytes(theirs) == before
