"""Feature selectors for scikit-learn that take nominal columns and missing values."""

from genizah_mart.selectors.adaboost_ga import AdaBoostGASelector
from genizah_mart.selectors.cfs import CfsSelector
from genizah_mart.selectors.filters import (
    ChiSquaredSelector,
    GainRatioSelector,
    InfoGainSelector,
    Ranking,
    rank_features,
)
from genizah_mart.selectors.relief import ReliefFSelector
from genizah_mart.selectors.wrapper import SubsetScorer, WrapperSelector

__all__ = [
    "AdaBoostGASelector",
    "CfsSelector",
    "ChiSquaredSelector",
    "GainRatioSelector",
    "InfoGainSelector",
    "Ranking",
    "ReliefFSelector",
    "SubsetScorer",
    "WrapperSelector",
    "rank_features",
]
