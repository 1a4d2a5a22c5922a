import pytest
from hypothesis import given
from hypothesis import strategies as st

from genizah_mart.errors import GenizahError
from genizah_mart.sources.classmarks import normalise, resolve, shelf, sort_key

HELD = {c: c for c in ["T-S NS 120.2", "T-S NS 120.25", "T-S 12.59.1", "T-S 12.59.2", "T-S 13J5.3"]}


# These forms are stored in verdicts. Never change one.
@pytest.mark.parametrize(
    ("fragment_id", "spellings"),
    [
        ("T-S NS 120.2", ["ts ns 120.2", "ts\xa0ns\xa0120.2", "MS-TS-NS-00120-00002", "TSNS120.2"]),
        ("Mosseri IV.14.2", ["Moss. IV,14.2", "mosseri iv. 14.2"]),
        ("Mosseri IIIa.15", ["Moss. IIIa,15", "Mosseri III a.15"]),
        ("Or.1080 J25", ["CUL Or.1080 J25", "or 1080 j 25"]),
        ("Or.1081 2.50", ["Or.1081.2.50"]),
        ("L-G Arabic 2.27", ["L-G Ar. II.27"]),
        ("L-G Bible 1.54-55", ["L-G Bib. I.54–55"]),
        ("T-S 13J5.3", ["T–S 13 J 5.3", "Taylor-Schechter 13j5, fol. 3"]),
        ("T-S 8Ja2", ["T-S 8 J a 2"]),
        ("T-S Ar.18(2).7", ["T-S Arabic 18.2.7", "T-S Ar. 18 (2).7"]),
        ("T-S Misc.5.72a", ["T-S Misc. 5.72A"]),
        ("T-S NS J401k", ["T-S NS J 401K"]),
        ("T-S Ar.30.184 P20", ["T-S Ar.30.184.P20"]),
        ("Add.3430", ["CUL Add. 3430"]),
        ("Bodl. MS Heb. f.27.28", ["Bodl. MS heb. f 27/28", "Oxford Ms. Heb. f. 27 f. 28"]),
        ("AIU VII.A.23", ["AIU VII A 23"]),
    ],
)
def test_spellings_of_a_classmark_share_one_id(fragment_id, spellings):
    assert {normalise(text) for text in [fragment_id, *spellings]} == {fragment_id}


@given(st.lists(st.lists(st.integers(1, 400), min_size=2, max_size=3), max_size=20))
def test_numbers_stay_distinct_and_sort_as_numbers(items):
    classmarks = {tuple(item): "T-S AS " + ".".join(map(str, item)) for item in items}
    assert len({normalise(text) for text in classmarks.values()}) == len(classmarks)
    assert sorted(classmarks.values(), key=sort_key) == [classmarks[k] for k in sorted(classmarks)]


def test_a_dot_matters():
    assert normalise("12.34") != normalise("123.4")


def test_shelf_order():
    assert sorted(["28.7", "28.50", "28.6"], key=sort_key) == ["28.6", "28.7", "28.50"]
    volumes = ["Mosseri V.9", "Mosseri VIII.1", "Mosseri IX.1", "Mosseri X.1"]
    assert sorted(volumes, key=sort_key) == volumes


@pytest.mark.parametrize(
    ("classmark", "place"),
    [
        ("T-S NS 120.2", ("T-S NS", "T-S NS 120", 2)),
        ("T-S NS J609", ("T-S NS", "T-S NS J", 609)),
        ("T-S 13J5.3", ("T-S", "T-S 13J5", 3)),
        ("T-S Misc. 27.4.31", ("T-S Misc.", "T-S Misc.27", 4)),
        ("Mosseri IV.387.3a.2", ("Mosseri", "Mosseri IV", 387)),
        ("Or.1080 J25", ("Or.", "Or.1080 J", 25)),
        ("L-G Misc. 130", ("L-G Misc.", "L-G Misc.", 130)),
        ("Add.3430", ("Add.", "Add.3430", None)),
    ],
)
def test_folders_follow_each_collection(classmark, place):
    assert shelf(classmark) == place


def test_a_loosely_typed_classmark_is_found():
    assert resolve("ts ns 120.2", HELD) == "T-S NS 120.2"
    assert resolve("13j5.3", HELD) == "T-S 13J5.3"
    assert resolve("0001234", {"0001234": "0001234", "1234": "1234"}) == "0001234"


def test_an_unknown_or_ambiguous_classmark_lists_the_nearest():
    with pytest.raises(GenizahError, match=r"nearest are: T-S 12\.59\.1, T-S 12\.59\.2"):
        resolve("T-S 12.59", HELD)
    with pytest.raises(GenizahError, match=r"could mean 07 .*, 007 "):
        resolve("7", {"07": "07", "007": "007"})


@pytest.mark.parametrize(
    "text",
    [
        "\u200fT-S NS 120.4\u200e",
        "T-S NS 1\u200e20.4",
        "T\u2011S N\u200bS 12\xad0.4",
        "\ufeffT-S NS ١٢٠.٤",
        "T-S NS \u2066۰۱۲۰٫۴\u2069",
    ],
)
def test_invisible_marks_and_other_scripts_digits_give_the_clean_classmark(text):
    assert normalise(text) == "T-S NS 120.4"
