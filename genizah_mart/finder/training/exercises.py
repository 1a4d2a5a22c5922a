"""The exercises that the finder learns from.

A *list* is one query entry in one scope, with its partners and their rivals. The rivals are the
query's nearest entries, which are hard to beat, and a few drawn at random, each of which stands
for its share of the whole gallery.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from genizah_mart.finder.data.gallery import Knowledge, among
from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.evidence.family import Pairs
from genizah_mart.learning.kernels import kernel

# Keeps a huge group from filling the lists.
MAX_PARTNERS = 30
# In log odds.
_STANDS_OUT = 3


class Lists(NamedTuple):
    """Distinct pairs of entries (a, b), and the *members* that put them in lists.

    Member i puts pair `pair[i]` in list `owner[i]`, where it counts `stands_for[i]` times.
    `weight` is each list's importance.
    """

    a: np.ndarray
    b: np.ndarray
    pair: np.ndarray
    owner: np.ndarray
    stands_for: np.ndarray
    is_partner: np.ndarray
    weight: np.ndarray

    def has_partner(self) -> np.ndarray:
        return np.bincount(self.owner, self.is_partner, len(self.weight)) > 0

    def stands_out(self, weights: np.ndarray) -> np.ndarray:
        """In lists with no known partner, the one or two members that far outweigh all others.

        They are more likely undiscovered partners, such as the leaves on either side, than rivals.
        """
        found = ~self.has_partner()[self.owner]
        members = pl.DataFrame({"owner": self.owner[found], "weight": weights[self.pair[found]]})
        third = pl.col("weight").top_k(3).min().over("owner")
        found[found.copy()] = members.select(pl.col("weight") > third + _STANDS_OUT).to_series()
        return found

    def totals(self, values: np.ndarray) -> np.ndarray:
        """Each list's sum of a value of its members."""
        return np.bincount(self.owner, values, len(self.weight))

    def softmax(self, weights: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By the pairs' weights: each member's share of its list, and each list's log total."""
        highest = float(weights.max(initial=0))
        # No lower than -600, or a whole list could round to 0.
        odds = np.exp(np.maximum(weights - np.float64(highest), -600))
        shares, totals = _shares(odds, self.pair, self.owner, counts, len(self.weight))
        return shares, np.log(totals) + highest


@kernel
def _shares(
    odds: np.ndarray, pair: np.ndarray, owner: np.ndarray, counts: np.ndarray, n_lists: int
) -> tuple[np.ndarray, np.ndarray]:
    shares, totals = np.empty(len(pair)), np.full(n_lists, 1e-300)
    for member in range(len(pair)):
        shares[member] = odds[pair[member]] * counts[member]
        totals[owner[member]] += shares[member]
    for member in range(len(pair)):
        shares[member] /= totals[owner[member]]
    return shares, totals


def make_lists(
    corpus: Corpus,
    knowledge: Knowledge,
    queries: np.ndarray,
    nearest: Pairs,
    n_random: int,
    rng: np.random.Generator,
) -> Lists:
    """The lists of the query entries. A pair in doubt is neither partner nor rival."""
    fragment, pool = corpus.gallery.fragment, np.flatnonzero(corpus.is_offered)
    partners = _partners(corpus, knowledge, queries, rng)
    drawn = np.repeat(queries, n_random), rng.choice(pool, len(queries) * n_random)
    a, b = (np.concatenate(side) for side in zip(partners, nearest, drawn, strict=True))
    # A pair that comes twice keeps its first role.
    _, first = np.unique(a.astype(np.int64) << 32 | b, return_index=True)
    is_partner, is_drawn = first < len(partners[0]), first >= len(a) - len(drawn[0])
    a, b = a[first].astype(np.int32), b[first].astype(np.int32)

    codes, part = corpus.scope_codes(knowledge.group), corpus.gallery.part
    x, y = fragment[a], fragment[b]
    is_related = (codes[0, x] == codes[0, y]) | (part[x] == part[y]) & (part[x] >= 0)
    kept = is_partner | ~(is_related | among(x, y, knowledge.uncertain))
    a, b, x, y, is_partner, is_drawn = (v[kept] for v in (a, b, x, y, is_partner, is_drawn))

    in_scope = [np.arange(len(a)), *(np.flatnonzero(row[x] != row[y]) for row in codes[1:])]
    pair = np.concatenate(in_scope)
    owner = np.concatenate([a[rows] + n * len(fragment) for n, rows in enumerate(in_scope)])
    # A narrower scope is practised only where it has a partner to find.
    wanted = (owner < len(fragment)) | (np.bincount(owner, is_partner[pair])[owner] > 0)
    pair = pair[wanted]
    owners, owner = np.unique(owner[wanted], return_inverse=True)
    # A large group has many queries, but it is still one manuscript.
    group = knowledge.group[fragment]
    weight = np.bincount(group[pool])[group[owners % len(fragment)]] ** -0.5
    stands_for = np.where(is_drawn, max(1.0, len(pool) / n_random), 1.0)[pair]
    lists = Lists(
        a,
        b,
        pair,
        owner,
        stands_for,
        is_partner[pair],
        weight / weight.mean() if len(weight) else weight,
    )
    return _with_denials(lists, corpus.gallery.starts[knowledge.denied].astype(np.int32))


def _partners(
    corpus: Corpus, knowledge: Knowledge, queries: np.ndarray, rng: np.random.Generator
) -> Pairs:
    """Each query with its partners' entries."""
    fragment, pool = corpus.gallery.fragment, np.flatnonzero(corpus.is_offered)
    pairs = (
        pl.DataFrame({"a": queries, "fragment": fragment[queries]})
        .join(corpus.partners(knowledge), "fragment")
        .join(pl.DataFrame({"b": pool, "partner": fragment[pool]}), "partner")
        .sort("a", "b")
    )
    pairs = pairs.with_columns(lot=rng.random(pairs.height))
    pairs = pairs.filter(pl.col("lot").rank("ordinal").over("a") <= MAX_PARTNERS)
    return pairs["a"].to_numpy(), pairs["b"].to_numpy()


def _with_denials(lists: Lists, denied: np.ndarray) -> Lists:
    """Deal the pairs that someone has rejected over the lists, as rivals for partners to beat."""
    answerable, numbers = np.flatnonzero(lists.has_partner()), np.arange(len(denied))
    if not len(answerable):
        return lists
    return Lists(
        np.concatenate([lists.a, denied[:, 0]]),
        np.concatenate([lists.b, denied[:, 1]]),
        np.concatenate([lists.pair, len(lists.a) + numbers]),
        np.concatenate([lists.owner, answerable[numbers % len(answerable)]]),
        np.concatenate([lists.stands_for, np.ones(len(denied))]),
        np.concatenate([lists.is_partner, np.zeros(len(denied), bool)]),
        lists.weight,
    )
