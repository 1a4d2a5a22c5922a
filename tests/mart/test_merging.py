"""Several sources in one mart, through `genizah_mart.open`."""

import json
import shutil

import polars as pl
import pytest

import genizah_mart
from genizah_mart.errors import GenizahError
from tests.sources.tei_records import record, write_records
from tests.support import cli, image, write_fgp

LEAVES = """Mark,Join,Size,Layout,About,Stuff,Tongue,When,Text
T-S 12.1,,24 X 15.05 cm,Columns: 2; lines: 12,A deed.,Parchment,heb,12th century,"שלום
עולם"
ENA 7.1,1,180 x 120 mm,,A poem. Joins with T-S 12.4.,,,,
ENA 7.2,1,18 x 12.5 cm,,,,,,
ENA 7.3,,large,,Nobody has measured this.,,,,
"""
SETTINGS = """mart = "mart.duckdb"
[[sources]]
kind = "tei"
path = "cambridge"
credit = "A library"
[[sources]]
kind = "tei"
path = "visitor"
[[sources]]
name = "mine"
kind = "table"
path = "leaves.csv"
[sources.columns]
classmark = "Mark"
join_id = "Join"
dimensions = "Size"
layout = "Layout"
description = "About"
material = "Stuff"
language = "Tongue"
date = "When"
transcription = "Text"
[[sources]]
kind = "table"
path = "more.csv"
unit = "mm"
columns = {classmark = "Mark", join_id = "Join", height = "Height"}
[[sources]]
kind = "fgp"
path = "IMAGES.TXT"
joins = "JOINS.TXT"
classmarks = "classmarks.csv"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("merged")
    own = [record(f"T-S 12.{n}", summary=f"Letter {n}.") for n in range(1, 30)]
    own += [record("T-S 13J35.3", notes=["Belongs with AIU VII.A.23."])]
    own += [record("T-S 12.30", height="", width="", layout="", notes=["Joins with T-S 12.29."])]
    write_records(folder / "cambridge", own)
    visitor = [record(f"ENA 9.{n}") for n in range(3)] + [record("T-S 12.2", height="30")]
    write_records(folder / "visitor", visitor)
    (folder / "leaves.csv").write_text(LEAVES, "utf-8")
    (folder / "more.csv").write_text("Mark,Join,Height\nENA 8.1,1,100\nENA 8.2,1,101\n")
    write_fgp(folder, [image("0071", 1), image("0072", 2)], {1: ["0071", "0072"]})
    (folder / "classmarks.csv").write_text("INV_ID,Shelfmark\n0071,ts 12.7\n")
    (folder / "genizah.toml").write_text(SETTINGS)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        genizah_mart.open().refresh()
    return folder


@pytest.fixture
def mart(folder):
    return genizah_mart.open(folder / "mart.duckdb")


def test_each_field_is_from_the_first_source_that_gives_it(mart):
    query = "select height_cm, description, material, n_columns, year_from, title from fragments"
    assert mart.sql(f"{query} where fragment_id = ?", ["T-S 12.1"]).row(0) == (
        *(24, "A deed.", "vellum", 2, 1100, "Letter"),
    )
    heights = "select height_cm from fragments where fragment_id in ('T-S 12.2', 'T-S 12.7')"
    assert mart.sql(heights)["height_cm"].to_list() == [20, 20.32]


def test_disagreements_stay_visible(mart):
    assert mart.show("ts 12.1")["conflicts"].rows() == [
        ("height_cm", "24.0", "mine", "20.0", "cambridge"),
        ("material", "vellum", "mine", "paper", "cambridge"),
        ("n_columns", "2", "mine", "1", "cambridge"),
    ]
    assert mart.show("T-S 12.2")["records"]["source"].to_list() == ["cambridge", "visitor"]


def test_joins_cross_sources_and_equal_join_ids_stay_apart(mart):
    assert mart.sql("select fragment_id_1, fragment_id_2 from joined_pairs").rows() == [
        ("0072", "T-S 12.7"),
        ("AIU VII.A.23", "T-S 13J35.3"),
        ("ENA 7.1", "ENA 7.2"),
        ("ENA 7.1", "T-S 12.4"),
        ("ENA 8.1", "ENA 8.2"),
        ("T-S 12.29", "T-S 12.30"),
    ]


def test_unmeasured_fragments_are_in_no_pair(mart):
    paired = set(mart.sql("select unnest([fragment_id_1, fragment_id_2]) from pairs").to_series())
    assert "ENA 7.1" in paired and not paired & {"T-S 12.30", "ENA 7.3", "AIU VII.A.23"}


def test_sources_are_counted_and_credited(mart):
    assert mart.sql(
        "select name, kind, rows_read, rows_used, rows_refused from sources"
    ).rows() == [
        ("cambridge", "tei", 31, 31, 0),
        ("visitor", "tei", 4, 4, 0),
        ("mine", "table", 4, 4, 0),
        ("more", "table", 2, 2, 0),
        ("fgp", "fgp", 2, 2, 0),
    ]
    assert mart.show("T-S 12.5")["records"]["credit"].to_list() == ["A library"]


def test_show_names_a_partner_that_no_source_describes(mart):
    printed = cli("show", "TS 13 J 35, f. 3", "--mart", mart.path)
    assert "AIU VII.A.23  AIU" in printed and "Belongs with AIU VII.A.23." in printed
    shown = json.loads(cli("show", "0071", "--mart", mart.path, "--format", "json"))
    assert shown["fragment"][0]["fragment_id"] == "T-S 12.7"
    assert mart.show("T-S 12.1")["transcriptions"]["text"].to_list() == ["שלום\nעולם"]


def test_a_verdict_takes_an_undescribed_partner_out_of_the_known_ones(folder, tmp_path):
    mart = genizah_mart.open(shutil.copytree(folder, tmp_path / "copy") / "mart.duckdb")
    stored = mart.verdict("aiu vii a 23", "T-S 13J35.3", "not-join", who="A", note="Two hands")
    assert isinstance(stored, pl.DataFrame) and stored["verdict"].to_list() == ["not_join"]
    shown = mart.show("T-S 13J35.3")
    assert shown["partners"].is_empty() and shown["opinions"]["note"].to_list() == ["Two hands"]


def test_verdicts_follow_their_fragments_as_the_mapping_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = [f"{n},{9 - n},ENA 7.{n},{10 + n}" for n in range(1, 9)]
    (tmp_path / "t.csv").write_text("\n".join(["Id,Other,Mark,Height", *lines]))
    mart = genizah_mart.open("mart.duckdb")
    for ids, expected in [
        ({"fragment_id": "Id"}, ("1", "2")),
        ({}, ("ENA 7.1", "ENA 7.2")),
        ({"fragment_id": "Other"}, ("7", "8")),
    ]:
        columns = ids | {"classmark": "Mark", "height": "Height"}
        mart.refresh(table="t.csv", unit="cm", columns=columns)
        if expected == ("1", "2"):
            mart.verdict("1", "2", "join")
        assert mart.sql("select fragment_id_1, fragment_id_2 from verdicts").rows() == [expected]
    assert mart.sql("select fragment_id_1, fragment_id_2 from joined_pairs").rows() == [expected]


def test_repeated_flags_add_up(folder, tmp_path):
    flags = ["--tei", folder / "cambridge", "--tei", folder / "visitor"]
    cli("refresh", *flags, "--mart", tmp_path / "m.duckdb")
    assert genizah_mart.open(tmp_path / "m.duckdb").contents()["fragments"].to_list() == [35]
    with pytest.raises(GenizahError, match="named twice"):
        cli("refresh", *flags, *flags[:2], "--mart", tmp_path / "m.duckdb")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[sources]\nkind = 'tei'", "two brackets"),
        ("[[sources]]\nkind = 'xml'\npath = 'x'", "Use one of: tei"),
        ("[[sources]]\nkind = 'tei'\npth = 'x'", "source 1: 'pth'.*Did you mean 'path'"),
        ("[[sources]]\nkind = 'tei'", "path"),
    ],
)
def test_a_bad_source_is_named(tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genizah.toml").write_text(text)
    with pytest.raises(GenizahError, match=message):
        cli("refresh")
