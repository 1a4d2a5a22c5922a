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


STANDALONE = """
import sys
from typing import NamedTuple

import numpy as np
from genizah_mart.learning.kernels import standalone

class {name}(NamedTuple):
    values: np.ndarray

@standalone
def first_log(given):
    return np.log(given.values[0])

print(first_log({name}(np.ones(1))), "numba.np.linalg" in sys.modules)
"""


def test_a_standalone_kernel_loads_without_the_compiler_and_outlives_a_renaming(tmp_path):
    program = tmp_path / "program.py"
    importing = f"import sys; sys.path.insert(0, {str(tmp_path)!r}); import program"
    for name, imports_compiler in ("Old", True), (None, False), ("Renamed", True):
        if name:
            program.write_text(STANDALONE.format(name=name))
        printed = subprocess.check_output([sys.executable, "-c", importing], text=True)
        assert printed.split() == ["0.0", str(imports_compiler)]
