"""The view of contradictions, against scipy's connected components."""

import duckdb
import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from genizah_mart.mart.models import load_models

N = 400


@pytest.mark.parametrize("shape", ["sparse", "dense", "chains"])
def test_a_rejected_pair_is_contradicted_just_if_joins_connect_it(shape):
    rng = np.random.default_rng(len(shape))
    drawn = [tuple(sorted(pair)) for pair in rng.integers(N, size=(900, 2)).tolist()]
    drawn = list(dict.fromkeys(pair for pair in drawn if pair[0] != pair[1]))
    chains = [(n, n + 1) for n in range(N - 1) if n % 150]
    joins = {"sparse": drawn[:230], "dense": drawn[:450], "chains": chains}[shape]
    rejected = [pair for pair in drawn[450:] if pair not in joins]
    _, group = connected_components(coo_array((np.ones(len(joins)), np.array(joins).T), (N, N)))
    expected = sorted((a, b) for a, b in rejected if group[a] == group[b])

    with duckdb.connect() as connection:
        connection.execute(
            "create table joins (join_id text, fragment_id text, source text);"
            "create table links (fragment_id_1 text, fragment_id_2 text, kind text, source text);"
            "create table verdicts as select unnest($1)[1]::text as fragment_id_1,"
            " unnest($1)[2]::text as fragment_id_2, unnest($2) as verdict, 'A' as who,"
            " false as is_disputed",
            [joins + rejected, ["join"] * len(joins) + ["not_join"] * len(rejected)],
        )
        found = connection.execute(load_models()["contradictions"].sql).fetchall()

    assert 0 < len(expected) < len(rejected)
    assert sorted((int(a), int(b)) for a, b, *_ in found) == expected
