"""Pooling verdicts."""

import json
import random
import shutil

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.mart.verdicts import record_verdict, share
from tests.mart.small_mart import add_verdict, execute
from tests.support import cli, rows

HISTORY = "select * exclude (verdict_id) from verdict_history order by all"
NOTES = ["=1+1", "'=1+1", "''-x", "007", "NA", 'a "b",\r\nc;\td', "שלום\u200f ḥ", "_x000D_", ""]
HEADING = "fragment_id_1,fragment_id_2,verdict,who,decided_at,note\n"


def imported(mart, file):
    return json.loads(cli("import", file, "--mart", mart, "--format", "json"))[0]


@pytest.fixture(scope="module")
def colleague(small_folder, tmp_path_factory):
    mart = shutil.copytree(small_folder, tmp_path_factory.mktemp("theirs") / "a") / "mart.duckdb"
    for number, note in enumerate(NOTES):
        record_verdict(mart, "F4", f"F{number + 5}", "unsure", "@0012", note)
    share(mart)
    return mart


@pytest.mark.parametrize("kind", ["csv", "xlsx", "json", "parquet", "sqlite", "duckdb"])
def test_an_import_is_exact_and_repeatable(colleague, new_mart, tmp_path, kind):
    file = {"sqlite": f"{colleague}.sqlite", "duckdb": colleague}.get(kind)
    if not file:
        cli("export", "verdict_history", file := tmp_path / f"v.{kind}", "--mart", colleague)
    mart = new_mart()
    assert imported(mart, file)["new"] == len(NOTES)
    assert imported(mart, f"{colleague}.sqlite")["new"] == 0
    assert execute(mart, HISTORY) == rows(colleague, HISTORY)


def test_marts_that_swap_histories_agree_with_a_model_in_either_order(new_mart):
    rng, marts, held = random.Random(1), [new_mart("a"), new_mart("b")], {}
    for _ in range(24):
        who, other = rng.choice("ABC"), f"F{rng.randint(5, 8)}"
        choices = ["join", "not_join", "unsure"] + ["withdrawn"] * ((other, who) in held)
        held[other, who] = verdict = rng.choice(choices)
        record_verdict(marts[who == "A"], "F4", other, verdict, who)
        held = {key: value for key, value in held.items() if value != "withdrawn"}
    for mine, theirs in marts, marts[::-1]:
        imported(mine, f"{theirs}.sqlite")
    expected = sorted((*key, verdict) for key, verdict in held.items())
    outcome = "select * exclude (verdict_id) from verdicts order by all"
    for mart in marts:
        assert (
            rows(mart, "select fragment_id_2, who, verdict from opinions order by all") == expected
        )
        assert rows(mart, outcome) == rows(marts[0], outcome)


@pytest.mark.parametrize("separator", ";\t")
def test_an_export_saved_again_with_another_separator_is_read(new_mart, tmp_path, separator):
    text = f"{HEADING.upper()}F6,F7,join,A,2020-01-01T00:00Z,\n"
    (file := tmp_path / "theirs.csv").write_text(text.replace(",", separator))
    assert imported(new_mart(), file)["new"] == 1


def test_disagreements_are_reported_and_a_fast_clock_does_not_bind(new_mart, tmp_path, caplog):
    mart, file = new_mart(), tmp_path / "theirs.csv"
    add_verdict(mart, "F6", "F7", "join", "A")
    file.write_text(
        f"{HEADING}F7,F6,not_join,B,2999-01-01T00:00Z,\nF6,X,join,B,2020-01-01T00:00Z,\n"
    )
    assert imported(mart, file) == {"read": 2, "new": 2, "already_here": 0, "disagreements": 2}
    assert "F6 + F7 is disputed" in caplog.text and "F6 + X is not in the mart" in caplog.text
    add_verdict(mart, "F6", "F7", "withdraw", "B")
    assert rows(mart, "select who from opinions where fragment_id_2 = 'F7'") == [("A",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADING}F6,F7,join,A,2020-01-01T00:00Z,\nF6,F8,yes,A,2020-01-01T00:00Z,\n", "row 2"),
        (f"{HEADING}F6,F7,join,A,01/02/2020 10:00,\n", "not a time with its zone"),
        (f"{HEADING}F6,F7,join,A,2020-01-01 10:00,\n", "not a time with its zone"),
        (f"{HEADING}F6,F7,join,,2020-01-01T00:00Z,\n", "who is empty"),
        ("classmark,height\nF6,12\n", "no column fragment_id_1"),
        ("", "cannot be read"),
        (f"{HEADING}F6,F7,join,A,2020-01-01T00:00Z,\n".replace("\n", "\r"), "line ends"),
    ],
)
def test_a_bad_file_imports_nothing(new_mart, tmp_path, text, message):
    mart, file = new_mart(), tmp_path / "theirs.csv"
    file.write_text(text)
    with pytest.raises(GenizahError, match=message):
        imported(mart, file)
    assert rows(mart, HISTORY) == []
