"""Building aside, publishing, and refusing."""

import json

import duckdb
import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.mart.graph.lineage import origins
from genizah_mart.mart.graph.models import LAYERS, load_models
from tests.support import cli, copy_mart, image, process, rows, write_fgp

IMAGES = [image(f"F{n}", n) for n in range(50)]


@pytest.fixture
def flags(tmp_path):
    return [*write_fgp(tmp_path, IMAGES, {1: ["F1", "F2"]}), "--mart", tmp_path / "mart.duckdb"]


def test_the_same_inputs_give_the_same_tables(flags):
    def tables():
        cli("refresh", *flags)
        names = ["fragments", "images", "joins", "pairs", "rejected_rows"]
        return [rows(flags[-1], f"from {name}") for name in names]

    assert tables() == tables()


def test_a_refused_source_leaves_the_old_mart_and_keeps_its_findings(tmp_path, flags):
    cli("refresh", *flags)
    before = flags[-1].read_bytes()
    write_fgp(tmp_path, IMAGES[:20], {1: ["F1", "elsewhere"]})

    result = process("refresh", *flags)

    assert result.returncode == 1
    assert "has shrunk" in result.stderr and "Traceback" not in result.stderr
    assert flags[-1].read_bytes() == before
    log = "select status, failed_audits->>'$[*].audit', failed_rows->>'$[*].line' from refreshes"
    assert rows(flags[-1], log) == [
        ("published", None, None),
        ("failed", ["faulty_lines", "no_joins_to_learn_from"], ["2"]),
    ]


def test_a_source_without_joins_is_published_and_new_problems_are_told(tmp_path, flags, caplog):
    write_fgp(tmp_path, IMAGES, {1: ["F1", "elsewhere"]})
    for _ in range(2):
        cli("refresh", *flags)
    assert "nothing to learn from" in caplog.text
    assert caplog.text.count("1 row of joins could not be used in full.") == 1
    assert rows(flags[-1], "select count(*) from fragments") == [(50,)]


def test_each_layer_reads_only_itself_and_those_before_it():
    models = load_models()
    assert [
        (name, read)
        for name, model in models.items()
        for read in model.reads & models.keys()
        if LAYERS.index(models[read].layer) > LAYERS.index(model.layer)
    ] == []


def test_a_refresh_records_what_would_repeat_it(flags):
    cli("refresh", *flags, "--seed", 7)
    with duckdb.connect(flags[-1], read_only=True) as other_client:
        query = "select status, seed, inputs, versions from refreshes"
        ((status, seed, inputs, versions),) = other_client.execute(query).fetchall()
    assert (status, seed) == ("published", 7)
    assert {name: len(sha) for name, sha in json.loads(inputs).items()} == {
        "images": 64,
        "joins": 64,
    }
    assert json.loads(versions)["duckdb"] == duckdb.__version__


def test_another_kind_of_source_needs_a_flag(synthetic_mart, tmp_path, flags):
    mart = copy_mart(synthetic_mart, tmp_path)
    with pytest.raises(GenizahError, match="--change-source"):
        cli("refresh", *flags[:-1], mart)
    cli("refresh", *flags[:-1], mart, "--change-source")
    assert rows(mart, "select source_kind, is_synthetic from mart_info") == [("fgp", False)]


def test_the_demo_never_touches_real_data(flags):
    cli("refresh", *flags)
    with pytest.raises(GenizahError, match="real data"):
        cli("demo", "--mart", flags[-1])


@pytest.mark.parametrize("kind", ["text", "database"])
def test_a_file_that_is_no_mart_is_left_alone(flags, kind):
    if kind == "text":
        flags[-1].write_text("my notes")
    else:
        duckdb.connect(flags[-1]).execute("create table pairs as select 1").close()
    before = flags[-1].read_bytes()
    with pytest.raises(GenizahError, match="not a Genizah mart"):
        cli("refresh", *flags)
    assert flags[-1].read_bytes() == before


def test_every_table_and_column_is_described(synthetic_mart):
    columns = rows(
        synthetic_mart,
        """select table_name, column_name, comment, description
        from duckdb_columns() left join data_dictionary using (table_name, column_name)
        where database_name = 'mart' and not internal""",
    )
    assert len(columns) > 100
    assert [row[:2] for row in columns if not row[2] or row[2] != row[3]] == []


def test_lineage_reaches_the_source_columns():
    sources = origins("pairs", "height_diff")
    assert {("raw_fgp_images", "height"), ("raw_fgp_images", "dpi_grid")} <= sources
    assert ("raw_fgp_images", "width") not in sources


def test_healthy_files_have_no_rejected_rows(synthetic_mart):
    assert rows(synthetic_mart, "from rejected_rows") == []
