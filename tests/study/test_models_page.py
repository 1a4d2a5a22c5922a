"""The Models page draws from the rows that a study stores."""

from genizah_mart.mart.storage.publish import editing
from tests.dashboard.driving import open_page, texts
from tests.support import copy_mart, rows


def test_a_run_without_nodes_or_conditions_is_shown_as_text(studied_mart, tmp_path):
    mart = copy_mart(studied_mart, tmp_path)
    with editing(mart) as connection:
        connection.execute("delete from tree_nodes; delete from rule_conditions")
    app = open_page(mart, "models", tab="Rules and trees")
    stored = rows(mart, "select rule from rules where classifier = 'c45' and subset = 'all'")
    assert not app.get("graphviz_chart")
    assert any(rule in texts(app) for (rule,) in stored)
    assert "C4.5 pruned tree" in app.code[-1].value
