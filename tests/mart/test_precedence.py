"""Which of two catalogues is believed about one fragment."""

import pytest

from tests.sources.tei_records import record, write_records
from tests.support import cli, rows


@pytest.mark.parametrize("order", [("cambridge", "new-york"), ("new-york", "cambridge")])
def test_the_holding_library_is_believed_whichever_is_listed_first(tmp_path, order):
    marks = {
        "cambridge": ["T-S 12.1", "T-S 12.2", "ENA 9.1"],
        "new-york": ["ENA 9.1", "ENA 9.2", "T-S 12.1"],
    }
    heights, mart = {"cambridge": 20, "new-york": 30}, tmp_path / "mart.duckdb"
    folders = [
        write_records(tmp_path / name, [record(m, height=heights[name]) for m in marks[name]])
        for name in order
    ]
    cli("refresh", *(f"--tei={folder}" for folder in folders), "--mart", mart)
    merged = dict(rows(mart, "select fragment_id, height_cm from fragments"))
    assert merged == {"T-S 12.1": 20, "T-S 12.2": 20, "ENA 9.1": 30, "ENA 9.2": 30}
