"""Handwriting as evidence, on synthetic photographs and simulated signatures."""

import numpy as np
import pytest

import genizah_mart
from benchmarks.bench_signatures import write_mart
from genizah_mart.errors import GenizahError
from genizah_mart.finder.evidence.handwriting import N_NEIGHBOURS, PRIOR, Hands
from genizah_mart.finder.ranking.ranker import DEPTH
from genizah_mart.photographs import examine, given
from genizah_mart.photographs.synthetic import BACKDROPS, Leaf, draw_photograph
from tests.support import cli

N_HANDS = 4
FIRSTS = """
select fragment_id, candidate_id, evidence from candidates where rank = 1 and scope = 'all'
"""


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    """Photographs alone, ruled alike, with no joins. Only different hands share a backdrop."""
    folder = tmp_path_factory.mktemp("hands")
    for hand in range(N_HANDS):
        for number, backdrop in enumerate(list(BACKDROPS)[1:4]):
            picture = draw_photograph(Leaf(hand, seed=number), backdrop)
            picture.save(folder / f"T-S {10 * number + 7 * hand + 1}.{100 + hand}.jpg")
    mart = genizah_mart.open(folder / "mart.duckdb")
    mart.refresh(photographs=folder)
    mart.find()
    return mart


def test_with_no_joins_the_hand_decides_and_the_backdrop_does_not(mart):
    firsts = mart.sql(FIRSTS).rows()
    assert len(firsts) == 3 * N_HANDS
    for fragment, candidate, evidence in firsts:
        assert fragment[-3:] == candidate[-3:] and "like handwriting" in evidence


def test_synthetic_photographs_are_not_called_real(mart, caplog):
    with caplog.at_level("INFO", "genizah_mart"):
        mart.find("T-S 1.100")
    assert "Synthetic photographs." in caplog.text and "Real" not in caplog.text


def test_a_new_photograph_finds_its_scribe(mart, tmp_path):
    draw_photograph(Leaf(2, seed=9, n_lines=12, spacing=40, degrees=5), "grey").save(
        new := tmp_path / "new.png"
    )
    found = mart.find(photograph=new).head(3)
    assert [name[-3:] for name in found["classmark"]] == ["102"] * 3
    assert found["classmark"][0] in cli("find", "--photograph", new, "--mart", mart.path)


def test_a_new_photograph_is_examined_once_until_its_file_changes(mart, tmp_path, monkeypatch):
    examined = []
    monkeypatch.setattr(given, "examine", lambda path: examined.append(path) or examine(path))
    for hand in 1, 3:
        draw_photograph(Leaf(hand, seed=9), "grey").save(new := tmp_path / "new.png")
        best = mart.find(photograph=new)["classmark"][0]
        assert best.endswith(f"10{hand}") and mart.like_letters(new, best)
    assert examined == [new, new]


def test_a_photograph_without_writing_is_refused(mart, tmp_path):
    draw_photograph(Leaf(n_lines=0)).save(tmp_path / "blank.png")
    with pytest.raises(GenizahError, match=r"blank\.png shows no handwriting"):
        mart.find(photograph=tmp_path / "blank.png")
    with pytest.raises(GenizahError, match="no such file"):
        mart.find(photograph=tmp_path / "none.png")


def test_only_the_hand_finds_a_partner_among_more_than_retrieval_keeps(tmp_path):
    n, rng = 4 * (DEPTH + N_NEIGHBOURS), np.random.default_rng(0)
    vectors = np.repeat(rng.standard_normal((n // 2, 128), np.float32), 2, axis=0)
    vectors += 0.6 * rng.standard_normal(vectors.shape, np.float32)
    order = rng.permutation(n)
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True))[order]
    mart = genizah_mart.open(tmp_path / "mart.duckdb")
    hand = dict(zip(write_mart(mart.path, vectors, rng), order // 2, strict=True))
    mart.find(top=3)
    assert [hand[a] == hand[b] for a, b, _ in mart.sql(FIRSTS).rows()] == [True] * n


def test_having_a_photograph_is_no_evidence_even_where_only_joins_have_them(tmp_path):
    """The signatures are noise, so on average they must leave a pair's odds as they were."""
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((200, 128), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    mart = genizah_mart.open(tmp_path / "mart.duckdb")
    write_mart(mart.path, vectors, rng, n_joined=200, n_unsigned=800)
    mart.find(top=1)
    weights = mart.sql("select term, weight from finder_weights where family = 'handwriting'")
    weight, cosines = dict(weights.rows()), (vectors @ vectors.T)[np.triu_indices(200, 1)]
    # Were having one evidence, the odds would rise fivefold.
    assert 0.7 < np.exp(weight["offset"] + weight["likeness"] * cosines).mean() < 1.4


def test_more_photographs_are_no_evidence_but_one_like_side_is():
    signatures = np.random.default_rng(0).standard_normal((9001, 128), np.float32)
    signatures /= np.linalg.norm(signatures, axis=1, keepdims=True)
    signatures[-1] = signatures[0]
    hands = Hands(signatures, np.r_[0:1001, 1009:9002:8], np.empty(0))

    def likeness(a, b):
        pairs = np.broadcast_arrays(np.int32(a), np.int32(b))
        return next(hands.compare(*map(np.ravel, pairs))).terms[0].values

    def usual_odds(others):
        found = likeness(np.arange(1, 300)[:, None], others)
        return np.exp(PRIOR * found).mean()

    assert usual_odds(np.arange(1000, 1999)) / usual_odds(np.arange(300, 1000)) < 1.2
    assert likeness([0], [1999]) > 0.85


def test_only_a_weight_far_below_nothing_is_worded_as_another_hand():
    hands, pairs = Hands(*[np.empty(0)] * 3), np.zeros(4, np.int32)
    (words,) = hands.words(pairs, pairs, {"hand": np.array([-8, -0.3, 1, 5])})
    assert ["not alike" in clause for clause in words] == [True, False, False, False]
    assert words[3] == "very like handwriting"
