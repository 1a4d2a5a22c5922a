"""Answer what the stored candidates cannot, from the stored model or else from a fresh one."""

import threading

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.finder.data.newcomer import Newcomer
from genizah_mart.finder.ranking.calibration import calibrate
from genizah_mart.finder.ranking.explanation import in_full
from genizah_mart.finder.ranking.ranker import Ranker
from genizah_mart.finder.serving import storage
from genizah_mart.finder.serving.results import Finder, suggest
from genizah_mart.mart.frames import frame
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text

# The last finder that was loaded, so that a page or a dossier may ask about many pairs.
_remembered: dict[tuple[object, ...], Finder] = {}
_loading = threading.Lock()


def current_finder(connection: DuckDBPyConnection, seed: int) -> Finder:
    """The one that the last `find` stored, unless the mart has been refreshed since."""
    version = seed, *connection.execute(query_text("finder/version")).fetchall()[0]
    with _loading:
        if (finder := _remembered.get(version)) is None:
            _remembered.clear()
            finder = _remembered[version] = _load(connection, seed)
    return finder


def _load(connection: DuckDBPyConnection, seed: int) -> Finder:
    rows = frame(connection, "finder/stored_model")
    if rows.height:
        try:
            return storage.from_rows(rows)
        except storage.OutdatedError:
            log.info("The stored model is that of another release.")
    from genizah_mart.finder.serving.run import learn

    log.info("Ranking afresh. After `genizah-mart find`, answers come at once.")
    finder, ranker = learn(connection, seed)
    return finder._replace(calibrations=calibrate(ranker, finder.knowledge, seed))


def show_candidates(
    connection: DuckDBPyConnection, ids: list[str], newcomer: Newcomer | None, top: int, seed: int
) -> None:
    """Make `candidates` show these fragments' and the newcomer's, on this connection alone."""
    finder = current_finder(connection, seed)
    fragments = finder.corpus.gallery.numbers(ids)
    if newcomer:
        number, knowledge = np.int32(len(finder.knowledge.group)), finder.knowledge
        finder = finder._replace(
            corpus=finder.corpus.with_newcomer(newcomer),
            knowledge=knowledge._replace(group=np.append(knowledge.group, number)),
        )
        if not finder.corpus.is_known[number]:
            raise GenizahError(
                "The mart has nothing to compare that with. Give another kind of evidence, or "
                "refresh it with sources that have this kind."
            )
        fragments = np.append(fragments, number)
    ranker = Ranker.of(finder.model, finder.corpus, finder.knowledge, for_few=True, only=fragments)
    found = suggest(finder, ranker, fragments, top).scored(finder.calibrations)
    connection.execute(query_text("finder/own_results"))
    finder.describe(connection)
    found.write(connection, run_id=0)


def pair_evidence(
    connection: DuckDBPyConnection, first: str, second: str, seed: int
) -> pl.DataFrame:
    """The contributions for two fragments' best pair of entries, whether or not they are known."""
    corpus, _, model, _ = current_finder(connection, seed)
    gallery = corpus.gallery
    ours, theirs = (
        gallery.entries_of(number) for number in gallery.numbers([first, second])[:, None]
    )
    # A record that covers both is no evidence between them.
    common = np.intersect1d(gallery.record[ours], gallery.record[theirs])
    ours, theirs = (
        _usable(corpus.is_asked, side[~np.isin(gallery.record[side], common[common >= 0])])
        for side in (ours, theirs)
    )
    a, b = np.repeat(ours, len(theirs)), np.tile(theirs, len(ours))
    best = model.weigh(corpus, a, b).argmax()
    return in_full(model, corpus, a[best], b[best])


def _usable(is_asked: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """Those that hold anything, or else the fragment's own empty one."""
    return entries[is_asked[entries]] if is_asked[entries].any() else entries[:1]
