import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.settings import Source
from genizah_mart.sources.registry import read_source

URL = "https://example.org/iiif/1.json"


def read(tmp_path, text):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    return read_source(Source(kind="iiif", path=tmp_path / "list.csv"))


@pytest.mark.parametrize(
    "header", ["shelfmark,iiif_url", "Classmark,Manifest URL", "classmark,url"]
)
def test_a_list_of_ones_own(tmp_path, header):
    tables, about = read(tmp_path, f"{header}\nJRL SERIES B 123,{URL}\nENA 9.1-2,{URL}\n")
    found = tables["raw_manifests"].select("fragment_id", "manifest_url", "viewer_url").rows()
    assert found == [(id_, URL, None) for id_ in ("JRL B 123", "ENA 9.1", "ENA 9.2")]
    assert not about.is_public


def test_rows_without_a_classmark_or_a_web_address_are_reported(tmp_path):
    lines = [f"ENA 9.1,{URL},javascript:x", "ENA 9.2,file:///a/b,", f",{URL},", "ENA 9.3,,"]
    tables, _ = read(tmp_path, "\n".join(["shelfmark,iiif_url,url", *lines]))
    assert tables["raw_manifests"].select("fragment_id", "viewer_url").rows() == [("ENA 9.1", None)]
    assert tables["raw_unreadable_rows"]["line"].to_list() == [3, 4, 5]


def test_a_missing_column_is_named(tmp_path):
    with pytest.raises(GenizahError, match="no column iiif_url"):
        read(tmp_path, "shelfmark,note\nENA 9.1,torn\n")


@pytest.mark.parametrize(
    ("name", "library", "licence"),
    [("bodleian", "Oxford", "CC BY-NC 4.0"), ("jrl", "Manchester", "CC BY-NC-SA 4.0")],
)
def test_the_public_lists(public_data, name, library, licence):
    path = public_data / f"iiif/pgp-{name}-manifests.csv"
    tables, about = read_source(Source(kind="iiif", path=path))
    assert (about.is_public, about.licence) == (True, licence)
    assert tables["raw_unreadable_rows"].is_empty()
    assert len(tables["raw_classmarks"]) > 12_400
    assert set(tables["raw_classmarks"]["library"]) == {library}
