"""What an item of a part says of certain folios belongs to those folios, and so do its joins."""

import pytest

import genizah_mart
from tests.sources.tei_records import write_records
from tests.sources.test_tei_volumes import HEB, part, volume


def locus(first, last=None):
    return f'<locus from="{first}"{f" to={last!r}" if last else ""}>fol. {first}</locus>'


def item(*children):
    return f"<msItem>{''.join(children)}</msItem>"


def contents(*items):
    return f"<msContents>{''.join(items)}</msContents>"


def same_as(number, leaves=""):
    return f'Part of the same manuscript as <ref target="MS_Heb_d_{number}">it</ref>{leaves}.'


VOLUMES = {
    1: contents(
        item(
            locus("1a", "2b"),
            "<title>Genesis, with Targum</title>",
            item(locus("1a", "1b"), "<title>Gen. 35:1-15</title>"),
            item(locus("2a", "2b"), "<title>Gen. 38,18 to 39,4</title>"),
        )
    ),
    # Each paragraph runs on to the next.
    2: contents(
        item(
            locus("1a", "5b"),
            "<title>Isaiah</title>",
            item(f"<p>({locus('1a')}) ii. 2 to iii. 10, stained</p>"),
            item(f"<p>({locus('3a')}) Isaiah v. 1 to vi. 4</p>"),
            item(f"<p>({locus('4b')}) Isaiah xl. 1 to xli. 4</p>"),
        )
    ),
    3: contents(
        item(locus("1a", "1b"), "<title>Deed</title>"),
        item(locus("2a", "3b"), f"<title>Hymn</title><note>{same_as(4)}</note>"),
    ),
    4: contents(item(locus("1a", "2b"), "<title>Hymn</title>")),
    5: part(1, "1a", "2b", note=same_as(6, ", fols. 2-3"), volume="d. 5"),
    6: contents(item(locus("1a", "4b"), "<title>Hymn</title>")),
}


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("items")
    write_records(folder / "tei", [volume(body, f"d. {n}", n) for n, body in VOLUMES.items()])
    mart = genizah_mart.open(folder / "mart.duckdb")
    mart.refresh(tei=folder / "tei")
    return mart


def short(ids):
    return sorted(id_.removeprefix(f"{HEB}d.") for id_ in ids)


@pytest.mark.parametrize(
    ("asked", "results"),
    [
        ({"passage": "Genesis 38:20"}, [["1.2"]]),
        ({"passage": "Genesis 35:2"}, [["1.1"]]),
        ({"words": "Targum"}, [["1.1", "1.2"]]),
        ({"words": "Isaiah stained"}, [["2.1", "2.2"]]),
        ({"passage": "Isaiah 5:3"}, [["2.3"], ["2.4"]]),
        ({"passage": "Isaiah 40:3"}, [["2.4"], ["2.5"]]),
        ({"words": "deed"}, [["3.1"]]),
    ],
)
def test_search_finds_the_folios_of_which_it_is_said(mart, asked, results):
    found = mart.search(**asked).select("fragment_id", "other_fragment_ids").rows()
    assert sorted(short([first, *others]) for first, others in found) == results


def test_a_folio_has_its_own_description_and_the_record_keeps_the_whole(mart):
    query = "select title, description from fragments where fragment_id in (?, ?) order by sort_key"
    assert mart.sql(query, [f"{HEB}d.1.2", f"{HEB}d.3.1"]).rows() == [
        ("Genesis, with Targum", "Genesis, with Targum. fol. 2a. Gen. 38,18 to 39,4."),
        ("Deed", "Deed."),
    ]
    assert "Gen. 35" in mart.show(f"{HEB}d.1.2")["records"]["description"].item()


def test_a_folio_has_its_own_genre(mart):
    query = "select genre from fragments where fragment_id like '%d.3._' order by sort_key"
    assert mart.sql(query)["genre"].to_list() == ["legal document", "liturgy", "liturgy"]


def test_a_join_holds_every_folio_that_is_spoken_of_or_cited(mart):
    groups = mart.sql("select list(fragment_id) as members from joins group by join_id")
    assert sorted(map(short, groups["members"])) == [
        ["3.2", "3.3", "4.1", "4.2"],
        ["5.1", "5.2", "6.2", "6.3"],
    ]
