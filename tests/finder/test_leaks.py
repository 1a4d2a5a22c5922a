"""Nothing that exists because a join is known may help to find that join."""

import csv

import numpy as np
import polars as pl
import pytest

import genizah_mart
from genizah_mart.finder.data.wording import without_talk_of_joins
from genizah_mart.finder.evaluation.folds import Folds
from genizah_mart.finder.training.steps import train
from genizah_mart.sources.statements import without_links
from tests.finder.invented import BLANK, evaluation, find, inputs, made_up_words, refresh
from tests.sources.tei_records import record
from tests.sources.test_tei_volumes import part, volume
from tests.support import raw_tables, rows

N_BOOKS, N_KNOWN = 60, 40
HELD_OUT = range(0, N_KNOWN, 5)
FOLIOS = [f"Bodl. MS Heb. d.900.{number}" for number in (1, 2, 3)]


def leaf(book, side):
    return f"T-S NS {1 + (book + 3 * side) % 7}.{2 * book + side + 1}"


def catalogues(folder, unstated=()):
    """Each known join is stated in a note and a summary, and has one record in PGP.

    That of book 1 has a third piece in New York, and that of book 2 a part of a volume.
    """
    rng, records, documents = np.random.default_rng(0), [], []
    for book in range(N_BOOKS):
        topic, secret = (" ".join(made_up_words(rng, n)) for n in (1, 4))
        is_stated = book < N_KNOWN and book not in unstated
        for side in (0, 1):
            fields = {"summary": f"On {topic}.", "height": 10 + book % 9, "width": 9 + side}
            if is_stated:
                partner = leaf(book, 1 - side)
                fields["notes"] = [f"Ruled. Belongs with {partner}, which has Ruth 2:{book + 1}."]
                fields["summary"] += f" {partner} is part of the same manuscript, by Yefet."
            records.append(record(leaf(book, side), **fields))
        if is_stated:
            documents.append((f"{leaf(book, 0)} + {leaf(book, 1)}", f"Of Zakkay, on {secret}."))
        if book == 1:
            documents.append(("ENA 99.1", f"Of Zakkay, on {secret}."))
        if book == 2:
            records.append(volume(part(1, 1, 3, note=f"On {topic}.")))
    with (folder / "documents.csv").open("w", encoding="utf-8", newline="") as file:
        numbered = [(number, *document) for number, document in enumerate(documents, 1)]
        csv.writer(file).writerows([("pgpid", "shelfmark", "description"), *numbered])
    return refresh(folder, records, "--pgp", folder / "documents.csv")


@pytest.fixture(scope="module")
def mart(tmp_path_factory):
    mart = catalogues(tmp_path_factory.mktemp("leaks"))
    find(mart)
    return mart


def test_a_held_out_group_weighs_as_if_its_notes_and_its_shared_record_were_deleted(mart, tmp_path):
    ranked, n_joined = [], []
    for each in mart, catalogues(tmp_path, unstated=HELD_OUT):
        corpus, knowledge = inputs(each)
        n_joined.append(corpus.partners(knowledge).height)
        held_out = corpus.gallery.numbers([leaf(n, side) for n in HELD_OUT for side in (0, 1)])
        fold = np.where(np.isin(np.arange(len(knowledge.group)), held_out), 0, -1)
        ranker = Folds(corpus, knowledge, fold, seed=1).ranker(0)
        ranked.append(ranker.rank(held_out, 100).drop("entry", "candidate_entry"))
    assert n_joined == [80, 64]
    assert ranked[0].height > 16 * 150 and ranked[0].equals(ranked[1])


def test_a_shared_record_is_no_evidence_between_its_own_fragments(mart):
    words = genizah_mart.open(mart).evidence(leaf(3, 0), leaf(3, 1))["words"]
    assert "both mention" in words.str.join().item() and "Zakkay" not in words.str.join().item()


def test_a_shared_record_finds_its_group_another_member_and_is_one_suggestion(mart):
    assert find(mart, leaf(1, 0), "--elsewhere", "--new")[0]["classmark"] == "ENA 99.1"
    first, second, *_ = (row["classmark"] for row in find(mart, "ENA 99.1"))
    assert first in (leaf(1, 0), leaf(1, 1)) and second not in (leaf(1, 0), leaf(1, 1))


def test_the_leaves_of_a_part_are_one_suggestion_and_no_join(mart):
    suggested = [row["candidate_id"] for row in find(mart, leaf(2, 0), "--elsewhere", "--new")]
    assert sorted(suggested) == [FOLIOS[0], "ENA 99.1"]
    suggested = [row["candidate_id"] for row in find(mart, FOLIOS[2])]
    assert suggested[0] in (leaf(2, 0), leaf(2, 1)) and not set(FOLIOS) & set(suggested)
    _, asked = evaluation(mart)
    assert asked.filter(subset="all", scope="all").height == 2 * N_KNOWN


def test_a_scope_with_no_joins_says_that_it_cannot_be_calibrated(mart):
    scopes = dict(rows(mart, "select scope, basis from finder_scopes"))
    assert "cannot be calibrated" in scopes["elsewhere"] and "rest on 40" in scopes["all"]
    counts = "select scope, count(score) > 0 from candidates group by scope"
    assert dict(rows(mart, counts)) == {"all": True, "distant": True, "elsewhere": False}


def test_an_evaluation_reads_only_the_sources_that_it_is_given(mart):
    ((name,),) = rows(mart, "select name from sources where kind = 'tei'")
    corpus, knowledge = inputs(mart, [name])
    assert not corpus.gallery.entries["record_id"].str.starts_with("pgp").any()
    assert corpus.partners(knowledge).height == 2 * N_KNOWN


@pytest.mark.parametrize("joined_have_it", [True, False])
def test_having_or_lacking_a_record_is_no_evidence(tmp_path, joined_have_it):
    """Whether a record says anything tells exactly who is joined, and what it says is noise."""
    rng, records = np.random.default_rng(0), []
    words, places = made_up_words(rng, 30), rng.permutation(400)
    marks = [f"T-S NS {1 + place // 20}.{1 + place % 20}" for place in places]
    for number, mark in enumerate(marks):
        fields = {
            "summary": f"About {' '.join(rng.choice(words, 4))}.",
            "height": rng.integers(9, 30),
        }
        notes = [f"Belongs with {marks[number ^ 1]}."] * (number < 80)
        records.append(
            record(mark, **fields if (number < 80) == joined_have_it else BLANK, notes=notes)
        )
    corpus, knowledge = inputs(refresh(tmp_path, records))
    model, joined = train(corpus, knowledge, 1), corpus.gallery.numbers(marks[:80])

    a, b = np.repeat(joined, 400), np.tile(np.arange(400, dtype=np.int32), 80)
    a, b = a[a != b], b[a != b]
    odds, is_joined = np.exp(model.weigh(corpus, a, b)), np.isin(b, joined)
    # A finder that had learnt the pattern would favour the joined many times over.
    assert odds[is_joined].mean() / odds[~is_joined].mean() == pytest.approx(1, abs=0.35)


def test_probabilities_rest_on_no_join_whose_lack_of_a_description_gives_it_away(tmp_path):
    """Half of the 80 known joins have no description, and all that is not joined has one."""
    rng, records = np.random.default_rng(0), []
    for book in range(150):
        summary = "" if book < 40 else f"On {' '.join(made_up_words(rng, 2))}."
        height, width = rng.uniform(10, 30, 2).round(1)
        for side in (0, 1):
            notes = [f"Belongs with {leaf(book, 1 - side)}."] * (book < 80)
            fields = {"summary": summary, "height": height, "width": width, "notes": notes}
            records.append(record(leaf(book, side), **BLANK | fields))
    mart = refresh(tmp_path, records)
    find(mart)
    assert rows(mart, "select n_groups, n_found from finder_scopes where scope = 'all'") == [
        (80, 40)
    ]


TALK = [
    " Belongs with T-S 12.1.",
    " See also Mosseri IV.2, which names the bride.",
    " Joins a fragment in Oxford.",
    " In the same hand as the preceding; both are torn.",
    " Compare L‑G Arabic 1.2.",
]


@pytest.mark.parametrize("talk", TALK)
def test_talk_of_joins_leaves_no_trace_in_a_description(talk):
    texts = pl.Series([f"A letter.{talk} Dated 1050 CE.", None])
    assert without_talk_of_joins(texts).to_list() == ["A letter. Dated 1050 CE.", None]


def test_no_real_description_escapes_by_the_short_cut(public_data):
    texts = raw_tables("pgp", public_data / "pgp/documents.csv")["raw_records"]["description"]
    texts = texts.drop_nulls().gather_every(5)
    cut = pl.Series([without_links(text) for text in texts])
    digits = [each.str.replace_all("[^0-9]", "") for each in (without_talk_of_joins(texts), cut)]
    assert (cut.str.len_chars() < texts.str.len_chars() - 10).sum() > 500
    assert digits[0].to_list() == digits[1].to_list()
