"""Clustering and its measures, against plain reckonings."""

from itertools import combinations, permutations
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from genizah_mart.finder.data.gallery import Knowledge
from genizah_mart.finder.evaluation.manuscripts import measures, scores
from genizah_mart.finder.manuscripts.books import Books
from genizah_mart.finder.manuscripts.clusters import MIN_SCORE, manuscripts
from genizah_mart.finder.manuscripts.proposals import lasting_ids


def texts(rows, *names):
    return pl.DataFrame(list(rows), dict.fromkeys(names, pl.String), orient="row")


def cluster(links, known=(), denied=(), spans=(), related=()):
    rows = [*links, *((*pair, 1.0) for pair in related)]
    pairs = pl.DataFrame(rows, ["fragment_id", "candidate_id", "score"], orient="row")
    schema = {"fragment_id": pl.String, "span_start": pl.Int64, "span_end": pl.Int64}
    books = Books(
        texts(((id_, min(book)) for book in known for id_ in book), "fragment_id", "book_id"),
        texts(denied, "fragment_id_1", "fragment_id_2"),
        pl.DataFrame(list(spans), schema, orient="row"),
    )
    is_related = np.arange(len(rows)) >= len(links)
    return manuscripts(pairs.with_columns(likelihood="score", is_related=is_related), books)


def sets(leaves):
    return sorted(
        map("".join, leaves.group_by("root").agg(pl.col("fragment_id").sort())["fragment_id"])
    )


def test_a_chain_of_weak_links_does_not_make_one_manuscript():
    links = [("a", "b", 0.9), ("c", "d", 0.9), ("b", "c", MIN_SCORE), ("e", "f", MIN_SCORE / 2)]
    assert sets(cluster(links)) == ["ab", "cd"]
    assert sets(cluster([*links, ("a", "d", 0.9), ("a", "c", 0.9), ("d", "b", 0.9)])) == ["abcd"]


@pytest.mark.parametrize("seed", range(12))
def test_random_links_give_trees_with_no_rejected_or_related_pair_and_no_passage_twice(seed):
    rng, names = np.random.default_rng(seed), "abcdefghijkl"
    pairs = list(combinations(names, 2))
    links = [(*pair, rng.random()) for pair in pairs if rng.random() < 0.7]
    denied, related = ([pair for pair in pairs if rng.random() < 0.04] for _ in range(2))
    spans = [(name, start := int(rng.integers(40)), start + 3) for name in names[::2]]
    repeats = [(a[0], b[0]) for a, b in combinations(spans, 2) if abs(a[1] - b[1]) <= 3]
    leaves = cluster(links, ["abc", "de"], denied, spans, related)
    assert sets(leaves) == sets(cluster(links[::-1], ["abc", "de"], denied, spans, related))
    at = {row["fragment_id"]: row for row in leaves.to_dicts()}
    assert len(at) == leaves.height > 5
    assert all(len({(at[id_]["root"], at[id_]["turn"]) for id_ in b}) == 1 for b in ("abc", "de"))
    for a, b in [*denied, *related, *repeats]:
        if a in at and b in at and at[a]["root"] == at[b]["root"]:
            assert at[a]["turn"] == at[b]["turn"]
    linked = leaves.drop_nulls("matches_id")
    assert linked.height == leaves.filter(pl.col("turn") > 0)["root", "turn"].n_unique()
    for row in linked.to_dicts():
        parent = at[row["matches_id"]]
        assert parent["root"] == row["root"] and parent["turn"] < row["turn"]
        assert (*sorted([row["fragment_id"], row["matches_id"]]), row["score"]) in links


def test_an_id_goes_with_the_known_leaves_and_is_not_given_twice():
    def ids(books, earlier):
        leaves = texts(((book[0], id_) for book in books for id_ in book), "root", "fragment_id")
        return lasting_ids(leaves.with_columns(turn=0), earlier)

    first = ids(["abcde"], texts([], "fragment_id", "manuscript_id").with_columns(is_known=False))[
        "a"
    ]
    earlier = pl.DataFrame({"fragment_id": list("abcde"), "manuscript_id": first})
    split = ids(["abc", "de"], earlier.with_columns(is_known=pl.col("fragment_id") > "c"))
    assert split["d"] == first != split["a"]


@pytest.mark.parametrize("seed", range(5))
def test_the_measures_are_those_of_their_definitions(seed):
    rng, everyone = np.random.default_rng(seed), np.arange(40)
    group = np.minimum(everyone // 3 * 3, 30) + np.maximum(everyone - 30, 0)
    hidden, none = everyone[:30], np.empty((0, 2), int)
    knowledge = Knowledge(group, none, none)
    folds = SimpleNamespace(
        corpus=SimpleNamespace(gallery=SimpleNamespace(unit=everyone)),
        knowledge=knowledge,
        joined=lambda fold: hidden,
        hidden=lambda fold: (None, knowledge.without(hidden)),
    )
    found = np.where(rng.random(40) < 0.8, group, rng.integers(0, 40, 40))
    table = measures(scores(folds, 0, found), seed)

    put, true = (
        {i: set(everyone[label == label[i]]) for i in everyone} for label in (found, group)
    )
    pairs = [(a, b) for a, b in permutations(everyone, 2) if a < 30]
    expected = {
        "pairwise precision": [b in true[a] for a, b in pairs if b in put[a]],
        "pairwise recall": [b in put[a] for a, b in pairs if b in true[a]],
        "B-cubed precision": [len(put[i] & true[i]) / len(put[i]) for i in hidden],
        "B-cubed recall": [len(put[i] & true[i]) / len(true[i]) for i in hidden],
        "whole": [true[i] <= put[i] for i in hidden[::3]],
        "exact": [true[i] == put[i] for i in hidden[::3]],
        "hidden joins": [b in true[a] for a, b in combinations(everyone, 2) if b in put[a]],
    }
    assert dict(table["measure", "value"].rows()) == pytest.approx(
        {name: np.mean(values) for name, values in expected.items()}
    )
