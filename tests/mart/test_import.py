"""Pooling verdicts."""

import contextlib
import json
import random
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.verdicts.recording import record_verdict
from genizah_mart.verdicts.sharing import share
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
        relation = {0: "sheet", 1: "codex"}.get(number)
        verdict = "join" if relation else "unsure"
        record_verdict(mart, "F4", f"F{number + 5}", verdict, "@0012", note, relation=relation)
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
    assert execute(mart, "select count(relation) from verdicts") == [(2,)]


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
        (f"{HEADING}F6,F7,join,A,2020-01-01T00:00Z,\nF6,F8,yes,A,2020-01-01T00:00Z,\n", "line 3"),
        (f"{HEADING}F6,F7,join,A,01/02/2020 10:00,\n", "not a time with its zone"),
        (f"{HEADING}F6,F7,join,A,2020-01-01 10:00,\n", "not a time with its zone"),
        (f"{HEADING}F6,F7,join,,2020-01-01T00:00Z,\n", "who is empty"),
        (f"relation,{HEADING}leaf,F6,F7,join,A,2020-01-01T00:00Z,\n", "line 2: 'leaf' is no kind"),
        ("classmark,height\nF6,12\n", "no column fragment_id_1"),
        ("", "is empty"),
    ],
)
def test_a_bad_file_imports_nothing(new_mart, tmp_path, text, message):
    mart, file = new_mart(), tmp_path / "theirs.csv"
    file.write_text(text)
    with pytest.raises(GenizahError, match=message):
        imported(mart, file)
    assert rows(mart, HISTORY) == []


def opinions(mart):
    return rows(
        mart, "select fragment_id_1, fragment_id_2, who, verdict from opinions order by all"
    )


def exported(mart, columns="*"):
    file = mart.parent / "verdicts.csv"
    cli("export", f"select {columns} from verdict_history", file, "--overwrite", "--mart", mart)
    return file


@pytest.mark.parametrize(
    ("encoding", "separator", "who"),
    [("cp1252", ",", "Renée Müller"), ("cp1252", ";", "Renée Müller"), ("utf-16", "\t", "רחל")],
)
def test_what_excel_saves_is_read_in_any_wording(new_mart, tmp_path, encoding, separator, who):
    words = ["not-join", "Not a join", "NOT_JOIN ", "not join"]
    lines = [f"F4,F{n},{word},{who},2020-01-01T00:00Z,\n" for n, word in enumerate(words, 5)]
    text = f"Our verdicts\n\n{HEADING}{''.join(lines)},,,,,\n".replace(",", separator)
    (file := tmp_path / "theirs.txt").write_text(text, encoding, newline="\r\n")
    imported(mart := new_mart(), file)
    assert opinions(mart) == [("F4", f"F{n}", who, "not_join") for n in range(5, 9)]


def test_a_note_whose_line_ends_were_rewritten_is_not_a_new_decision(colleague, new_mart):
    mart = new_mart()
    imported(mart, f"{colleague}.sqlite")
    file = exported(mart)
    file.write_text(file.read_text("utf-8-sig"), "utf-16", newline="\r\n")
    assert imported(mart, file)["new"] == 0


def test_each_withdraws_their_own_in_an_export_of_chosen_columns(new_mart, caplog):
    theirs, mart = new_mart("theirs"), new_mart()
    for who, verdict in ("A", "join"), ("B", "unsure"), ("B", "withdraw"):
        add_verdict(theirs, "F6", "F7", verdict, who)
    file = exported(theirs, HEADING.strip())
    file.write_text("".join(line for line in file.open() if "unsure" not in line))
    imported(mart, file)
    assert opinions(mart) == [("F6", "F7", "A", "join")]
    assert "B withdraws a verdict, but has none here" in caplog.text


@pytest.mark.parametrize("kind", ["csv", "sqlite"])
def test_two_people_with_one_login_stay_two(new_mart, monkeypatch, kind):
    def swap():
        for one, other in (mine, theirs), (theirs, mine):
            counts = imported(one, exported(other) if kind == "csv" else f"{other}.sqlite")
        return counts

    monkeypatch.setenv("LOGNAME", "admin")
    mine, theirs = new_mart("mine"), new_mart("theirs")
    cli("verdict", "F6", "F7", "join", "--mart", mine)
    cli("verdict", "F6", "F7", "not-join", "--mart", theirs)
    assert swap()["disagreements"] == 1
    for mart, own in (mine, "join"), (theirs, "not_join"):
        assert rows(mart, "select is_disputed from verdicts") == [(True,)]
        assert rows(mart, "select verdict from opinions where who = 'admin'") == [(own,)]

    third = new_mart("third")
    for mart in mine, theirs:
        imported(third, f"{mart}.sqlite")
    assert rows(third, "select is_disputed from verdicts") == [(True,)]

    # Each stays one person too, even after moving the folder.
    theirs = theirs.parent.rename(theirs.parent.with_name("moved")) / theirs.name
    cli("verdict", "F6", "F7", "withdraw", "--mart", theirs)
    swap()
    for mart in mine, theirs:
        assert rows(mart, "select verdict from opinions") == [("join",)]


def test_a_login_in_an_older_export_is_not_me_unless_it_is_my_name(new_mart, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGNAME", "admin")
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "theirs.csv").write_text(f"{HEADING}F6,F7,join,Admin,2020-01-01T00:00Z,\n")
    imported(mart := new_mart(), file)
    assert opinions(mart) == [("F6", "F7", "Admin (imported)", "join")]
    add_verdict(mart, "F6", "F7", "withdraw", "Admin (imported)")
    assert opinions(mart) == []

    (tmp_path / "genizah.toml").write_text("who = 'admin'")
    imported(mart := new_mart("named"), file)
    assert opinions(mart) == [("F6", "F7", "Admin", "join")]


def test_an_opinion_that_changes_is_named_and_a_fast_clock_cannot_change_it(new_mart, caplog):
    desk, laptop = new_mart("desk"), new_mart("laptop")
    for other in "F7", "F8":
        add_verdict(desk, "F6", other, "join", "A")
    add_verdict(laptop, "F6", "F7", "not_join", "A")
    file, ahead = exported(laptop, HEADING.strip()), datetime.now(UTC) + timedelta(hours=10)
    with file.open("a") as more:
        more.write(f"F6,F8,not_join,A,{ahead.isoformat()},\nF6,F9,join,A,{ahead.isoformat()},\n")

    assert imported(desk, file) == {"read": 3, "new": 2, "already_here": 0, "disagreements": 2}

    assert [row[3] for row in opinions(desk)] == ["not_join", "join", "join"]
    changed, left_out, clock = caplog.messages[-3:]
    assert 'F6 + F7: A said "join" here' in changed and "The file's stands" in changed
    assert left_out.startswith("F6 + F8") and "in the future, so it is left out" in left_out
    assert "decisions by A that are dated in the future" in clock


def test_a_colleague_may_change_their_mind_whatever_their_clock(new_mart, tmp_path):
    mart, file, lines = new_mart(), tmp_path / "theirs.csv", HEADING
    for year, verdict in (2998, "join"), (2999, "not_join"):
        file.write_text(lines := f"{lines}F6,F7,{verdict},B,{year}-01-01T00:00Z,\n")
        assert imported(mart, file)["disagreements"] == 0
        assert opinions(mart) == [("F6", "F7", "B", verdict)]


def numbered_mart(folder, classmarks):
    """A mart whose ids are its table's row numbers."""
    folder.mkdir(exist_ok=True)
    lines = [f"{n},{mark},{10 + n},9\n" for n, mark in enumerate(classmarks, 1)]
    (folder / "table.csv").write_text("Row,Shelfmark,Height,Width\n" + "".join(lines))
    (folder / "genizah.toml").write_text(
        "table = 'table.csv'\nunit = 'cm'\n[columns]\nfragment_id = 'Row'\n"
        "classmark = 'Shelfmark'\nheight = 'Height'\nwidth = 'Width'\n"
    )
    with contextlib.chdir(folder):
        cli("refresh", "--mart", "mart.duckdb")
    return folder / "mart.duckdb"


def test_classmarks_decide_and_not_a_tables_own_ids(tmp_path, caplog):
    theirs = numbered_mart(tmp_path / "theirs", ["ENA 7.1", "ENA 7.2", "ENA 7.3", "ENA 7.4"])
    mine = numbered_mart(tmp_path / "mine", ["T-S 12.1", "", "ENA 7.4", "ENA 7.3"])
    add_verdict(theirs, "1", "2", "join", "B")
    add_verdict(theirs, "3", "4", "join", "B")
    add_verdict(mine, "1", "2", "unsure", "B")

    imported(mine, exported(theirs))

    assert "ENA 7.1 + ENA 7.2 is not in the mart" in caplog.text
    expected = [("1", "2", "B", "unsure"), ("3", "4", "B", "join")]
    assert opinions(mine) == [*expected, ("ENA 7.1", "ENA 7.2", "B", "join")]
    numbered_mart(tmp_path / "mine", ["T-S 12.1", "", "ENA 7.2", "ENA 7.3", "ENA 7.1"])
    assert rows(mine, "select fragment_id_1, fragment_id_2 from joined_pairs") == [("3", "5")]

    add_verdict(theirs, "1", "3", "join", "B")
    imported(mine, exported(theirs, HEADING.strip()))
    assert "own ids, with no classmark" in caplog.text and "1, which is T-S 12.1" in caplog.text


def test_ids_of_fgp_count_in_a_mart_without_their_classmarks(new_mart, tmp_path):
    heading = HEADING.replace("note", "classmark_1,classmark_2")
    (file := tmp_path / "v.csv").write_text(f"{heading}F6,F7,join,A,2020-01-01T00Z,ENA 1,ENA 2\n")
    imported(mart := new_mart(), file)
    assert opinions(mart) == [("F6", "F7", "A", "join")]


def test_a_colleagues_mart_is_checked_like_any_other_file(new_mart):
    theirs, mart = new_mart("theirs"), new_mart()
    execute(
        theirs,
        "insert into verdict_history (fragment_id_1, fragment_id_2, verdict, who, note)"
        " values ('F6', 'F7', 'join', 'A', repeat('x', 20001))",
    )
    with pytest.raises(GenizahError, match="row 1: a cell is over 20,000"):
        imported(mart, theirs)


def test_the_keys_of_json_may_be_in_any_case(new_mart, tmp_path):
    values = "F6", "F7", "join", "A", "2020-01-01T00:00Z", None
    row = dict(zip(HEADING.upper().strip().split(","), values, strict=True))
    (file := tmp_path / "theirs.json").write_text(json.dumps([row]))
    assert imported(new_mart(), file)["new"] == 1
