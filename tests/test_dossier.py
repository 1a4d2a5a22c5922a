import lxml.html
import pytest

import genizah_mart
from genizah_mart.errors import GenizahError
from tests.sources.tei_records import record, write_records
from tests.support import cli

HOSTILE = '<script>alert(1)</script><img src="http://example.invalid/x">'


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dossier")
    records = [record(f"T-S NS {n}.1", height=f"{10 + n}", summary=f"Text {n}.") for n in range(30)]
    records += [
        record("T-S 12.1", summary=f"Zanzibar saffron. {HOSTILE}", notes=["Joins with ENA 7.1."]),
        record("T-S 12.2", summary="Zanzibar saffron, by weight."),
        record("T-S 16.3", summary="Zanzibar cloves.", notes=["This is a copy of T-S 12.2."]),
    ]
    mart = genizah_mart.open(folder / "mart.duckdb")
    mart.refresh(
        sources=[
            {"kind": "tei", "path": write_records(folder / "t", records), "credit": "A library"}
        ]
    )
    mart.verdict("T-S 12.1", "T-S 12.2", "unsure", who="A reader", note=HOSTILE)
    mart.verdict("T-S 12.1", "ENA 7.1", "join", relation="codex", who="A reader")
    mart.find()
    return mart


def written(mart, file, *classmarks):
    cli("dossier", file, *classmarks, "--mart", mart.path)
    return lxml.html.parse(file).getroot()


def test_a_pairs_dossier_has_everything_and_loads_nothing(mart, tmp_path):
    page = written(mart, tmp_path / "d.html", "ts 12.1", "T-S 12.2")
    text = page.text_content()
    for expected in "Joins with ENA 7.1.", "by weight", "A reader", "A library", "data as of 2":
        assert expected in text
    assert text.count(HOSTILE) == 2 and "Join, one codex:" in text
    evidence = mart.evidence("T-S 12.1", "T-S 12.2")
    assert len(evidence) > 1
    assert page.xpath("//*[@class='gm-weight']/text()") == [
        f"{weight:+.1f}" for weight in evidence["contribution"]
    ]
    assert page.xpath("//script | //link | //*[@src] | //a[not(contains(@href, '://'))]") == []


def test_one_fragments_dossier_lists_its_candidates(mart, tmp_path):
    page = written(mart, tmp_path / "d.html", "T-S 12.2")
    assert page.xpath("//*[@class='gm-name']/bdi/text()")[0] == "T-S 12.1"


def test_a_related_candidate_is_marked(mart, tmp_path):
    page = written(mart, tmp_path / "d.html", "T-S 12.2")
    (copy,) = page.xpath("//*[@class='gm-entry gm-result'][.//bdi='T-S 16.3']")
    assert "Related, not a join" in copy.text_content()
    pair = written(mart, tmp_path / "pair.html", "T-S 12.2", "T-S 16.3").text_content()
    assert "Related, not a join." in pair


def test_no_file_is_replaced_unasked(mart, tmp_path):
    (tmp_path / "d.html").write_text("mine")
    for file, message in ("d.html", "--overwrite"), ("T-S 12.1", "Give the file first"):
        with pytest.raises(GenizahError, match=message):
            written(mart, tmp_path / file, "T-S 12.2")
    assert (tmp_path / "d.html").read_text() == "mine"
