"""The first fit

The processor time of a classifier's first `fit` and `predict`, on iris, in a new process with an
empty cache of kernels. Imports are left out. The ensembles use C4.5's kernels, and PRISM has none.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.harness import SCRATCH, Row

_PROGRAM = """
import sys, time
from sklearn.datasets import load_iris
from genizah_mart import classifiers
X, y = load_iris(return_X_y=True)
start = time.process_time()
getattr(classifiers, sys.argv[1])().fit(X, y).predict(X)
print(time.process_time() - start)
"""


def run() -> Iterator[Row]:
    for name in ("C45Classifier", "PartClassifier", "RipperClassifier"):
        settings = os.environ | {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=SCRATCH)}
        printed = subprocess.check_output([sys.executable, "-c", _PROGRAM, name], env=settings)
        yield Row(f"`{name}`", float(printed))
