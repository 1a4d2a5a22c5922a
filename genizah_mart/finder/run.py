"""Train the finder on a snapshot of the mart, and publish or show what it finds."""

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.cluster import workers
from genizah_mart.finder.calibration import calibrate
from genizah_mart.finder.explanation import explain
from genizah_mart.finder.gallery import Gallery, Knowledge, read_gallery, read_knowledge
from genizah_mart.finder.ranking import rank_all
from genizah_mart.finder.training import train
from genizah_mart.mart.frames import append
from genizah_mart.mart.publish import editing
from genizah_mart.mart.reading import connect
from genizah_mart.mart.results import Run, add_run
from genizah_mart.mart.snapshot import read_info
from genizah_mart.progress import log
from genizah_mart.resources import SQL_FOLDER, query_text
from genizah_mart.settings import Settings

N_BEST_PAIRS = 20_000


def find_all(settings: Settings) -> int:
    """Fill `candidates` for every fragment, and return the `run_id`."""
    with connect(settings.mart) as connection:
        run = Run("find", read_info(connection).refresh_id, settings.as_json("top"), settings.seed)
        gallery, knowledge = read_inputs(connection)
    everyone = np.arange(len(gallery.fragment_ids))
    candidates = _with_overall_ranks(find_candidates(gallery, knowledge, everyone, settings))
    with editing(settings.mart) as connection:
        connection.execute(query_text("finder/thin_history"))
        return add_run(connection, run, {"candidate_history": candidates})


def find_one(connection: DuckDBPyConnection, fragment_id: str, settings: Settings) -> None:
    """Make `candidates` show one fragment's, on this connection alone."""
    gallery, knowledge = read_inputs(connection)
    asked = (gallery.fragment_ids == fragment_id).arg_true().to_numpy().astype(np.int64)
    candidates = find_candidates(gallery, knowledge, asked, settings)
    declaration = (SQL_FOLDER / "results/finder/candidate_history.sql").read_text(encoding="utf-8")
    connection.execute(declaration.replace("create table", "create temp table", 1))
    append(connection, "candidate_history", candidates.with_columns(run_id=0))


def read_inputs(connection: DuckDBPyConnection) -> tuple[Gallery, Knowledge]:
    log.info("Reading the evidence")
    gallery = read_gallery(connection)
    return gallery, read_knowledge(connection, gallery)


def find_candidates(
    gallery: Gallery, knowledge: Knowledge, fragments: np.ndarray, settings: Settings
) -> pl.DataFrame:
    """Rows of `candidate_history` for `fragments`."""
    log.info("Learning from %s joined fragments", f"{len(knowledge.joined()):,}")
    ranker = train(gallery, knowledge, settings.seed)
    calibration = calibrate(ranker, gallery, knowledge, settings.seed)
    with workers(settings.cluster):
        ranked = rank_all(ranker, gallery, knowledge, fragments, settings.top, "Ranking candidates")
    a, b = (ranked[name].to_numpy().copy() for name in ("image", "candidate_image"))
    images = gallery.images
    return ranked.select(
        "scope",
        "rank",
        fragment_id=images["fragment_id"].gather(a),
        candidate_id=images["fragment_id"].gather(b),
        image_id=images["image_id"].gather(a),
        candidate_image_id=images["image_id"].gather(b),
        score=calibration.probability(ranked),
    ).hstack(explain(gallery, a, b))


def _with_overall_ranks(candidates: pl.DataFrame) -> pl.DataFrame:
    """Number each scope's best pairs. A pair listed under both its fragments is numbered once."""
    ids = "fragment_id", "candidate_id"
    best = (
        candidates.select("scope", "score", *ids)
        .with_row_index()
        .sort("score", descending=True, maintain_order=True)
        .filter(pl.int_range(pl.len()).over("scope") < 2 * N_BEST_PAIRS)
        .with_columns(low=pl.min_horizontal(ids), high=pl.max_horizontal(ids))
        .unique(["scope", "low", "high"], keep="first", maintain_order=True)
        .select("index", overall_rank=pl.int_range(1, pl.len() + 1).over("scope"))
        .filter(pl.col("overall_rank") <= N_BEST_PAIRS)
    )
    ranks = best["overall_rank"].clear(candidates.height).scatter(best["index"], best[:, 1])
    return candidates.with_columns(ranks)
