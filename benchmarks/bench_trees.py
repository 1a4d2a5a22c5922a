"""C4.5 and its ensembles"""

from collections.abc import Iterator

from benchmarks.harness import Row
from benchmarks.shapes import make_split
from benchmarks.twins import J48, METHOD, Twins, compare
from genizah_mart.classifiers import BaggedC45Classifier, BoostedC45Classifier, C45Classifier

__doc__ = f"{__doc__}\n\n{METHOD}"

TREE = Twins("C4.5", C45Classifier(), "classifiers.trees.J48")
BAGGED = Twins("10 bagged trees", BaggedC45Classifier(), "classifiers.meta.Bagging", J48)
BOOSTED = Twins("10 boosted trees", BoostedC45Classifier(), "classifiers.meta.AdaBoostM1", J48)


def run() -> Iterator[Row]:
    yield from compare(make_split("pairs"), TREE, BAGGED, BOOSTED)
    yield from compare(make_split("much missing"), TREE)
    yield from compare(make_split("nominal-heavy"), TREE, BOOSTED)
