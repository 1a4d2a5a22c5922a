from genizah_mart.support.progress import track


def test_without_a_terminal_only_long_work_logs_its_count(caplog, monkeypatch):
    caplog.set_level("INFO", "genizah_mart")
    assert list(track("ab", "Quick")) == ["a", "b"]
    monkeypatch.setattr("genizah_mart.support.progress.LOG_SECONDS", -1)
    assert list(track("ab", "Slow")) == ["a", "b"]
    assert caplog.messages == ["Quick", "Slow", "  1 of 2", "  2 of 2"]
