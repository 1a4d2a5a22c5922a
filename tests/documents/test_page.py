import pytest

from tests.dashboard.driving import open_page, run, table, texts
from tests.support import rows


@pytest.mark.parametrize(
    ("tab", "kind"), [("Digits", "digits"), ("Drop caps", "dropcaps"), ("Text", "text")]
)
def test_each_tab_shows_its_run_or_the_command_for_one(documents_mart, synthetic_mart, tab, kind):
    assert f"documents {kind} FOLDER" in texts(open_page(synthetic_mart, "documents", tab=tab))
    app = open_page(documents_mart, "documents", tab=tab)
    ((accuracy,),) = rows(
        documents_mart,
        """select accuracy_selected from document_scores join runs using (run_id)
        where kind = ? and stage = 'final' order by document_scores.rowid limit 1""",
        [kind],
    )
    assert table(app, "selected")["selected"][0] == pytest.approx(100 * accuracy, abs=0.006)
    assert app.image


def test_every_descriptor_shows_its_own_features(documents_mart):
    app = open_page(documents_mart, "documents", tab="Digits")
    sizes = rows(
        documents_mart,
        """select descriptor, n_selected from document_scores
        where run_id = 1 and class_name is null""",
    )
    for descriptor, size in sizes:
        app = run(app.selectbox(key="of").set_value(descriptor))
        options = [option for box in app.selectbox for option in box.options]
        assert f"Selected: {size:.0f}" in options or f"Selected\n{size:.0f} pixels" in texts(app)


def test_class_names_stay_text(documents_mart):
    app = open_page(documents_mart, "documents", tab="Drop caps")
    assert "*level* (8)" in [text.value for text in app.text]
    assert not any("*level*" in element.value for element in [*app.markdown, *app.caption])
