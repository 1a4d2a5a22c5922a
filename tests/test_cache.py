"""A cache gives back what was stored, or nothing."""

import datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from genizah_mart.support import cache as module
from genizah_mart.support.cache import Cache


@pytest.fixture
def folder(tmp_path):
    Cache(tmp_path / "cache").put("answer", ["question"], {"n": 42})
    return tmp_path / "cache"


def test_frames_come_back_with_their_types(folder):
    frame = pl.DataFrame(
        {"ids": [["א"], [], None], "day": [datetime.date(1100, 1, 2)] * 3, "nothing": None}
    )
    frames = {"full": frame, "empty": frame.clear(), "bare": pl.DataFrame()}
    Cache(folder).put("frames", [], frames)
    for name, found in Cache(folder).get("frames", [], dict[str, pl.DataFrame]).items():
        assert_frame_equal(found, frames.pop(name))
    assert not frames


def test_a_value_counts_only_for_its_inputs_and_code(folder, monkeypatch):
    assert Cache(folder).remember("answer", ["question"], dict, dict) == {"n": 42}
    assert Cache(folder).get("answer", ["another"], dict) is None
    monkeypatch.setattr(module, "_method", lambda: "other code")
    assert Cache(folder).get("answer", ["question"], dict) is None


def test_no_cut_or_changed_byte_goes_unnoticed(folder):
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    for n in range(len(whole)):
        for damaged in whole[:n], whole[:n] + bytes([whole[n] ^ 1]) + whole[n + 1 :]:
            file.write_bytes(damaged)
            assert Cache(folder).get("answer", ["question"], dict) is None


def test_a_folder_that_cannot_be_written_costs_only_time(folder):
    cache = Cache(next(folder.iterdir()) / "within a file")
    assert [cache.remember("n", [], int, lambda n=n: n) for n in (5, 6)] == [5, 6]
    cache.prune()


def test_pruning_leaves_what_was_used_and_what_is_not_ours(folder):
    for name in "kept", "unused":
        Cache(folder).put(name, [], 1)
    (folder / "notes.txt").touch()
    cache = Cache(folder)
    cache.get("answer", ["question"], dict)
    cache.keep("kept")
    cache.prune()
    assert [cache.get(name, [], int) for name in ("kept", "unused")] == [1, None]
    assert cache.get("answer", ["question"], dict) and (folder / "notes.txt").exists()
