"""The benchmark beside Splink reads the finder's own data, so it must follow changes to them."""

from benchmarks.splink_records import read_records
from genizah_mart.mart.storage.reading import connect
from tests.support import cli

RECORDS = """classmark,description,authors,height,width
T-S 12.1,Letter of Nahray b. Nissim on flax; Genesis 9:1,Saadia,20,14
T-S 12.2,Letter of Nahray b. Nissim on flax; Genesis 9:5,Saadia,20,14
T-S 12.3,A poem,,12,9
"""


def test_splink_is_given_each_records_authors_words_and_passages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.csv").write_text(RECORDS)
    columns = "".join(f"{name} = '{name}'\n" for name in RECORDS.split()[0].split(","))
    (tmp_path / "genizah.toml").write_text(f"table = 'own.csv'\nunit = 'cm'\n[columns]\n{columns}")
    cli("refresh", "--mart", tmp_path / "m")

    with connect(tmp_path / "m") as connection:
        records = read_records(connection).sort("shelf")

    for column in "makers", "words", "first_place":
        assert records[column].is_not_null().to_list() == [True, True, False]
