import csv
import gzip
import io
from datetime import datetime

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from genizah_mart.errors import GenizahError
from genizah_mart.sources.tables import readings
from genizah_mart.sources.tables.reader import read_table
from tests.support import FGP_FIELDS, image, raw_tables

IMAGES = [
    image("0001234", "990001746800205171", dpi=".", dpi_grid=312.5, avg_line_h=20.125),
    image("#7", "007", frag_qty="", bif_locx1=3, bb_array="[1,2;3,4]"),
    image("Moss. IV,14.2", "3", height=1234.5, frag_qty="déchiré à côté", completeness=""),
]
HEADER = [field.upper() for field in FGP_FIELDS]
ROWS = [[row.get(field, "") for field in FGP_FIELDS] for row in IMAGES]
JOINS = [[1, "0001234"], [1, "Moss. IV,14.2"]]


def delimited(rows, separator="\t", encoding="utf-8", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(*sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(
        data, {"nan_inf_to_errors": True, "default_date_format": "d-mmm"}
    ) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return data.getvalue()


def parquet(header, rows):
    data = io.BytesIO()
    columns = zip(header, zip(*rows, strict=True), strict=True)
    pl.DataFrame(
        pl.Series(name, [None if v in ("", ".") else v for v in values], strict=False)
        for name, values in columns
    ).write_parquet(data)
    return data.getvalue()


def with_commas(rows):
    return [[str(v).replace(".", ",") if isinstance(v, float) else v for v in row] for row in rows]


SAVED_AS = {
    "header": lambda h, r: delimited([h, *r]),
    "reordered": lambda h, r: delimited(row[::-1] for row in [[n.title() for n in h], *r]),
    "commas": lambda h, r: delimited(r, ","),
    "semicolons": lambda h, r: delimited([h, *with_commas(r)], ";"),
    "all quoted": lambda h, r: delimited([h, *r], ",", quoting=csv.QUOTE_ALL),
    "bom": lambda h, r: delimited(r, encoding="utf-8-sig"),
    "utf-16": lambda h, r: delimited(r, encoding="utf-16", end="\r\n"),
    "code page": lambda h, r: delimited(r, encoding="cp1252", end="\r\n"),
    "old mac": lambda h, r: delimited(r, end="\r"),
    "blank rows": lambda h, r: delimited([[], r[0], ["  "], [""] * len(h), *r[1:], []]),
    "title": lambda h, r: delimited([["Export, 2011"], [], h, *r]),
    "trailing separator": lambda h, r: delimited([*row, ""] for row in r),
    "gzip": lambda h, r: gzip.compress(delimited(r)),
    "xlsx": lambda h, r: workbook([["Read me"]], [[], ["Export"], h, *r]),
    "bare xlsx": lambda h, r: workbook(r),
    "parquet": parquet,
}


def fgp(folder, images, joins=None):
    (folder / "images").write_bytes(images)
    (folder / "joins").write_bytes(joins or delimited(JOINS))
    raw = raw_tables("fgp", folder / "images", joins=folder / "joins")
    return [raw[name].drop("line").rows(named=True) for name in ("raw_fgp_images", "raw_joins")]


def table(folder, content, **columns):
    (folder / "table").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(folder / "table", "test", **(columns or {"text": ["id"], "numbers": ["x"]}))


def test_a_plain_file_keeps_its_ids_and_reads_its_numbers(tmp_path):
    images, _ = fgp(tmp_path, delimited(ROWS))
    fields = "inv_id", "fgpi_img_num", "dpi", "height", "frag_qty", "completeness"
    assert [tuple(row[field] for field in fields) for row in images] == [
        ("0001234", "990001746800205171", None, 800, "good", 0.5),
        ("#7", "007", 100, 800, None, 0.5),
        ("Moss. IV,14.2", "3", 100, 1234.5, "déchiré à côté", None),
    ]


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_to_save_the_files_gives_the_same_rows(tmp_path, form):
    save = SAVED_AS[form]
    saved = fgp(tmp_path, save(HEADER, ROWS), save(["JOIN_ID", "INV_ID"], JOINS))
    assert saved == fgp(tmp_path, delimited(ROWS))


@pytest.mark.parametrize("header", [[], [[*HEADER[:22], *HEADER[21:]]]])
def test_of_29_fields_the_second_line_height_wins(tmp_path, header):
    longer = [[*row[:21], 999, *row[21:]] for row in ROWS]
    assert fgp(tmp_path, delimited(header + longer)) == fgp(tmp_path, delimited(ROWS))


def test_bare_decimal_commas_between_commas_are_not_taken_for_29_fields(tmp_path):
    with pytest.raises(GenizahError, match=r"line 1: .* ambiguous where commas"):
        fgp(tmp_path, delimited([ROWS[0]] * 3).replace(b"\t", b","))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('מכתב מאת הרמב"ם אל קהילת פוסטאט', "cp1255"),
        ("رسالة من تاجر في الإسكندرية", "cp1256"),
        ("Österreichische Nationalbibliothek", "cp1252"),
        ("ʿAbd Allāh, ½ × ¾ ‹¿†‡›", "utf-8"),
    ],
)
def test_text_survives_its_encoding(tmp_path, text, encoding):
    content = f"id\tx\n{text}\t1\n".encode(encoding)
    assert table(tmp_path, content).rows["id"].to_list() == [text]


@given(
    st.lists(st.lists(st.text('ab,;\t"\n ש'), min_size=2, max_size=2), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_it_reads_what_the_csv_module_writes(tmp_path_factory, fields, separator):
    rows = [[str(number), *pair] for number, pair in enumerate(fields)]
    content = delimited([["id", "a", "b"], *rows], separator)
    found = table(tmp_path_factory.mktemp("csv"), content, text=["id", "a", "b"]).rows
    assert found.select("id", "a", "b").rows() == [
        tuple(field.strip() or None for field in row) for row in rows
    ]


def test_every_line_is_accounted_for(tmp_path):
    lines = ["Title", "id,x", '"two', 'lines",1', '"Moses" to his son,2', '5" wide,3', "short"]
    rows, unreadable = table(tmp_path, "\n".join([*lines, "id,x", "d,five", "", '"e" ,6']))
    assert rows.rows() == [
        (3, "two\nlines", 1),
        (5, "Moses to his son", 2),
        (6, '5" wide', 3),
        (9, "d", None),
        (11, "e", 6),
    ]
    assert unreadable.select("line", "content").rows() == [(7, "short"), (9, "d,five")]


def test_a_row_that_was_sorted_above_the_header_is_a_problem_and_a_title_is_none(tmp_path):
    _, unreadable = table(tmp_path, "Export,2011,\na,1,z\nid,x,y\nj,2,z\nk,3,z\n")
    assert unreadable.select("line", "reason").rows() == [(2, "stands above the header")]


@pytest.mark.parametrize("rest", ["", "\n", "\nc,3\n", '\nc,3\n"d",4\n', "\nc,3" * 50_000], ids=len)
def test_an_unclosed_quote_is_an_error_that_names_its_line(tmp_path, rest):
    with pytest.raises(GenizahError, match=r'line 4: a quote opens .* starts: "b,2'):
        table(tmp_path, 'id,x\n"a\nz",1\n"b,2' + rest)


def test_ditto_marks_that_swallow_rows_are_named(tmp_path):
    _, unreadable = table(tmp_path, 'id,y,x\na,paper,1\nb,",2\nc,",3\nd,vellum,4\n')
    assert unreadable.select("line", "content").rows() == [(3, 'b,",2\nc,",3')]


@pytest.mark.parametrize("n_others", [5, 10, 15])
@pytest.mark.parametrize("other", ["b;2\n", '"b";"2"\n'])
def test_a_file_that_changes_its_separator_is_refused(tmp_path, other, n_others):
    first = 22 - n_others
    message = (
        f"(?s){n_others} of its 20 rows.*line {first}: is separated by semicolons.*{first + 2}"
    )
    with pytest.raises(GenizahError, match=message):
        table(tmp_path, "id,x\n" + "a,1\n" * (20 - n_others) + other * n_others)


def test_a_code_page_is_reported_and_can_be_named(tmp_path, caplog):
    content = "id,x\nT-S 12.1 נייר,1\n"
    table(tmp_path, content)
    assert not caplog.text
    table(tmp_path, content.encode("cp1255"))
    assert "is not Unicode, and is read as cp125" in caplog.text
    for saved, named in [("cp1255", "windows-1255"), ("cp862",) * 2, ("utf-8", "cp1255")]:
        rows, _ = table(tmp_path, content.encode(saved), text=["id"], encoding=named)
        assert rows["id"].to_list() == ["T-S 12.1 נייר"]


def test_ids_and_numbers_are_cleaned_and_text_is_not(tmp_path):
    content = "id;x;y\n\u200fNS 1\u200e20.2\u202c;\u200e١٨٫٢;٣.png\n۱۲.۴;\u200f;NA\nn/a;?;-\n"
    rows, unreadable = table(tmp_path, content, ids=["id"], numbers=["x"], text=["y"])
    assert rows.drop("line").rows() == [
        ("NS 120.2", "٣.png", 18.2),
        ("12.4", "NA", None),
        (None, "-", None),
    ]
    assert unreadable.is_empty()


@pytest.mark.parametrize(
    "damaged",
    [datetime(2024, 12, 3), 12.1, 990001746800205171, "03-Dec", "12/3/2024", "9.9E+17", "#REF!"],
)
def test_an_id_that_a_spreadsheet_has_changed_is_named_as_damaged(tmp_path, damaged):
    content = workbook([[], [None, "x", "id"], *([None, 1, id_] for id_ in ("12.10", damaged, 7))])
    rows, unreadable = table(tmp_path, content, ids=["id"])
    assert rows["id"].to_list() == ["12.10", None, "7"]
    ((line, reason),) = unreadable.select("line", "reason").rows()
    assert line == 4 and "is damaged" in reason


def test_a_merged_cell_gives_its_value_to_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "merged.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:C2", "Title")
        sheet.write_column("B3", ["id", *"abcde"])
        sheet.write("C3", "join")
        sheet.merge_range("C4:C5", "J1")
        sheet.merge_range("C7:C12", "J2")
    rows, _ = read_table(tmp_path / "merged.xlsx", "test", ["id", "join"])
    assert rows["join"].to_list() == ["J1", "J1", None, "J2", "J2"]


def test_a_sheet_keeps_its_row_numbers_digits_and_errors(tmp_path):
    content = workbook([[], [], ["id", "x"], ["a", 1 / 3], [], [12, 2], ["b", float("inf")]])
    rows, unreadable = table(tmp_path, content)
    assert rows.rows() == [(4, "a", 1 / 3), (6, "12", 2), (7, "b", None)]
    assert unreadable["reason"].item().startswith("x '#ERROR' cannot be read")


def test_a_stray_value_in_the_far_corner_of_a_sheet_is_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "x"])
        sheet.write("XFD1048576", 1)
    with pytest.raises(GenizahError, match="XFD1048576"):
        read_table(tmp_path / "far.xlsx", "test", ["id"])


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["1,234", "12,5"], [1.234, 12.5]),
        (["1,234", "12.5"], [1234, 12.5]),
        (["1.234", "1.234,5"], [1234, 1234.5]),
        (["1.234", "7"], [1.234, 7]),
        (["11,8", "9.4"], [11.8, 9.4]),
        (["1\xa0234,5", "−３", "1e3", "NA"], [1234.5, -3, 1000, None]),
    ],
)
def test_numbers_as_people_write_them(tmp_path, written, numbers):
    rows, unreadable = table(tmp_path, "id;x\n" + "".join(f"a;{each}\n" for each in written))
    assert rows["x"].to_list() == numbers
    assert unreadable.is_empty()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,x\n", "a header and no rows"),
        ("id;x\na;1,234\nb;7\n", "line 2: x is 1,234, which is ambiguous"),
        ("id,x,X\na,1,2\n", "names x more than once"),
        ("idd,x\na,1\n", r"no column id \(is it 'idd'\?\)"),
        ("id,x\na,1,5\nb,2,5\nc,3\n", "2 of its 3 rows cannot be read.*\n  line 2: has 3"),
        (gzip.compress(b"id,x\na,1\n")[:-9], "cut off"),
        (parquet(["id", "x"], [["a", 1]])[:-9], "cut off"),
        (workbook([["id", "x"]])[:-99], "not a workbook"),
        (workbook(*[[["id", "x"], ["a", 1]]] * 2), "ambiguous: sheet 'Sheet1' and sheet 'Sheet2'"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(GenizahError, match=message):
        table(tmp_path, content)


def test_swapped_files_are_refused(tmp_path):
    with pytest.raises(GenizahError, match="fields where a file without one has 28 or 29"):
        fgp(tmp_path, delimited(JOINS), delimited(ROWS))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda text: workbook([[text.decode()]])])
def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(readings, "MOST_BYTES", 10_000)
    with pytest.raises(GenizahError, match="more than 10,000 bytes"):
        table(tmp_path, pack(b"id,x\n" + b"a,1\n" * 5000))
