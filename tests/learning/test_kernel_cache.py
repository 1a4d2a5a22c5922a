import subprocess
import sys

PROGRAM = """
import numpy as np
from genizah_mart.learning.kernels import kernel

@kernel
def scaled_sum(values):
    total = 0.0
    for value in values:
        total += value
    return {factor} * total

print(scaled_sum(np.arange(4.0)), scaled_sum(np.arange(4)), len(scaled_sum.stats.cache_hits))
"""


def run(folder, factor):
    (folder / "program.py").write_text(PROGRAM.format(factor=factor))
    printed = subprocess.check_output([sys.executable, folder / "program.py"], text=True)
    *sums, n_from_cache = map(float, printed.split())
    return sums, n_from_cache


def test_code_that_was_compiled_for_something_else_is_never_run(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert run(tmp_path, 2) == ([12, 12], 0)
    for_floats, for_integers = sorted(tmp_path.rglob("*.nbc"))
    old_code = for_floats.read_bytes()

    # Two processes gave one number to different types.
    for_integers.write_bytes(old_code)
    assert run(tmp_path, 2) == ([12, 12], 1)

    # After an upgrade, a process was killed between writing the index and the code.
    assert run(tmp_path, 3) == ([18, 18], 0)
    for_floats.write_bytes(old_code)
    assert run(tmp_path, 3) == ([18, 18], 1)
    assert run(tmp_path, 3) == ([18, 18], 2)
