import polars as pl
import pytest

from genizah_mart.learning.arff_reader import read_arff

TEXT = """% A comment.
@RELATION 'some leaves'
@ATTRIBUTE 'height cm' INTEGER % in cm
@attribute ink {red, 'o\\'chre', חום} % as seen
@attribute seen date "yyyy-MM-dd"
@attribute note string
@data
1.5, חום, 2020-01-02, 'a, b'
?, 'o\\'chre', ?, ?
{0 3, 2 2021-03-04, 3 c}
"""


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_every_kind_of_attribute_is_read(tmp_path, encoding, newline):
    (tmp_path / "a.arff").write_text(TEXT, encoding=encoding, newline=newline)
    frame = read_arff(tmp_path / "a.arff")
    assert frame.schema["ink"] == pl.Enum(["red", "o'chre", "חום"])
    assert frame.columns == ["height cm", "ink", "seen", "note"]
    assert frame.rows() == [
        (1.5, "חום", "2020-01-02", "a, b"),
        (None, "o'chre", None, None),
        (3, "red", "2021-03-04", "c"),
    ]


@pytest.mark.parametrize("row", ["1, gold, ?, ?", "tall, red, ?, ?", "1, red"])
def test_a_bad_row_is_named(tmp_path, row):
    (tmp_path / "a.arff").write_text(f"{TEXT}{row}\n", encoding="utf-8")
    with pytest.raises(ValueError, match=r"a\.arff is not valid ARFF.*line 11"):
        read_arff(tmp_path / "a.arff")
