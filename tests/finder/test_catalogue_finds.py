"""The finder on an invented catalogue: 100 books of two leaves, 60 of them known."""

import re

import numpy as np
import polars as pl
import pytest

import genizah_mart
from genizah_mart.errors import GenizahError
from genizah_mart.finder.evaluation.folds import Folds, queries, summarise
from genizah_mart.finder.evaluation.run import group_queries
from genizah_mart.finder.training.steps import train
from genizah_mart.mart.storage.reading import connect
from genizah_mart.verdicts.recording import record_verdict
from tests.finder import invented
from tests.finder.invented import evaluation, find, inputs
from tests.sources.tei_records import record
from tests.support import copy_mart, rows

N_BOOKS, N_KNOWN = 100, 60
COPIED, CONFLICTING, SUGGESTED, BLANK = 60, 61, 62, 99


def leaf(book, side):
    return f"T-S NS {1 + (book + 3 * side) % 7}.{2 * book + side + 1}"


def refresh(folder):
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
            if book < N_KNOWN:
                fields["notes"] = [f"Ruled. Belongs with {partner}."]
                fields["summary"] += f" {partner} is part of the same manuscript."
            if book == SUGGESTED:
                fields["notes"] = [f"Possibly belongs with {partner}."]
            if book == BLANK:
                fields = invented.BLANK
            records.append(record(leaf(book, side), **fields))
    return invented.refresh(folder, records)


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
        "select list(rank order by rank), list(coalesce(score, 0) order by rank) from candidates"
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


def test_the_evidence_is_the_models_in_order_of_weight(mart):
    a, b = leaf(70, 0), leaf(70, 1)
    best = find(mart, a.lower())[0]
    assert best["classmark"] == b and best["flags"] is None and "Treatise" in best["description"]
    query = """select family, contribution, words from candidate_evidence
        where fragment_id = ? and candidate_id = ? and scope = 'all' order by contribution desc"""
    stored = rows(mart, query, [a, b])
    assert stored == genizah_mart.open(mart).evidence(a, b).drop("detail").rows()
    assert best["evidence"].startswith("; ".join(words for _, n, words in stored if n > 0))
    assert (
        re.search(r"both [\d.]+ cm high", best["evidence"]) and "both mention" in best["evidence"]
    )


def test_contributions_add_up_to_every_weight(mart):
    query = """select max(abs(weight - total)), count_if(evidence like '%against: %') > 0
        from candidates
        join (select fragment_id, candidate_id, scope, sum(contribution) as total
            from candidate_evidence group by all) using (fragment_id, candidate_id, scope)"""
    ((error, some_are_against),) = rows(mart, query)
    assert error < 0.04 and some_are_against


@pytest.mark.parametrize(
    ("book", "flag"),
    [
        (COPIED, "perhaps copied"),
        (CONFLICTING, "conflict: paper with vellum"),
        (SUGGESTED, "a catalogue says: “Possibly belongs with"),
        (BLANK, "nothing but the shelf"),
    ],
)
def test_flags(mart, book, flag):
    assert flag in find(mart, leaf(book, 0), "--top", 1)[0]["flags"]


def test_a_record_with_nothing_in_it_gets_no_probabilities(mart):
    assert {row["score"] for row in find(mart, leaf(BLANK, 0))} == {None}
    assert not rows(mart, "from best_pairs where fragment_id_1 = ?", [leaf(BLANK, 0)])


def test_new_leaves_out_what_a_catalogue_links(mart):
    linked = find(mart, leaf(SUGGESTED, 0), "--new", "--top", 25)
    assert len(linked) == 25 and leaf(SUGGESTED, 1) not in [row["classmark"] for row in linked]
    assert not any(row["is_known"] for row in find(mart, leaf(0, 0), "--new"))


def test_a_set_of_fragments_is_one_query_and_known_partners_come_first(mart):
    found = find(mart, leaf(0, 0), "--with", leaf(70, 0), "--with", leaf(71, 0), "--top", 5)
    assert [(row["rank"], row["is_known"]) for row in found[:2]] == [(None, True), (1, False)]
    assert len(found) == 6 and found[0]["classmark"] == leaf(0, 1)
    matched = {(row["matches"], row["classmark"]) for row in found[1:3]}
    assert matched == {(leaf(book, 0), leaf(book, 1)) for book in (70, 71)}


def test_a_fragment_that_is_in_no_catalogue(mart):
    query = "select description, height_cm, width_cm, n_lines from fragments where fragment_id = ?"
    ((description, height, width, lines),) = rows(mart, query, [leaf(70, 0)])
    measured = "--height", height, "--width", width, "--lines", int(lines)
    for given in ("--describe", description.partition(",")[0]), measured:
        assert {row["classmark"] for row in find(mart, *given)[:2]} == {leaf(70, 0), leaf(70, 1)}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["--height", "nan"], "above 0"),
        (["--describe", " "], "is empty"),
        (["--transcription", "nowhere.txt"], "cannot be read"),
        (["--transcription", __file__], "no Hebrew or Arabic letter"),
        ([leaf(0, 0), "--elsewhere"], "one library"),
        (["--distant", "--elsewhere"], "Give --distant or"),
        (["--evaluate", "--source", "Oxford"], "no source 'Oxford'"),
    ],
)
def test_a_question_that_cannot_be_answered_names_the_cause(mart, given, cause):
    with pytest.raises(GenizahError, match=cause):
        find(mart, *given)


def test_a_pair_from_two_known_groups_says_that_it_would_merge_them(mart):
    known = {leaf(book, side) for book in range(N_KNOWN) for side in (0, 1)}
    pairs = rows(mart, "select fragment_id_1, fragment_id_2, merges_groups from best_pairs")
    assert {merges for *_, merges in pairs} == {True, False}
    assert all(merges == ({a, b} <= known) for a, b, merges in pairs)


def test_a_deeper_list_begins_with_the_stored_one(mart):
    arguments = leaf(70, 0), "--distant", "--top"
    assert find(mart, *arguments, 21)[:20] == find(mart, *arguments, 20)
    assert len(find(mart, leaf(70, 0), "--top", 150)) == 150


def test_a_rejected_pair_is_not_suggested_again(mart, tmp_path):
    mart = copy_mart(mart, tmp_path)
    a, b = leaf(70, 0), leaf(70, 1)
    record_verdict(mart, a, b, "not_join", "A scholar")
    assert b not in [row["classmark"] for row in find(mart, a)]
    assert a not in [row["classmark"] for row in find(mart, b)]
    record_verdict(mart, a, b, "withdrawn", "A scholar")
    assert find(mart, a)[0]["classmark"] == b
    record_verdict(mart, a, b, "join", "A scholar")
    assert find(mart, a)[0]["is_known"]
    record_verdict(mart, a, b, "not_join", "Another")
    assert find(mart, a)[0]["flags"].startswith("disputed")


def test_the_finder_learns_from_rejections(refreshed):
    corpus, knowledge = inputs(refreshed)
    pair = corpus.gallery.numbers([leaf(CONFLICTING, side) for side in (0, 1)])[None]
    before, after = (
        train(corpus, known, 1).weights["make-up"]["material"]["same"]
        for known in (knowledge, knowledge._replace(denied=pair))
    )
    assert after > before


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


def test_evaluation_fills_the_result_tables(refreshed, tmp_path):
    mart = copy_mart(refreshed, tmp_path)
    table = {(r["method"], r["scope"]): r for r in find(mart, "--evaluate") if r["subset"] == "all"}
    methods = {"finder", "measurements", "descriptions", "thesis", "shelf alone", "without shelf"}
    assert {method for method, _ in table} >= methods
    assert table["shelf alone", "all"]["hit@1"] < 50 and table["finder", "all"]["retrieved"] == 100
    assert table["finder", "all"]["queries"] == 2 * N_KNOWN
    assert table["finder", "hard"]["hit@1"] == 100
    assert (
        table["manuscripts", "all"]["exact"] > 50 and not table["nothing proposed", "all"]["whole"]
    )
    assert not rows(mart, "from finder_evaluations where value not between low and high")
    assert rows(mart, "select sum(n_pairs) from finder_calibration")[0][0] > 0


def test_a_hidden_member_is_ranked_by_the_best_of_the_rest(refreshed):
    corpus, knowledge = inputs(refreshed)
    group = np.arange(len(knowledge.group), dtype=np.int32)
    group[:3] = 0
    folds = Folds.of(corpus, knowledge._replace(group=group), seed=1)
    lists = [(0, 7, 5.0), (0, 1, 4.0), (0, 2, 1.0), (1, 2, 9.0), (1, 8, 3.0)]
    found = pl.DataFrame(
        lists, {"fragment": pl.Int32, "candidate": pl.Int32, "weight": pl.Float32}, orient="row"
    )
    together, singly = group_queries(
        folds, found.with_columns(scope=pl.lit("all"), promise="weight")
    )
    assert together["rank"].to_list() == [None, 2, 1]
    assert singly["rank"].to_list() == [2, 2, None, 1, None, None]


def test_an_unknown_classmark_lists_the_nearest(mart):
    with pytest.raises(GenizahError, match="nearest are: T-S NS"):
        find(mart, "T-S NS 1.999")


def test_the_finder_keeps_its_accuracy_on_the_cambridge_catalogue(catalogue_mart):
    folds, asked = evaluation(catalogue_mart, ["cambridge"])
    table = summarise(asked, folds.ranks(), seed=1).filter(measure="hit@10", subset="all")
    for scope, least in {"all": 0.77, "distant": 0.47, "hard": 0.34}.items():
        assert table.filter(scope=scope)["value"].item() >= least


def test_the_evaluation_has_the_folders_of_the_mart(tmp_path):
    # By its last dot, each of these would have a folder of its own.
    marks = [f"T-S NS {folder}.{item}.1" for folder in (1, 2) for item in range(1, 5)]
    notes = {marks[0]: [f"Belongs with {marks[1]}."], marks[2]: [f"Belongs with {marks[4]}."]}
    records = [record(mark, notes=notes.get(mark, [])) for mark in marks]
    folds = Folds.of(*inputs(mart := invented.refresh(tmp_path, records)), seed=1)
    with connect(mart) as connection:
        asked = queries(folds, folds.giveaways(connection)).filter(subset="all")
    distant = folds.corpus.gallery.fragment_ids[asked.filter(scope="distant")["fragment"]]
    assert (len(asked.filter(scope="all")), sorted(distant)) == (4, [marks[2], marks[4]])
