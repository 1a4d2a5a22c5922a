"""Rule learners

RIPPER and PART, timed as C4.5 is. RIPPER draws other folds than JRip does.
"""

from collections.abc import Iterator

from benchmarks.harness import Row
from benchmarks.shapes import make_split
from benchmarks.twins import Twins, compare
from genizah_mart.classifiers import PartClassifier, RipperClassifier

RIPPER = Twins("RIPPER", RipperClassifier(), "classifiers.rules.JRip")
PART = Twins("PART", PartClassifier(), "classifiers.rules.PART")


def run() -> Iterator[Row]:
    for name in ("pairs", "nominal-heavy"):
        yield from compare(make_split(name), RIPPER, PART)
