"""Joining through the work, on invented books of the made-up library. No join is known."""

import shutil
import textwrap
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

import genizah_mart
from genizah_mart.finder.evidence.corpus import read_corpus
from genizah_mart.finder.evidence.placed import pieces, spelling
from genizah_mart.finder.evidence.works import N_PROPOSED, Works
from genizah_mart.mart.storage.reading import connect
from genizah_mart.texts.damage import misread, tear
from tests.sources.tei_records import record, write_records

FAMILY, WORK, N_LINES = "place in the work", "Mishnah Peah", 14
REPEAT, ONE_LEAF, OTHER_LEAF = "repeats_passage", "is_one_leaf", "is_other_leaf"
# Each pair of citations, and whether they hold one passage twice.
CITED = [
    ("Exodus 4", "Exodus 3:1-5:10", True),
    ("Exodus 8:25", "Exodus 8:20-9:3", True),
    ("Exodus 12:38-50", "Exodus 12:44-51", True),
    ("Exodus 15:3-4", "Exodus 15:3-4", True),
    ("Exodus 18:1-9; Exodus 21", "Exodus 18:8-20; Exodus 20:5-22:3", True),
    ("Exodus 25", "Exodus 25:3-9", False),
    ("Exodus 27:1-9", "Exodus 27:9", False),
    ("Exodus 29:1-9", "Exodus 29:8-20", False),
    ("Exodus 31-32", "Exodus 32-33", False),
    ("Mishnah Shabbat 2:1-4", "Mishnah Shabbat 2:4-7", False),
    ("Babylonian Talmud Yoma 2a-b", "Babylonian Talmud Yoma 2b-3a", False),
    ("Babylonian Talmud Yoma 7a-b", "Babylonian Talmud Yoma 7a-b", True),
]


@pytest.fixture(scope="module")
def book(verses):
    """Some lines of a copy with lines so wide, counted in its pages."""
    text = " ".join(verses.filter(work=WORK)["text"])

    def lines(page, first=0, end=N_LINES, width=44):
        wrapped = textwrap.wrap(text, width)
        return "\n".join(wrapped[page * N_LINES + first : page * N_LINES + end])

    return lines


@pytest.fixture(scope="module")
def sides(book):
    rng = np.random.default_rng(0)
    broken = book(26, 7, 8)
    found = {
        **dict(zip(["1.1", "2.1"], ([half] for half in tear(book(0), rng)), strict=True)),
        "3.1": [tear(book(0, width=52), rng)[1]],
        # Whole leaves: the second follows the first, and two are lost before the third.
        **{f"{n}.1": [book(page), book(page + 1)] for n, page in ((4, 4), (5, 6), (6, 12))},
        "7.1": [book(3, 2, 11, width=60)],
        # The top and bottom of a leaf, and the top of the next.
        "8.1": [book(20, 0, 6), book(21, 0, 6)],
        "9.1": [book(20, 7), book(21, 7)],
        "10.1": [book(22, 0, 6), book(23, 0, 6)],
        "11.1": [f"{book(26, 0, 7)}\n{broken[:20]}"],
        "12.1": [f"{broken[20:]}\n{book(26, 8)}"],
        # This one continues 5.1, but its other side repeats 5.1's.
        "13.1": [book(8), book(4, 0, 9, width=64)],
        "14.1 + T-S 15.1": [book(30)],
        "16.1": [book(31)],
    }
    return {
        f"T-S {number} {side}": misread(text, 0.05, rng)
        for number, texts in found.items()
        for side, text in zip(("recto", "verso"), texts, strict=False)
    }


@pytest.fixture(scope="module")
def sources(tmp_path_factory, verses, sides):
    folder = tmp_path_factory.mktemp("joining")
    for name in "works", "transcriptions":
        (folder / name).mkdir()
    numbered = verses.filter(work=WORK)["chapter", "verse", "text"].rows()
    edition = "\n".join(f"{chapter}:{verse} {text}" for chapter, verse, text in numbered)
    (folder / "works" / f"{WORK}.txt").write_text(edition, encoding="utf-8")
    for name, text in sides.items():
        (folder / "transcriptions" / f"{name}.txt").write_text(text, encoding="utf-8")
    cited = {f"T-S A{n + 1}.{k + 1}": pair[k] for n, pair in enumerate(CITED) for k in (0, 1)}
    cited |= dict.fromkeys(["T-S 1.1", "T-S 2.1"], f"{WORK} 1:1-3")
    write_records(folder / "tei", [record(name, summary=text) for name, text in cited.items()])
    return {name: folder / name for name in ("works", "transcriptions", "tei")}


@pytest.fixture(scope="module")
def mart(sources):
    mart = genizah_mart.open(sources["tei"].parent / "mart.duckdb")
    mart.refresh(**sources)
    mart.find()
    return mart


@pytest.fixture(scope="module")
def corpus(mart):
    with connect(mart.path) as connection:
        return read_corpus(connection)


def marks(corpus, first, second):
    """Those that any family gives, which must not depend on who asks."""
    entries = corpus.gallery.starts[corpus.gallery.numbers([f"T-S {first}", f"T-S {second}"])]
    given = [set(), set()]
    for family in corpus.families:
        rows, items = corpus.items(family, entries.astype(np.int32), entries[::-1].astype(np.int32))
        for name, values in family.marks(*items).items():
            for row in rows[values]:
                given[row].add(name)
    assert given[0] == given[1]
    return given[0] & {REPEAT, ONE_LEAF, OTHER_LEAF}


@pytest.mark.parametrize(
    ("first", "second", "mark", "words"),
    [
        (1.1, 2.1, ONE_LEAF, "their lines interleave"),
        (1.1, 3.1, REPEAT, "two copies"),
        (4.1, 7.1, REPEAT, "two copies"),
        (4.1, 5.1, OTHER_LEAF, "one stops where the other starts"),
        (4.1, 5.1, OTHER_LEAF, "both about 14 lines to a page"),
        (5.1, 6.1, OTHER_LEAF, "the gap would fill 2 such leaves"),
        (8.1, 9.1, ONE_LEAF, "on the same leaf"),
        (9.1, 10.1, None, "one stops where the other starts"),
        (11.1, 12.1, ONE_LEAF, "on the same leaf"),
        (5.1, 13.1, REPEAT, "two copies"),
    ],
)
def test_how_two_fragments_meet_is_marked_and_said(mart, corpus, first, second, mark, words):
    assert marks(corpus, first, second) == {mark} - {None}
    said = mart.evidence(f"T-S {first}", f"T-S {second}")
    contribution, found = said.filter(family=FAMILY)["contribution", "words"].row(0)
    assert words in found and (contribution < 0) == (mark == REPEAT)
    assert ("two copies" in " ".join(said["words"])) == (mark == REPEAT)


@pytest.mark.parametrize("number", range(len(CITED)))
def test_catalogued_passages_repeat_only_if_they_surely_overlap(corpus, number):
    assert (REPEAT in marks(corpus, f"A{number + 1}.1", f"A{number + 1}.2")) == CITED[number][2]


def test_the_other_piece_comes_first_for_a_fragment_and_for_a_pasted_text(mart, book):
    for first, second in (1.1, 2.1), (2.1, 1.1), (8.1, 9.1), (12.1, 11.1):
        assert mart.find(f"T-S {first}")["candidate_id"][0] == f"T-S {second}"
    left = tear(book(0), np.random.default_rng(0))[1]
    best = mart.find(transcription=left).row(0, named=True)
    assert best["candidate_id"] == "T-S 1.1" and "lines interleave" in best["evidence"]
    assert mart.find(transcription=book(14))["candidate_id"][0] == "T-S 6.1"
    assert len(mart.find(describe="Exodus 4"))


def test_a_side_that_covers_two_fragments_says_nothing_of_them(mart):
    assert FAMILY not in mart.evidence("T-S 14.1", "T-S 16.1")["family"]
    assert FAMILY in mart.evidence("T-S 12.1", "T-S 16.1")["family"]


def test_a_question_follows_later_records_joins_and_texts(mart, sources, book, tmp_path):
    folder = shutil.copytree(mart.path.parent, tmp_path / "copy")
    later, moved = genizah_mart.open(folder / "mart.duckdb"), {n: folder / n for n in sources}
    write_records(folder / "more", [record(f"T-S B1.{n}", summary="Hymn") for n in (1, 2, 3)])
    later.verdict("T-S 4.1", "T-S 5.1", "join")
    later.refresh(**moved | {"tei": [moved["tei"], folder / "more"]})
    before, after = (m.evidence("T-S 5.1", "T-S 6.1").filter(family=FAMILY) for m in (mart, later))
    assert after.equals(before)
    before, after = (m.evidence("T-S 5.1", "T-S 7.1").filter(family=FAMILY) for m in (mart, later))
    assert "two copies" not in before["words"][0]
    assert "counting known partners, a passage in both" in after["words"][0]
    (folder / "transcriptions/T-S 16.1 recto.txt").write_text(book(14), encoding="utf-8")
    later.refresh(**moved)
    assert later.find("T-S 16.1")["candidate_id"][0] == "T-S 6.1"


def placed(spans, texts=None):
    """A fragment for each list of lines, which are given by their starts and ends in a work."""
    rows = []
    for item, own in enumerate(spans):
        lines = [
            {"line": n + 1, "start": start, "end": end}
            | dict.fromkeys(["letters", "line_letters"], end - start)
            for n, (start, end) in enumerate(own)
        ]
        text = texts[item] if texts else "שורה\n" * len(own)
        rows.append({"item": item, "work": WORK, "passage": "", "lines": lines, "text": text})
    return pl.DataFrame(rows)


def copies(texts, rng):
    """A page of twelve lines for each text, all of them near one place in a work."""
    ends = [
        rng.integers(3_000) + rng.integers(25, 55) * np.arange(13) + rng.integers(5, size=13)
        for _ in texts
    ]
    return placed([list(pairwise(each.tolist())) for each in ends], texts)


def weights(family, a, b):
    compared = family.compare(*np.array([a, b], np.int32))
    return np.nansum([t.prior * t.values for c in compared for t in c.terms], axis=0)


def test_a_page_that_follows_another_better_counts_for_less():
    """Two copies turn their pages at the same word, as at the end of a chapter."""
    pages = [
        list(pairwise(range(1_000 + turn * 12 * pitch, 1_001 + (turn + 1) * 12 * pitch, pitch)))
        for pitch in (40, 56)
        for turn in (-1, 0)
    ]
    alone, beside = (Works.of(placed(some), len(some)) for some in ([pages[0], pages[3]], pages))
    assert weights(beside, [0], [3]) < weights(alone, [0], [1]) - 2
    assert weights(beside, [0], [1]) == weights(Works.of(placed(pages[:2]), 2), [0], [1])
    said = beside.words(*np.array([[0, 0], [3, 1]], np.int32), {"place": np.ones(2)})[-1]
    assert ["another fragment fits" in words for words in said] == [True, False]


@pytest.mark.parametrize("seed", range(5))
def test_halves_interleave_though_some_lines_are_misplaced_and_a_copy_does_not(seed):
    rng = np.random.default_rng(seed)
    starts = 100 + np.cumsum(rng.integers(36, 45, 16))
    tears = starts[:-1] + rng.integers(18, 23, 15)
    left = np.column_stack([tears + rng.integers(5, size=15), starts[1:]])
    left[rng.choice(15, 3, replace=False)] += 14
    right, other = np.column_stack([starts[:-1], tears]), 110 + 47 * np.arange(13)
    spans = right, left, np.column_stack([other, other + 23])
    family = Works.of(placed([each.tolist() for each in spans]), 3)
    found = family.marks(*np.array([[0, 0], [1, 2]], np.int32))
    assert found[ONE_LEAF].tolist() == [True, False] and found[REPEAT].tolist() == [False, True]


def test_among_many_copies_retrieval_keeps_what_comparing_them_all_puts_first(monkeypatch):
    n, stretches = 400, copies(["שורה\n" * 12] * 400, np.random.default_rng(0))
    whole, items = Works.of(stretches, n), np.arange(n, dtype=np.int32)
    monkeypatch.setattr(pieces, "_STRETCHES_AT_ONCE", 37)
    proposed = set(zip(*Works.of(stretches, n).neighbours(items, items[None]), strict=True))
    best = weights(whole, np.repeat(items, n), np.tile(items, n)).reshape(n, n).argmax(axis=1)
    assert len(proposed) <= n * N_PROPOSED
    assert np.mean([pair in proposed for pair in enumerate(best)]) > 0.97


@pytest.mark.parametrize(
    ("one", "other"),
    [("אמר רבי", "אמר ר׳"), ("אומר", "אומ׳"), ("מלכים", "מלכין"), ("יהוה", "ייי"), ("שמר", "שומר")],
)
def test_each_habit_of_spelling_tells_scribes_apart(one, other):
    texts = [f"{words} {words} {words} {words} אלה\n" * 12 for words in (one, one, other)]
    family = Works.of(copies(texts, np.random.default_rng(0)), 3)
    same, different = spelling.likeness(family.habits, np.array([0, 0]), np.array([1, 2]))
    assert same > max(different + 0.1, 0)
