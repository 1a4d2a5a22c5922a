import re
import textwrap

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from genizah_mart.texts.damage import misread, tear
from genizah_mart.texts.identifying.parallels import find_parallels
from genizah_mart.texts.index import LEFT_OUT, SKELETON, LetterIndex
from genizah_mart.texts.writing import Writing, spell


def page(text):
    return textwrap.fill(text, 45)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ('א"ר עקיב\' "שלום" עַל־פְּנֵי', "א״ר עקיב׳ שלום על פני"),
        ("ברוך ייי ליי׳ בה' חיי ייין", "ברוך ייי ליי בה׳ חיי ייין"),
        ("של[ום על]יך (sic) 12 verso", "של יך"),
        ("بِسْمِ الله", "بسم الله"),
        ("יי " * 9, ("יי " * 9).strip()),
    ],
)
def test_letters_are_spelt_as_they_were_seen(text, read):
    assert spell(Writing.of([text]).letters) == read


def test_blank_lines_are_not_counted_but_illegible_ones_are():
    writing = Writing.of(["אב\n\n[...]\nגדה", None, "ז"])
    assert writing.line_starts.tolist() == [0, 2, 2, 5, 6]
    assert writing.first_lines.tolist() == [0, 3, 3, 4]


def test_the_index_lists_the_places_that_a_plain_search_finds(language):
    index = LetterIndex.of([language.words(2000), language.words(500)])
    places = np.flatnonzero(SKELETON[index.letters] != LEFT_OUT)
    skeleton = "".join(f"{letter:x}" for letter in SKELETON[index.letters[places]])
    for at in range(0, len(skeleton) - 5, 97):
        run = skeleton[at : at + 5]
        start, end = index.run_starts[int(run, 16) :][:2]
        expected = [places[hit.start()] for hit in re.finditer(f"(?={run})", skeleton)]
        assert index.places[start:end].tolist() == expected


@pytest.mark.parametrize("script", ["language", "arabic"])
def test_a_copy_comes_before_letters_that_share_a_longer_formula(script, request):
    language = request.getfixturevalue(script)
    formula, poem = language.words(45), language.words(35)
    letters = [page(f"{formula} {language.words(120)}") for _ in range(25)]
    copy = f"{page(language.words(60))}\n{page(poem)}\n{page(language.words(70))}"
    side = f"{page(formula)}\n{page(poem)}\n{page(language.words(80))}"
    index = LetterIndex.of([*letters, page(language.words(200)), copy, side])
    parallels = find_parallels(index, side, exclude=[27])
    assert parallels["text"].to_list() == [26]
    best = parallels.row(0, named=True)
    assert best["first_line"] == page(formula).count("\n") + 2
    assert best["other_first_line"] == copy[: copy.index(page(poem))].count("\n") + 1
    assert best["letters"] == pytest.approx(len(poem.replace(" ", "")), abs=8)


def test_two_misread_copies_find_each_other(language):
    rng, poem = np.random.default_rng(0), page(language.words(120))
    index = LetterIndex.of([page(language.words(120)), misread(poem, 0.2, rng)])
    parallels = find_parallels(index, misread(tear(poem, rng)[0], 0.2, rng))
    assert parallels["text"].to_list() == [1]
    assert parallels["score"][0] > 0.6
    assert find_parallels(index, "").is_empty()


def test_simulated_damage_is_as_large_as_it_says(language):
    rng, text = np.random.default_rng(0), page(language.words(2000))
    assert misread(text, 0, rng) == text
    wrong = Levenshtein.distance(text, misread(text, 0.2, rng)) / len(text)
    assert wrong == pytest.approx(0.19, abs=0.015)
    right, left = (half.splitlines()[::-1] for half in tear(text, rng))
    for line, begins, ends in zip(text.splitlines()[-2::-1], right[1:], left[1:], strict=False):
        assert line.startswith(begins)
        assert line.endswith(ends)
        assert 0 <= len(line) - len(begins) - len(ends) <= 8
