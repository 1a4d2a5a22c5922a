"""What `find` does, done with Splink: `python -m benchmarks.splink_finder MART OUT.parquet`."""

import logging
import sys
from pathlib import Path
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
from splink import comparison_level_library as levels
from splink import comparison_library as library

from genizah_mart.finder.wording import without_talk_of_joins
from genizah_mart.mart.reading import connect

SIZES = ("height", "width", "leaf_width", "lines", "height_per_line")
PHYSICAL_LABELS = ("material", "n_columns", "is_bifolio", "is_torn", "counts_given")
TEXT_LABELS = ("language", "title", "people", "opening")
BLOCKING_RULES = [
    block_on("words", arrays_to_explode=["words"]),
    block_on("people"),
    block_on("folder", "material"),
    block_on("title", "language", "material", "rounded_height"),
]
TOP = 20

# Each pair from both its sides. Ties fall by the records' random order, as the finder's do.
BEST = f"""
with sides as (
    select
        unnest([unique_id_l, unique_id_r]) as fragment,
        unnest([unique_id_r, unique_id_l]) as candidate,
        -match_weight as cost,
        folder_l is distinct from folder_r as is_distant
    from scored
    where known_l <> known_r
), lists as (
    select fragment, 'all' as scope, min((cost, candidate), {TOP}) as best
    from sides group by fragment
    union all
    select fragment, 'distant', min((cost, candidate), {TOP})
    from sides where is_distant group by fragment
)
select fragment, scope, unnest(best)[2] as candidate, generate_subscripts(best, 1) as rank
from lists
"""


def read_records(connection: DuckDBPyConnection) -> pl.DataFrame:
    """A row per fragment, in the finder's order. Descriptions lose their talk of joins."""
    texts = connection.sql(
        "select fragment_id, description from fragments where file is not null"
    ).pl()
    described = texts.with_columns(without_talk_of_joins(texts["description"]).fill_null(""))
    connection.register("described", described)
    query = Path(__file__).with_name("splink_records.sql").read_text(encoding="utf-8")
    return connection.sql(query).pl()


def best_candidates(records: pl.DataFrame) -> pl.DataFrame:
    """Train on the groups in `known`, and rank each fragment's best outside its own group."""
    settings = SettingsCreator(
        "dedupe_only",
        _comparisons(),
        BLOCKING_RULES,
        retain_matching_columns=False,
        additional_columns_to_retain=["known", "folder"],
    )
    linker = Linker(DuckDBAPI().register(records.to_arrow()), settings, log_level=logging.ERROR)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    linker.training.estimate_m_from_label_column("known")
    return linker.inference.predict().as_duckdbpyrelation().query("scored", BEST).pl()


def _comparisons() -> list[Any]:
    def stepped(name: str, *steps: Any) -> Any:
        return library.CustomComparison([levels.NullLevel(name), *steps, levels.ElseLevel()], name)

    def within(name: str, *limits: float) -> list[Any]:
        return [levels.AbsoluteDifferenceLevel(name, limit) for limit in limits]

    return [
        *(stepped(name, *within(name, 0.02, 0.06, 0.15, 0.4)) for name in SIZES),
        *map(library.ExactMatch, PHYSICAL_LABELS),
        *(library.ExactMatch(n).configure(term_frequency_adjustments=True) for n in TEXT_LABELS),
        stepped("place", *within("place", 1, 5, 40), levels.ExactMatchLevel("folder")),
        library.ArrayIntersectAtSizes("words", [4, 2, 1]),
    ]


if __name__ == "__main__":
    with connect(Path(sys.argv[1])) as mart:
        best_candidates(read_records(mart)).write_parquet(sys.argv[2])
