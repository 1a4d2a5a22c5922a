"""A library of works as an index of letters, with the chapter and verse of every place."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from genizah_mart.texts.index import LetterIndex
from genizah_mart.texts.writing import Writing

# A work may quote those of an earlier age. Ages are told from names, and the last is for digests.
BIBLE, MISHNAH, RABBINIC, DIGEST = range(4)
_AGES = {
    BIBLE: (
        "(Genesis|Exodus|Leviticus|Numbers|Deuteronomy|Joshua|Judges|[12] (Samuel|Kings|Chronicles)"
        "|Isaiah|Jeremiah|Ezekiel|Hosea|Joel|Amos|Obadiah|Jonah|Micah|Nahum|Habakkuk|Zephaniah"
        "|Haggai|Zechariah|Malachi|Psalms|Proverbs|Job|Song of Songs|Ruth|Lamentations"
        "|Ecclesiastes|Esther|Daniel|Ezra|Nehemiah)$"
    ),
    MISHNAH: "Mishnah ",
    DIGEST: "(Mishneh Torah|Rif|Alfasi|Yalkut)\\b",
}


@dataclass(frozen=True, eq=False)
class WorkIndex:
    """Each work is a text of the `index`, and each of its verses a line.

    `works` has a row for each text: `work`, `translates` and `age`. `citations`, of shape
    (n_verses, 2), has each line's chapter and verse.
    """

    index: LetterIndex
    works: pl.DataFrame
    citations: np.ndarray

    @classmethod
    def of(cls, verses: pl.DataFrame) -> Self:
        """From `work`, `chapter`, `verse`, `text` and `translates`, each work in reading order."""
        verses = verses.with_row_index("row").sort(pl.col("row").min().over("work"), "row")
        works = verses.group_by("work", maintain_order=True).agg(pl.first("translates"), pl.len())
        # What a work's editor puts in square brackets is text, and no gap.
        writing = Writing.of(verses["text"].cast(pl.String).str.replace_all(r"[\[\]]", ""))
        first_verses = np.concatenate([[0], works["len"].to_numpy().cumsum(dtype=np.int64)])
        by_verse = writing._replace(line_starts=writing.text_starts, first_lines=first_verses)
        name = pl.col("work").cast(pl.String)
        ages = [pl.when(name.str.contains(f"^{begins}")).then(age) for age, begins in _AGES.items()]
        return cls(
            LetterIndex.of_writing(by_verse),
            works.select(
                name, pl.col("translates").cast(pl.String), age=pl.coalesce(*ages, RABBINIC)
            ),
            verses.select("chapter", "verse").cast(pl.Int32).to_numpy(order="c"),
        )

    def cite(self, places: np.ndarray) -> np.ndarray:
        """The chapter and verse of places in the index, of shape (n_places, 2)."""
        return self.citations[np.searchsorted(self.index.line_starts, places, "right") - 1]

    def verses(self) -> pl.DataFrame:
        """Each verse's `work`, `chapter` and `verse`, and its `start` and `end` in that work."""
        index = self.index
        texts = np.repeat(np.arange(len(self.works)), np.diff(index.first_lines))
        return pl.DataFrame(
            {
                "work": self.works["work"].gather(texts),
                "chapter": self.citations[:, 0],
                "verse": self.citations[:, 1],
                "start": index.line_starts[:-1] - index.text_starts[texts],
                "end": index.line_starts[1:] - index.text_starts[texts],
            }
        )
