"""Learn the model from the known joins, in four steps.

1. A rough joint search learns to tell partners from entries drawn at random.
2. It finds hard rivals, and the terms' weights learn to put partners ahead of those.
3. Each comparison's offset is set so that having its data is no evidence.
4. The joint search learns to imitate the weights, since its job is to keep what they like.

Every fit starts from a guess and is drawn back to it, so a mart with few joins, or none, gets the
families' priors. Records that cover several fragments take no part.
"""

from collections.abc import Callable, Iterator
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from genizah_mart.finder.data.gallery import Knowledge
from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.evidence.family import Family, Term
from genizah_mart.finder.retrieval.retriever import Retriever, Space
from genizah_mart.finder.retrieval.search import Costs
from genizah_mart.finder.training.exercises import Lists, make_lists
from genizah_mart.finder.training.model import OFFSET, JoinModel
from genizah_mart.learning.threads import thread_map

# Query entries: more add little, and fewer are made up with entries that have no partner.
MAX_QUERIES = 3000
MIN_QUERIES = 200
# The rivals in a list: the nearest in each scope, and those drawn at random.
N_NEAR = 50
N_RANDOM = 20
# How hard each fit is drawn back to its guess, in lists' worth of evidence.
RIDGE = 40.0
_ROUGH_RIDGE = 1.0
_IMITATION_RIDGE = 0.1
_ITERATIONS = 20
# A term that hardly varies is not blown up to the size of the others.
_LEAST_SPREAD = 0.02

# From the pairs' weights: the share of its list that each member should have, and each list's
# log total at that ideal.
Aim = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


class _DesignRow(NamedTuple):
    """A term on the lists' pairs, as a row of the design: (value - centre) / spread, or 0."""

    family: str
    comparison: str
    term: str
    prior: float
    centre: float
    spread: float


# On one thread BLAS is as quick here, and its sums do not depend on the number of cores.
@threadpool_limits.wrap(1, "blas")
def train(corpus: Corpus, knowledge: Knowledge, seed: int) -> JoinModel:
    """From the joins in `knowledge`, and no others."""
    corpus, rng = corpus.hiding(~corpus.is_own), np.random.default_rng(seed)
    space, queries = Space.of(corpus), _queries(corpus, knowledge, rng)

    easy = make_lists(corpus, knowledge, queries, (queries[:0], queries[:0]), N_RANDOM, rng)
    penalties = space.penalties(easy.a, easy.b)
    rough = _learn_partners(-penalties, easy, space.first_guess(), _ROUGH_RIDGE)

    hard = _hard_lists(corpus, knowledge, queries, space.costs(rough), rng)
    rows, design = _design(corpus, hard)
    priors = np.array([row.prior * row.spread for row in rows])
    fitted = _learn_partners(design, hard, priors, RIDGE)

    weights, pair_weights = _with_neutral_offsets(rows, design, fitted, hard)
    del design
    return JoinModel(weights, _imitate(-space.penalties(hard.a, hard.b), hard, rough, pair_weights))


@threadpool_limits.wrap(1, "blas")
def with_priors(model: JoinModel, corpus: Corpus) -> JoinModel:
    """With the priors, and their offsets, for what it has not learnt. Nothing is fitted."""
    unlearnt, rng = model.unlearnt(corpus), np.random.default_rng(0)
    corpus, no_pairs = corpus.hiding(~corpus.is_own), np.empty((0, 2), np.int32)
    nothing = Knowledge(
        np.arange(len(corpus.gallery.fragment_ids), dtype=np.int32), *[no_pairs] * 2
    )
    space, queries = Space.of(corpus), _queries(corpus, nothing, rng)
    lists = _hard_lists(corpus, nothing, queries, space.costs(space.first_guess()), rng)
    rows, design = _design(corpus, lists)
    given = [r.prior if r[:2] in unlearnt else model.weights[r[0]][r[1]][r.term] for r in rows]
    weights, _ = _with_neutral_offsets(
        rows, design, np.multiply(given, [row.spread for row in rows]), lists
    )
    for family, comparison in {row[:2] for row in rows} - unlearnt:
        weights[family][comparison] = model.weights[family][comparison]
    return JoinModel(weights, np.empty(0))


def sample(items: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """At most `n` of `items` (but one, if there are any), in their order."""
    return np.sort(rng.permutation(items)[: max(n, 1)])


def _queries(corpus: Corpus, knowledge: Knowledge, rng: np.random.Generator) -> np.ndarray:
    pool = np.flatnonzero(corpus.is_own).astype(np.int32)
    is_joined = np.isin(corpus.gallery.fragment[pool], corpus.partners(knowledge)["fragment"])
    joined = sample(pool[is_joined], MAX_QUERIES, rng)
    others = rng.permutation(pool[~is_joined])[: max(0, MIN_QUERIES - len(joined))]
    return np.union1d(joined, others)


def _hard_lists(
    corpus: Corpus,
    knowledge: Knowledge,
    queries: np.ndarray,
    costs: Costs,
    rng: np.random.Generator,
) -> Lists:
    retriever = Retriever.of(corpus, costs, knowledge.group)
    found = thread_map(lambda some: retriever.retrieve(some, N_NEAR), np.array_split(queries, 8))
    a, b = (np.concatenate(side) for side in zip(*found, strict=True))
    return make_lists(corpus, knowledge, queries, (a, b), N_RANDOM, rng)


def _design(corpus: Corpus, lists: Lists) -> tuple[list[_DesignRow], np.ndarray]:
    """A row for each term, and before each comparison's terms a row for its offset."""
    by_family = thread_map(lambda family: list(_terms(corpus, family, lists)), corpus.families)
    terms = list(chain(*by_family))
    design = np.array([values for _, values in terms], np.float32)
    return [row for row, _ in terms], design.reshape(len(terms), len(lists.a))


def _terms(corpus: Corpus, family: Family, lists: Lists) -> Iterator[tuple[_DesignRow, np.ndarray]]:
    pairs, items = corpus.items(family, lists.a, lists.b)
    for comparison in family.compare(*items):
        is_made = ~np.isnan(sum(term.values for term in comparison.terms))
        made = pairs[is_made]
        for term in Term(OFFSET, np.ones(len(pairs), np.float32), 0), *comparison.terms:
            values = term.values[is_made].astype(np.float32, copy=False)
            centre, spread = 0.0, 0.5
            if term.name != OFFSET and len(made):
                centre, spread = float(values.mean()), float(values.std()) + _LEAST_SPREAD
            scaled = np.zeros(len(lists.a), np.float32)
            scaled[made] = (values - centre) / spread
            yield (
                _DesignRow(family.name, comparison.name, term.name, term.prior, centre, spread),
                scaled,
            )


def _with_neutral_offsets(
    rows: list[_DesignRow], design: np.ndarray, fitted: np.ndarray, lists: Lists
) -> tuple[dict[str, dict[str, dict[str, float]]], np.ndarray]:
    """The weights by name, and the pairs' weights under them.

    A fitted offset says how much likelier a join is where the data exists, which mostly shows what
    scholars chose to describe. It kept that out of the other weights, and is now replaced: in the
    usual list, the rivals on which a comparison can be made weigh as much with it as without it.
    """
    named: dict[str, dict[str, dict[str, float]]] = {}
    is_rival = ~lists.is_partner & ~lists.stands_out(fitted.astype(np.float32) @ design)
    total, rivals = np.zeros(len(lists.a), np.float32), lists.stands_for * is_rival
    for (family, comparison), group in groupby(range(len(rows)), lambda n: rows[n][:2]):
        first, *others = group
        is_made = design[first] != 0
        part = fitted[others].astype(np.float32) @ design[first + 1 : others[-1] + 1]
        counts = rivals * is_made[lists.pair]
        gain = lists.softmax(total + part, counts)[1] - lists.softmax(total, counts)[1]
        importance = lists.weight * (lists.totals(counts) > 0)
        usual_gain = float(importance @ gain / max(importance.sum(), 1e-9))
        total += part - np.float32(usual_gain) * is_made

        weights = {rows[n].term: float(fitted[n] / rows[n].spread) for n in others}
        offset = -usual_gain - sum(weights[rows[n].term] * rows[n].centre for n in others)
        named.setdefault(family, {})[comparison] = {OFFSET: offset} | weights
    return named, total


def _learn_partners(
    design: np.ndarray, lists: Lists, guess: np.ndarray, ridge: float
) -> np.ndarray:
    """The weights of the design's rows that give the partners the greatest share of their lists."""
    lists = lists._replace(weight=lists.weight * lists.has_partner())
    signs = np.sign(guess)
    partners = lists.is_partner.astype(np.float64)
    return _fit(design, lists, lambda w: lists.softmax(w, partners), guess, signs, ridge)


def _imitate(
    design: np.ndarray, lists: Lists, guess: np.ndarray, teacher: np.ndarray
) -> np.ndarray:
    """The positive weights that give each rival the share that it has by the teacher's.

    Partners are left out: they would take nearly all, and the order of the rest would go unlearnt.
    """
    lists = lists._replace(stands_for=lists.stands_for * ~lists.is_partner)
    lists = lists._replace(weight=lists.weight * (lists.totals(lists.stands_for) > 0))
    lesson, _ = lists.softmax(teacher, lists.stands_for)

    def aim(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return lesson, lists.totals(lesson * weights[lists.pair])

    return _fit(design, lists, aim, guess, np.ones(len(guess)), _IMITATION_RIDGE)


def _fit(
    design: np.ndarray, lists: Lists, aim: Aim, guess: np.ndarray, signs: np.ndarray, ridge: float
) -> np.ndarray:
    """Minimise the lists' cross-entropy, plus a ridge around the guess, within the given signs."""
    if not len(guess) or not lists.weight.any():
        return guess
    importance = lists.weight[lists.owner]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        pair_weights = weights.astype(np.float32) @ design
        share, log_total = lists.softmax(pair_weights, lists.stands_for)
        wanted, log_wanted = aim(pair_weights)
        slope = np.bincount(lists.pair, importance * (share - wanted), len(pair_weights))
        shift = weights - guess
        value = lists.weight @ (log_total - log_wanted) + ridge * shift @ shift / 2
        return value, design @ slope.astype(np.float32) + ridge * shift

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    options = {"maxiter": _ITERATIONS}
    return minimize(loss, guess, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
