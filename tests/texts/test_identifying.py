import textwrap
from itertools import chain

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from genizah_mart.language.vocabulary.lists import book_names
from genizah_mart.support.cache import Cache
from genizah_mart.texts.damage import misread, tear
from genizah_mart.texts.identifying.comparison import compare
from genizah_mart.texts.identifying.library import BIBLE, WorkIndex
from genizah_mart.texts.identifying.stretches import identify
from genizah_mart.texts.writing import Writing, spell

CITED = "work", "first_chapter", "first_verse", "last_chapter", "last_verse", "is_quotation"


def page(texts, width=45):
    return "\n".join(textwrap.wrap(" ".join(texts), width))


def found(library, text):
    return sorted(identify(library, [text]).stretches.select(CITED).rows())


def noisy(text, seed=0):
    return misread(text, 0.2, np.random.default_rng(seed))


def test_pasted_verses_and_a_single_line_are_placed(library, passage):
    verses = passage("Genesis", 2, 13, 15)
    assert found(library, "\n".join(verses)) == [("Genesis", 2, 13, 2, 15, False)]
    assert found(library, verses[1][:35]) == [("Genesis", 2, 14, 2, 14, False)]


def test_points_free_spelling_and_the_divine_name_do_not_matter(library):
    assert found(library, "ויאמר לקצרים ייי עימכם ויאמרו לו יברכך ה׳") == [
        ("Ruth", 2, 4, 2, 4, False)
    ]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kept", [slice(0, 20), slice(22, None)], ids=["right", "left"])
def test_each_torn_misread_line_is_placed_within_two_letters(library, passage, seed, kept):
    lines = page(passage("Isaiah", 1, 1, 20)).splitlines()[seed : seed + 20]
    before = page(passage("Isaiah", 1, 1, 20)).splitlines()[:seed]
    counts = np.cumsum([len("".join(line.split())) for line in ["".join(before), *lines]])
    starts = counts[:-1] + [len("".join(line[: kept.start].split())) for line in lines]
    ends = starts + [len("".join(line[kept].split())) for line in lines]
    placed = identify(library, [noisy("\n".join(line[kept] for line in lines), seed)]).lines
    assert placed["work"].to_list() == ["Isaiah"] * 20
    assert np.mean(abs(placed["start"].to_numpy() - starts) <= 2) >= 0.9
    assert np.mean(abs(placed["end"].to_numpy() - ends) <= 2) >= 0.9


def test_a_mishnah_is_not_the_talmud_nor_the_talmud_what_it_quotes(library, passage):
    assert found(library, noisy(page(passage("Mishnah Peah", 3, 4, 4)))) == [
        ("Mishnah Peah", 3, 4, 3, 4, False)
    ]
    assert found(library, noisy(page(passage("Babylonian Talmud Peah", 3, 4, 4)))) == [
        ("Babylonian Talmud Peah", 3, 4, 3, 4, False)
    ]


def test_a_mishnah_is_itself_even_with_the_talmuds_readings(verses, passage):
    (mishnah,) = passage("Mishnah Peah", 3, 4, 4)
    words = mishnah.split()
    words[5:7], words[20] = ["אחרת"], "שונה"
    is_changed = pl.col("text") == mishnah
    text = pl.when(is_changed).then(pl.lit(" ".join(words))).otherwise("text").alias("text")
    assert found(WorkIndex.of(verses.with_columns(text)), mishnah)[0][0] == "Mishnah Peah"


@pytest.mark.parametrize("damage", [str, noisy])
def test_a_bible_with_its_targum_is_both(library, passage, damage):
    pairs = zip(passage("Genesis", 4, 3, 10), passage("Onkelos Genesis", 4, 3, 10), strict=True)
    assert found(library, damage(page(chain(*pairs)))) == [
        ("Genesis", 4, 3, 4, 10, False),
        ("Onkelos Genesis", 4, 3, 4, 10, False),
    ]


def test_two_columns_are_placed_however_they_are_read(library, passage):
    lines = page(passage("Isaiah", 2, 1, 16), 28).splitlines()
    right, left = lines[:20], lines[20:40]
    down = identify(library, ["\n".join([*right, "", *left])])
    across = identify(library, ["\n".join(map(" ".join, zip(right, left, strict=True)))])
    assert (len(down.stretches), len(across.stretches)) == (1, 2)
    assert down.lines["line"].to_list() == list(range(1, 41))
    assert np.mean(abs(across.lines["start"].sort() - down.lines["start"]).to_numpy() <= 2) >= 0.9


def test_a_side_may_hold_several_passages(library, passage):
    text = f"{page(passage('Isaiah', 3, 1, 6))}\n{page(passage('Genesis', 1, 5, 9))}"
    stretches = identify(library, [text]).stretches
    assert stretches["work"].to_list() == ["Isaiah", "Genesis"]
    assert stretches["first_line"][1] == stretches["last_line"][0] + 1
    assert not stretches["is_quotation"].any()


def test_a_letter_that_quotes_a_verse_is_no_bible(library, language, passage):
    letter = page([language.words(80), *passage("Genesis", 5, 7, 7), language.words(80)])
    assert found(library, letter) == [("Genesis", 5, 7, 5, 7, True)]


def test_a_passage_in_two_books_is_reported_once_at_even_odds(library, passage):
    sides = [page(passage("Isaiah", chapter, 2, 6)) for chapter in (5, 4)]
    assert identify(library, sides).stretches["score"].to_list() == pytest.approx(
        [0.5, 1], abs=0.01
    )


def test_what_is_in_no_work_gets_no_answer(library, language):
    sides = [page([language.words(n)]) for n in (10, 30, 200) * 30]
    stretches = identify(library, [*sides, "", None, "In the beginning", "][\n[...]"]).stretches
    assert stretches.filter(is_quotation=False).is_empty()
    assert len(stretches) <= 2


def test_no_sides_and_no_works_give_the_same_columns(library, verses, passage):
    sides = passage("Genesis", 1, 1, 2)
    usual = identify(library, sides)
    for nothing in identify(library, []), identify(WorkIndex.of(verses.clear()), sides):
        assert_frame_equal(nothing.stretches, usual.stretches.clear())
        assert_frame_equal(nothing.lines, usual.lines.clear())
    with pytest.raises(TypeError, match="list"):
        identify(library, sides[0])


def test_a_side_is_placed_alike_alone_and_in_threads(library, verses):
    rng = np.random.default_rng(0)
    sides = [misread(tear(page([text]), rng)[0], 0.2, rng) for text in verses["text"][:520]]
    together = identify(library, sides, n_jobs=2).lines
    for side in 300, 499, 500, 519:
        alone = identify(library, [sides[side]]).lines
        assert len(alone)
        assert_frame_equal(alone.drop("side"), together.filter(side=side).drop("side"))


def test_a_cached_library_answers_alike(library, passage, tmp_path):
    sides = [noisy(page(passage("Isaiah", 1, 1, 9)))]
    Cache(tmp_path).put("library", 1, library)
    loaded = Cache(tmp_path).get("library", 1, WorkIndex)
    assert_frame_equal(identify(loaded, sides).stretches, identify(library, sides).stretches)
    assert_frame_equal(loaded.works, library.works)


def test_verses_are_counted_in_their_works_letters(library):
    assert library.verses().filter(work="Ruth").drop("work").rows() == [
        (1, 1, 0, 47),
        (1, 2, 47, 47),
        (2, 4, 47, 84),
    ]


def test_every_book_of_the_bible_is_known_to_be_earliest():
    books = sorted({name.book for name in book_names() if name.corpus == "Bible"} - {"Ben Sira"})
    verses = pl.DataFrame(
        {"work": books, "chapter": 1, "verse": 1, "text": "א", "translates": None}
    )
    assert WorkIndex.of(verses).works["age"].to_list() == [BIBLE] * 39


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_any_patchwork_is_placed_in_bounds_and_shown_whole(library, verses, data):
    texts = verses["text"].to_list()
    cut = st.builds(
        lambda t, a, b: t[a : a + b], st.sampled_from(texts), st.integers(0, 30), st.integers(0, 99)
    )
    text = "".join(data.draw(st.lists(cut | st.text('אבי ה\n[].׳"(لa', max_size=6), max_size=12)))
    side = compare(library, text)
    lengths = dict(library.verses().group_by("work").agg(pl.max("end")).rows())
    for work, start, end in side.lines.select("work", "start", "end").rows():
        assert 0 <= start < end <= lengths[work]
    assert side.stretches["score"].is_between(0, 1).all()
    shown = "".join(piece.text for line in side.compared for piece in line.pieces)
    assert shown.replace(" ", "") == spell(Writing.of([text]).letters).replace(" ", "")
