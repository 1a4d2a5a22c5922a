"""A small library in a made-up language, so that the tests need no real text."""

import numpy as np
import polars as pl
import pytest

from genizah_mart.texts.identifying.library import WorkIndex


class MadeUpLanguage:
    """Words of Hebrew letters, some far more common than others."""

    def __init__(self, seed, letters="אבגדהוזחטיכלמנסעפצקרשת"):
        self.rng = np.random.default_rng(seed)
        words = ("".join(self.rng.choice(list(letters), n)) for n in self.rng.integers(3, 7, 3000))
        self.vocabulary = np.array([word for word in words if "יי" not in word])
        self.chances = 1 / np.arange(10, len(self.vocabulary) + 10)

    def words(self, n):
        return " ".join(self.rng.choice(self.vocabulary, n, p=self.chances / self.chances.sum()))


@pytest.fixture
def language():
    """The library's words, in other sentences."""
    made_up = MadeUpLanguage(0)
    made_up.rng = np.random.default_rng(1)
    return made_up


@pytest.fixture
def arabic():
    return MadeUpLanguage(2, "ابتثجحخدذرزسشصضطظعغفقكلمنهوي")


@pytest.fixture(scope="session")
def verses():
    """The Talmud quotes each mishnah, and a verse after it. Psalm 1 is a chapter of Isaiah."""
    language, rows = MadeUpLanguage(0), []
    cited = [(chapter, verse) for chapter in range(1, 6) for verse in range(1, 21)]
    for work in "Genesis", "Onkelos Genesis", "Isaiah", "Mishnah Peah":
        translates = "Genesis" if "Onkelos" in work else None
        n_words = 40 if "Mishnah" in work else 12
        rows += [(work, *place, language.words(n_words), translates) for place in cited]
    rows += [("Psalms", 1, *row[2:]) for row in rows if row[:2] == ("Isaiah", 5)]
    for place, mishnah, verse in zip(cited, rows[300:400], rows[:100], strict=True):
        text = f"{mishnah[3]} {language.words(50)} {verse[3]} {language.words(50)}"
        rows.append(("Babylonian Talmud Peah", *place, text, None))
    rows += [
        ("Ruth", 1, 1, "וַיְהִי בִּימֵי שְׁפֹט הַשֹּׁפְטִים וַיְהִי רָעָב בָּאָרֶץ וַיֵּלֶךְ אִישׁ מִבֵּית לֶחֶם יְהוּדָה", None),
        ("Ruth", 1, 2, "", None),
        ("Ruth", 2, 4, "וַיֹּאמֶר לַקּוֹצְרִים יְהוָה עִמָּכֶם וַיֹּאמְרוּ לוֹ יְבָרֶכְךָ יְהוָה׃", None),
    ]
    schema = {"work": str, "chapter": int, "verse": int, "text": str, "translates": str}
    return pl.DataFrame(rows, schema, orient="row")


@pytest.fixture(scope="session")
def library(verses):
    return WorkIndex.of(verses)


@pytest.fixture(scope="session")
def passage(verses):
    """The texts of some verses of a chapter."""

    def texts(work, chapter, first, last):
        is_cited = pl.col("verse").is_between(first, last)
        return verses.filter(is_cited, work=work, chapter=chapter)["text"].to_list()

    return texts
