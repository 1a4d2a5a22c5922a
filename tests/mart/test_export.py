import csv
import json
import resource
import zipfile

import polars as pl
import pytest

from genizah_mart.errors import GenizahError
from tests.support import cli, process, rows

TEXTS = ["0001234", "990001746800205171", "=1+1", "שלום سلام", 'a,"b"\nc', "http://x.invalid"]
QUERY = f'select unnest({TEXTS!r}) as "=text", -1.5 as number'.replace("\\n", "\n")
ODD_TYPES = """select 990001746800205171 as id, 1 as id, sum(1) as total, 'nan'::double as nan,
    [1, 2] as list, {'a': 1} as struct, interval 1 day as span, uuid() as uuid, null as nothing,
    'x'::blob as blob, now() as time, current_date as day, 1.5::decimal(4, 2) as decimal,
    'infinity'::date as never, '-infinity'::timestamptz as ever, date '0044-03-15 (BC)' as ides"""


@pytest.fixture
def export(synthetic_mart, tmp_path):
    def run(source, name, *flags):
        cli("export", source, tmp_path / name, "--mart", synthetic_mart, *flags)
        return tmp_path / name

    return run


def test_csv_has_a_bom_and_no_formulas(export):
    path = export(QUERY, "out.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf'=text,number")
    with path.open(encoding="utf-8-sig", newline="") as file:
        found = list(csv.reader(file))[1:]
    assert found == [[text.replace("=", "'="), "-1.5"] for text in TEXTS]


def test_xlsx_keeps_text_as_text(export):
    path = export(QUERY, "OUT.XLSX")
    assert pl.read_excel(path).rows() == [(text, -1.5) for text in TEXTS]
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet
    assert pl.read_excel(export(ODD_TYPES, "odd.xlsx"))[0, 0] == "990001746800205171"


def test_json_and_parquet_are_exact(export):
    expected = [{"=text": text, "number": -1.5} for text in TEXTS]
    assert json.loads(export(QUERY, "out.json").read_bytes()) == expected
    assert pl.read_parquet(export(QUERY, "out", "--format", "parquet")).to_dicts() == expected


def test_weka_opens_the_pairs_fit_to_train_on(export, weka, synthetic_mart):
    printed = weka.run("core.Instances", export("pairs", "pairs.arff"))
    assert "Num Attributes: 15" in printed and "_id_" not in printed and "split_bl" not in printed
    assert f"Num Instances:  {rows(synthetic_mart, 'select count(*) from pairs')[0][0]}" in printed
    assert "is_join" in printed.strip().splitlines()[-1]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "json", "arff"])
def test_every_format_takes_odd_types_live_tables_and_no_rows(export, kind):
    for number, source in enumerate([ODD_TYPES, "REFRESHES", "from pairs limit 0"]):
        assert export(source, f"{number}.{kind}").stat().st_size


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("pairs", "kept.csv", "--overwrite"),
        ("pairs", "out.doc", "--format"),
        ("pairs", "nowhere/out.csv", "does not exist"),
        ("pears", "out.csv", "pears"),
        ("drop table pairs", "out.csv", "returns rows"),
        ("select repeat('x', 40000)", "out.xlsx", "does not fit"),
    ],
)
def test_a_failed_export_leaves_the_folder_as_it_was(export, tmp_path, source, name, message):
    (tmp_path / "kept.csv").write_text("mine")
    with pytest.raises(GenizahError, match=message):
        export(source, name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_mart_is_never_the_target(export, synthetic_mart):
    with pytest.raises(GenizahError, match="part of the mart"):
        export("pairs", synthetic_mart, "--overwrite", "--format", "csv")


def test_a_query_keeps_its_ids_in_arff_with_a_warning(export, caplog):
    assert "'image_id_1'" in export("from pairs limit 3", "some.arff").read_text()
    assert "WEKA would learn from image_id_1" in caplog.text


def test_weka_reads_infinities_and_early_dates(export, weka):
    query = "select unnest(['inf', '-inf', '1.5'])::double as x, date '1025-06-01' as day"
    echo = weka.run("filters.AllFilter", "-i", export(query, "odd.arff"), quick_start=True)
    assert echo.split()[-3:] == [f"{x},1025-06-01T00:00:00" for x in ("Infinity", "-Infinity", 1.5)]


def test_dates_and_numbers_that_excel_lacks_are_text(export):
    query = """select date '1025-06-01' a, timestamp '1899-12-31 10:00:00' b, date '1900-01-01' c,
        'infinity'::date d, date '0044-03-15 (BC)' e, 990001746800205171::hugeint f,
        date '1900-03-01' g"""
    *texts, day = pl.read_excel(export(query, "old.xlsx")).row(0)
    assert texts == [
        *("1025-06-01", "1899-12-31 10:00:00", "1900-01-01", "infinity", "0044-03-15 (BC)"),
        "990001746800205171",
    ]
    assert (day.year, day.month, day.day) == (1900, 3, 1)


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "json", "arff"])
def test_overwriting_keeps_permissions(export, tmp_path, kind):
    (tmp_path / f"out.{kind}").touch(0o600)
    status = export(QUERY, f"out.{kind}", "--overwrite").stat()
    assert status.st_size and status.st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("kind", "n_rows"),
    [("csv", 999), ("json", 999), ("arff", 999), ("parquet", 999), ("xlsx", 999), ("xlsx", 1)],
)
def test_a_full_disk_gives_one_line_and_the_old_file(synthetic_mart, tmp_path, kind, n_rows):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    path = tmp_path / f"out.{kind}"
    path.write_text("mine")
    flags = "--overwrite", "--mart", synthetic_mart
    query = f"select random() from range({n_rows})"
    result = process("export", query, path, *flags, preexec_fn=fill_disk)
    *_, last = lines = [line for line in result.stderr.splitlines() if line != "Writing rows"]
    assert result.returncode == len(lines) == 1, result.stderr
    assert last.startswith("Error: Could not") and "File too large" in last
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
