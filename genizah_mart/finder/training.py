"""Learn both stages from the known joins.

Each joined image is a query whose partners should beat the rest of the gallery, in each scope. The
loss is minus the log of the partners' share of a softmax. The rest of the gallery is its nearest
images, and a random sample that stands for all the others.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from genizah_mart.errors import GenizahError
from genizah_mart.finder.evidence.earlier import evidence
from genizah_mart.finder.gallery import Gallery, Knowledge, among
from genizah_mart.finder.ranking import Ranker, chunks, scope_codes
from genizah_mart.finder.retrieval import Retriever, make_retriever, penalties, quantise, retrieve
from genizah_mart.learning.threads import thread_map

MAX_QUERIES = 2500
MAX_PARTNERS = 30
N_NEAR = 100
N_RANDOM = 30
RIDGE = 20.0
_ITERATIONS = 30


class _Lists(NamedTuple):
    """Pairs of images (a, b), and the lists that they form.

    Entry i puts pair `pair[i]` in list `owner[i]`, where it counts `stands_for[i]` times.
    """

    a: np.ndarray
    b: np.ndarray
    pair: np.ndarray
    owner: np.ndarray
    stands_for: np.ndarray
    is_partner: np.ndarray
    list_weight: np.ndarray


# On one thread BLAS is as quick here, and its sums do not depend on the number of cores.
@threadpool_limits.wrap(1, "blas")
def train(gallery: Gallery, knowledge: Knowledge, seed: int) -> Ranker:
    """Both stages, from the joins in `knowledge` and no others."""
    joined = knowledge.joined()
    if not len(joined):
        raise GenizahError("The mart has no known joins to learn from. Refresh it with some.")
    rng = np.random.default_rng(seed)
    joined = sample(joined, MAX_QUERIES * len(knowledge.group) // len(gallery.fragment), rng)
    columns = quantise(gallery)

    # A rough retriever, from partners against random images, finds the scorer's hard cases.
    lists = _lists(gallery, knowledge, joined, None, rng)
    terms = -penalties(gallery, columns, lists.a, lists.b)
    rough = _fit(terms, lists, np.full(len(terms), 0.2), ridge=1, positive=True)
    lists = _lists(gallery, knowledge, joined, make_retriever(gallery, columns, rough), rng)

    pieces = dict(evidence(gallery, lists.a, lists.b))
    terms = np.array(list(pieces.values()), np.float32).reshape(len(pieces), len(lists.a))
    terms -= terms.mean(axis=1, keepdims=True)
    spread = terms.std(axis=1) + 0.01
    terms /= spread[:, None]
    weights = _fit(terms, lists, np.zeros(len(terms)), RIDGE)
    scores = weights.astype(np.float32) @ terms

    # The retriever's job is to keep what the scorer likes, so it learns to imitate the scorer.
    terms = -penalties(gallery, columns, lists.a, lists.b)
    refined = _fit(terms, lists, rough, ridge=0.1, positive=True, teacher=scores)
    named = dict(zip(pieces, (weights / spread).tolist(), strict=True))
    return Ranker(make_retriever(gallery, columns, refined), named)


def sample(items: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """At most `n` of `items` (but one, if there are any), in their order."""
    return np.sort(rng.permutation(items)[: max(n, 1)])


def _lists(
    gallery: Gallery,
    knowledge: Knowledge,
    joined: np.ndarray,
    retriever: Retriever | None,
    rng: np.random.Generator,
) -> _Lists:
    fragment, queries = gallery.fragment, gallery.images_of(joined)
    group = knowledge.group[fragment]
    barred = scope_codes(gallery, knowledge.group)
    parts = [_partners(gallery, group, queries, rng)]
    if retriever:
        parts += thread_map(
            lambda chunk: retrieve(retriever, gallery, gallery.images_of(chunk), barred, N_NEAR),
            chunks(gallery, joined),
        )
    n_random = N_RANDOM if retriever else 3 * N_RANDOM
    drawn = np.repeat(queries, n_random), rng.integers(len(group), size=len(queries) * n_random)
    a, b = (np.concatenate(side).astype(np.int64) for side in zip(*parts, drawn, strict=True))
    # A drawn pair that was also retrieved is counted once, as retrieved.
    _, first = np.unique(a << 32 | b, return_index=True)
    is_drawn = first >= len(a) - len(drawn[0])
    a, b = a[first].astype(np.int32), b[first].astype(np.int32)
    is_partner = group[a] == group[b]
    usable = np.where(is_partner, ~is_drawn, ~among(fragment[a], fragment[b], knowledge.uncertain))
    a, b, is_partner, is_drawn = a[usable], b[usable], is_partner[usable], is_drawn[usable]
    count = np.where(is_drawn, max(1, len(group) / n_random), 1)

    in_scope = [np.arange(len(a)), *(np.flatnonzero(row[a] != row[b]) for row in barred[1:])]
    pair = np.concatenate(in_scope)
    owner = np.concatenate([a[rows] + scope * len(group) for scope, rows in enumerate(in_scope)])
    answerable = np.bincount(owner, is_partner[pair])[owner] > 0
    pair = pair[answerable]
    owners, owner = np.unique(owner[answerable], return_inverse=True)
    # A large group has many queries, but it is still one manuscript.
    weight = np.bincount(group)[group[owners % len(group)]] ** -0.5
    lists = _Lists(a, b, pair, owner, count[pair], is_partner[pair], weight / weight.mean())
    return _with_denials(lists, gallery.starts[knowledge.denied].astype(np.int32))


def _partners(
    gallery: Gallery, group: np.ndarray, queries: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each query with the images of its group's other fragments."""
    members = np.argsort(group, kind="stable")
    starts, stops = np.searchsorted(group[members], [group[queries], group[queries] + 1])
    partners = []
    for query, start, stop in zip(queries, starts, stops, strict=True):
        others = members[start:stop]
        others = others[gallery.fragment[others] != gallery.fragment[query]]
        partners.append(sample(others, MAX_PARTNERS, rng) if len(others) > MAX_PARTNERS else others)
    return np.repeat(queries, [len(images) for images in partners]), np.concatenate(partners)


def _with_denials(lists: _Lists, denied: np.ndarray) -> _Lists:
    """Deal the pairs that someone has rejected over the lists, as rivals for partners to beat."""
    numbers = np.arange(len(denied))
    return _Lists(
        np.concatenate([lists.a, denied[:, 0]]),
        np.concatenate([lists.b, denied[:, 1]]),
        np.concatenate([lists.pair, len(lists.a) + numbers]),
        np.concatenate([lists.owner, numbers % len(lists.list_weight)]),
        np.concatenate([lists.stands_for, np.ones(len(denied))]),
        np.concatenate([lists.is_partner, np.zeros(len(denied), bool)]),
        lists.list_weight,
    )


def _fit(
    terms: np.ndarray,
    lists: _Lists,
    start: np.ndarray,
    ridge: float,
    *,
    positive: bool = False,
    teacher: np.ndarray | None = None,
) -> np.ndarray:
    """The weights of `terms` (a row per term), drawn towards `start` by the ridge.

    They give the partners the greatest share or, with a `teacher`'s scores, each pair its share.
    """
    if not len(terms):
        return start
    lesson = None if teacher is None else _softmax(teacher, lists, lists.stands_for)[0]
    entry_weight = lists.list_weight[lists.owner]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = weights.astype(np.float32) @ terms
        share, log_total = _softmax(scores, lists, lists.stands_for)
        if lesson is None:
            wanted, log_wanted = _softmax(scores, lists, lists.is_partner)
            value = lists.list_weight @ (log_total - log_wanted)
        else:
            wanted = lesson
            value = lists.list_weight @ log_total - (entry_weight * lesson) @ scores[lists.pair]
        slope = np.bincount(lists.pair, entry_weight * (share - wanted), len(scores))
        shift = weights - start
        return value + ridge * shift @ shift / 2, terms @ slope.astype(np.float32) + ridge * shift

    bounds = [(0 if positive else None, None)] * len(start)
    options = {"maxiter": _ITERATIONS}
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x


def _softmax(scores: np.ndarray, lists: _Lists, count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's share of its list, and the log of each list's total."""
    highest = float(scores.max())
    mass = np.exp(np.maximum(scores.astype(np.float64) - highest, -600))[lists.pair] * count
    total = np.bincount(lists.owner, mass)
    return mass / total[lists.owner], np.log(total) + highest
