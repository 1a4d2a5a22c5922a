"""Ranking by handwriting.

The signatures are **simulated**: 128 numbers each, scattered around made-up hands, with no
photograph behind them. The mart has nothing else but three libraries' classmarks, and no joins.
Each fragment is ranked in three scopes. The whole command also weighs the shelves, and explains and
stores every candidate. Recall is the share of a fragment's 20 highest cosines, by numpy, that are
among its 20 candidates, for 500 fragments. One that a shelf-mate displaces is a miss.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import genizah_mart
from benchmarks.harness import SCRATCH, Row, best_of, command
from genizah_mart.finder.ranking.ranker import Ranker
from genizah_mart.finder.serving.live import current_finder
from genizah_mart.finder.training.steps import train
from genizah_mart.mart.graph.build import build
from genizah_mart.mart.storage.layout import FORMAT_VERSION
from genizah_mart.mart.storage.publish import editing, locked
from genizah_mart.mart.storage.reading import connect

N_SIGNATURES = 250_000
TOP = 20
N_CHECKED = 500


def simulated_signatures(n: int, rng: np.random.Generator) -> np.ndarray:
    """Three to a hand on average, with cosines near 0.7, and most variance in the first 48."""
    spread = np.r_[np.linspace(1, 0.5, 48), np.full(80, 0.27)].astype(np.float32)
    hands = rng.standard_normal((n // 3, 128), np.float32)[rng.integers(n // 3, size=n)]
    vectors = (hands + 0.65 * rng.standard_normal((n, 128), np.float32)) * spread
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def write_mart(
    mart: Path,
    vectors: np.ndarray,
    rng: np.random.Generator,
    n_joined: int = 0,
    n_unsigned: int = 0,
) -> pl.Series:
    """A mart with a fragment for each signature, and then others. The first join two by two."""
    libraries = rng.choice(["A", "B", "C"], len(vectors) + n_unsigned, p=[0.7, 0.2, 0.1])
    rows = pl.DataFrame({"library": libraries}).with_row_index("n")
    rows = rows.with_columns(folder=pl.format("{} {}", "library", pl.col("n") // 100))
    rows = rows.with_columns(spelling=pl.format("{}.{}", "folder", "n"), source_name=pl.lit("s"))
    named = dict.fromkeys(["file", "path", "sha256"], "spelling")
    # A fragment of which nothing is known is no candidate.
    measured = {"quality": pl.lit("good"), "n_lines": 5 + pl.col("n") % 7} if n_unsigned else {}
    settings = {"format_version": FORMAT_VERSION, "seed": 1, "non_join_ratio": 9}
    raw = {
        "build_settings": settings | {"source_kind": "synthetic", "derivation": "corrected"},
        "build_number": {"refresh_id": 1},
        "raw_sources": {"source_name": "s", "position": 1, "kind": "photographs"},
        "raw_classmarks": rows.drop("n").with_columns(fragment_id="spelling"),
        "raw_photographs": rows.select("source_name", "spelling", **named, **measured),
        "raw_file_names": rows.select(
            "source_name", "spelling", file="spelling", position=1, may_be_new=True
        ),
        "raw_joins": rows.head(n_joined).select(
            "source_name", line="n", join_id=pl.col("n") // 2, inv_id="spelling"
        ),
        "raw_signatures": {"sha256": rows["spelling"][: len(vectors)], "signature": vectors},
        "raw_hand_model": {"model": [b"none"]},
    }
    with locked(mart), editing(mart) as connection:
        build(connection, {name: pl.DataFrame(each) for name, each in raw.items()}, "corrected")
    return rows["spelling"]


def recall(mart: Path, ids: pl.Series, vectors: np.ndarray) -> float:
    listed = genizah_mart.open(mart).sql(
        "select fragment_id, candidate_id from candidates"
        " where scope = 'all' and fragment_id in (select unnest(?))",
        [ids[:N_CHECKED].to_list()],
    )
    found, n_found = set(listed.rows()), 0
    for query in range(N_CHECKED):
        cosines = vectors @ vectors[query]
        cosines[query] = -1
        n_found += sum((ids[query], id_) in found for id_ in ids[np.argsort(-cosines)[:TOP]])
    return n_found / (N_CHECKED * TOP)


def handwriting_alone(mart: Path) -> float:
    with connect(mart) as connection:
        corpus, knowledge, *_ = current_finder(connection, mart)
    corpus = corpus.only(["handwriting"])
    ranker = Ranker.of(train(corpus, knowledge, seed=1), corpus, knowledge)
    return best_of(lambda: ranker.rank_all(corpus.fragments(corpus.is_asked), TOP), repeats=1)


def run(n: int = N_SIGNATURES) -> Iterator[Row]:
    rng = np.random.default_rng(1)
    for size in 1000, n:  # The first run compiles the kernels.
        mart, vectors = SCRATCH / f"signatures-{size}.duckdb", simulated_signatures(size, rng)
        ids = write_mart(mart, vectors, rng)
        row = command(f"`find` among {size:,} simulated signatures", "find", "--mart", mart)
    yield row._replace(note=f"Recall {recall(mart, ids, vectors):.1%}")
    yield Row("Only ranking them, by handwriting alone", handwriting_alone(mart))
