"""What `find` does, done with Splink: `python -m benchmarks.splink_finder MART OUT.parquet`."""

import logging
import sys
from pathlib import Path
from typing import Any

import polars as pl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
from splink import comparison_level_library as levels
from splink import comparison_library as library

from benchmarks.splink_records import read_records
from genizah_mart.mart.storage.reading import connect

SIZES = ("height", "width", "leaf_width", "lines", "height_per_line")
# Agreement on these counts for more where the value is rare.
CATEGORIES = ("material", "main_language", "title", "makers")
# In the order of what they added for their pairs, on the development folds.
RULES = {
    "A word of at most 50 records; material, language": block_on(
        "words_50", "material", "main_language", arrays_to_explode=["words_50"]
    ),
    "The same ten places on the shelf": block_on("shelf_10"),
    "Passages in the same 12 chapters": block_on("chapters_12"),
    "A name of at most 50 records; material": block_on(
        "names_50", "material", arrays_to_explode=["names_50"]
    ),
    "Material, title; height and lines to 15%": block_on(
        "material", "title", "height_15", "lines_15"
    ),
    "Material, language, title; height and width to 15%": block_on(
        "material", "main_language", "title", "height_15", "width_15"
    ),
    "A word of at most 150 records; material, language": block_on(
        "words_150", "material", "main_language", arrays_to_explode=["words_150"]
    ),
    "Material, language; height to 5%, width to 15%": block_on(
        "material", "main_language", "height_5", "width_15"
    ),
    "Passages in the same 100 chapters": block_on("chapters_100"),
    "Material, language; height and lines to 15%": block_on(
        "material", "main_language", "height_15", "lines_15"
    ),
    "A name of at most 460 records; material": block_on(
        "names", "material", arrays_to_explode=["names"]
    ),
}
# The fewest whose hit rate on those folds is within half a point of the best.
N_RULES = 9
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


def trained(records: pl.DataFrame, database: DuckDBAPI, retained: list[str]) -> Linker:
    """With m from the groups in `known`, and u from random pairs. Pairs keep the `retained`."""
    rules = list(RULES.values())[:N_RULES]
    settings = SettingsCreator(
        "dedupe_only",
        _comparisons(),
        rules,
        retain_matching_columns=False,
        additional_columns_to_retain=retained,
    )
    linker = Linker(database.register(records.to_arrow()), settings, log_level=logging.ERROR)
    linker.training.estimate_u_using_random_sampling(max_pairs=5e5, seed=1, num_chunks=1)
    linker.training.estimate_m_from_label_column("known")
    return linker


def best_candidates(linker: Linker) -> pl.DataFrame:
    """Each fragment's best outside its own group."""
    return linker.inference.predict().as_duckdbpyrelation().query("scored", BEST).pl()


def _comparisons() -> list[Any]:
    def stepped(name: str, *steps: Any) -> Any:
        return library.CustomComparison([levels.NullLevel(name), *steps, levels.ElseLevel()], name)

    def within(name: str, *limits: float) -> list[Any]:
        return [levels.AbsoluteDifferenceLevel(name, limit) for limit in limits]

    def gap(end: str) -> Any:
        chapters = f"greatest(first_place_l, first_place_r) - least({end}_l, {end}_r)"
        limits = -0.1, 0.2, 1.5, 12, 100
        return stepped(end, *(levels.CustomLevel(f"{chapters} <= {limit}") for limit in limits))

    def sharing(name: str, *sizes: int) -> Any:
        """ArrayIntersectAtSizes from the commonest level up, which is several times as quick."""
        fewer = [f"len(list_intersect({name}_l, {name}_r)) < {size}" for size in sizes]
        conditions = f"not list_has_any({name}_l, {name}_r)", *fewer
        return stepped(name, *map(levels.CustomLevel, conditions))

    return [
        *(stepped(name, *within(name, 0.02, 0.06, 0.15, 0.4)) for name in SIZES),
        *map(library.ExactMatch, ["is_torn", "counts_given"]),
        *(library.ExactMatch(n).configure(term_frequency_adjustments=True) for n in CATEGORIES),
        stepped("shelf", *within("shelf", 1, 5, 40), levels.ExactMatchLevel("folder")),
        *map(gap, ["first_end", "last_end"]),
        sharing("words", 2, 3, 5, 8),
        sharing("names", 2, 4),
    ]


if __name__ == "__main__":
    with connect(Path(sys.argv[1])) as mart:
        found = best_candidates(trained(read_records(mart), DuckDBAPI(), ["known", "folder"]))
    found.write_parquet(sys.argv[2])
