"""`find --evaluate`: the finder, its families and the usual methods, into the result tables."""

import json
from collections.abc import Iterator

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.finder.data.gallery import read_knowledge
from genizah_mart.finder.evaluation import baselines, whole_list
from genizah_mart.finder.evaluation.folds import (
    Folds,
    by_edition,
    first_partners,
    measures,
    queries,
    summarise,
)
from genizah_mart.finder.evaluation.giveaways import Giveaways
from genizah_mart.finder.evaluation.manuscripts import evaluate_manuscripts
from genizah_mart.finder.evidence.corpus import read_corpus
from genizah_mart.finder.manuscripts.books import Books
from genizah_mart.finder.ranking.ranker import FIELD, Ranker
from genizah_mart.mart.frames import frame
from genizah_mart.mart.results import Run, publish_run
from genizah_mart.mart.storage.reading import connect
from genizah_mart.mart.storage.snapshot import read_info
from genizah_mart.settings import Settings
from genizah_mart.support.cluster import workers
from genizah_mart.support.progress import log, track

# Families that are also evaluated as one.
TOGETHER = {
    "the catalogues' words": ("make-up", "descriptions", "names and dates", "passages"),
    "transcription and torn lines": ("transcription", "torn lines"),
}
PHYSICAL = ("measurements", "extra columns")


def evaluate(settings: Settings, sources: list[str] | None = None) -> int:
    """Evaluate every method that the mart's data allows, and return the `run_id`."""
    with connect(settings.mart) as connection, workers(settings.cluster):
        info, chosen = read_info(connection), json.dumps({"sources": sources} if sources else {})
        run = Run("find_evaluation", info.refresh_id, chosen, settings.seed)
        folds = read_folds(connection, settings.seed, sources)
        giveaways = folds.giveaways(connection)
        asked, coverage = queries(folds, giveaways), _coverage(folds, connection)
        rankers = {n: folds.ranker(n) for n in track(folds.numbers(), "Training on each fold")}
        shown = {
            n: whole_list.all_suggestions(folds, ranker, n)
            for n, ranker in track(rankers.items(), "Ranking every fragment")
        }
        results = dict(_finder(folds, rankers, shown, asked))
        best = whole_list.best_pairs(folds, shown)
        tables = {"finder_calibration": whole_list.reliability(folds, shown)}
        clusters = evaluate_manuscripts(folds, shown, Books.read(connection))
        del rankers, shown
        tables["family_evaluations"] = pl.concat(
            [results["finder"].clear(), *_families(folds, giveaways)], how="diagonal"
        )
        results |= _others(folds, asked, connection)
    rows = [table.with_columns(method=pl.lit(name)) for name, table in results.items()]
    tables["finder_evaluations"] = pl.concat([*rows, best, clusters], how="diagonal")
    run_id = publish_run(settings.mart, run, tables)
    log.info(coverage)
    log.info(
        "%s data, run %d. Hidden partners found, in per cent:",
        "Synthetic" if info.is_synthetic else "Real",
        run_id,
    )
    return run_id


def read_folds(
    connection: DuckDBPyConnection, seed: int, sources: list[str] | None = None
) -> Folds:
    names = frame(connection, "finder/source_names")["name"].to_list()
    if unknown := sorted(set(sources or ()) - set(names)):
        raise GenizahError(f"The mart has no source '{unknown[0]}'. It has: {', '.join(names)}.")
    corpus = read_corpus(connection, sources)
    folds = Folds.of(corpus, read_knowledge(connection, corpus.gallery), seed)
    if len(folds.numbers()) < 2:
        raise GenizahError(
            "The mart has too few groups of joins to hide some and learn from others."
        )
    return folds


def _coverage(folds: Folds, connection: DuckDBPyConnection) -> str:
    n_known = frame(connection, "finder/groups")["group_id"].n_unique()
    n_evaluated = folds.corpus.partners(folds.knowledge)["group"].n_unique()
    return (
        f"{n_evaluated:,} of the {n_known:,} known groups of joins can be evaluated. A group needs "
        "two fragments that have data of their own, and are not leaves of one part."
    )


def _finder(
    folds: Folds, rankers: dict[int, Ranker], shown: dict[int, pl.DataFrame], asked: pl.DataFrame
) -> Iterator[tuple[str, pl.DataFrame]]:
    """The stored candidates come in their order, and then the rest by weight."""
    found = pl.concat(
        pl.concat(
            [
                shown[n].filter(np.isin(shown[n]["fragment"], folds.joined(n))),
                folds.suggestions(ranker, n).filter(pl.col("rank") > FIELD),
            ],
            how="diagonal",
        )
        for n, ranker in rankers.items()
    )
    retrieved = pl.concat(_retrieved(folds, ranker, n) for n, ranker in rankers.items())
    ranks = retrieved.join(first_partners(found), ["fragment", "scope"], "left")
    own = [summarise(pl.concat([asked, by_edition(asked)]), ranks, folds.seed)]
    for method, results in zip(("finder", "one member"), group_queries(folds, found), strict=True):
        if results.height:
            table = measures(results, folds.seed).with_columns(
                scope=pl.lit("all"), subset=pl.lit("groups")
            )
            if method == "finder":
                own.append(table)
            else:
                yield method, table
    yield "finder", pl.concat(own)


def _retrieved(folds: Folds, ranker: Ranker, fold: int) -> pl.DataFrame:
    """The queries and scopes in which a partner is among all that is scored."""
    corpus, gallery = ranker.corpus, ranker.corpus.gallery
    entries = gallery.entries_of(folds.joined(fold))
    a, b = (
        gallery.fragment[side]
        for side in ranker.retriever.retrieve(entries[corpus.is_asked[entries]], ranker.depth)
    )
    pairs = corpus.with_partners(pl.DataFrame({"fragment": a, "candidate": b}), folds.knowledge)
    return pl.concat(
        pairs.filter(pl.col("is_partner") & pl.Series(codes[a] != codes[b])).select(
            pl.col("fragment").unique(), scope=pl.lit(scope), is_retrieved=True
        )
        for scope, codes in zip(corpus.scopes, ranker.retriever.codes, strict=True)
    )


def group_queries(folds: Folds, found: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each member of a group of three or more, hidden in turn: its rank for the rest, and for each.

    The rest are known, so they are no candidates. Their lists are merged as `find` merges them.
    """
    group = folds.knowledge.group
    found = found.filter(scope="all")
    # A candidate that was not stored comes after all that were.
    merit = pl.coalesce("promise", pl.col("weight") - 1000)
    found = found.with_columns(group=group[found["fragment"]], weight=merit)
    pairs = folds.corpus.partners(folds.knowledge).filter(pl.len().over("partner") > 1)
    hits = found.select("fragment", "weight", partner="candidate")
    pairs = pairs.join(hits, ["fragment", "partner"], "left")
    rivals = found.filter(pl.col("group") != group[found["candidate"]]).select(
        "group", "fragment", "candidate", rival="weight"
    )

    best = pairs.group_by("group", "partner").agg(pl.max("weight")).sort("partner")
    others = best.join(rivals, "group").filter(pl.col("fragment") != pl.col("partner"))
    ahead = (
        others.filter(pl.col("rival") >= pl.col("weight"))
        .group_by("partner")
        .agg(n=pl.n_unique("candidate"))
    )
    singly = pairs.join(rivals.drop("group"), "fragment").filter(
        pl.col("rival") >= pl.col("weight")
    )
    rank = pl.when(pl.col("weight").is_not_null()).then(pl.col("n").fill_null(0) + 1)
    keys = ["fragment", "partner"]
    return (
        best.join(ahead, "partner", "left", maintain_order="left").with_columns(rank=rank),
        pairs.join(singly.group_by(keys).len("n"), keys, "left").with_columns(rank=rank).sort(keys),
    )


def _families(folds: Folds, giveaways: Giveaways) -> Iterator[pl.DataFrame]:
    """Each family alone, among the entries that have its data, and the finder without it."""
    corpus, names = folds.corpus, list(folds.corpus.has_data)
    sets = {name: [name] for name in names}
    for name, together in TOGETHER.items():
        if len(present := [each for each in names if each in together]) > 1:
            sets[name] = present
    for name, members in track(sets.items() if len(names) > 1 else [], "Evaluating each family"):
        has_data = np.any([corpus.has_data[member] for member in members], axis=0)
        alone = folds._replace(corpus=corpus.only(members).hiding(~has_data))
        without = folds._replace(corpus=corpus.only(set(names) - set(members)))
        for role, variant in ("alone", alone), ("without", without):
            if len(variant.joined()):
                asked = queries(variant if role == "alone" else folds, giveaways)
                table = summarise(asked, variant.ranks(), folds.seed)
                yield table.with_columns(family=pl.lit(name), role=pl.lit(role))


def _others(
    folds: Folds, asked: pl.DataFrame, connection: DuckDBPyConnection
) -> Iterator[tuple[str, pl.DataFrame]]:
    names, seed = folds.corpus.has_data, folds.seed
    if words := folds.words():
        log.info("Evaluating the usual methods")
        yield "descriptions", summarise(asked, baselines.tf_idf_ranks(folds, words), seed)
        if "measurements" in names:
            physical = folds._replace(corpus=folds.corpus.only(PHYSICAL))
            yield "measurements", summarise(asked, physical.ranks(), seed)
    if "measurements" in names and frame(connection, "finder/labelled_pairs").height:
        fragments, ranks = baselines.tree_ranks(folds, connection)
        yield "thesis", summarise(asked.filter(np.isin(asked["fragment"], fragments)), ranks, seed)
