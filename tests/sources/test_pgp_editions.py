"""The shapes in which editors have typed their lines and headings."""

import pytest

from tests.sources.test_transcriptions import A, canvas, edition, sides


def read(folder, html):
    edition(folder, A, f'<div data-canvas="{canvas(1)}">{html}</div>')
    return [(side, text) for _, side, text in sides(folder)]


@pytest.mark.parametrize(
    "html",
    [
        "<ol><li><ol><li><p>א</p></li><li><p>ב</p></li></ol></li><li>ג</li></ol>",
        "<ol><li>א<ul><li>ב<ol><li>ג</li></ol></li></ul></li></ol>",
        "<ol><li><b>א</b><ol><li>ב</li></ol>ג</li></ol>",
        "<ol><li><p>א</p><ol><li><div><p>ב</p></div></li></ol><p>ג</p></li></ol>",
        "<ol><li>א</li><ol><li>ב</li></ol></ol><span>ג</span>",
    ],
)
def test_each_line_is_read_once_and_in_its_place(tmp_path, html):
    assert read(tmp_path, html) == [("recto", "א\nב\nג")]


@pytest.mark.parametrize(
    "heading",
    [
        *(f"<p>{name}</p>" for name in ('ע"ב', "(ע״ב)", '[ע"ב]26', 'ע"ב [קטע ב]', "עמוד ב'")),
        *(f"<h3>{name}</h3>" for name in ("ע''ב", "page b:", "Side B", "back of page")),
        *(f"<ol><li>{name}</li></ol>" for name in ('ע"ב', "verso")),
    ],
)
def test_a_verso_is_named_in_many_ways(tmp_path, heading):
    found = read(tmp_path, f"<ol><li>גד</li></ol>{heading}<ol><li>הו</li></ol>")
    assert found == [("recto", "גד"), ("verso", "הו")]


@pytest.mark.parametrize(
    ("tag", "words"),
    [("li", "ע׳׳ב"), ("li", 'ישע יקרב ע"ב'), ("p", 'ע"ב דינאר'), ("p", "עמוד ברזל")],
)
def test_a_scribes_own_words_name_no_side(tmp_path, tag, words):
    assert read(tmp_path, f"<{tag}>{words}</{tag}><p>הו</p>") == [("recto", f"{words}\nהו")]
