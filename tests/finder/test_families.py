"""An invented catalogue in which each book can be put together by one family and by no other.

Everything else about a leaf is drawn at random, and retrieval keeps a seventh of the gallery.
"""

import re
import runpy
from pathlib import Path

import duckdb
import numpy as np
import pytest

import genizah_mart
from genizah_mart.finder import evidence
from genizah_mart.finder.ranking.ranker import DEPTH, Ranker
from genizah_mart.finder.training.steps import train
from tests.finder.invented import find, inputs, made_up_words, refresh
from tests.sources.tei_records import record
from tests.support import copy_mart, rows

SOLVERS = ["make-up", "measurements", "descriptions", "names and dates", "passages", "shelf", "ink"]
N_BOOKS, N_KNOWN = 50, 30
N_LEAVES = 2 * N_BOOKS * len(SOLVERS)
SLOTS = np.random.default_rng(1).permutation(N_LEAVES // 2)


def leaf(family, book, side):
    """A slot has two places side by side. Only the shelf's books keep their leaves in one."""
    number = SOLVERS.index(family) * N_BOOKS + book
    if side and family != "shelf":
        number += 1 if book < N_BOOKS - 1 else 1 - N_BOOKS
    slot = SLOTS[number]
    return f"T-S NS {1 + slot // 10}.{1 + 2 * (slot % 10) + side}"


def size(rng):
    height, width = np.exp(rng.uniform(1.5, 3.8, 2)).round(1)
    return {"height": height, "width": width, "layout": f"{rng.integers(5, 50)} lines"}


def clues(family, book, rng):
    """The fields of the two leaves that give the book away."""
    words = made_up_words(rng, 3)
    first, father = (word.title() for word in words[:2])
    return {
        "make-up": [{"language": first}] * 2,
        "measurements": [size(rng)] * 2,
        "descriptions": [{"summary": f"About {' '.join(words)}."}] * 2,
        "names and dates": [
            {"title": f"Letter</title><author>Š{words[0]} b. {father}</author><title>"},
            {"summary": f"From Sh{words[0]} ben {father}."},
        ],
        "passages": [
            {"summary": f"Psalms {3 * book + 1}:20-31."},
            {"summary": f"Ps. {3 * book + 2}:1-9."},
        ],
    }.get(family, [{}, {}])


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    rng, records = np.random.default_rng(0), []
    common = made_up_words(rng, 40)
    for family in SOLVERS:
        for book in range(N_BOOKS):
            for side, clue in enumerate(clues(family, book, rng)):
                fields = size(rng) | {"summary": f"About {' '.join(rng.choice(common, 2))}."}
                notes = [f"Belongs with {leaf(family, book, 1 - side)}."] * (book < N_KNOWN)
                records.append(record(leaf(family, book, side), **fields | clue, notes=notes))
    return refresh(tmp_path_factory.mktemp("families"), records)


@pytest.fixture(scope="module")
def loaded(mart):
    return inputs(mart)


def share_found(corpus, knowledge, family):
    """The share of the family's unknown books whose first leaf has the second in its top five."""
    ranker = Ranker.of(train(corpus, knowledge, 1), corpus, knowledge)
    unknown = range(N_KNOWN, N_BOOKS)
    a, b = (corpus.gallery.numbers([leaf(family, n, side) for n in unknown]) for side in (0, 1))
    suggested = set(ranker.rank(a, 5).filter(scope="all").select("fragment", "candidate").rows())
    return np.mean([pair in suggested for pair in zip(a, b, strict=True)])


@pytest.mark.parametrize("family", SOLVERS[:-1])
def test_a_family_finds_what_no_other_can(loaded, family):
    corpus, knowledge = loaded
    assert len(corpus.gallery.fragment_ids) == N_LEAVES > 6 * DEPTH
    assert share_found(corpus, knowledge, family) >= 0.85
    assert share_found(corpus.only(set(corpus.has_data) - {family}), knowledge, family) <= 0.3


@pytest.mark.parametrize("family", ["measurements", "descriptions"])
def test_a_mart_with_no_joins_finds_them_by_the_priors(loaded, family):
    corpus, knowledge = loaded
    assert share_found(corpus, knowledge.without(np.arange(N_LEAVES)), family) >= 0.85


def test_the_steps_for_adding_evidence(mart, tmp_path, monkeypatch):
    guide = Path(__file__).parents[2] / "docs/internals/adding-evidence.md"
    module = re.search(r"```python\n(.*?)```", guide.read_text(encoding="utf-8"), re.S)[1]
    (tmp_path / "inks.py").write_text(module, encoding="utf-8")
    inks = runpy.run_path(str(tmp_path / "inks.py"))["Inks"]
    monkeypatch.setattr(evidence, "FAMILIES", [*evidence.FAMILIES, inks])
    mart, rng = copy_mart(mart, tmp_path), np.random.default_rng(0)
    spectra = [
        (leaf("ink", book, side), spectrum.tolist())
        for book, spectrum in enumerate(rng.normal(size=(N_BOOKS, 16)))
        for side in (0, 1)
    ]
    with duckdb.connect(mart) as connection:
        connection.execute("create table inks (fragment_id varchar, spectrum float[])")
        connection.executemany("insert into inks values (?, ?)", spectra)

    find(mart, "--top", 3)

    a, b = leaf("ink", 40, 0), leaf("ink", 40, 1)
    stored = find(mart, a, "--top", 3)
    assert stored[0]["classmark"] == b and stored[0]["evidence"].startswith("like inks")
    assert find(mart, a, "--top", 4)[0] == stored[0]
    assert genizah_mart.open(mart).evidence(a, b)["family"][0] == "ink"
    assert rows(mart, "select n_fragments from finder_families where family = 'ink'") == [(100,)]
    assert find(mart, "--height", 20)
