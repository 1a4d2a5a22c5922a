import hashlib
import sys

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.mart.console.sandbox import Limits, run_query
from genizah_mart.verdicts.recording import record_verdict


def test_values_arrive_unchanged(small_catalogue):
    query = """select '0001234' as id, 990001746800205171 as id, 1.5 as d, 7 as n, 'שלום' as he,
        0.12345678901234567891 as long, [1, 2] as list, 'abc'::blob as b, null as nothing"""
    assert run_query(small_catalogue, query).columns == {
        "id": ["0001234"],
        "id_": ["990001746800205171"],
        "d": [1.5],
        "n": [7],
        "he": ["שלום"],
        "long": ["0.12345678901234567891"],
        "list": ["[1, 2]"],
        "b": ["(3 bytes)"],
        "nothing": [None],
    }


def test_lists_and_nan_are_shown_as_duckdb_prints_them(small_catalogue):
    query = """select x::double as x, ['a', null] as x, {'b': true} as s, interval 1 month as i
        from (values ('nan'), (null)) t(x)"""
    assert run_query(small_catalogue, query).columns == {
        "x": ["nan", None],
        "x_": ["[a, NULL]"] * 2,
        "s": ["{'b': true}"] * 2,
        "i": ["1 month"] * 2,
    }


def test_verdicts_show_at_once_and_can_be_pivoted(own_catalogue):
    record_verdict(own_catalogue, "T-S Misc.1.1", "T-S Misc.2.1", "unsure", "Ada")
    answer = run_query(own_catalogue, "pivot verdicts on verdict using count(*) group by who")
    assert answer.columns == {"who": ["Ada"], "unsure": [1]}


@pytest.mark.parametrize(
    ("query", "refusal"),
    [
        ("delete from verdict_history", "only reads"),
        ("select 1; drop table joins", "one query"),
        ("load parquet", "only reads"),
        ("set enable_external_access = true", "only reads"),
        ("from read_text('{folder}/private.txt')", "no files"),
        ("from glob('{folder}/*')", "no files"),
        ("with x as (copy (select 1) to '{folder}/mart.duckdb') select 1", "no files"),
        ("explain analyze copy (select 1) to '{folder}/new.csv'", "no files"),
        ("explain analyze delete from joins", "read-only"),
        ("selec 1", "syntax error"),
    ],
)
def test_it_neither_writes_nor_reads_files(own_catalogue, query, refusal):
    folder = own_catalogue.parent
    (folder / "private.txt").write_text("private")

    def files():
        return {path: hashlib.md5(path.read_bytes()).digest() for path in folder.iterdir()}

    before = files()
    with pytest.raises(GenizahError, match=refusal):
        run_query(own_catalogue, query.format(folder=folder))
    assert files() == before


def test_rows_are_limited(small_catalogue):
    answer = run_query(small_catalogue, "from range(1e12::bigint)", Limits(rows=3))
    assert (answer.columns, answer.is_cut) == ({"range": [0, 1, 2]}, True)


def test_time_is_limited(small_catalogue):
    with pytest.raises(GenizahError, match="stopped after 1 s"):
        run_query(small_catalogue, "select sum(range) from range(1e13::bigint)", Limits(seconds=1))


def test_the_size_of_a_result_is_limited(small_catalogue):
    with pytest.raises(GenizahError, match="over 1 MB"):
        run_query(small_catalogue, "select repeat('x', 2000000)", Limits(result_mb=1))


@pytest.mark.skipif(sys.platform != "linux", reason="test_system.py has the limit elsewhere")
def test_memory_is_limited_where_duckdb_does_not_count_it(small_catalogue):
    with pytest.raises(GenizahError, match="1,024 MB of memory"):
        run_query(small_catalogue, "select length(repeat('x', 1500000000 + range)) from range(1)")
