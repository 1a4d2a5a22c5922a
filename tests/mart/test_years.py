"""Which years a fragment gets when its sources disagree. Each case is worked out by hand."""

import polars as pl
import pytest

import genizah_mart
from genizah_mart.finder.data.gallery import read_gallery
from genizah_mart.mart.storage.reading import connect
from tests.sources.tei_records import description, document, write_records

PUBLISHER = "<publicationStmt><publisher>Cambridge University Library</publisher></publicationStmt>"
LIBRARY, PGP = "cambridge", "pgp"

# The library's date and description; PGP's documents as (original date, CE, description); the years
# that count; and what was overruled, with its source. 4994 AM is 1233/34, and 1436 Sel. is 1124/25.
CASES = {
    "its own words prove another year": (
        *("1034 CE", "A deed, dated [sic] 4994 (= 1234 CE), on an estate.", []),
        *((1234, 1234), [("1034", LIBRARY)]),
    ),
    "the month is in the year before": (
        *("1125 CE", "Dated Kislev 1436 Sel. = 1125 A.D.", []),
        *((1124, 1124), [("1125", LIBRARY)]),
    ),
    "either of its two numbers may be mistyped": (
        *("1105 CE", "Dated Elul 1436 of the Seleucid Era (= 1105 CE).", []),
        *((1105, 1105), [("1125", LIBRARY)]),
    ),
    "its words give another year, and no proof": (
        *("1034 CE", "A deed dated 1234 CE, on an estate.", []),
        *((1034, 1034), [("1234", LIBRARY)]),
    ),
    "its words explain its choice": (
        *("1220 CE", "Dated 1501 Sel. (= 1190 CE), a slip: the Nagid points to 1220.", []),
        *((1220, 1220), []),
    ),
    "its words date another fragment": (
        *("1124 CE", "The bride is known from T-S 8.1, dated 1450 Sel. (= 1139 CE).", []),
        *((1124, 1124), []),
    ),
    "PGP corrects it": (
        *("1436 CE", "A deed.", [("Adar 4996", "1236-02-14", "A deed.")]),
        *((1236, 1236), [("1436", LIBRARY)]),
    ),
    "PGP contradicts itself": (
        *("1314 CE", "A deed.", [("Tevet 1555", "1214", "A deed.")]),
        *((1314, 1314), [("1214", PGP)]),
    ),
    "PGP dates only one of two texts": (
        *("1072 CE", "A deed.", [("", "1030", "A contract."), ("", "", "A deed.")]),
        *((1072, 1072), [("1030", PGP)]),
    ),
    "PGP only guesses": (
        *("1060 CE", "A deed.", [("", "", "A deed. Dating: probably 12th century.")]),
        *((1060, 1060), [("1100-1199", PGP)]),
    ),
    "both agree": ("11th century", "A deed.", [("", "1050", "A deed.")], (1000, 1099), []),
    "only PGP's words give a year": (
        *("1..4 Sel.", "A deed.", [("", "", "A deed. Dating: ca. 1080 CE, as Levi died in 1090.")]),
        *((1080, 1080), []),
    ),
    "a sum is read by its result": (
        *("", "A deed.", [("", "", "A deed. Dated 2 Heshvan, 4800 + 151 = 4951 AM = 1190 CE.")]),
        *((1190, 1190), []),
    ),
    "a stated date comes before a guess": (
        *("", "A deed.", [("", "", "Dating: 12th century."), ("", "1108", "A deed.")]),
        *((1108, 1108), []),
    ),
}


def catalogued(classmark, date, summary):
    ends = ' notBefore="1004" notAfter="1994"' if ".." in date else ""
    history = f"<history><origin><origDate{ends}>{date}</origDate></origin></history>"
    text = document(description(classmark, summary=summary) + history)
    return text.replace("<sourceDesc>", f"{PUBLISHER}<sourceDesc>")


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("years")
    cases = {f"T-S 12.{n}": case for n, case in enumerate(CASES.values(), 1)}
    write_records(folder / "tei", [catalogued(mark, *case[:2]) for mark, case in cases.items()])
    rows = [(mark, *row) for mark, case in cases.items() for row in case[2]]
    names = ["shelfmark", "doc_date_original", "doc_date_standard", "description"]
    pl.DataFrame(rows, schema=names, orient="row").write_csv(folder / "pgp.csv")
    mart = genizah_mart.open(folder / "mart.duckdb")
    mart.refresh(pgp=folder / "pgp.csv", tei=folder / "tei")
    return mart


@pytest.mark.parametrize("name", CASES)
def test_the_years_that_count_and_those_that_stay_visible(mart, name):
    classmark = f"T-S 12.{list(CASES).index(name) + 1}"
    years, overruled = CASES[name][3:]
    published = "select year_from, year_to from fragments where classmark = ?"
    assert mart.sql(published, [classmark]).row(0) == years
    conflicts = mart.show(classmark)["conflicts"]
    assert conflicts.select("other_value", "other_source").rows() == overruled


def test_the_finder_reads_no_overruled_year(mart):
    with connect(mart.path) as connection:
        years = read_gallery(connection).entries["year_from"]
    assert 1236 in years and 1436 not in years


def test_search_goes_by_a_corrected_year(mart):
    corrected = mart.search(years="1236")["fragment_id"].to_list()
    assert len(corrected) == 1 and mart.search(years="1436").is_empty()


def test_a_users_date_stands_against_all(tmp_path):
    (tmp_path / "t.csv").write_text(
        "classmark,date,description\nT-S 8.1,1034,Dated 4994 (= 1234 CE)."
    )
    (tmp_path / "pgp.csv").write_text("shelfmark,doc_date_standard\nT-S 8.1,1235")
    mart = genizah_mart.open(tmp_path / "mart.duckdb")
    columns = {name: name for name in ("classmark", "date", "description")}
    mart.refresh(table=tmp_path / "t.csv", columns=columns, pgp=tmp_path / "pgp.csv")
    conflicts = mart.show("T-S 8.1")["conflicts"].select("value", "other_value", "other_source")
    assert conflicts.rows() == [("1034", "1235", PGP), ("1034", "1234", "t")]
