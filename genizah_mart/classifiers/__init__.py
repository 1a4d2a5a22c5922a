"""C4.5, its ensembles, and the rule learners RIPPER, PART and PRISM, for scikit-learn."""

from genizah_mart.classifiers.c45 import C45Classifier
from genizah_mart.classifiers.ensembles import BaggedC45Classifier, BoostedC45Classifier
from genizah_mart.classifiers.part import PartClassifier
from genizah_mart.classifiers.prism import PrismClassifier
from genizah_mart.classifiers.ripper import RipperClassifier

__all__ = [
    "BaggedC45Classifier",
    "BoostedC45Classifier",
    "C45Classifier",
    "PartClassifier",
    "PrismClassifier",
    "RipperClassifier",
]
