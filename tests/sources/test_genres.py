"""A record's genre follows from its own title, or else from its description."""

import polars as pl
import pytest

import genizah_mart

CASES = [
    ("Piyyuṭ; letter", "", "liturgy"),
    ("Letter", "On the verso of Genesis 1:1-9.", "letter"),
    ("MIŠNA", "", "rabbinic"),
    ("Mishneh Torah", "", "law"),
    ("סליחות לצום", "", "liturgy"),
    ("Judges 3:1-9", "With vowel points and Masorah.", "bible"),
    ("Commentary", "On Exodus 3, by Yefet.", "bible translation or commentary"),
    ("Commentary", "On BT Yoma 3a and Exodus 3.", "rabbinic"),
    ("Literary text", "A letter on medicine, as a treatise.", "science"),
    ("Document", "Written around a prayer.", "other document"),
    ("Document", "Receipt for flax.", "list or account"),
    ("", "Bill of divorce.", "legal document"),
    ("Unidentified", "A few words, quoting Genesis 1:1.", None),
    ("", "Signed by Daniel, a specialist. Some letters are lost.", None),
]


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("genres")
    rows = [(f"F{n:02}", title, text) for n, (title, text, _) in enumerate(CASES)]
    table = pl.DataFrame(rows, ["fragment_id", "title", "description"], orient="row")
    table.write_csv(folder / "mine.csv")
    mart = genizah_mart.open(folder / "mart.duckdb")
    columns = {name: name for name in table.columns}
    mart.refresh(sources=[{"kind": "table", "path": folder / "mine.csv", "columns": columns}])
    return mart


def test_the_first_genre_that_is_named_counts(mart):
    genres = mart.sql("select genre from fragments order by fragment_id")["genre"]
    assert genres.to_list() == [genre for *_, genre in CASES]
    assert mart.show("F00")["fragment"]["genre"].item() == "liturgy"


def test_genres_says_which_are_documents(mart):
    query = "select is_document from records join genres using (genre) order by line"
    assert mart.sql(query)["is_document"].arg_true().to_list() == [1, 9, 10, 11]
