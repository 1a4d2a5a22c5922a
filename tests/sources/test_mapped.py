import json
from pathlib import Path

import polars as pl
import pytest

from genizah_mart.errors import GenizahError
from tests.sources.tei_records import write_records
from tests.support import cli, rows

MART = Path("data/genizah.duckdb")
MAPPING = """
table = 'leaves.csv'
unit = 'cm'
extra_numbers = ['Hand "score"']
extra_categories = ['כתב', 'content']

[columns]
fragment_id = 'ID'
join_id = 'Book'
height = 'Height'
width = 'Width (mm)'
bifolio = 'Folded'
"""
LEAVES = '''ID;Book;Height;Width (mm);Folded;"Hand ""score""";כתב;content
007;1;25,4;127;yes;0,5;Square;a
7;1;12,7;254;no;0,25;square;
7;1;12,7;254;no;;cursive;b
8;;-1;254;;1;cursive;b
9;;10;254;maybe;1;cursive;b
10;;10;100;;1;cursive;b
Total;;69,8;1243;;;;
'''


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("leaves.csv").write_text(LEAVES, encoding="utf-8")


def refresh(settings):
    Path("genizah.toml").write_text(settings, encoding="utf-8")
    cli("refresh")


def test_a_mapping_gives_features_in_inches_and_extra_columns_give_more():
    refresh(MAPPING)
    query = """select image_id_1, image_id_2, height_diff, width_diff, bifolio, qty_conc,
        extra_hand_score_diff, extra_כתב_same, extra_content_same
        from pairs where is_join order by all"""
    assert rows(MART, query) == [
        ("007#1", "7#1", 5, 5, 0, None, 0.25, 1, None),
        ("007#1", "7#2", 5, 5, 0, None, None, 0, 0),
    ]
    assert rows(MART, "select line, reason from rejected_rows") == [
        (5, "a size is not positive, and counts as missing"),
        (6, "bifolio is neither yes nor no: maybe"),
    ]
    kept = "select fragment_id, height_in is null, width_in from images where width_in = 10"
    assert {("8", True, 10), ("9", False, 10)} < set(rows(MART, kept))
    assert rows(MART, "from fragments where fragment_id = 'Total'") == []
    described = "select description from data_dictionary where column_name = 'extra_כתב_same'"
    assert rows(MART, described)[0] == ("1 if both have the same כתב, else 0.",)


def test_fgps_workbook_needs_no_mapping():
    margins = {f"{side}_Margin_cm": 2.54 for side in ("Left", "Right", "Top", "Bottom")}
    pl.DataFrame(
        {
            "FGP": ["C1", "C2", "C3", "C3"],
            "Shelfmark": ["T-S NS 120.2", "ts ns 120.2", "T-S 12.34", "T-S 12.35"],
            "Page_Width_cm": 12.7,
            "Page_Height_cm": 25.4,
            "Num_Lines": 20,
            "Avg_Line_Height_Text_mm": 12.7,
            **margins,
        }
    ).write_excel("fgp.xlsx")
    Path("joins.csv").write_text("Join ID,Shelfmark\n1,TS NS 120.2\n1,t-s 12.34\n1,T-S 8.1\n")
    cli("refresh", "--table", "fgp.xlsx", "--joins", "joins.csv")
    assert rows(MART, "select classmark, folder from fragments order by 1") == [
        ("T-S 12.34", "T-S 12"),
        ("T-S 8.1", "T-S 8"),
        ("T-S NS 120.2", "T-S NS 120"),
    ]
    sizes = "select distinct height_in, width_written_in, avg_line_height_in from images"
    assert rows(MART, sizes) == [(10, 3, 0.5)]
    assert rows(MART, "select count(*) from pairs where is_join") == [(2,)]
    assert rows(MART, "select source, line from rejected_rows") == [("table", 5)]

    Path("pgp.csv").write_text("pgpid,shelfmark\n1,T-S 12.34 + T-S NS 120.2\n")
    cli("refresh", "--table", "fgp.xlsx", "--pgp", "pgp.csv", "--allow-shrink")
    assert rows(MART, "select source from joins") == [("pgp",), ("pgp",)]


def test_the_study_ranks_an_extra_column_that_tells_books_apart_first():
    lines = [f"{n},J{n // 2},{n * 7 % 13},{n // 2}" for n in range(400)]
    Path("leaves.csv").write_text("\n".join(["id,book,height,hand", *lines]))
    refresh(
        "table = 'leaves.csv'\nunit = 'cm'\nextra_numbers = ['hand']\n"
        "columns = {fragment_id = 'id', join_id = 'book', height = 'height'}"
    )
    cli("study")
    ranked = cli("sql", "select feature from feature_rankings order by rank", "--format=json")
    assert json.loads(ranked)[0] == {"feature": "extra_hand_diff"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("height =", "hieght =", "Did you mean 'height'"),
        ("unit = 'cm'", "", "the unit of column Height is unknown"),
        ("'cm'", "'CM'", "'CM' .* Use one of: cm, mm, in"),
        ("bifolio = 'Folded'", "seed = 3", "Move it above"),
        ("'Height'", "'Heigth'", r"no column Heigth \(is it 'Height'\?\)"),
        ("fragment_id = 'ID'", "", "which column names the fragment"),
        ("'content'", "'hand score'", "listed twice"),
    ],
)
def test_a_faulty_mapping_is_named(old, new, message):
    with pytest.raises(GenizahError, match=message):
        refresh(MAPPING.replace(old, new))


SHELVES = """
table = 'leaves.csv'
unit = 'cm'
columns = {classmark = 'Shelf', height = 'H', width = 'W', n_lines = 'Lines', join_id = 'Join'}
"""


def shelves(*lines, sound="20;15;9;", encoding="utf-8"):
    """Refresh from one join, then `lines` as T-S 2.1 and on, then twenty sound fragments."""
    table = ["Shelf;H;W;Lines;Join", "T-S 1.1;20;15;9;J", "T-S 1.2;20;15;9;J"]
    table += [f"T-S 2.{n};{line}" for n, line in enumerate(lines, 1)]
    table += [f"T-S 3.{n};{sound}" for n in range(1, 21)]
    Path("leaves.csv").write_text("\n".join(table), encoding=encoding)
    refresh(SHELVES)


def test_cells_are_read_as_the_catalogues_are_and_a_bad_one_costs_only_itself(caplog):
    shelves(
        "18.2 cm;182 mm;17-20;",
        "7½ in;c. 18;9 lines (recto), 12 lines (verso);",
        "18,2;17-20;?;",
        "torn;18 x 12;7;",
        "0;11;10-Dec;",
    )
    sizes = """select round(height_in * 2.54, 6), round(width_in * 2.54, 6), n_lines
        from images where fragment_id like 'T-S 2.%' order by fragment_id"""
    assert rows(MART, sizes) == [
        (18.2, 18.2, 18.5),
        (19.05, 18, 12),
        (18.2, 20, None),
        (None, None, 7),
        (None, 11, None),
    ]
    (line_7, both), (line_8, others) = rows(MART, "select line, reason from rejected_rows")
    assert (line_7, line_8) == (7, 8)
    assert "H 'torn'" in both and "W '18 x 12'" in both
    assert "a date" in others and "not positive" in others
    assert rows(MART, "select n_bad_rows from audit_history where audit = 'faulty_lines'") == [(2,)]
    assert caplog.text.count("H 'torn'") == 1


def test_a_placeholder_is_no_join():
    words = ["NA", "n/a", "#N/A", "-", "—", "?", "none", "No", "NULL", "nan", "unknown", "אין"]
    shelves(*[f"20;15;9;{word}" for word in words * 2])
    assert rows(MART, "select count(*) from joined_pairs") == [(1,)]
    assert rows(MART, "from rejected_rows") == []


@pytest.mark.parametrize("value", ["0", "0.0", "-1", "yes", "X"])
def test_a_join_that_may_be_a_placeholder_is_refused_by_name(value):
    with pytest.raises(GenizahError, match=f"line 4: Join is '{value}', which is ambiguous"):
        shelves(*[f"20;15;9;{value}"] * 2)


def test_an_audit_names_millimetres_among_centimetres():
    shelves("182;120;9;", "60;48;9;", "60;20;9;", "182 mm;120 mm;9;")
    audit = "select n_bad_rows, examples from audit_history where audit = 'sizes_in_another_unit'"
    ((count, examples),) = rows(MART, audit)
    assert count == 2 and "T-S 2.1" in examples and "T-S 2.2" in examples


def test_a_table_that_has_lost_its_sizes_has_shrunk():
    shelves()
    with pytest.raises(GenizahError, match="heights fell from 22 to 2; measured widths fell"):
        shelves(sound=";;9;")


def test_the_log_keeps_the_lines_that_a_failed_refresh_could_not_read():
    shelves()
    with Path("leaves.csv").open("a") as file:
        file.write("\nT-S 4.1,20,15,9," * 250)
    with pytest.raises(GenizahError):
        cli("refresh")
    log = "select error, failed_rows from refreshes where status = 'failed'"
    ((error, kept),) = rows(MART, log)
    assert "250 of its 272 rows" in error and "line 24: is separated by commas" in error
    kept = json.loads(kept)
    assert [row["line"] for row in kept] == list(range(24, 224))
    assert (kept[0]["file"], kept[0]["content"]) == ("leaves.csv", "T-S 4.1,20,15,9,")


def test_the_log_keeps_the_records_of_a_catalogue_that_is_refused_in_another_process():
    shelves()
    for folder in "ab":  # Large enough to be read side by side.
        write_records(Path(folder), ["<TEI>"] * 101)
    with pytest.raises(GenizahError, match="101 of the 101 records"):
        cli("refresh", "--tei", "a", "--tei", "b")
    ((files,),) = rows(MART, "select failed_rows->>'$[*].file' from refreshes where refresh_id = 2")
    assert files == [f"{n:04}.xml" for n in range(101)]


def test_a_flag_names_the_code_page():
    Path("leaves.csv").write_text(LEAVES, encoding="cp862")
    Path("genizah.toml").write_text(MAPPING, encoding="utf-8")
    cli("refresh", "--encoding", "cp862")
    assert ("כתב",) in rows(MART, "select heading from extra_columns")
    with pytest.raises(GenizahError, match="encoding 'hebrw' is unknown"):
        cli("refresh", "--encoding", "hebrw")
