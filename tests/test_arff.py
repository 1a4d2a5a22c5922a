from datetime import datetime

import polars as pl

from benchmarks.weka import read_arff
from genizah_mart.mart.exports.arff import write_arff

TEXT = ["it's", "a,b {c}", "?", "%\\n", "two\nlines", "גניזה", None]
FRAME = pl.DataFrame(
    {
        "age (years)": [0.5, 2.0, -3.0, None, float("nan"), 1e-3, 7.0],
        "o'clock": TEXT,
        "torn": [True, False, None, True, True, True, True],
    }
)


def test_weka_reads_back_every_value(weka, tmp_path):
    write_arff(FRAME, tmp_path / "ours.arff")
    echo = weka.run("filters.AllFilter", "-i", tmp_path / "ours.arff", quick_start=True)
    (tmp_path / "theirs.arff").write_text(echo, encoding="utf-8")
    back = read_arff(tmp_path / "theirs.arff")
    assert back["age (years)"].equals(FRAME["age (years)"].fill_nan(None))
    assert back["o'clock"].to_list() == TEXT
    assert back["torn"].to_list()[:3] == ["true", "false", None]


def test_weka_reads_times(weka, tmp_path):
    write_arff(pl.DataFrame({"at": [datetime(2011, 9, 1, 13, 5)]}), tmp_path / "times.arff")
    echo = weka.run("filters.AllFilter", "-i", tmp_path / "times.arff", quick_start=True)
    assert "2011-09-01T13:05:00" in echo


def test_an_enum_keeps_its_order_and_floats_their_digits(tmp_path):
    frame = pl.DataFrame({"x": [0.1 + 0.2], "q": pl.Series(["a"], dtype=pl.Enum(["z", "a"]))})
    write_arff(frame, tmp_path / "data.arff")
    back = read_arff(tmp_path / "data.arff")
    assert back.equals(frame)
    assert back.schema == frame.schema
