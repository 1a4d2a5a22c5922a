"""The finder on an invented catalogue: 100 books of two leaves, 60 of them known."""

import json
import re

import numpy as np
import pytest

from genizah_mart.errors import GenizahError
from genizah_mart.finder.evaluation import make_trial, queries, summarise
from genizah_mart.finder.ranking import rank_all
from genizah_mart.finder.run import read_inputs
from genizah_mart.finder.training import train
from genizah_mart.finder.trials import ranks_by, train_folds
from genizah_mart.mart.reading import connect
from genizah_mart.mart.verdicts import record_verdict
from genizah_mart.sources.statements import without_links
from tests.sources.tei_records import record, write_records
from tests.support import cli, copy_mart, rows

N_BOOKS, N_KNOWN = 100, 60
COPIED, CONFLICTING, SUGGESTED, BLANK = 60, 61, 62, 99


def leaf(book, side):
    return f"T-S NS {1 + (book + 3 * side) % 7}.{2 * book + side + 1}"


def refresh(folder, unstated=()):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("bdgklmnrstaeiou"), 7)) for _ in range(600)]
    records = []
    for book in range(N_BOOKS):
        topic, size = " ".join(rng.choice(words, 2)), rng.uniform(10, 30, 3).round(1)
        for side in (0, 1):
            own = " ".join(rng.choice(words, 3))
            fields = {
                "summary": f"Treatise on {topic}{'' if book == COPIED else ', with ' + own}.",
                "height": size[0],
                "width": round(size[1] + side / 10, 1),
                "layout": f"{size[2]:.0f} lines",
                "material": "vellum" if (book, side) == (CONFLICTING, 1) else "paper",
            }
            partner = leaf(book, 1 - side)
            if book < N_KNOWN and book not in unstated:
                fields["notes"] = [f"Ruled. Belongs with {partner}."]
                fields["summary"] += f" {partner} is part of the same manuscript."
            if book == SUGGESTED:
                fields["notes"] = [f"Possibly belongs with {partner}."]
            if book == BLANK:
                fields = dict.fromkeys(["summary", "height", "width", "layout"], "")
            records.append(record(leaf(book, side), **fields))
    cli(
        "refresh", "--tei", write_records(folder / "tei", records), "--mart", folder / "mart.duckdb"
    )
    return folder / "mart.duckdb"


def find(mart, *arguments):
    return json.loads(cli("find", *arguments, "--mart", mart, "--format", "json"))


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    return refresh(tmp_path_factory.mktemp("refreshed"))


@pytest.fixture(scope="module")
def mart(refreshed, tmp_path_factory):
    mart = copy_mart(refreshed, tmp_path_factory.mktemp("found"))
    find(mart)
    return mart


def test_every_fragment_has_ranked_candidates_in_both_scopes(mart):
    lists = rows(
        mart,
        "select list(rank order by rank), list(score order by rank) from candidates"
        " group by fragment_id, scope",
    )
    assert len(lists) == 2 * 2 * N_BOOKS
    for ranks, scores in lists:
        assert ranks == list(range(1, 21))
        assert scores == sorted(scores, reverse=True) and 0 <= scores[-1] <= scores[0] <= 1


def test_known_partners_are_left_out_and_distant_ones_are_in_other_folders(mart):
    folder = re.compile(r"\d+")
    known = {(leaf(book, side), leaf(book, 1 - side)) for book in range(N_KNOWN) for side in (0, 1)}
    for a, b, scope in rows(mart, "select fragment_id, candidate_id, scope from candidate_history"):
        assert a != b and (a, b) not in known
        assert scope == "all" or folder.search(a)[0] != folder.search(b)[0]


def test_the_best_pairs_are_the_unknown_joins(mart):
    query = "select fragment_id_1, fragment_id_2 from best_pairs where scope = 'all' limit 39"
    unknown = {frozenset([leaf(book, 0), leaf(book, 1)]) for book in range(N_KNOWN, BLANK)}
    assert set(map(frozenset, rows(mart, query))) == unknown


def test_evidence_is_in_plain_words(mart):
    best = find(mart, leaf(70, 0).lower())[0]
    assert best["classmark"] == leaf(70, 1) and best["flags"] is None
    wording = r"both [\d.]+ cm high; [\d.]+ and [\d.]+ cm wide; both \d+ lines; .*both mention \w+"
    assert re.match(wording, best["evidence"])


@pytest.mark.parametrize(
    ("book", "flag"),
    [
        (COPIED, "perhaps copied"),
        (CONFLICTING, "conflict: paper with vellum"),
        (SUGGESTED, "already suggests"),
        (BLANK, "too little evidence"),
    ],
)
def test_flags(mart, book, flag):
    assert flag in find(mart, leaf(book, 0), "--top", 1)[0]["flags"]


def test_a_pair_from_two_known_groups_says_that_it_would_merge_them(mart):
    known = {leaf(book, side) for book in range(N_KNOWN) for side in (0, 1)}
    pairs = rows(mart, "select fragment_id_1, fragment_id_2, merges_groups from best_pairs")
    assert {merges for *_, merges in pairs} == {True, False}
    assert all(merges == ({a, b} <= known) for a, b, merges in pairs)


def test_one_fragment_ranked_afresh_gets_the_stored_answer(refreshed, mart):
    arguments = leaf(70, 0), "--distant", "--top", 5
    assert find(refreshed, *arguments) == find(mart, *arguments)
    assert len(find(mart, leaf(70, 0), "--top", 150)) == 150


def test_a_rejected_pair_is_not_suggested_again(mart, tmp_path):
    mart = copy_mart(mart, tmp_path)
    a, b = leaf(70, 0), leaf(70, 1)
    record_verdict(mart, a, b, "not_join", "A scholar")
    assert b not in [row["classmark"] for row in find(mart, a)]
    assert a not in [row["classmark"] for row in find(mart, b)]
    record_verdict(mart, a, b, "withdrawn", "A scholar")
    assert find(mart, a)[0]["classmark"] == b


def test_the_finder_learns_from_rejections(refreshed):
    with connect(refreshed) as connection:
        gallery, knowledge = read_inputs(connection)
    ids = gallery.fragment_ids.to_list()
    pair = np.array([[ids.index(leaf(CONFLICTING, side)) for side in (0, 1)]])
    before, after = (
        train(gallery, known, 1).weights["other material"]
        for known in (knowledge, knowledge._replace(denied=pair))
    )
    assert after < before


def test_history_keeps_when_each_pair_was_first_suggested(mart, tmp_path):
    mart = copy_mart(mart, tmp_path)
    find(mart, "--top", 30)
    find(mart, "--top", 3)
    firsts = (
        "select min(run_id) as run from candidate_history group by fragment_id, candidate_id, scope"
    )
    assert rows(mart, f"select run, count(*) from ({firsts}) group by run order by run") == [
        (1, 400 * 20),
        (2, 400 * 10),
    ]
    assert rows(mart, "select distinct run_id, max(rank) over () from candidates") == [(3, 3)]


def test_deleting_a_held_out_groups_join_notes_changes_none_of_its_scores(refreshed, tmp_path):
    books = range(0, N_KNOWN, 5)
    held_out = [leaf(book, side) for book in books for side in (0, 1)]
    ranked, n_joined = [], []
    for mart in refreshed, refresh(tmp_path, unstated=books):
        with connect(mart) as connection:
            gallery, knowledge = read_inputs(connection)
        n_joined.append(len(knowledge.joined()))
        fragments = np.flatnonzero(gallery.fragment_ids.is_in(held_out))
        hidden = knowledge.without(fragments)
        ranked.append(rank_all(train(gallery, hidden, 1), gallery, hidden, fragments, 100))
    assert n_joined == [120, 96]
    assert ranked[0].height == 24 * 200 and ranked[0].equals(ranked[1])


@pytest.mark.parametrize(
    "talk",
    [
        " Belongs with T-S 12.1.",
        " See also Mosseri IV.2, which names the bride.",
        " Joins a fragment in Oxford.",
        " In the same hand as the preceding; both are torn.",
    ],
)
def test_talk_of_joins_leaves_no_trace_in_a_description(talk):
    assert without_links(f"A letter.{talk} Dated 1050 CE.") == "A letter. Dated 1050 CE."


def test_evaluation_fills_the_result_tables(refreshed, tmp_path):
    mart = copy_mart(refreshed, tmp_path)
    table = {(r["method"], r["scope"]): r for r in find(mart, "--evaluate") if r["subset"] == "all"}
    assert {method for method, _ in table} == {"finder", "measurements", "descriptions", "thesis"}
    assert table["finder", "all"]["queries"] == 2 * N_KNOWN
    assert table["finder", "hard"]["hit@1"] == 100
    assert not rows(mart, "from finder_evaluations where value not between low and high")
    assert rows(mart, "select sum(n_pairs) from finder_calibration")[0][0] > 0


def test_a_partner_that_was_not_retrieved_is_a_miss(refreshed):
    with connect(refreshed) as connection:
        trial = make_trial(*read_inputs(connection), seed=1)
    asked = queries(trial).filter(scope="all")
    ranks = asked.head(30).select("fragment", "scope", rank=4)
    table = summarise(trial, asked, ranks).filter(subset="all")
    expected = {"hit@1": 0, "hit@10": 0.25, "hit@20": 0.25, "hit@100": 0.25, "mrr": 0.0625}
    assert dict(table.select("measure", "value").rows()) == expected


def test_records_with_a_title_and_no_description(tmp_path):
    notes = {0: ["Joins with T-S 12.1."]}
    records = [record(f"T-S 12.{n}", summary="", notes=notes.get(n, ())) for n in range(4)]
    cli(
        "refresh",
        "--tei",
        write_records(tmp_path / "tei", records),
        "--mart",
        tmp_path / "m.duckdb",
    )
    assert [row["classmark"] for row in find(tmp_path / "m.duckdb", "T-S 12.0")] in (
        ["T-S 12.2", "T-S 12.3"],
        ["T-S 12.3", "T-S 12.2"],
    )


def test_an_unknown_classmark_lists_the_nearest(mart):
    with pytest.raises(GenizahError, match="nearest are: T-S NS"):
        find(mart, "T-S NS 1.999")


def test_the_finder_reaches_its_targets_on_the_cambridge_catalogue(catalogue_mart):
    with connect(catalogue_mart) as connection:
        trial = make_trial(*read_inputs(connection), seed=1)
    physical = trial._replace(gallery=trial.gallery.physical())
    for method, targets in (
        (trial, {"all": 0.75, "distant": 0.45, "hard": 0.36}),
        (physical, {"all": 0.24, "distant": 0.05}),
    ):
        table = summarise(trial, queries(trial), ranks_by(method, train_folds(method, "Training")))
        for scope, target in targets.items():
            assert table.filter(measure="hit@10", subset="all", scope=scope)["value"][0] >= target


def test_the_evaluation_has_the_folders_of_the_mart(tmp_path):
    # By its last dot, each of these would have a folder of its own.
    marks = [f"T-S NS {folder}.{item}.1" for folder in (1, 2) for item in range(1, 5)]
    notes = {marks[0]: [f"Belongs with {marks[1]}."], marks[2]: [f"Belongs with {marks[4]}."]}
    records = [record(mark, notes=notes.get(mark, [])) for mark in marks]
    mart = tmp_path / "mart.duckdb"
    cli("refresh", "--tei", write_records(tmp_path / "tei", records), "--mart", mart)
    with connect(mart) as connection:
        trial = make_trial(*read_inputs(connection), seed=1)
    for gallery in trial.gallery, trial.gallery.physical():
        asked = queries(trial._replace(gallery=gallery))
        distant = gallery.fragment_ids[asked.filter(scope="distant")["fragment"]]
        assert (len(asked.filter(scope="all")), sorted(distant)) == (4, [marks[2], marks[4]])
