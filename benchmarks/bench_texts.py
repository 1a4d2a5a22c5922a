"""Joins by transcription

PGP's transcriptions, ranked by the two families that read them, at their prior weights and through
their own retrieval. The peer is scikit-learn's TF-IDF of the same visible words, with the cosine of
every pair. Notes give each rate in percent, with its 95% interval over groups. The
[method](sources.md#finding-joins-by-their-text) says how tears and misreadings are simulated.
"""

import hashlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import DisjointSet
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.harness import SCRATCH, Row, catalogue_flags, command, public_data
from genizah_mart.finder.evidence.family import Family
from genizah_mart.finder.evidence.torn_lines import TornLines
from genizah_mart.finder.evidence.transcribed.corpus import Texts
from genizah_mart.finder.evidence.transcriptions import Transcriptions
from genizah_mart.mart.storage.reading import connect
from genizah_mart.texts.letters import decode, encode

MIN_WORDS, MIN_LINES, MIN_LETTERS = 10, 10, 20
TEAR_FOLDS = 4
RESAMPLES = 2000


class Task(NamedTuple):
    """Rows of `item`, `side` and `text`; each item's group; and what each query may be offered."""

    sides: pl.DataFrame
    groups: pl.Series
    queries: np.ndarray
    scopes: np.ndarray

    def corpus(self) -> Texts:
        return Texts.of(self.sides, len(self.groups))


def read_pieces(mart: Path) -> pl.DataFrame:
    """Each fragment with ten visible words of its own, with its `group` of known joins."""
    with connect(mart) as connection:
        sides = connection.sql("from transcriptions where fragment_id is not null").pl()
        joins = connection.sql("select list(fragment_id) from joins group by join_id").fetchall()
    groups = DisjointSet(member for (members,) in joins for member in members)
    for (members,) in joins:
        for member in members:
            groups.merge(members[0], member)
    named = {member: min(group) for group in groups.subsets() for member in group}
    codes, starts = encode(sides["text"])
    seen = pl.Series([decode(text) for text in np.split(codes, starts[1:-1])])
    return (
        sides.with_columns(text=seen, editor=pl.col("editor").str.extract(r"^[^,]+", 0))
        .group_by("fragment_id", maintain_order=True)
        .agg("side", "text", pl.first("editor"))
        .filter(pl.col("text").list.join(" ").str.count_matches(r"\w{2,}") >= MIN_WORDS)
        .with_columns(group=pl.col("fragment_id").replace(named))
        .sort("fragment_id")
    )


def _hashed(groups: pl.Series, byte: int) -> np.ndarray:
    return np.array([hashlib.md5(group.encode()).digest()[byte] for group in groups])


def is_reserved(groups: pl.Series) -> np.ndarray:
    return _hashed(groups, 0) % 2 == 1


def real_joins(pieces: pl.DataFrame) -> Task:
    sides = pieces.with_row_index("item").explode("side", "text")
    queries = np.flatnonzero(pieces["group"].is_duplicated()).astype(np.int32)
    return Task(sides, pieces["group"], queries, np.arange(len(pieces), dtype=np.int32)[None])


def _tear(lines: list[str], rng: np.random.Generator) -> tuple[str, str]:
    cut = int(rng.uniform(0.35, 0.65) * np.median([len(line) for line in lines]))
    cuts = (cut + rng.integers(-2, 3, len(lines))).clip(0)
    resumes = cuts + rng.integers(0, 3, len(lines))
    right = [line[:at].strip() or "…" for line, at in zip(lines, cuts, strict=True)]
    left = [line[at:].strip() or "…" for line, at in zip(lines, resumes, strict=True)]
    return "\n".join(right[rng.integers(3) :]), "\n".join(left[rng.integers(3) :])


def _misread(text: str, rate: float, rng: np.random.Generator) -> str:
    """Of the misread letters, two in three become others, and the rest are lost or gain one."""
    letters = list(text)
    places = np.flatnonzero([letter.isalpha() for letter in letters])
    for at in places[rng.random(len(places)) < rate]:
        other = text[places[rng.integers(len(places))]]
        letters[at] = [other, other, other, other, "", letters[at] + other][rng.integers(6)]
    return "".join(letters)


def simulated_tears(pieces: pl.DataFrame, rate: float, *, is_sound: bool = True) -> Task:
    """Each fragment's longest block, torn. Right halves come first, and are offered left halves."""
    rng, misreading = np.random.default_rng(1), np.random.default_rng(2)
    halves, groups, taken = [], [], set()
    for sides, group in pieces.select("text", "group").rows():
        lines = max("".join(sides).split("\n\n"), key=len).strip().split("\n")
        counted = [x for x in lines if not is_sound or (len(x) >= MIN_LETTERS and "…" not in x)]
        if len(counted) >= MIN_LINES and group not in taken:
            halves.append(_tear(lines, rng))
            groups.append(group)
            taken.add(group)
    texts = [_misread(pair[hand], rate, misreading) for hand in (0, 1) for pair in halves]
    sides = pl.DataFrame({"side": None, "text": texts}).with_row_index("item")
    hands = np.repeat(np.arange(2, dtype=np.int32), len(halves))
    return Task(sides, pl.Series(groups * 2), np.arange(len(halves), dtype=np.int32), hands[None])


def _ranks(trial: Task, a: np.ndarray, b: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The place of each query's first partner. Ties count against it."""
    groups = trial.groups.rank("dense").to_numpy()
    ranked = pl.DataFrame({"a": a, "score": scores, "hit": groups[a] == groups[b]})
    ranked = (
        ranked.sort("a", -pl.col("score"), "hit").group_by("a").agg(pl.col("hit").arg_true().min())
    )
    ranks = np.full(len(groups), np.inf)
    ranks[ranked["a"]] = ranked["hit"].cast(pl.Float64).fill_null(np.inf) + 1
    return ranks[trial.queries]


def our_ranks(trial: Task, families: list[Family]) -> np.ndarray:
    found = []
    for family in families:
        queries = trial.queries[family.has_data()[trial.queries]]
        found.append(np.column_stack(family.neighbours(queries, trial.scopes)))
    a, b = np.unique(np.vstack(found), axis=0).T.astype(np.int32)
    scores = np.zeros(len(a))
    for family in families:
        for comparison in family.compare(a, b):
            odds = sum(term.prior * term.values for term in comparison.terms)
            scores += np.nan_to_num(odds, nan=np.nanmedian(odds))
    return _ranks(trial, a, b, scores)


def tf_idf_ranks(trial: Task) -> np.ndarray:
    texts = trial.sides.group_by("item", maintain_order=True).agg(pl.col("text").str.join(" "))
    vectors = TfidfVectorizer(sublinear_tf=True, dtype=np.float32).fit_transform(texts["text"])
    cosines = (vectors[trial.queries] @ vectors.T).toarray()
    cosines[trial.scopes[0, trial.queries, None] == trial.scopes[0]] = -1
    best = np.argpartition(-cosines, 100)[:, :100]
    scores = np.take_along_axis(cosines, best, axis=1).ravel()
    return _ranks(trial, trial.queries.repeat(100), best.ravel(), scores)


def tear_ranks(trial: Task, pieces: pl.DataFrame) -> np.ndarray:
    """A fold's tears are judged by the statistics of all the other groups' texts, untorn."""
    corpus, ranks = trial.corpus(), np.empty(len(trial.queries))
    wording, folds = Transcriptions.of(corpus), _hashed(trial.groups, 1)[trial.queries] % TEAR_FOLDS
    for fold in range(TEAR_FOLDS):
        teacher = real_joins(pieces.filter(_hashed(pieces["group"], 1) % TEAR_FOLDS != fold))
        asked = trial._replace(queries=trial.queries[folds == fold])
        ranks[folds == fold] = our_ranks(asked, [wording, TornLines.of(corpus, teacher.corpus())])
    return ranks


def _rate(hits: np.ndarray, groups: pl.Series) -> str:
    _, group = np.unique(groups.to_numpy(), return_inverse=True)
    totals, sizes = np.bincount(group, hits), np.bincount(group)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(RESAMPLES, len(sizes)))
    low, high = np.percentile(100 * totals[drawn].sum(1) / sizes[drawn].sum(1), [2.5, 97.5])
    return f"{100 * hits.mean():.1f} ({low:.0f}–{high:.0f})"


def _row(work: str, trial: Task, ours: Callable[[], np.ndarray], top: int) -> Row:
    ranks, seconds = [], []
    for method in (ours, lambda: tf_idf_ranks(trial)):
        start = time.perf_counter()
        ranks.append(method())
        seconds.append(time.perf_counter() - start)
    groups, notes = trial.groups[trial.queries], []
    reserved = is_reserved(groups)
    for part, chosen in ("development", ~reserved), ("reserved", reserved):
        rates = [_rate(each[chosen] <= top, groups.filter(chosen)) for each in ranks]
        notes.append(f"{part}, {chosen.sum():,} queries: {rates[0]}, TF-IDF {rates[1]}")
    return Row(work, seconds[0], note=f"hit@{top}; {'; '.join(notes)}")


def rows(pieces: pl.DataFrame) -> Iterator[Row]:
    real = real_joins(pieces)
    corpus = real.corpus()
    families = [Transcriptions.of(corpus), TornLines.of(corpus, corpus)]
    yield _row(
        f"Real joins among {len(pieces):,} pieces", real, lambda: our_ranks(real, families), 10
    )
    yield _row("The same, without torn lines", real, lambda: our_ranks(real, families[:1]), 10)
    editors = pieces.with_row_index("item").filter(pl.len().over("group", "editor") > 1)
    editor = editors["editor"].mode().min()
    one = real_joins(pieces.filter(editor=editor))
    theirs = [Transcriptions.of(one.corpus()), TornLines.of(one.corpus(), corpus)]
    work = f"Real joins among one editor's {len(one.groups):,} pieces"
    yield _row(work, one, lambda: our_ranks(one, theirs), 10)
    for rate, is_sound in (0, True), (0.05, True), (0.15, True), (0, False):
        torn = simulated_tears(pieces, rate, is_sound=is_sound)
        kind = "sound" if is_sound else "sound or damaged"
        work = f"Simulated tears of {len(torn.queries):,} {kind} sides, {rate:.0%} misread"
        yield _row(work, torn, lambda torn=torn: tear_ranks(torn, pieces), 1)


def run() -> Iterator[Row]:
    mart, texts = SCRATCH / "texts.duckdb", public_data() / "pgp/pgp-text.tar.xz"
    command("refresh", "refresh", *catalogue_flags(), "--transcriptions", texts, "--mart", mart)
    yield from rows(read_pieces(mart))
