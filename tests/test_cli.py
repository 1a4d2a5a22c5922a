"""What all commands share: settings, output and errors."""

import csv
import io
import json
import subprocess
import sys

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.mart.refresh import ensure_mart
from tests.support import cli, process

AWKWARD = "select '0001234' as id, '=1+1' as note, 'שלום [b]' || chr(27) as text, -1.5 as number"


def test_json_is_exact(synthetic_mart):
    printed = cli("sql", AWKWARD, "--mart", synthetic_mart, "--format", "json")
    assert json.loads(printed) == [
        {"id": "0001234", "note": "=1+1", "text": "שלום [b]\x1b", "number": -1.5}
    ]


def test_csv_keeps_text_from_becoming_a_formula(synthetic_mart):
    printed = cli("sql", AWKWARD, "--mart", synthetic_mart, "--format", "csv")
    assert list(csv.reader(io.StringIO(printed)))[1] == ["0001234", "'=1+1", "שלום [b]\x1b", "-1.5"]


def test_a_table_shows_markup_and_control_codes_as_text(synthetic_mart):
    assert "שלום [b]\\x1b" in cli("sql", AWKWARD, "--mart", synthetic_mart)


def test_a_table_gives_only_the_size_of_a_blob(synthetic_mart):
    printed = cli("sql", "select repeat('a', 5000)::blob as picture", "--mart", synthetic_mart)
    assert printed.splitlines()[-1].strip() == "(5,000 bytes)"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("drop table records", "read-only"),
        ("select nothing from pairs", "nothing"),
        ("", "empty"),
    ],
)
def test_a_bad_query_is_a_message(synthetic_mart, query, cause):
    with pytest.raises(GenizahError, match=cause):
        cli("sql", query, "--mart", synthetic_mart)


@pytest.mark.skipif(sys.platform == "win32", reason="Its arguments are never bytes")
def test_a_note_in_another_encoding_is_not_stored_as_question_marks(tmp_path):
    result = process("note", "T-S 12.1", "caf\udce9", cwd=tmp_path)
    assert result.stderr.startswith("Error: 'caf?' is not UTF-8")


def test_a_missing_mart_says_what_to_run(tmp_path):
    result = process("study", cwd=tmp_path)
    assert result.returncode == 1
    assert "genizah-mart refresh" in result.stderr and "Traceback" not in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", [["study"], ["find"], ["find", "--evaluate"]])
def test_a_mart_without_fragments_cannot_be_analysed(tmp_path, command):
    ensure_mart(tmp_path / "mart.duckdb")
    with pytest.raises(GenizahError, match=r"no pairs|no fragments|too few groups"):
        cli(*command, "--mart", tmp_path / "mart.duckdb")


def test_flags_override_the_settings_file(synthetic_mart, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genizah.toml").write_text("\ufeffmart = 'elsewhere.duckdb'\r\n", "utf-8")
    with pytest.raises(GenizahError, match="elsewhere"):
        cli("sql", "select 1")
    assert "42" in cli("sql", "select 42", "--mart", synthetic_mart)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("derivaton = 'sas'", "Did you mean 'derivation'"),
        ("seed = 'one'", "seed"),
        ("split = 'random'", "split"),
        ("\nmart = data/x", "line 2"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genizah.toml").write_text(text)
    with pytest.raises(GenizahError, match=f"genizah.toml.*{message}"):
        cli("sql", "select 1")


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "genizah_mart", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.split("|")[-1].strip() for line in imports.splitlines()}


def test_quick_commands_load_no_heavy_library(synthetic_mart):
    heavy = {"numba", "sklearn", "polars", "sqlglot", "duckdb"}
    assert imported_by("--help") & {*heavy, "typer"} == {"typer"}
    assert imported_by("status", "--mart", synthetic_mart) & heavy == {"duckdb"}
