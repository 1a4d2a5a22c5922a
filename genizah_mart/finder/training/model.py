"""What training learns, and the scores that follow from it."""

from typing import NamedTuple

import numpy as np

from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.evidence.family import Comparison, Family
from genizah_mart.learning.threads import thread_map

# The term that is 1 wherever its comparison can be made.
OFFSET = "offset"


class JoinModel(NamedTuple):
    """`weights` are by family, comparison and term. `costs` weigh the joint search's penalties."""

    weights: dict[str, dict[str, dict[str, float]]]
    costs: np.ndarray

    def unlearnt(self, corpus: Corpus) -> set[tuple[str, str]]:
        """The corpus's comparisons, by family and name, for which it lacks a weight."""
        none = np.empty(0, np.int32)
        # Side by side, since a family's first comparison also makes its cached properties.
        compared = thread_map(lambda family: list(family.compare(none, none)), corpus.families)
        return {
            (family.name, comparison.name)
            for family, comparisons in zip(corpus.families, compared, strict=True)
            for comparison in comparisons
            for term in comparison.terms
            if term.name not in self.weights.get(family.name, {}).get(comparison.name, {})
        }

    def contribution(self, family: Family, comparison: Comparison) -> np.ndarray:
        """What a comparison adds to each pair's weight, or NaN where it cannot be made."""
        weights = self.weights[family.name][comparison.name]
        total = np.full(len(comparison.terms[0].values), weights[OFFSET], np.float32)
        for term in comparison.terms:
            total += term.values * np.float32(weights[term.name])
        return total

    def weigh(self, corpus: Corpus, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The weight of each pair of entries, whatever other pairs come with it."""
        total = np.zeros(len(a), np.float32)
        for family in corpus.families:
            rows, items = corpus.items(family, a, b)
            subtotal = np.zeros(len(rows), np.float32)
            for comparison in family.compare(*items):
                subtotal += zero_for_nan(self.contribution(family, comparison))
            np.add.at(total, rows, subtotal)
        return total


def zero_for_nan(values: np.ndarray) -> np.ndarray:
    # Several times as quick as numpy's nan_to_num.
    return np.fmax(values, 0) + np.fmin(values, 0)
