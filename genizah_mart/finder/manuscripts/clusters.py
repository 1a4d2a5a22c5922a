"""Merge known books and single fragments into manuscripts, along the likeliest candidates."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import polars as pl

from genizah_mart.finder.evidence.corpus import Corpus
from genizah_mart.finder.manuscripts.books import PAIR, Books

# Chosen on the development folds. See docs/evaluation/manuscripts.md.
MIN_SCORE = 0.05
MIN_MEAN_SCORE = 0.025
# Weaker candidates are very many, and add next to nothing to a mean.
_LEAST_SCORE = 0.005

_SIDES = ["book", "other_book"]
_LEAVES = pl.Schema(
    dict.fromkeys(["root", "book_id", "matches_id", "linked_id"], pl.String)
    | {"turn": pl.Int32, "score": pl.Float64}
)


class BookLink(NamedTuple):
    """The likeliest pair of fragments between two books."""

    book: str
    other_book: str
    fragment_id: str
    candidate_id: str
    likelihood: float
    score: float | None

    def turned(self) -> "BookLink":
        return BookLink(self.other_book, self.book, self.candidate_id, self.fragment_id, *self[4:])


@dataclass
class _Cluster:
    books: list[str]
    spans: list[tuple[int, int]]
    barred: set[str]
    links: list[BookLink] = field(default_factory=list)

    def admits(self, other: "_Cluster") -> bool:
        return self.barred.isdisjoint(other.books) and not any(
            a[0] <= b[1] and b[0] <= a[1] for a, b in product(self.spans, other.spans)
        )

    def take(self, other: "_Cluster", link: BookLink) -> None:
        self.books += other.books
        self.spans += other.spans
        self.barred |= other.barred
        self.links += [*other.links, link]


def pairs_of(ranked: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    """The ranked rows that may be joins, and those that are only related, by their fragments' ids.

    `likelihood` is the `score`. Only if no pair has one does the built-in curve stand in for it.
    """
    guess = 1 / (1 + (-pl.col("promise")).exp())
    likelihood = pl.col("score") if ranked["score"].count() else guess
    is_related = pl.col("relation") == "related"
    is_likely = (likelihood >= _LEAST_SCORE) & pl.lit(corpus.is_known).gather("fragment")
    ids = pl.lit(corpus.gallery.fragment_ids)
    pairs = ranked.lazy().filter(is_likely | is_related)
    return pairs.select(
        pl.col("score").cast(pl.Float64).round(6),
        likelihood=likelihood,
        is_related=is_related,
        fragment_id=ids.gather("fragment"),
        candidate_id=ids.gather("candidate"),
    ).collect()


def manuscripts(
    pairs: pl.DataFrame,
    books: Books,
    min_score: float = MIN_SCORE,
    min_mean_score: float = MIN_MEAN_SCORE,
) -> pl.DataFrame:
    """Rows of `proposed_leaves` for each known or proposed manuscript, which its `root` names."""
    pairs = pairs.with_columns(
        book=books.book("fragment_id"), other_book=books.book("candidate_id")
    ).filter(pl.col("book") != pl.col("other_book"))
    links = _links(pairs.filter(~pl.col("is_related")))
    strong = [link for link in links if link.likelihood >= min_score]
    names = {book for link in strong for book in link[:2]}
    alone = _alone(names, books, pairs.filter("is_related").select(_SIDES))
    clusters = _merged(alone, strong, links, min_mean_score)
    sizes = dict(books.members.group_by("book_id").len().rows())
    proposed = pl.DataFrame(
        [row for cluster in clusters for row in _as_tree(cluster, sizes)], _LEAVES, orient="row"
    )
    leaves = proposed.join(books.members, "book_id", "full", coalesce=True)
    fragment_id = pl.coalesce("fragment_id", "book_id")
    return leaves.select(
        pl.when(fragment_id == pl.col("linked_id")).then(pl.col("matches_id", "score")),
        pl.col("turn").fill_null(0),
        root=pl.coalesce("root", "book_id"),
        fragment_id=fragment_id,
    ).sort("root", "turn", "fragment_id")


def _links(pairs: pl.DataFrame) -> list[BookLink]:
    """One for each two books, the likeliest first."""
    pairs = pairs.sort(-pl.col("likelihood"), "fragment_id", "candidate_id")
    is_first = pl.struct(
        low=pl.min_horizontal(_SIDES), high=pl.max_horizontal(_SIDES)
    ).is_first_distinct()
    return [BookLink(*row) for row in pairs.filter(is_first).select(BookLink._fields).iter_rows()]


def _merged(
    cluster_of: dict[str, _Cluster],
    strong: list[BookLink],
    links: list[BookLink],
    min_mean_score: float,
) -> list[_Cluster]:
    """The mean over their pairs of books keeps clusters from merging on one chance likeness."""
    likelihood = {frozenset(link[:2]): link.likelihood for link in links}
    for link in strong:
        a, b = cluster_of[link.book], cluster_of[link.other_book]
        if a is b:
            continue
        total = sum(likelihood.get(frozenset(pair), 0) for pair in product(a.books, b.books))
        if total >= min_mean_score * len(a.books) * len(b.books) and a.admits(b):
            a.take(b, link)
            cluster_of |= dict.fromkeys(b.books, a)
    return [
        cluster
        for book, cluster in cluster_of.items()
        if cluster.links and cluster.books[0] == book
    ]


def _alone(names: set[str], books: Books, related: pl.DataFrame) -> dict[str, _Cluster]:
    """A cluster for each of these books, with its passages and the books that it bars."""
    clusters = {name: _Cluster([name], [], set()) for name in names}
    spans = books.spans.select(books.book("fragment_id"), "span_start", "span_end")
    for book, start, end in spans.filter(pl.col("fragment_id").is_in(names)).unique().rows():
        clusters[book].spans.append((start, end))
    for pairs in related, books.barred.select(map(books.book, PAIR)):
        for book, other in pairs.filter(pl.all_horizontal(pl.all().is_in(names))).rows():
            clusters[book].barred.add(other)
            clusters[other].barred.add(book)
    return clusters


def _as_tree(cluster: _Cluster, sizes: dict[str, int]) -> list[tuple[object, ...]]:
    """Its books, from the largest outwards, each with the link that leads to it."""
    leading: dict[str, list[BookLink]] = defaultdict(list)
    for link in sorted(cluster.links, key=lambda link: -link.likelihood):
        leading[link.book].append(link)
        leading[link.other_book].append(link.turned())
    root = max(leading, key=lambda book: sizes.get(book, 1))
    rows: list[tuple[object, ...]] = [(root, root, None, None, 0, None)]
    waiting = list(leading[root])
    for link in waiting:
        rows.append(
            (root, link.other_book, link.fragment_id, link.candidate_id, len(rows), link.score)
        )
        waiting += [each for each in leading[link.other_book] if each.other_book != link.book]
    return rows
