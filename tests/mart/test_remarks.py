"""Notes, lists and corrections, and the accepted joins that are handed on."""

import csv
import json
import random
import re
import shutil
import threading
from pathlib import Path

import lxml.html
import pytest

import genizah_mart
from genizah_mart.errors import GenizahError
from genizah_mart.mart.graph.models import load_models
from genizah_mart.mart.storage import remarks
from genizah_mart.mart.storage.publish import locked
from genizah_mart.verdicts.recording import record_verdict
from genizah_mart.verdicts.remarking import record_correction, record_note, withdraw_correction
from genizah_mart.verdicts.sharing import share
from tests.mart.small_mart import execute
from tests.sources.tei_records import record, write_records
from tests.sources.test_pgp import write as write_pgp
from tests.support import cli, rows

A, B, C, AS_TYPED = "T-S 12.1", "T-S 12.2", "T-S 12.3", "My box 1"
HOSTILE = '=1+1 <script>alert(1)</script> "שלום",\r\nb'
# Each field as a table's cell, whose row is the reference for the same values as corrections.
CELLS = {
    "date": "430 AH",
    "dimensions": "185 x 123 mm",
    "layout": "Columns: 2; lines: 17-20",
    "bifolio": "yes",
    "material": "Parchment",
    "language": "jrb|heb",
    "title": "Deed of sale; witnesses",
    "description": "A house in Qayrawān.",
    "scribes": "Ḥalfon | Hillel",
    "place": "Fustat",
}
HISTORY = "select * exclude (verdict_id) from verdict_history order by all"
HEADING = "fragment_id_1,fragment_id_2,verdict,who,decided_at,note,list_name,field,value\n"


def refresh(folder, own_id=1):
    with (folder / "own.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "mark", *CELLS], [own_id, AS_TYPED, *CELLS.values()]])
    columns = {"fragment_id": "id", "classmark": "mark"} | {name: name for name in CELLS}
    mart = genizah_mart.open(folder / "mart.duckdb")
    sources = [
        {"kind": "tei", "path": folder / "tei", "credit": "A library"},
        {"kind": "pgp", "path": folder / "documents.csv"},
        {"kind": "table", "path": folder / "own.csv", "columns": columns},
    ]
    mart.refresh(sources=sources)
    return mart


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("remarks")
    records = [record(f"T-S NS {n}.1", height=f"{10 + n}", summary=f"Text {n}.") for n in range(30)]
    records += [
        record(A, summary="Zanzibar saffron.", layout="12 lines (recto), 9 lines (verso)"),
        record(B, summary="Zanzibar saffron, by weight.", notes=[f"Joins with {C}."]),
        record(C, summary="Cloves."),
    ]
    write_records(folder / "tei", records)
    document = {"pgpid": 9104, "url": "https://example.org/documents/9104/", "shelfmark": A}
    document |= {"description": "Saffron.", "doc_date_standard": "1210"}
    write_pgp(folder / "documents.csv", [document])
    refresh(folder).find()
    return folder


@pytest.fixture
def copy(original, tmp_path):
    return lambda name: genizah_mart.open(
        shutil.copytree(original, tmp_path / name) / "mart.duckdb"
    )


@pytest.fixture
def mart(copy):
    return copy("mine")


@pytest.fixture(scope="module")
def refreshed(original, tmp_path_factory):
    """Written in, and then refreshed without its store and with another id in the table."""
    folder = shutil.copytree(original, tmp_path_factory.mktemp("refreshed") / "mine")
    path = folder / "mart.duckdb"
    record_note(path, AS_TYPED, "Rubricated.", "Red", "Ada")
    record_correction(path, AS_TYPED, "date", "1120", "", "Ada")
    record_verdict(path, A, B, "join", "Ada", "The tear fits.", relation="sheet")
    record_verdict(path, B, C, "join", "Ben")
    for who, decision in ("Ada", "join"), ("Ben", "not-join"):
        record_verdict(path, "T-S NS 1.1", "T-S NS 2.1", decision, who)
    share(path)
    Path(f"{path}.sqlite").unlink()
    return refresh(folder, own_id=2)


def found(mart, words="", **filters):
    hits = mart.search(words, **filters)
    return sorted(
        [*hits["fragment_id"], *(id_ for ids in hits["other_fragment_ids"] for id_ in ids)]
    )


def years(mart, id_=A):
    return rows(mart.path, "select year_from, year_to from fragments where fragment_id = ?", [id_])


def test_a_correction_is_read_as_a_tables_cell_and_nothing_else_changes(mart):
    for field, cell in CELLS.items():
        record_correction(mart.path, "ts 12.1", field, cell, "", "Ada")
    columns = (
        "height_cm, width_cm, leaf_width_cm, is_bifolio, n_lines, n_lines_recto, n_columns, "
        "layout_text, material, support_text, language, main_language, title, subject, genre, "
        "description, scribes, place, date_text, year_from, year_to"
    )
    assert rows(mart.path, f"select {columns} from fragments where fragment_id = '{A}'") == rows(
        mart.path, f"select {columns} from fragments where fragment_id = '1'"
    )
    differing = "select fragment_id from (from fragments except from source_fragments)"
    assert rows(mart.path, differing) == [(A,)]


def test_a_correction_counts_at_once_everywhere_until_it_is_withdrawn(mart):
    def weight():
        return mart.evidence(A, B)["contribution"].sum()

    def listed():
        return mart.find(B).filter(candidate_id=A)["weight"].item()

    before, inode = (weight(), listed()), mart.path.stat().st_ino
    stored = mart.correct(A, "date", "1120-25", who="Ada", note="The verso has the year.")
    cli("correct", A, "material", "vellum", "--who", "Ada", "--mart", mart.path)

    assert "1210" in stored["source_value"] and mart.path.stat().st_ino == inode
    plain = f"select year_from, year_to, material from fragments where fragment_id = '{A}'"
    assert execute(mart.path, plain) == [(1120, 1125, "vellum")]
    assert found(mart, years=1122) == [A] and found(mart, years=1210) == []
    assert A in found(mart, material="vellum") and A not in found(mart, material="paper")
    assert execute(mart.path, "select fragment_id from search('', year_from := 1100)") == [(A,)]
    assert weight() < before[0] and listed() < before[1]
    shown = cli("show", A, "--mart", mart.path)
    assert "1120-25\nsource value   1210" in shown and "Corrected by Ada" in shown

    for field in "date", "material":
        cli("correct", A, field, "--withdraw", "--who", "ada", "--mart", mart.path)
    assert execute(mart.path, plain) == [(1210, 1210, "paper")] and found(mart, years=1210) == [A]
    assert (weight(), listed()) == before


def test_the_finder_reads_a_corrected_scribe_in_any_spelling(mart):
    def words():
        return " ".join(mart.evidence(A, C)["words"].drop_nulls())

    assert "Zakkay" not in words()
    mart.correct(A, "scribes", "Yefet b. Zakkay")
    mart.correct(C, "scribes", "Japheth ben Zakkai")
    assert "Zakkay" in words()


def test_a_fragments_people_are_the_corrected_ones(mart):
    assert mart.fragment(AS_TYPED).people.rows() == [("Hillel", "scribe"), ("Ḥalfon", "scribe")]
    record_correction(mart.path, AS_TYPED, "scribes", "Yefet; Hillel", "", "Ada")
    assert mart.fragment(AS_TYPED).people.rows() == [("Hillel", "scribe"), ("Yefet", "scribe")]


def test_unknown_removes_a_scribe_or_a_place_until_it_is_withdrawn(mart):
    def said():
        view, hits = mart.fragment(AS_TYPED), mart.search("house")
        return [
            *view.description["scribes", "place"].row(0),
            view.people.height,
            hits["place"].item(),
            found(mart, person="Hillel", role="scribe"),
            found(mart, place="Fustat"),
            "scribes" in " ".join(mart.evidence(AS_TYPED, C)["words"].drop_nulls()),
        ]

    mart.correct(C, "scribes", "Hillel")
    before = ["Ḥalfon; Hillel", "Fustat", 2, "Fustat", ["1", C], ["1"], True]
    assert said() == before
    for field in "scribes", "place":
        mart.correct(AS_TYPED, field, "Unknown")
    assert said() == [None, None, 0, None, [C], [], False]
    assert found(mart, person="unknown", role="scribe") == found(mart, place="unknown") == []
    for field in "scribes", "place":
        mart.withdraw_correction(AS_TYPED, field)
    assert said() == before


def test_a_run_of_the_finder_is_due_after_a_correction_but_not_after_a_note(mart):
    state = "select run_id, is_stale from latest_runs where kind = 'find'"
    mart.note(A, "Seen.")
    assert rows(mart.path, state) == [(1, False)]
    mart.correct(A, "top_margin", "25 mm")
    mart.correct(A, "description", "Text 7.")
    assert rows(mart.path, state) == [(1, True)]
    mart.find()
    assert rows(mart.path, state) == [(2, False)]
    assert mart.stored_candidates(["T-S NS 7.1"])["candidate_id"].to_list().count(A) == 1
    assert "described alike" in mart.evidence(A, "T-S NS 7.1")["words"]


def test_the_latest_standing_correction_counts_in_every_mart(copy):
    marts, draw, held = [copy("a"), copy("b")], random.Random(1), {}
    for number in range(10, 18):
        who, field = key = draw.choice("AB"), draw.choice(["height", "dimensions"])
        if held.pop(key, None) and draw.random() < 0.5:
            withdraw_correction(marts[who == "A"].path, A, field, who)
        else:
            value = f"{number}" + " x 5" * (field == "dimensions")
            record_correction(marts[who == "A"].path, A, field, value, "", who)
            held[key] = number
    for mine, theirs in marts, marts[::-1]:
        mine.import_verdicts(f"{theirs.path}.sqlite")
    for each in marts:
        height = f"select height_cm from fragments where fragment_id = '{A}'"
        assert execute(each.path, height) == [(max(held.values()),)]
        assert set(execute(each.path, "select who, field from fragment_corrections")) == {*held}


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("date", "last Tuesday", "gives no year"),
        ("date", "?", "says nothing"),
        ("place", "n/a", "or `unknown`"),
        ("height", "18 x 12", "not one length"),
        ("height", "-3", "not one length"),
        ("height", "182", "Add its unit"),
        ("dimensions", "185 x 123", "Add its unit"),
        ("n_lines", "2 columns", "no count of lines"),
        ("material", "granite", "none that is known"),
        ("bifolio", "perhaps", "neither yes nor no"),
        ("completeness", "50", "no share"),
        ("scribe", "Ḥalfon", "Did you mean scribes"),
        ("classmark", B, "no field that can be corrected"),
        ("title", "x" * 20_001, "Shorten it"),
    ],
)
def test_a_bad_correction_is_refused_with_the_reason(original, field, value, message):
    with pytest.raises(GenizahError, match=message):
        genizah_mart.open(original / "mart.duckdb").correct(A, field, value)


def test_notes_are_searched_and_lists_are_filters(mart):
    cli("note", "ts 12.3", "In Saʿadya's hand; ליעקב", "--list", "To see", "--mart", mart.path)
    mart.note(B, list="to  SEE", who="Ben")
    mart.note(B, "Stained at the foot.", who="Ben")

    assert (
        found(mart, "Saadia") == found(mart, "יעקב cloves") == found(mart, '"saadia hand"') == [C]
    )
    assert found(mart, "Zanzibar -stain*") == [A]
    hit = mart.search("foot").row(0, named=True)
    assert (hit["source"], hit["found_in"]) == ("Ben", "note") and "«foot»" in hit["snippet"]
    assert found(mart, list="TO SEE") == [B, C] and found(mart, "Zanzibar", list="to see") == [B]
    assert execute(mart.path, "from list_members order by all") == [("To see", B), ("To see", C)]
    plain = "select fragment_id from search('stained', list := 'To see')"
    assert execute(mart.path, plain) == [(B,)]
    with pytest.raises(GenizahError, match=r"no known list\. The mart has: To see"):
        mart.search(list="Seen")

    with pytest.raises(GenizahError, match="several such notes"):
        mart.withdraw_note(B, who="Ben")
    with pytest.raises(GenizahError, match="stands from Ben"):
        mart.withdraw_note(B, "stained", who="Ada")
    cli("note", B, "stained", "--withdraw", "--who", "Ben", "--mart", mart.path)
    mart.withdraw_note(C, list="to see")
    assert found(mart, "stained OR Saadia") == [] and found(mart, list="to see") == [B]
    assert len(execute(mart.path, HISTORY)) == 5


def test_a_withdrawal_that_names_nothing_takes_a_fragment_off_no_two_lists(mart):
    for name in "Red", "Blue":
        record_note(mart.path, A, "", name, "Ada")
    with pytest.raises(GenizahError, match="“on Red”, “on Blue”"):
        mart.withdraw_note(A, who="Ada")


def test_a_fragment_that_has_only_a_number_is_found_by_its_note(new_mart):
    mart = genizah_mart.open(new_mart())
    mart.note("F6", "Rubricated.", list="Red")
    assert found(mart, "rubricated") == found(mart, list="red") == ["F6"]


def test_remarks_count_while_another_process_is_writing(mart):
    def write():
        mart.correct(A, "date", "undated")
        mart.note(A, "Palimpsest.")

    assert found(mart, years=1210) == [A]
    with locked(mart.path):
        (thread := threading.Thread(target=write)).start()
        thread.join()
        assert found(mart, years=1210) == [] and found(mart, "palimpsest") == [A]
        assert years(mart) == [(None, None)]
    assert execute(mart.path, "select fragment_id from search('palimpsest')") == [(A,)]


def test_remarks_survive_a_new_id_a_refresh_a_restore_and_a_lost_store(refreshed, tmp_path):
    mart = genizah_mart.open(shutil.copytree(refreshed.path.parent, tmp_path / "a") / "mart.duckdb")
    assert years(mart, "2") == [(1120, 1120)] and found(mart, "rubricated", list="Red") == ["2"]

    mart.correct(AS_TYPED, "date", "1130")
    cli("restore", "--mart", mart.path)
    assert years(mart, "1") == [(1130, 1130)]
    assert execute(mart.path, "from list_members") == [("Red", "1")]


def test_remarks_pool_through_any_export(copy, tmp_path):
    theirs, mine = copy("theirs"), copy("mine")
    theirs.note(A, HOSTILE, list="007", who="Ben")
    theirs.note(B, "A slip.", who="Ben")
    theirs.withdraw_note(B, who="Ben")
    theirs.correct(A, "date", "1130", who="Ben")
    mine.correct(A, "date", "1120", who="Ada")
    notices = []
    for kind in "csv", "xlsx":
        theirs.export("verdict_history", file := tmp_path / f"history.{kind}")
        counts = mine.import_verdicts(file, warn=notices.append)
        assert counts.row(0) == ((4, 4, 0, 1) if kind == "csv" else (4, 0, 4, 0))
    assert notices == [
        f'{A}: the date is "1120" by Ada, but "1130" by Ben. The first is the later, and counts.'
    ]
    assert {*execute(theirs.path, HISTORY)} < {*execute(mine.path, HISTORY)}
    assert execute(mine.path, "select note, list from fragment_notes") == [(HOSTILE, "007")]

    page = lxml.html.fromstring(mine.dossier_html([A]))
    text = " ".join(page.text_content().split())
    assert "Date 1120 The sources have: 1210" in text and "overruled by a later one 1130" in text
    assert "<script>alert(1)</script>" in text and page.xpath("//script") == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (",correction,A,2020-01-01T00:00Z,,,date,soon", "line 2: The date 'soon' gives no year"),
        (",correction,A,2020-01-01T00:00Z,,,,1120", "field is empty"),
        (",note,A,2020-01-01T00:00Z,,,,", "note is empty"),
        (",join,A,2020-01-01T00:00Z,,,,", "fragment_id_2 is empty"),
        (f"{B},note,A,2020-01-01T00:00Z,Seen,,,", "is on one fragment"),
    ],
)
def test_a_bad_remark_in_a_file_imports_nothing(original, tmp_path, line, message):
    (file := tmp_path / "theirs.csv").write_text(f"{HEADING}{A},{line}\n")
    with pytest.raises(GenizahError, match=message):
        genizah_mart.open(original / "mart.duckdb").import_verdicts(file)


def test_accepted_joins_are_handed_on_as_verdicts_and_not_as_known(refreshed, tmp_path):
    mart = refreshed  # Which has taken the verdicts into the known groups.
    cli("export", "accepted_joins", file := tmp_path / "joins.json", "--mart", mart.path)
    new, old = json.loads(file.read_text())
    expected = {"classmark_1": A, "classmark_2": B, "relation": "sheet", "who": "Ada"}
    expected |= {"note": "The tear fits.", "is_new": True, "pgpids_1": "9104", "pgpids_2": None}
    assert expected.items() <= new.items() and "/documents/9104" in new["pgp_urls_1"]
    assert "zanzibar" in new["evidence"].lower() and new["decided_at"].startswith("2")
    assert not old["is_new"] and f"Joins with {C}" in old["sources_say"]

    page = mart.dossier_html([A, B, C])
    said = re.findall("(?i)known to join|rests on a verdict", page)
    assert said == ["rests on a verdict", "rests on a verdict", "known to join"]
    ((day,),) = rows(mart.path, "select refreshed_at::date from mart_info")
    shown = cli("show", A, "--mart", mart.path)
    assert "Joined by a verdict" in shown and "Known partners" not in shown
    for text in shown, page:
        assert "PGPID 9104" in text and f"Genizah Mart, data as of {day}." in text


def test_no_table_of_a_refresh_holds_a_correction_that_could_be_withdrawn():
    """Only those that are filled again with each remark may read the corrected fragments."""
    following = {"resolved_remarks"}
    for name, model in load_models().items():
        if model.reads & following:
            following.add(name)
    assert {name for name in following if load_models()[name].kind == "table"} == {*remarks.TABLES}
