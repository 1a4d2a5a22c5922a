import numpy as np
import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.mart.storage.reading import connect
from genizah_mart.study.pairs import read_pairs
from genizah_mart.study.splits import make_design
from tests.support import cli, image, rows, write_fgp


def load(mart, derivation):
    with connect(mart) as connection:
        pairs = read_pairs(connection, derivation)
    query = """select fragment_id_1, fragment_id_2 from pairs_by_derivation where derivation = ?
        order by image_id_1, image_id_2, is_join"""
    return pairs, np.array(rows(mart, query, [derivation]))


@pytest.mark.parametrize("derivation", ["corrected", "sas"])
@pytest.mark.parametrize("seed", range(3))
def test_by_group_no_known_join_is_on_two_sides(synthetic_mart, derivation, seed):
    pairs, fragments = load(synthetic_mart, derivation)
    joins = [
        set(m)
        for (m,) in rows(synthetic_mart, "select list(fragment_id) from joins group by join_id")
    ]
    design = make_design(pairs, "group", 3, seed)

    for train, test in design.repeats:
        parts = [set(fragments[part].ravel()) for part in (design.selection, train, test)]
        assert sum(map(len, parts)) == len(set.union(*parts))
        assert all(sum(bool(join & part) for part in parts) <= 1 for join in joins)


def test_dropped_sas_non_joins_are_made_up_for_by_weight(synthetic_mart):
    pairs, _ = load(synthetic_mart, "sas")
    design = make_design(pairs, "group", 1, seed=1)
    labels = pairs.is_join[design.repeats[0].test]
    assert labels.mean() > 2 * pairs.is_join.mean()
    assert np.average(labels, weights=design.weights(labels)) == pytest.approx(pairs.is_join.mean())


def test_by_pair_follows_the_thesis(synthetic_mart):
    pairs, _ = load(synthetic_mart, "corrected")
    n_rows = len(pairs.is_join)
    design = make_design(pairs, "pair", 2, seed=1)
    (train, test), (_, other_test) = design.repeats

    assert len(design.selection) == n_rows
    assert len(train) == pytest.approx(0.5 * 0.66 * n_rows, abs=2)
    assert len(test) == pytest.approx(0.5 * 0.34 * n_rows, abs=2)
    assert pairs.is_join[test].mean() == pytest.approx(0.1, abs=0.002)
    assert not set(train) & set(test) and set(test) != set(other_test)


def test_one_group_cannot_be_split_by_group(tmp_path):
    images = [image(f"F{n}", n) for n in range(300)]
    flags = write_fgp(tmp_path, images, {1: [f"F{n}" for n in range(8)]})
    cli("refresh", *flags, "--mart", tmp_path / "m")
    with pytest.raises(GenizahError, match="--split pair"):
        cli("study", "--mart", tmp_path / "m")
