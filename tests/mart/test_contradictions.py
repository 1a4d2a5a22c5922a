"""The view of contradictions, against scipy's connected components."""

from itertools import combinations

import duckdb
import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from genizah_mart.mart.graph.models import load_models

N = 400


def contradicted(sets, joins, rejected):
    members = [(number, member) for number, each in enumerate(sets) for member in each]
    with duckdb.connect() as connection:
        connection.execute(
            "create table join_sets as select unnest($1::int[][])[1] as set_id,"
            " format('{:03}', unnest($1::int[][])[2]) as fragment_id, null::text as join_id",
            [members],
        )
        connection.execute(
            "create table links (fragment_id_1 text, fragment_id_2 text, kind text, source text);"
            "create table verdicts as select format('{:03}', unnest($1)[1]) as fragment_id_1,"
            " format('{:03}', unnest($1)[2]) as fragment_id_2, unnest($2) as verdict, 'A' as who,"
            " false as is_disputed",
            [joins + rejected, ["join"] * len(joins) + ["not_join"] * len(rejected)],
        )
        for name in "denied_pairs", "join_ties", "contradictions":
            connection.execute(f"create view {name} as {load_models()[name].sql}")
        found = connection.execute("from contradictions").fetchall()
    return sorted((int(a), int(b)) for a, b, *_ in found)


def connected(pairs, joins):
    _, group = connected_components(coo_array((np.ones(len(joins)), np.array(joins).T), (N, N)))
    expected = sorted((a, b) for a, b in pairs if group[a] == group[b])
    assert 0 < len(expected) < len(pairs)
    return expected


@pytest.mark.parametrize("shape", ["sparse", "dense", "chains"])
def test_a_rejected_pair_is_contradicted_just_if_joins_connect_it(shape):
    rng = np.random.default_rng(len(shape))
    drawn = [tuple(sorted(pair)) for pair in rng.integers(N, size=(900, 2)).tolist()]
    drawn = list(dict.fromkeys(pair for pair in drawn if pair[0] != pair[1]))
    chains = [(n, n + 1) for n in range(N - 1) if n % 150]
    joins = {"sparse": drawn[:230], "dense": drawn[:450], "chains": chains}[shape]
    rejected = [pair for pair in drawn[450:] if pair not in joins]
    assert contradicted([], joins, rejected) == connected(rejected, joins)


@pytest.mark.parametrize("seed", range(3))
def test_a_set_connects_as_all_its_pairs_would(seed):
    rng = np.random.default_rng(seed)
    sets = [sorted(rng.choice(N, rng.integers(2, 8), replace=False).tolist()) for _ in range(70)]
    pairs = sorted({pair for members in sets for pair in combinations(members, 2)})
    rejected = [pair for pair in pairs if rng.random() < 0.6]
    joins = sorted(set(pairs) - set(rejected))
    assert contradicted(sets, [], rejected) == connected(rejected, joins)
