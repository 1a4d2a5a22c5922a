"""The `photographs` command, against a server on loopback, with synthetic photographs."""

import logging
from functools import partial

import pytest

import genizah_mart
from genizah_mart.errors import GenizahError
from genizah_mart.photographs.iiif import Client, downloading
from genizah_mart.photographs.synthetic import DPI, Leaf, draw_photograph
from tests.photographs.server import RIGHTS, Service, serving
from tests.support import cli, rows


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A server, and a mart that lists its manifests. It scales T-S 8.2 down without saying so."""
    folder = tmp_path_factory.mktemp("library")
    with serving() as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(downloading, "Client", partial(Client, interval=0))
        lines = ["shelfmark,manifest_url"]
        for n, name in enumerate(["T-S 8.1", "T-S 8.2", "T-S 9.1"]):
            picture = draw_photograph(Leaf(seed=n))
            picture.info["dpi"] = (DPI, DPI)
            service = Service(cap=600 if n == 1 else None)
            lines.append(f"{name},{server.add('Untitled', {'1r': picture}, service)}")
        (folder / "list.csv").write_text("\n".join([*lines, f"T-S 10.1,{server.base}/gone.json"]))
        mart = genizah_mart.open(folder / "mart.duckdb")
        mart.refresh(manifests=folder / "list.csv")
        assert not server.requests
        yield server, mart


def test_downloads_are_announced_made_once_and_refreshed_with_their_rights(library, caplog):
    server, mart = library
    caplog.set_level(logging.INFO, "genizah_mart")
    assert "wanted" in cli("photographs", "--folder", "ts 8", "--dry-run", "--mart", mart.path)
    assert "Images to download: 2" in caplog.text and not server.paths(".jpg")
    cli("photographs", "ts 8.1", "--mart", mart.path)
    images = mart.photographs(query="select classmark from fragments where folder = 'T-S 8'")
    assert sorted(images.select("fragment_id", "status").rows()) == [
        ("T-S 8.1", "present"),
        ("T-S 8.2", "downloaded"),
    ]
    n_requests = len(server.requests)
    mart.refresh(manifests=mart.path.parent / "list.csv")
    assert len(server.paths(".jpg")) == 2 and len(server.requests) == n_requests
    query = "select fragment_id, side, rights, attribution, scale_origin from photographs"
    assert rows(mart.path, query) == [
        ("T-S 8.1", "recto", RIGHTS, "A test library", "file"),
        ("T-S 8.2", "recto", RIGHTS, "A test library", None),
    ]


def test_a_failure_is_reported_and_the_rest_go_on(library, tmp_path):
    with pytest.raises(GenizahError, match="1 could not be had"):
        cli("photographs", "T-S 10.1", "T-S 9.1", "--into", tmp_path, "--mart", library[1].path)
    assert len(list(tmp_path.glob("images/*.jpg"))) == 1


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({}, "Say whose"),
        ({"folder": "T-S 99"}, "No fragment is kept"),
        ({"query": "select 1"}, "fragment_id or classmark"),
        ({"query": "select 'T-S 7.7' as fragment_id"}, "no IIIF manifest"),
    ],
)
def test_a_selection_of_nothing_downloads_nothing(library, selection, message):
    with pytest.raises(GenizahError, match=message):
        library[1].photographs(**selection)
