"""Filters, CFS and ReliefF

Timed as C4.5 is. WEKA's time includes its ranking, or its best-first search.
"""

from collections.abc import Iterator

from benchmarks.harness import Row
from benchmarks.shapes import make_split
from benchmarks.twins import Twins, compare
from genizah_mart.selectors import CfsSelector, InfoGainSelector, ReliefFSelector

GAIN = Twins("Information gain", InfoGainSelector(), "attributeSelection.InfoGainAttributeEval")
CFS = Twins("Best-first CFS", CfsSelector(), "attributeSelection.CfsSubsetEval")
RELIEF = Twins("ReliefF", ReliefFSelector(), "attributeSelection.ReliefFAttributeEval")


def run() -> Iterator[Row]:
    for name in ("pairs", "wide", "nominal-heavy"):
        yield from compare(make_split(name), GAIN, CFS)
    yield from compare(make_split("pairs", 6000), RELIEF)
    yield from compare(make_split("nominal-heavy", 3000), RELIEF)
