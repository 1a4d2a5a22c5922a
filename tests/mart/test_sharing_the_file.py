"""Verdicts go into the live file, and a `Mart` stays warm, without disturbing any other client."""

import shutil
import subprocess
import sys
import threading
import time

import duckdb
import pytest

import genizah_mart
from genizah_mart.errors import GenizahError
from genizah_mart.mart.storage.layout import lock
from genizah_mart.mart.storage.reading import connect
from genizah_mart.mart.storage.warm import connect_warm
from tests.mart.small_mart import add_verdict, execute, refresh
from tests.support import process

COUNT = "select count(*) from verdict_history"
WRITE = "import sys, duckdb; c = duckdb.connect(sys.argv[1]); c.execute(sys.argv[2])"


@pytest.fixture
def mart(new_mart):
    return new_mart()


def can_write(mart, statement="select 1"):
    command = [sys.executable, "-c", WRITE, mart, statement]
    return subprocess.run(command, capture_output=True).returncode == 0


def ask(mart, query):
    with connect_warm(mart) as connection:
        return connection.execute(query).fetchall()


def test_a_verdict_copies_nothing_and_travels_with_the_file_alone(mart, tmp_path):
    before = mart.stat().st_ino
    for other in "F7", "F8":
        add_verdict(mart, "F6", other)
        assert mart.stat().st_ino == before
    assert execute(shutil.copy(mart, tmp_path / "alone.duckdb"), COUNT) == [(2,)]


def test_a_reader_that_stays_is_undisturbed_and_costs_one_copy(mart):
    with duckdb.connect(mart, read_only=True) as reader:
        genizah_mart.open(mart).sql(COUNT)  # Closing our handle must not unlock the reader's.
        files = [mart.stat().st_ino]
        for other in "F7", "F8":
            assert process("verdict", "F6", other, "join", "--mart", mart).returncode == 0
            files.append(mart.stat().st_ino)
        assert reader.execute(COUNT).fetchall() == [(0,)]
    assert files[0] != files[1] == files[2]
    assert execute(mart, COUNT) == [(2,)]


@pytest.mark.parametrize("opened", [connect, connect_warm])
def test_our_reader_keeps_writers_out_whatever_other_handle_closes(mart, opened):
    ask(mart, COUNT)
    with opened(mart):
        mart.read_bytes()
        assert not can_write(mart)
    assert can_write(mart)


def test_a_reader_waits_for_a_verdict_that_is_being_written(mart):
    is_writing = threading.Event()

    def write():
        with lock(mart, "verdicts.lock"), duckdb.connect(mart) as connection:
            connection.execute("create table mine as select 7")
            is_writing.set()
            time.sleep(0.3)

    (writer := threading.Thread(target=write)).start()
    is_writing.wait()
    assert ask(mart, "from mine") == [(7,)]
    writer.join()


def test_a_warm_connection_sees_every_change_and_hinders_none(mart):
    state = f"select count(*), ({COUNT}), (from mine) from fragments"
    execute(mart, "create table mine as select 1 as n")
    assert ask(mart, state) == [(20, 0, 1)]
    execute(mart, "update mine set n = 2")
    assert ask(mart, state) == [(20, 0, 2)]
    assert can_write(mart, "update mine set n = 3")
    assert ask(mart, state) == [(20, 0, 3)]
    with lock(mart, "lock"):  # As in a build, when only the store takes verdicts.
        add_verdict(mart, "F6", "F7")
        assert ask(mart, state) == [(20, 1, 3)]
    refresh(mart.parent, n_fragments=21)
    assert ask(mart, state) == [(21, 1, 3)]
    killed = f"{WRITE}; import os; os._exit(0)"
    subprocess.run([sys.executable, "-c", killed, mart, "update mine set n = 4"], check=True)
    assert ask(mart, state) == [(21, 1, 4)]
    assert not list(mart.parent.glob("*.opening"))


@pytest.mark.skipif(sys.platform == "win32", reason="There an open file keeps writers out")
def test_the_connection_is_really_kept_but_not_shared(mart):
    with connect_warm(mart) as first, connect_warm(mart) as meanwhile:
        assert meanwhile is not first
    with connect_warm(mart) as later:
        assert later is first


def test_a_warm_connection_leaves_a_writer_in_this_process_its_lock(mart, new_mart):
    other = new_mart("other")
    ask(mart, COUNT)
    with duckdb.connect(mart):
        with pytest.raises(GenizahError, match="open for writing"):
            ask(mart, COUNT)
        assert ask(other, COUNT) == [(0,)]
        assert not can_write(mart)
