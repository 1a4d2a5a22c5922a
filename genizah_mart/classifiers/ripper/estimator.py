"""RIPPER as a scikit-learn classifier."""

from typing import Any, ClassVar

import numpy as np

from genizah_mart.classifiers.ripper.model import RipperTrainer
from genizah_mart.classifiers.rule_classifier import RULE_DOCS, RULE_PARAMETERS, RuleClassifier
from genizah_mart.classifiers.rule_list import RuleList
from genizah_mart.learning.encoding import Labels
from genizah_mart.learning.parameters import BOOLEAN, SEED, Parameters, number, whole


class RipperClassifier(RuleClassifier):
    __doc__ = f"""Cohen's RIPPER rule learner, with the defaults and the options of WEKA's JRip.

    Text and categorical columns are nominal. Null and NaN are missing, and meet no condition.

    Parameters
    ----------
    n_folds : int, default=3
        One of this many folds prunes each rule, and the others grow it (-F).
    min_weight : float, default=2
        The weight of its own class that a growing rule must go on covering (-N).
    n_optimizations : int, default=2
        How often each rule competes with a revision and a replacement (-O).
    prune : bool, default=True
        Without pruning, rules grow on all rows and are not optimised (-P turns it off).
    check_error_rate : bool, default=True
        Stop adding rules when one is wrong at least half the time (-E turns it off).
    random_state : int, RandomState or None, default=1
        Draws the folds (-S).{RULE_DOCS}"""

    _allowed: ClassVar[Parameters] = {
        "n_folds": whole(2),
        "min_weight": number(0),
        "n_optimizations": whole(0),
        "prune": BOOLEAN,
        "check_error_rate": BOOLEAN,
        "random_state": SEED,
        **RULE_PARAMETERS,
    }

    def __init__(
        self,
        *,
        n_folds: int = 3,
        min_weight: float = 2,
        n_optimizations: int = 2,
        prune: bool = True,
        check_error_rate: bool = True,
        random_state: Any = 1,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        class_weight: Any = None,
    ) -> None:
        self.n_folds = n_folds
        self.min_weight = min_weight
        self.n_optimizations = n_optimizations
        self.prune = prune
        self.check_error_rate = check_error_rate
        self.random_state = random_state
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.class_weight = class_weight

    def _learn(self, values: np.ndarray, labels: Labels, weights: np.ndarray) -> RuleList:
        trainer = RipperTrainer(self, values, self.schema_.n_levels, labels, weights)
        return trainer.fit(np.ones(values.shape[1], dtype=bool))
