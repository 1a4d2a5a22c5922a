"""What is kept in the user's cache folder is used only while it is sound and current."""

from genizah_mart.mart.graph import parse_cache as module
from genizah_mart.mart.graph.parse_cache import cached


def test_work_is_done_again_after_new_code_or_damage_or_without_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "user_cache_path", lambda name: tmp_path / name)
    assert cached("answer", lambda: {"n": 1}) == {"n": 1}
    assert cached("answer", lambda: {"n": 2}) == {"n": 1}

    monkeypatch.setattr(module, "versions", lambda: "other code")
    assert cached("answer", lambda: {"n": 3}) == {"n": 3}

    (file,) = tmp_path.rglob("*.json")
    file.write_bytes(file.read_bytes()[:-2])
    assert cached("answer", lambda: {"n": 4}) == {"n": 4}

    monkeypatch.setattr(module, "user_cache_path", lambda name: file / name)
    assert [cached("answer", lambda n=n: n) for n in (5, 6)] == [5, 6]
