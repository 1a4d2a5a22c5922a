import os
import subprocess
import sys
import tempfile

import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.support.files import replacing, scratch_folder

KILLED = """
import os, pathlib, sys
from genizah_mart.support.files import replacing
if sys.argv[2] == "named":
    vars(os).pop("O_TMPFILE", None)
with replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os._exit(9)
"""


@pytest.fixture(params=["unnamed", "named"] if hasattr(os, "O_TMPFILE") else ["named"])
def drafts(request, monkeypatch):
    """Drafts as on Linux, and as on other systems."""
    if request.param == "named":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    return request.param


def write(path, text):
    with replacing(path) as draft:
        draft.write_text(text)


def test_a_kill_leaves_nothing_past_the_next_attempt(tmp_path, drafts):
    path = tmp_path / ("long" * (30 if sys.platform == "win32" else 63))
    path.write_text("old")
    assert subprocess.run([sys.executable, "-c", KILLED, path, drafts]).returncode == 9
    assert path.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == (2 if drafts == "named" else 1)
    write(path, "new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"]


def test_a_failure_leaves_the_old_file_alone(tmp_path, drafts):
    write(tmp_path / "a", "old")
    with pytest.raises(GenizahError, match=r"a: No space\. It is unch"), replacing(tmp_path / "a"):
        raise OSError(28, "No space")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_two_writers_leave_each_other_alone(tmp_path, drafts):
    with replacing(tmp_path / "a") as draft:
        draft.write_text("slow")
        write(tmp_path / "a", "quick")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["slow"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes, and guards links")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_permissions_and_links_are_kept_but_not_the_date(tmp_path, drafts, mode):
    path, link = tmp_path / "a", tmp_path / "link"
    path.touch()
    path.chmod(mode)
    os.utime(path, (1, 1))
    link.symlink_to(path)
    write(link, "new")
    assert link.is_symlink() and path.read_text() == "new"
    assert path.stat().st_mode & 0o777 == mode and path.stat().st_mtime > 1


def test_a_scratch_folder_outlives_a_kill_only_until_the_next(tmp_path, monkeypatch):
    code = "from genizah_mart.support.files import *\nwith scratch_folder():\n    os._exit(9)"
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert len(list(tmp_path.iterdir())) == 1
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch_folder() as first, scratch_folder() as second:
        assert set(tmp_path.iterdir()) == {first, second}
    assert not list(tmp_path.iterdir())
