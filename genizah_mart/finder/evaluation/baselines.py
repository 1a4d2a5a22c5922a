"""The usual methods, which the evaluation sets beside the finder on the same folds."""

from functools import partial

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.classifiers import C45Classifier
from genizah_mart.finder.evaluation.folds import Folds, exhaustive_ranks
from genizah_mart.finder.evaluation.thesis import thesis_features
from genizah_mart.finder.training.steps import sample
from genizah_mart.finder.vectors import Vectors
from genizah_mart.learning.threads import thread_map
from genizah_mart.mart.frames import frame

# The tree scores every pair through SQL, so on a large mart it answers a sample of the queries.
TREE_PAIRS = 40_000_000


def tf_idf_ranks(folds: Folds, vectors: Vectors) -> pl.DataFrame:
    """By the cosine of the descriptions' words."""
    words = vectors.matrix()
    return exhaustive_ranks(folds, lambda rows: (words @ words[rows].T).toarray().T, folds.joined())


def tree_ranks(folds: Folds, connection: DuckDBPyConnection) -> tuple[np.ndarray, pl.DataFrame]:
    """The fragments that were asked about, and their ranks by the thesis's method.

    That is C4.5 on the mart's `pairs`, less any that touch the held-out fold.
    """
    gallery, pairs = folds.corpus.gallery, frame(connection, "finder/labelled_pairs")
    keys = ["fragment_id", "image_id"]
    measured = frame(connection, "finder/images").unique(keys, keep="first")
    images = gallery.entries.select(keys).join(measured, keys, "left", maintain_order="left")
    images = images.with_columns(derivation=pl.lit("gallery")).with_row_index("image_key")
    none = np.empty(0, np.int32)
    names = [n for n in thesis_features(images, none, none).columns if pairs[n].n_unique() > 1]
    n_queries = TREE_PAIRS * len(folds.fold) // images.height**2
    fragments = sample(folds.joined(), n_queries, np.random.default_rng(folds.seed))

    def ranks(fold: int) -> pl.DataFrame:
        held_out = gallery.fragment_ids.filter(folds.fold == fold).implode()
        seen = pairs.filter(~pl.any_horizontal(pl.col("^fragment_id_.$").is_in(held_out)))
        chosen = fragments[folds.fold[fragments] == fold]
        if not names or seen["is_join"].n_unique() < 2:
            return exhaustive_ranks(
                folds, lambda rows: np.zeros((len(rows), images.height)), chosen
            )
        tree = C45Classifier().fit(seen.select(names), seen["is_join"])
        return exhaustive_ranks(folds, partial(_tree_scores, images, names, tree), chosen)

    return fragments, pl.concat(thread_map(ranks, np.unique(folds.fold[fragments]).tolist()))


def _tree_scores(
    images: pl.DataFrame, names: list[str], tree: C45Classifier, rows: np.ndarray
) -> np.ndarray:
    measured = np.flatnonzero(images["image_id"].is_not_null())
    a, b = np.repeat(rows, len(measured)), np.tile(measured, len(rows))
    scores = np.zeros((len(rows), images.height))
    joins = tree.predict_proba(thesis_features(images, a, b, *names))[:, -1]
    scores[:, measured] = joins.reshape(len(rows), -1)
    return scores
