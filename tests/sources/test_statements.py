import pytest

from genizah_mart.sources.statements import find_statements

A, B = "T-S NS 1.2", "T-S 8J3.4"


def stated(text, known=frozenset()):
    found = find_statements(text, known)
    return {(each.kind, each.fragment_id) for each in found if each.kind != "mention"}


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Belongs with {A}.", ["join"]),
        ("Ruled; joins with {A} and {B}. Faded.", ["join", "join"]),
        ("Part of the same manuscript as {A}. Similar to {B}.", ["join"]),
        ("{A} is another part of this leaf.", ["join"]),
        ("Another fragment of this draft document is found in {A}.", ["join"]),
        ("Possibly a letter. Belongs with {A}.", ["join"]),
        ("Belongs with {A} and most likely with {B}.", ["join", "uncertain"]),
        ("Belongs with {A}, but not with {B}.", ["join", "denial"]),
        ("Possibly belongs with {A} and {B}.", ["uncertain", "uncertain"]),
        ("Belongs with {A} (?)", ["uncertain"]),
        ("Belongs with {A} or {B}.", ["uncertain", "uncertain"]),
        ("{A} is probably part of the same document.", ["uncertain"]),
        ("In the same hand as {A}.", ["scribe"]),
        ("Written by the same scribe as {A}; belongs with {B}.", ["scribe", "join"]),
        ("Is not from the same manuscript as {A}.", ["denial"]),
        ("Does not belong with {A}.", ["denial"]),
        ("Similar to {A}, but not from the same manuscript.", ["denial"]),
        ("The lower half of the letter, with the address, is preserved in {A}.", ["join"]),
        ("The remainder of this leaf can be found at {A}.", ["join"]),
        ("{A} links to f. 2 of this fragment.", ["join"]),
        ("{A} probably continues this leaf.", ["uncertain"]),
        ("Once thought to belong with {A}.", ["uncertain"]),
        ("Formerly thought to belong with {A}, but this is wrong.", ["denial"]),
        ("The document is thematically linked to {A}.", []),
        ("Not in the same hand as {A}.", []),
        ("Another copy of the same document is found at {A}.", []),
        ("The groom is also known from {A}. Formerly part of {B}.", []),
    ],
)
def test_wording_decides_the_kind_of_link(text, kinds):
    assert stated(text.format(A=A, B=B)) == set(zip(kinds, [A, B], strict=False))


@pytest.mark.parametrize(
    ("cited", "series", "items"),
    [
        ("L-G Bible 9.22, 9.23b and 8.1", "L-G Bible ", "9.22 9.23b 8.1"),
        ("T-S AS 300.429-31", "T-S AS 300.", "429 430 431"),
        ("Mosseri II.900.1–2 and II.901b–d", "Mosseri II.", "900.1 900.2 901b 901c 901d"),
        ("T-S NS 400.9–T-S NS 400.11", "T-S NS 400.", "9 10 11"),
        ("T-S 8J99.1, 2 and 7 (dated 1050 CE)", "T-S 8J99.", "1 2 7"),
        ("T-S NS 400.1, 12 lines of which survive", "T-S NS 400.", "1"),
        ("Oxford Ms. Heb. d. 99 fol. 7-8", "Bodl. MS Heb. d.99.", "7 8"),
    ],
)
def test_lists_and_ranges_are_written_out(cited, series, items):
    assert stated(f"Belongs with {cited}.") == {("join", series + item) for item in items.split()}


def test_each_link_keeps_its_own_sentence():
    (found,) = find_statements(f"Signed by Eli b. Yefet. Joins with {A}. Ruled.")
    assert found.sentence == f"Joins with {A}."


def test_another_library_is_cited_by_its_own_classmarks():
    assert stated("Joins with Ms. Gen 12/3.", frozenset({"MS GEN 12.3"})) == {
        ("join", "MS GEN 12.3")
    }
    assert stated("Joins with Ms. Gen 12/3.") == {("uncertain", None)}
