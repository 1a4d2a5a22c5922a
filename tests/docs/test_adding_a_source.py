import sys
from types import ModuleType

import genizah_mart
from genizah_mart.mart.refresh import refresh
from genizah_mart.settings import Settings, Source
from genizah_mart.sources.registry import READERS
from tests.docs.test_docs import ROOT, blocks


def test_the_pages_steps_give_a_working_source(tmp_path, monkeypatch):
    module = ModuleType("genizah_mart.sources.cards")
    exec(*blocks(ROOT / "docs/internals/adding-a-source.md", "python"), vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(READERS, "cards", "cards:read_cards")
    (cards := tmp_path / "cards.txt").write_text("ts 12.34: A letter. Joins with ENA 7.1.\nsmudge")

    mart = genizah_mart.open(tmp_path / "mart.duckdb")
    refresh(Settings(mart=mart.path, sources=(Source(kind="cards", path=cards),)))

    shown = mart.show("T-S 12.34")
    assert shown["records"]["credit"].to_list() == ["The card index"]
    assert shown["partners"]["classmark"].to_list() == ["ENA 7.1"]
    assert mart.sql("select rows_used, rows_refused from sources").rows() == [(1, 1)]
