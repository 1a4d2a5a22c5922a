import csv
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genizah_mart.sources.classmarks import library, members, normalise, shelf, side, sort_key
from genizah_mart.sources.classmarks.citations import find_citations

# Ids with two numbers left open, and a name of the library that may stand before each.
FORMS = {
    "T-S NS {}.{}": "Cambridge University Library",
    "T-S 13J{}.{}": "Cambridge, CUL",
    "T-S Misc.{}.{}": "ULC",
    "Or.1080 {}.{}": "CUL",
    "Mosseri IIIa.{}.{}": "Cambridge",
    "L-G Bible {}.{}": "CUL",
    "Bodl. MS Heb. f.{}.{}": "Oxford",
    "JRL B {}.{}": "Manchester",
    "JRL Gaster Heb. MS {}.{}": "John Rylands Library",
    "ENA {}.{}": "New York, JTS",
    "ENA NS {}.{}": "JTSA",
    "AIU VII.D.{}.{}": "Paris",
    "Halper {}.{}": "University of Pennsylvania",
    "BL Or.{}A.{}": "London",
    "Yevr.-Arab. II {}.{}": "St Petersburg, RNL",
    "DK {}.{}": "Budapest",
}
forms = st.sampled_from(sorted(FORMS))
numbers = st.tuples(st.integers(1, 200), st.integers(1, 999))
PIECES = "T-S NS Ar Or BL JRL Heb ENA AIU Moss MS Box f fol r v a b P IV J verso 1 2 18 1080 * (P)"
jumbles = st.lists(
    st.tuples(st.sampled_from(PIECES.split()), st.sampled_from([" ", ".", ", ", "/", "", "-"])),
    max_size=7,
).map(lambda pairs: "".join(piece + gap for piece, gap in pairs))
seeded = settings(derandomize=True, max_examples=200, deadline=None)


@seeded
@given(jumbles | st.text(max_size=30))
def test_normalising_twice_changes_nothing(text):
    fragment_id = normalise(text)
    assert normalise(fragment_id) == fragment_id
    assert sort_key(fragment_id) == sort_key(text)


@seeded
@given(forms, numbers, st.data())
def test_case_spacing_punctuation_sides_and_libraries_change_nothing(form, pair, data):
    fragment_id = form.format(*pair)
    words = re.findall(r"\d+|[A-Za-z]+", fragment_id)
    gaps = st.sampled_from([" ", ".", ". ", "/", "  ", "\xa0", ":", "_"])
    prefix = data.draw(st.sampled_from(["", FORMS[form] + ", "]))
    suffix, which = data.draw(st.sampled_from([("", None), ("r", "recto"), (" (verso)", "verso")]))
    case = data.draw(st.sampled_from([str, str.upper, str.lower]))
    text = case(prefix + "".join(data.draw(gaps) + word for word in words) + suffix)
    assert (normalise(text), side(text), shelf(text)) == (fragment_id, which, shelf(fragment_id))


@seeded
@given(st.sets(st.tuples(forms, numbers), max_size=12))
def test_distinct_numbers_and_series_stay_distinct(items):
    assert len({normalise(form.format(*pair)) for form, pair in items}) == len(items)


@seeded
@given(forms, st.sets(numbers, max_size=12))
def test_classmarks_sort_as_their_numbers(form, pairs):
    in_order = [form.format(*pair) for pair in sorted(pairs)]
    assert sorted(set(in_order), key=sort_key) == in_order


@seeded
@given(forms, numbers)
def test_an_id_of_any_library_is_found_in_prose(form, pair):
    fragment_id = form.format(*pair)
    text = f"The join with {fragment_id} was made in 1998."
    (found,) = find_citations(text)
    assert (found.fragment_ids, text[found.start : found.end]) == ([fragment_id], fragment_id)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("See JRL SERIES B 12 + Yevr. II A 3.", ["JRL B 12", "Yevr. II A 3"]),
        ("Joins TS Arabic Box 18(1), f. 15.", ["T-S Ar.18(1).15"]),
        ("Joins West. Coll. Ar. I.100.", ["L-G Arabic 1.100"]),
        ("In Bodl. MS heb. c 72/14b, 73/2.", ["Bodl. MS Heb. c.72.14", "Bodl. MS Heb. c.73.2"]),
        ("In MS. Heb. f. 98*, fol. 2.", ["Bodl. MS Heb. f.98*.2"]),
        ("Printed at Frankfurt 1897, at Oxford, c. 1200, and in Manchester, p. 12.", []),
        ("Heb. 11:3 is quoted in Halper 1924 and HUCA 12. Add 2 lines. Or 3.", []),
        ("Bought by Mosseri. A 12th-century deed, written in Geneva, 12 March.", []),
    ],
)
def test_citations_are_told_from_prose(text, ids):
    assert [id_ for found in find_citations(text) for id_ in found.fragment_ids] == ids


def column(path, name):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[name] for row in csv.DictReader(file)}


def test_pgp_meets_the_lists_of_manifests(public_data):
    shelfmarks = column(public_data / "pgp/documents.csv", "shelfmark")
    ids = {id_ for shelfmark in shelfmarks for id_ in members(shelfmark)}
    assert [id_ for id_ in ids if normalise(id_) != id_] == []
    assert sum(library(id_) is None for id_ in ids) < 0.002 * len(ids)
    for name, short in (("bodleian", "Oxford"), ("jrl", "Manchester")):
        listed = column(public_data / f"iiif/pgp-{name}-manifests.csv", "shelfmark")
        held = {normalise(shelfmark) for shelfmark in listed}
        cited = {id_ for id_ in ids if library(id_) == short}
        assert len(held) >= len(listed) - 1  # Manchester lists 1770/15a also as 1770/015a.
        assert len(cited & held) > 0.88 * len(cited)
