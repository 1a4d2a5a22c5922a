import pytest

from tests.support import raw_tables

TWO_CHAPTERS = [(1, 1, "מאימתי קורין"), (1, 2, "לא קרא"), (2, 1, "היה קורא")]


def read(folder, text, name="Berakhot.txt", encoding="utf-8", **settings):
    (folder / name).write_bytes(text.encode(encoding))
    return raw_tables("works", folder / name, **settings)


def verses(tables):
    return tables["raw_work_verses"].select("chapter", "verse", "text").rows()


@pytest.mark.parametrize(
    "text",
    [
        "1:1 מאימתי קורין\n1:2 לא קרא\n2:1 היה קורא",
        "1.1\tמאימתי\r\nקורין\r\n\r\n1.2\r\nלא קרא\r\nA remark.\r\n2.1. היה קורא\r\n",
        "\u200f(1, 1) מֵאֵימָתַי קורין\n[1:2] לא ק[רא]\n2: 1 היה (!) קורא",
        "2:1 היה קורא\n1:1 מאימתי קורין\n1:2 לא קרא",
        "א:א מאימתי קורין\nא,ב לא קרא\nב׳:א׳ היה קורא",
        "פרק א\nא. מאימתי קורין\nב. לא קרא\n\nפרק שני\n(א) היה קורא",
        "א מאימתי קורין\nב\nלא קרא\nא היה קורא",
        "פרק א משנה א מאימתי קורין\nמשנה ב: לא קרא\nפרק ב, משנה א\nהיה קורא",
        "Chapter 1\nמאימתי קורין\nלא קרא\n# Chapter 2\nהיה קורא",
        "1. מאימתי קורין\n2) לא קרא\n1 היה קורא",
    ],
)
def test_verses_may_be_numbered_in_any_usual_way(tmp_path, text):
    tables = read(tmp_path, text)
    assert verses(tables) == TWO_CHAPTERS
    assert tables["raw_works"]["work"].to_list() == ["Mishnah Berakhot"]


@pytest.mark.parametrize("text", ["2a אלף\nבית\n[3b] גמל", 'דף ב ע"א\nאלף\nבית\nג עמוד ב גמל'])
def test_a_tractate_by_folios_is_the_talmud(tmp_path, text):
    tables = read(tmp_path, text)
    assert verses(tables) == [(2, 1, "אלף בית"), (3, 2, "גמל")]
    assert tables["raw_works"]["work"].to_list() == ["Babylonian Talmud Berakhot"]


@pytest.mark.parametrize(
    ("name", "start", "work"),
    [
        ("mine.txt", "Mishnah Bava Kamma\n", "Mishnah Bava Qamma"),
        ("mine.txt", "משנה מסכת ברכות\n\n", "Mishnah Berakhot"),
        ("mine.txt", "# תרגום אונקלוס בראשית\n", "Onkelos Genesis"),
        ("Ruth.txt", "Work: Siddur\n", "Siddur"),
        ("Ruth (Aleppo).txt", "", "Ruth"),
        ("Ruth.txt", "Yefet's commentary on Ruth\n", "Yefet's commentary on Ruth"),
        ("draft.txt", "Yannai's poems\n", "Yannai's poems"),
        ("שמואל א.txt", "", "1 Samuel"),
        ("Yannai.txt", "Edited by Z. Cohen\n", "Yannai"),
    ],
)
def test_the_first_line_or_the_file_names_the_work(tmp_path, name, start, work):
    tables = read(tmp_path, f"{start}1:1 אלף", name)
    assert tables["raw_works"]["work"].to_list() == [work]
    assert verses(tables) == [(1, 1, "אלף")]


def test_a_header_gives_the_credits(tmp_path):
    header = "Yefet's Ruth\nEditor: Z. Cohen\nLicense: CC BY\nVersion: MS A\nTranslates: רות\n"
    tables = read(tmp_path, f"{header}1:1 אלף", encoding="utf-16")
    columns = ["work", "editor", "licence", "version", "translates"]
    assert tables["raw_works"][columns].rows() == [
        ("Yefet's Ruth", "Z. Cohen", "CC BY", "MS A", "Ruth")
    ]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("לא אמר\nיד רמה\n\nכה אמר", [(1, 1), (1, 2), (2, 1)]),
        ("לא אמר\n\nיד רמה\n\nכה אמר", [(1, 1), (1, 2), (1, 3)]),
    ],
)
def test_without_numbers_lines_are_verses_and_no_word_is_a_numeral(tmp_path, text, places):
    found = verses(read(tmp_path, text, "Poems.txt"))
    assert [row[:2] for row in found] == places
    assert [row[2] for row in found] == ["לא אמר", "יד רמה", "כה אמר"]


def test_a_line_before_the_first_number_is_reported(tmp_path):
    tables = read(tmp_path, "Ruth\nבשם רחמן\n1:1 אלף")
    assert tables["raw_problems"].select("line", "content").rows() == [(2, "בשם רחמן")]
