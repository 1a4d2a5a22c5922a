"""The evaluation, on a case that can be worked out on paper.

Fragments 1 to 5 are in one folder, 6 to 28 in another, and 29 and 30 in another library. The
finder is made to prefer the lower number, whatever the query. So a partner's rank is its place
among the numbers that the scope leaves in.

    Group     Its members' ranks:  all        distant  elsewhere   What they share
    1, 2                           1, 1
    3, 11, 13                      10, 3, 3   6, 3, 3              11 and 13 an edition
    4, 12                          11, 4      7, 4                 a short description
    5, 21                          20, 5      16, 5                ten words in a row
    22, 29                         28, 22     6, 22    1, 22       an edition
    10, 30                         29, 10     7, 10    2, 10       nine words, and talk of a join
    23, and one with no record
"""

import numpy as np
import polars as pl
import pytest

from genizah_mart.finder.evaluation.folds import (
    RESERVED_FOLDS,
    exhaustive_ranks,
    measures,
    summarise,
)
from genizah_mart.finder.ranking.calibration import Calibration
from genizah_mart.finder.training.model import JoinModel
from tests.finder.invented import evaluation, find, made_up_words, refresh
from tests.sources.tei_records import record
from tests.sources.test_transcriptions import canvas, edition, page

GROUPS = [(1, 2), (3, 11, 13), (4, 12), (5, 21), (22, 29), (10, 30), (23, 31)]
EDITIONS = [(11, 13), (22, 29), (10,), (30,)]
RANKS = {
    ("all", "all"): [1, 1, 10, 3, 3, 11, 4, 20, 5, 28, 22, 29, 10],
    ("all", "distant"): [6, 3, 3, 7, 4, 16, 5, 6, 22, 7, 10],
    ("all", "hard"): [6, 3, 3, 6, 22, 7, 10],
    ("all", "elsewhere"): [1, 22, 2, 10],
    ("joint edition", "all"): [3, 3, 28, 22],
    ("joint edition", "distant"): [6, 22],
    ("joint edition", "hard"): [6, 22],
    ("joint edition", "elsewhere"): [1, 22],
    ("no joint edition", "all"): [1, 1, 10, 11, 4, 20, 5, 29, 10],
    ("no joint edition", "distant"): [6, 3, 3, 7, 4, 16, 5, 7, 10],
    ("no joint edition", "hard"): [6, 3, 3, 7, 10],
    ("no joint edition", "elsewhere"): [2, 10],
}


def classmark(n):
    return f"T-S NS {1 + (n > 5)}.{n}" if n < 29 else f"ENA 3.{n}"


def numbers(gallery):
    """Each fragment's number in the case."""
    return gallery.fragment_ids.str.extract(r"\d+$", 0).cast(pl.Float32).to_numpy()


def descriptions():
    rng = np.random.default_rng(0)
    words = {n: made_up_words(rng, 30) for n in range(1, 31)}
    words[4] = words[12] = words[4][:5]
    words[21][-10:] = [f"{word.title()}," for word in words[5][3:13]]
    words[30][:9] = words[10][-9:]
    words[3][:10] = words[22][:10]  # These two are no partners.
    talk = " It is part of the same manuscript as the other piece, as was first seen long ago."
    return {n: f"{' '.join(said)}.{talk * (n in (10, 30))}" for n, said in words.items()}


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    joins = [f"{number},{classmark(n)}" for number, group in enumerate(GROUPS, 1) for n in group]
    (folder / "joins.csv").write_text("\n".join(["JOIN_ID,classmark", *joins]))
    (folder / "texts").mkdir()
    for number, members in enumerate(EDITIONS):
        marks = [classmark(n) for n in members]
        pages = [page(canvas(n), f"{classmark(n)} recto", ["שלום רב"]) for n in members]
        name = f"PGPID{number}_s1_levi_transcription.html"
        edition(folder / "texts", " + ".join(marks), *pages, name=name)
    records = [record(classmark(n), summary=text) for n, text in descriptions().items()]
    flags = "--joins", folder / "joins.csv", "--transcriptions", folder / "texts"
    return refresh(folder, records, *flags)


def test_the_printed_figures_are_those_on_paper(mart, monkeypatch, caplog):
    def by_number(model, corpus, a, b):
        return -numbers(corpus.gallery)[corpus.gallery.fragment[b]]

    def promise(calibration, pairs, corpus):
        return by_number(None, corpus, None, pairs["candidate_entry"])

    monkeypatch.setattr(JoinModel, "weigh", by_number)
    monkeypatch.setattr(Calibration, "log_odds", promise)
    with caplog.at_level("INFO"):
        rows = [row for row in find(mart, "--evaluate") if row["method"] == "finder"]
    printed = {(row["subset"], row["scope"]): row for row in rows}
    for key, ranks in RANKS.items():
        expected = {f"hit@{k}": 100 * np.mean(np.array(ranks) <= k) for k in (1, 10, 20, 100)}
        expected |= {"mrr": np.mean(100 / np.array(ranks)), "queries": len(ranks)}
        assert {name: printed[key][name] for name in expected} == pytest.approx(expected, abs=0.051)
    assert [printed["all", s]["groups"] for s in ("all", "distant", "hard")] == [6, 5, 3]
    assert "6 of the 7 known groups of joins can be evaluated" in caplog.text


def test_a_method_that_scores_every_pair_gets_the_same_ranks(mart):
    folds, _ = evaluation(mart)
    gallery = folds.corpus.gallery
    scores = -numbers(gallery)[gallery.fragment]
    found = exhaustive_ranks(folds, lambda rows: np.tile(scores, (len(rows), 1)), folds.joined())
    for scope in "all", "distant", "elsewhere":
        assert sorted(found.filter(scope=scope)["rank"]) == sorted(RANKS["all", scope])


def test_each_group_is_hidden_in_one_fold_and_reserved_by_it(mart):
    folds, asked = evaluation(mart)
    number, hidden = numbers(folds.corpus.gallery), []
    for fold in folds.numbers():
        corpus, knowledge = folds.hidden(fold)
        held_out = set(number[folds.joined(fold)])
        taught = set(number[corpus.partners(knowledge)["fragment"]])
        assert taught == {n for group in GROUPS[:-1] for n in group} - held_out
        hidden += [fold for group in GROUPS if held_out >= set(group)]
    assert len(hidden) == 6
    reserved = asked.filter(subset="reserved", scope="all")
    assert 0 < reserved["group"].n_unique() == sum(fold in RESERVED_FOLDS for fold in hidden) < 6
    assert set(folds.fold[reserved["fragment"]]) <= set(RESERVED_FOLDS)


def test_a_query_whose_partner_was_never_ranked_is_a_miss(mart):
    asked = evaluation(mart)[1].filter(subset="all", scope="all")
    table = summarise(asked, asked.head(3).select("fragment", "scope", rank=4), seed=1)
    assert table.filter(measure="hit@10").select("value", "n_queries").row(0) == (3 / 13, 13)


def test_each_measure_ends_at_its_own_rank():
    results = pl.DataFrame({"rank": [1, 2, 10, 11, 20, 21, 100, 101, None, None]})
    retrieved = pl.Series("is_retrieved", [True] * 9 + [None])
    table = measures(results.with_columns(retrieved, group=pl.int_range(10)), seed=1)
    mrr = (1 + 1 / 2 + 1 / 10 + 1 / 11 + 1 / 20 + 1 / 21 + 1 / 100) / 10
    expected = {"hit@1": 0.1, "hit@10": 0.3, "hit@20": 0.5, "hit@100": 0.7, "retrieved": 0.9}
    assert dict(table.select("measure", "value").rows()) == pytest.approx(expected | {"mrr": mrr})


def test_an_interval_resamples_whole_groups():
    # Half of 100 groups are found. The binomial's 2.5% and 97.5% points are 40 and 60.
    group = np.repeat(np.arange(100), 9)
    table = measures(pl.DataFrame({"group": group, "rank": 1 + 50 * (group % 2)}), seed=1)
    interval = table.filter(measure="hit@10").select("low", "high").row(0)
    assert interval == pytest.approx((0.4, 0.6), abs=0.011)
