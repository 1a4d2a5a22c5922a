"""Each fragment's candidates: retrieve near images, score them, and keep the best per fragment."""

from typing import NamedTuple

import numpy as np
import polars as pl
from joblib import Parallel, delayed

from genizah_mart.finder.evidence import evidence
from genizah_mart.finder.gallery import Gallery, Knowledge, among
from genizah_mart.finder.retrieval import Retriever, retrieve
from genizah_mart.learning.sharing import share
from genizah_mart.progress import track

SCOPES = ("all", "distant")
DEPTH = 200
CHUNK_IMAGES = (512, 4096)


class Ranker(NamedTuple):
    """The two stages. `weights` are those of the evidence, by name."""

    retriever: Retriever
    weights: dict[str, float]

    def score(self, gallery: Gallery, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The score of each pair of images, whatever other pairs come with it."""
        total = np.zeros(len(a), np.float32)
        for name, values in evidence(gallery, a, b):
            total += values * np.float32(self.weights[name])
        return total


class _Job(NamedTuple):
    ranker: Ranker
    gallery: Gallery
    barred: np.ndarray
    denied: np.ndarray
    top: int


def scope_codes(gallery: Gallery, group: np.ndarray) -> np.ndarray:
    """For each scope, a code per image: a query's candidates are those with another code.

    With no folders there is no distant scope.
    """
    own = group[gallery.fragment]
    if (folder := gallery.folder) is None:
        return np.array([own], np.int32)
    return np.array([own, np.where(np.isnan(folder), -1 - own, folder)], np.int32)


def chunks(gallery: Gallery, fragments: np.ndarray, size: int | None = None) -> list[np.ndarray]:
    """`fragments` in runs of about `size` images. By default, a 32nd of the gallery."""
    size = size or int(np.clip(len(gallery.fragment) // 32, *CHUNK_IMAGES))
    images = np.cumsum(np.diff(gallery.starts)[fragments])
    return np.split(fragments, np.flatnonzero(np.diff(images // size)) + 1)


def rank_all(
    ranker: Ranker,
    gallery: Gallery,
    knowledge: Knowledge,
    fragments: np.ndarray,
    top: int,
    progress: str | None = None,
) -> pl.DataFrame:
    """The `top` candidates of each of `fragments` in each scope, but for known and denied ones.

    Two fragments score as their best pair of images does. `field` sums up how strong all of a
    fragment's candidates are, as the log of the sum of their exponentiated scores. Chunks run on
    threads, or on the cluster that joblib has been given.
    """
    parts = chunks(gallery, fragments)
    barred = scope_codes(gallery, knowledge.group)
    job = share(_Job(ranker, gallery, barred, knowledge.denied, top))
    parallel = Parallel(n_jobs=-1, prefer="threads", return_as="generator")
    ranked = parallel(delayed(_rank)(job, part) for part in parts)
    return pl.concat(track(ranked, progress, len(parts)) if progress else ranked)


def _rank(job: _Job, fragments: np.ndarray) -> pl.DataFrame:
    ranker, gallery, barred, denied, top = job
    queries = gallery.images_of(fragments)
    a, b = retrieve(ranker.retriever, gallery, queries, barred, max(DEPTH, 2 * top))
    allowed = ~among(gallery.fragment[a], gallery.fragment[b], denied)
    a, b = a[allowed], b[allowed]
    pairs = best_pairs(gallery, a, b, ranker.score(gallery, a, b))
    score = pl.col("score").cast(pl.Float64)
    field = score.max() + (score - score.max()).exp().sum().log()
    pairs = pairs.with_columns(field=field.over("fragment").cast(pl.Float32))
    image, other = pairs["image"].to_numpy(), pairs["candidate_image"].to_numpy()
    return pl.concat(
        pairs.filter(codes[image] != codes[other])
        .with_columns(scope=pl.lit(scope), rank=pl.int_range(1, pl.len() + 1).over("fragment"))
        .filter(pl.col("rank") <= top)
        for scope, codes in zip(SCOPES, barred, strict=False)
    )


def best_pairs(gallery: Gallery, a: np.ndarray, b: np.ndarray, score: np.ndarray) -> pl.DataFrame:
    """The best pair of images for each pair of fragments, by fragment and then best first."""
    fragments = {"fragment": gallery.fragment[a], "candidate": gallery.fragment[b]}
    pairs = pl.DataFrame(fragments | {"image": a, "candidate_image": b, "score": score})
    pairs = pairs.sort("fragment", "score", descending=[False, True], maintain_order=True)
    if len(gallery.fragment) == len(gallery.fragment_ids):
        return pairs
    return pairs.unique(["fragment", "candidate"], keep="first", maintain_order=True)
