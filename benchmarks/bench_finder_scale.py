"""The finder at the size of the whole Genizah

One `find` process on 350,000 **simulated** records. Each imagined manuscript has a size, a make-up,
a subject and a few words and names of its own, and each of its leaves keeps some of them. The other
words follow Zipf's law. A twentieth of the manuscripts are known joins. Recall is as in the
finder's own section.
"""

from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.bench_finder import with_recall
from benchmarks.harness import SCRATCH, Row, command

N_RECORDS = 350_000
LEAVES_PER_BOOK = 2.5
N_WORDS = 150_000
SETTINGS = """
[[sources]]
name = "simulated"
kind = "table"
path = "records.csv"
unit = "cm"
columns = {{ {columns} }}
"""


def run() -> Iterator[Row]:
    yield with_recall(
        f"`find`, {N_RECORDS:,} simulated records", simulated_mart(SCRATCH / "simulated", N_RECORDS)
    )


def simulated_mart(folder: Path, n_records: int) -> Path:
    folder.mkdir()
    records = simulated_records(n_records, np.random.default_rng(1))
    records.write_csv(folder / "records.csv")
    columns = ", ".join(f'{name} = "{name}"' for name in records.columns)
    (folder / "genizah.toml").write_text(SETTINGS.format(columns=columns), encoding="utf-8")
    with chdir(folder):
        command("refresh", "refresh", "--mart", "mart.duckdb")
    return folder / "mart.duckdb"


def simulated_records(n: int, rng: np.random.Generator) -> pl.DataFrame:
    n_books = int(n / LEAVES_PER_BOOK)
    book = rng.integers(n_books, size=n)
    syllables = pl.Series([consonant + vowel for consonant in "bdglmnrst" for vowel in "aiu"])
    vocabulary = pl.select(
        pl.concat_str(
            syllables.gather(rng.integers(27, size=N_WORDS)).alias(str(k)) for k in range(4)
        )
    ).to_series()

    def zipf(size: int, most: int = N_WORDS) -> np.ndarray:
        return np.exp(rng.uniform(0, np.log(most), size)).astype(int) - 1

    def kept(words: pl.Series, share: float) -> pl.Series:
        return words.set(pl.Series(rng.random(n) > share), None)

    words = [kept(vocabulary.gather(zipf(n)), 0.6) for _ in range(20)]
    words += [kept(vocabulary.gather(zipf(n_books)[book]), 0.6) for _ in range(8)]
    words += [
        kept((vocabulary.gather(zipf(n_books, 5000)[book]) + "n").str.to_titlecase(), 0.3)
        for _ in range(3)
    ]
    height, share = (
        rng.lognormal(2.8, 0.3, n_books)[book],
        rng.uniform(0.4, 1, n) ** rng.integers(2, size=n),
    )
    # Leaves of one manuscript are often shelved near each other.
    place = (book + rng.normal(0, np.where(rng.random(n) < 0.3, 3, n_books))).argsort().argsort()
    return pl.select(
        fragment_id=pl.format(
            "T-S NS {}.{}", pl.Series(1 + place // 200), pl.Series(1 + place % 200)
        ),
        join_id=pl.when(pl.Series(book % 20 == 0)).then(pl.Series(book + 1)),
        description=pl.concat_str(
            [word.alias(str(k)) for k, word in enumerate(words)], separator=" ", ignore_nulls=True
        ),
        title=vocabulary.gather(zipf(n_books, 60)[book]),
        material=pl.Series(["paper", "paper", "vellum"]).gather(book % 3),
        language=pl.Series(["Hebrew", "Judaeo-Arabic", "Arabic", "Aramaic"]).gather(
            zipf(n_books, 5)[book]
        ),
        height=pl.Series(height * share * rng.lognormal(0, 0.02, n)).round(1),
        width=pl.Series(
            height * rng.uniform(0.6, 0.9, n_books)[book] * rng.lognormal(0, 0.05, n)
        ).round(1),
        n_lines=pl.Series(rng.integers(8, 35, n_books)[book] * share).ceil().cast(pl.Int32),
    )
