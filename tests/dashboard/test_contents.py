"""The pages on the mart itself say what they leave out, and where things come from."""

import re

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.mart.graph.descriptions import column_descriptions
from genizah_mart.mart.graph.lineage import ROWS, origins
from genizah_mart.mart.storage.publish import editing
from genizah_mart.verdicts.recording import record_verdict
from genizah_mart.web import data
from tests.dashboard.driving import MARKUP, open_page, table, texts
from tests.sources.tei_records import record, write_records
from tests.support import cli, copy_mart, image, rows, write_fgp


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """A join of three with four statements, refreshed again with a new height and no title."""
    folder = tmp_path_factory.mktemp("edited")
    said = ["Belongs with T-S 12.2.", f"Belongs with T-S 12.3 {MARKUP}"]
    others = [
        record("T-S 12.2", notes=["Joins T-S 12.1."], height="20.5", layout="various lines"),
        record("T-S 12.3", notes=["Possibly belongs with T-S 12.4."], height="21"),
        *(record(f"T-S 12.{n}") for n in range(5, 60)),
        record("T-S 12.1", notes=said),
    ]
    for name, changes in ("old", {}), ("new", {"height": "22.5", "condition": ""}):
        tei = write_records(folder / name, [record("T-S 12.4", **changes), *others])
        cli("refresh", "--tei", tei, "--mart", folder / "mart.duckdb")
    return folder / "mart.duckdb"


def test_the_overview_has_sources_cover_and_disputes(own_catalogue):
    for who, verdict in ("Ada", "join"), ("Ben", "not_join"):
        record_verdict(own_catalogue, "T-S Misc.1.1", "T-S Misc.2.1", verdict, who)
    app = open_page(own_catalogue, "overview")
    assert {m.label: m.value for m in app.metric}["Disputed pairs"] == "1"
    assert table(app, "library").values.tolist() == [["Cambridge", 163, 163, 162, 0, 1, 80]]
    assert "163 rows used" in texts(app) and " UTC" in texts(app)


def test_a_verdict_keeps_the_cached_results_though_it_changes_the_file(own_catalogue, monkeypatch):
    def version():
        with data.visit():
            return data.version()

    monkeypatch.setenv("GENIZAH_MART", str(own_catalogue))
    before, file = version(), own_catalogue.stat().st_mtime_ns
    cli("verdict", "T-S Misc.1.1", "T-S Misc.2.1", "join", "--who", "Ada", "--mart", own_catalogue)
    assert own_catalogue.stat().st_mtime_ns != file
    assert version().published == before.published and version().stored != before.stored


def test_a_limit_of_one_value_passes_it_and_missing_values_are_stated(edited):
    limit = {"limit": "Height difference (cm)", "low": "0.5", "high": "0.5"}
    shown = texts(open_page(edited, "pairs", feature="n_lines_diff", **limit))
    assert "2 joins and" in shown and "leaves out 2 joins and" in shown
    shown = texts(open_page(edited, "pairs", limit="Line count difference", low="0"))
    ((n_lacking,),) = rows(edited, "select count(*) from pairs where n_lines_diff is null")
    assert "1 join and" in shown and f"leaves out {n_lacking} pairs" in shown


def test_a_known_join_has_every_statement_with_whose_it_is(edited):
    shown = " ".join(texts(open_page(edited, "pairs", tab="Known joins")).split())
    for speaker, other in (1, 2), (1, 3), (2, 1), (3, 4):
        named = r"T-S 12.{} \+ T-S 12.{}".format(*sorted([speaker, other]))
        assert re.search(
            rf"{named}</bdi>((?!gm-entry).)* in the record of T-S 12.{speaker} ·", shown
        )
    assert "Uncertain:" in shown and "&lt;img" in shown and "<img" not in shown


def test_changed_values_are_recorded_and_a_cut_is_stated(edited, tmp_path):
    shown = table(open_page(edited, "refreshes"), "field")
    assert shown[["classmark", "field", "old_value", "new_value"]].fillna("").values.tolist() == [
        ["T-S 12.4", "condition", "torn", ""],
        ["T-S 12.4", "height_cm", "20.0", "22.5"],
    ]
    assert rows(edited, "select fragments_changed from refresh_history where is_current") == [(1,)]
    mart = copy_mart(edited, tmp_path)
    with editing(mart) as connection:
        connection.execute(
            "insert into changed_items (refresh_id, kind, change, fragment_id) "
            "select 2, 'fragments', 'lost', range from range(6000)"
        )
    assert "5,000 of 6,002 changes" in texts(open_page(mart, "refreshes"))
    app = open_page(mart, "refreshes", change="fragments changed height_cm")
    assert len(table(app, "field")) == 1


def test_a_first_refresh_that_failed_shows_its_audits_and_lines(tmp_path):
    mart = tmp_path / "mart.duckdb"
    images = [image(f"F{n}", n, height="tall" if n == 3 else 800) for n in range(8000)]
    with pytest.raises(GenizahError):
        cli(
            "refresh",
            *write_fgp(tmp_path, images, {1: [f"F{n}" for n in range(8000)]}),
            "--mart",
            mart,
        )
    assert table(open_page(mart, "refreshes"), "outcome")["outcome"].tolist() == ["failed"]
    assert "This stopped the refresh" in texts(open_page(mart, "refreshes", tab="Audits"))
    lines = table(open_page(mart, "refreshes", tab="Rejected rows"), "line")
    assert 4 in lines["line"].tolist()
    assert open_page(mart, "refreshes", tab="Analyses").info
    assert "Refreshes" in open_page(mart, "overview").error[0].value


def test_a_cell_too_long_for_excel_is_explained(small_catalogue):
    app = open_page(
        small_catalogue, "sql", query="select repeat('x', 32767 + range) t from range(2)"
    )
    assert "row 2 of t has 32,768" in texts(app)
    assert [button.proto.disabled for button in app.get("download_button")] == [False, True]


def test_labels_counts_and_extra_columns_are_traced_to_the_input():
    assert {("raw_joins", ROWS), ("raw_links", ROWS)} <= origins("pairs", "is_join")
    assert ("refreshes", ROWS) not in origins("pairs", "is_join")
    assert origins("refresh_history", "n_confirmed") == {("confirmed_candidates", ROWS)}
    assert ("raw_extra_values", "number") in origins("pairs", "extra_slant_diff")


def test_the_origin_of_a_users_view_is_unknown(own_catalogue):
    with editing(own_catalogue) as connection:
        connection.execute("create view mart.main.mine as select 2 * height_cm as h from fragments")
    shown = texts(open_page(own_catalogue, "sql", tab="Schema and lineage", table="mine"))
    assert "origin is unknown" in shown and "height_cm" in shown


@pytest.mark.parametrize(
    ("model", "column", "source"),
    [("fragments", "folder", "stg_classmarks"), ("sources", "file", "raw_sources")],
)
def test_a_column_that_passes_through_has_its_own_sources_meaning(model, column, source):
    assert column_descriptions(model)[column] == column_descriptions(source)[column] != ""
