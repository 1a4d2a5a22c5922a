"""Kernels work on a numba whose private parts have other names."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys
from importlib.machinery import SourceFileLoader
from typing import NamedTuple

read_code = SourceFileLoader.get_code


def renamed(loader, module):
    if module != "numba.core.codegen":
        return read_code(loader, module)
    source = loader.get_source(module)
    for name in sys.argv[1:]:
        assert name in source
        source = source.replace(name, name + "_renamed")
    return compile(source, loader.path, "exec")


SourceFileLoader.get_code = renamed

import numpy as np
from genizah_mart.learning.bundles import bundle
from genizah_mart.learning.kernels import in_place, subkernel


@bundle
class Sample(NamedTuple):
    values: np.ndarray
    factor: float


@subkernel
def scaled(sample, i):
    return sample.values[i] * sample.factor


@in_place
def ends(sample):
    return scaled(sample, 0) + scaled(sample, len(sample.values) - 1)


print(ends(Sample(np.array([1.0, 5.0, 2.0]), 10.0)))
"""


@pytest.mark.parametrize(
    "names",
    [
        ["JITCodeLibrary"],
        ["_function_pass_manager", "_tm"],
        ["_optimize_functions", "_optimize_final_module", "_finalize_final_module"],
    ],
    ids=["the class", "what we call", "what we override"],
)
def test_kernels_compile_without(names, tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert float(subprocess.check_output([sys.executable, program, *names], env=settings)) == 30
