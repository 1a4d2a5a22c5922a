"""Which of two catalogues is believed about one fragment."""

import pytest

from tests.sources.tei_records import record, write_records
from tests.support import cli, rows


@pytest.mark.parametrize("order", [("cambridge", "new-york"), ("new-york", "cambridge")])
def test_the_holding_library_is_believed_whichever_is_listed_first(tmp_path, order):
    marks = {
        "cambridge": ["T-S 12.1", "T-S 12.2", "ENA 9.1"],
        "new-york": ["ENA 9.1", "ENA 9.2", "T-S 12.1"],
    }
    heights, mart = {"cambridge": 20, "new-york": 30}, tmp_path / "mart.duckdb"
    folders = [
        write_records(tmp_path / name, [record(m, height=heights[name]) for m in marks[name]])
        for name in order
    ]
    cli("refresh", *(f"--tei={folder}" for folder in folders), "--mart", mart)
    merged = dict(rows(mart, "select fragment_id, height_cm from fragments"))
    assert merged == {"T-S 12.1": 20, "T-S 12.2": 20, "ENA 9.1": 30, "ENA 9.2": 30}


def test_each_rule_of_precedence_decides_one_field(tmp_path, monkeypatch):
    """They are named in reverse: PGP, a visitor, the holder, and the user's catalogue and table."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pgp.csv").write_text(
        "pgpid,shelfmark,description,languages_primary,origin\n"
        "1,T-S 12.1 + T-S 12.2,PGP's,Greek,Tyre\n2,T-S 12.1,PGP's,Greek,Acre\n"
    )
    visitor = [record(f"MS. Heb. c. 1/{n}") for n in (1, 2)]
    visitor += [record("T-S 12.1", title="Visitor's", language="Latin", condition="stained")]
    holder = [record("T-S 12.1", title="Holder's", language="Hebrew", width="15", condition="")]
    for name, publisher, records in [
        ("visitor", "Bodleian Libraries", visitor),
        ("holder", "Cambridge University Library", holder),
    ]:
        header = (
            f"<publicationStmt><publisher>{publisher}</publisher></publicationStmt><sourceDesc>"
        )
        write_records(tmp_path / name, [text.replace("<sourceDesc>", header) for text in records])
    own = record("T-S 12.1", summary="Own", title="", language="", width="16", condition="")
    write_records(tmp_path / "own", [own])
    (tmp_path / "t.csv").write_text("classmark,description\nT-S 12.1,Table's\n")
    paths = [
        ("pgp", "pgp.csv"),
        *(("tei", n) for n in ("visitor", "holder", "own")),
        ("table", "t.csv"),
    ]
    (tmp_path / "genizah.toml").write_text(
        "".join(f"[[sources]]\nkind = '{kind}'\npath = '{path}'\n" for kind, path in paths)
        + "columns = {classmark = 'classmark', description = 'description'}"
    )
    cli("refresh", "--mart", "mart.duckdb")
    fields = "description, width_cm, title, language, place, condition"
    merged = rows(
        tmp_path / "mart.duckdb", f"select {fields} from fragments where classmark = 'T-S 12.1'"
    )
    assert merged == [("Table's", 16, "Holder's", "Hebrew", "Acre", "stained")]
