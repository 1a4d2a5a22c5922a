"""The finder

Whole `find` processes, training and publication included. The whole mart has all the public
sources. Recall is the share of the ten best candidates under exhaustive scoring
that `find` also puts in its ten, over 100 fragments drawn at random.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import (
    Row,
    best_command,
    command,
    synthetic_mart,
    whole_mart,
)
from genizah_mart.finder.ranking.ranker import Ranker
from genizah_mart.finder.serving.live import current_finder
from genizah_mart.mart.storage.reading import connect

N_RECALL_QUERIES = 100
QUESTIONS = {
    "`find CLASSMARK`": ["T-S 8J4.24"],
    "`find CLASSMARK --with CLASSMARK --elsewhere --new`": [
        *("T-S 8J4.24", "--with", "T-S 13J5.3", "--elsewhere", "--new")
    ],
    "`find CLASSMARK --top 50`, more than were stored": ["T-S 8J4.24", "--top", "50"],
    "`find --describe --height`": [
        "--describe",
        "Letter of Nahray b. Nissim, on flax",
        "--height",
        "20",
    ],
}


def run() -> Iterator[Row]:
    command("compilation", "find", "--mart", synthetic_mart(10_000))
    yield with_recall("`find`, 63,176 synthetic images", synthetic_mart(60_000))

    mart = whole_mart("finder")
    yield with_recall("`find`, whole mart", mart)
    for work, arguments in QUESTIONS.items():
        yield best_command(f"{work}, whole mart", "find", *arguments, "--mart", mart)


def with_recall(work: str, mart: Path) -> Row:
    before = mart.stat().st_size
    row = command(work, "find", "--mart", mart)
    with connect(mart) as connection:
        corpus, knowledge, model, _ = current_finder(connection, mart)
    # The gallery is in a random order already.
    fragments = np.flatnonzero(corpus.is_known)[:N_RECALL_QUERIES]
    recall = retrieval_recall(Ranker.of(model, corpus, knowledge, for_few=True), fragments)
    growth = (mart.stat().st_size - before) / 1e6
    return row._replace(note=f"recall {recall:.1%}; the mart grows by {growth:,.0f} MB")


def retrieval_recall(ranker: Ranker, fragments: np.ndarray) -> float:
    corpus = ranker.corpus
    offered = np.flatnonzero(corpus.is_offered).astype(np.int32)
    group = ranker.retriever.codes[0][corpus.gallery.fragment]

    def best_ten(fragment: np.ndarray) -> pl.DataFrame:
        entries = corpus.gallery.entries_of(fragment)
        entries = entries[corpus.is_asked[entries]]
        others = offered[group[offered] != group[entries[0]]]
        return ranker.best(np.repeat(entries, len(others)), np.tile(others, len(entries)), 10)

    wanted = pl.concat(map(best_ten, fragments[:, None])).filter(scope="all")
    found = ranker.rank(fragments, 10).filter(scope="all")
    return wanted.join(found, ["fragment", "candidate"], "semi").height / wanted.height
