import textwrap

import pytest

from genizah_mart.texts.identifying.comparison import compare
from genizah_mart.texts.identifying.spelling import is_same_but_for_spelling


def shown(library, text):
    return [line.as_text() for line in compare(library, text).compared]


def test_each_kind_of_difference_is_told_apart(library):
    text = "ויהי בימי שפוט השפטים ויהי כפן בארץ\nוילך משם איש מב[ית ל]חם יהודה"
    pieces = [piece[:3] for line in compare(library, text).compared for piece in line.pieces]
    assert pieces == [
        ("agrees", "ויהי בימי", "ויהי בימי"),
        ("spelling", "שפוט", "שפט"),
        ("agrees", "השפטים ויהי", "השפטים ויהי"),
        ("variant", "כפן", "רעב"),
        ("agrees", "בארץ", "בארץ"),
        ("agrees", "וילך", "וילך"),
        ("added", "משם", ""),
        ("agrees", "איש מב", "איש מב"),
        ("lost", "", "ית ל"),
        ("agrees", "חם יהודה", "חם יהודה"),
    ]


def test_an_omission_and_a_line_that_is_not_placed(library):
    text = "ויהי בימי שפט השפטים רעב בארץ וילך איש\n[...]\n\nגגג טטט זזז"
    assert shown(library, text) == [
        "ויהי בימי שפט השפטים (+ויהי) רעב בארץ וילך איש",
        "[…]",
        "גגג טטט זזז",
    ]


@pytest.mark.parametrize("torn", ["{}", "[{}"], ids=["unmarked", "marked"])
def test_the_lost_ends_of_lines_are_supplied(library, passage, torn):
    lines = textwrap.wrap(" ".join(passage("Isaiah", 1, 3, 8)), 45)[:8]
    side = "\n".join(line[:22] + torn.format("") for line in lines)
    supplied = shown(library, side)
    assert all(line.endswith("]") and not line.startswith("[") for line in supplied)
    assert [line.replace("[", "").replace("]", "") for line in supplied[:-1]] == lines[:-1]


def test_the_lost_beginnings_of_lines_are_supplied(library, passage):
    lines = textwrap.wrap(" ".join(passage("Isaiah", 1, 3, 8)), 45)[:8]
    supplied = shown(library, "\n".join(line[18:] for line in lines))
    assert all(line.startswith("[") for line in supplied)
    assert [line.replace("[", "").replace("]", "") for line in supplied[1:]] == lines[1:]


@pytest.mark.parametrize(
    ("text", "reading", "is_same"),
    [
        ("חייבין", "חיבים", True),
        ("עקיבה", "עקיבא", True),
        ("אי זה", "איזה", True),
        ("או׳", "אומר", True),
        ("אף על פי", "אע״פ", True),
        ("לייי", "ליהוה", True),
        ("אלסלאם", "السلام", True),
        ("או", "אומר", False),
        ("אמר", "אמרו", False),
        ("ושור", "שור", False),
        ("חייב", "פטור", False),
        ("ייי", "לייי", False),
    ],
)
def test_spelling_is_no_variant(text, reading, is_same):
    assert is_same_but_for_spelling(text, reading) is is_same
