"""Splink and the finder on one mart and the same queries: `python -m benchmarks.splink_accuracy`.

It prints hit@10 and the ceiling as Splink's blocking widens, and then both programs' results.
"""

import sys
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from splink import DuckDBAPI, Linker

from benchmarks.harness import cambridge_mart
from benchmarks.splink_finder import CATEGORIES, N_RULES, RULES, trained
from benchmarks.splink_records import read_records
from genizah_mart.finder.evaluation.folds import RESERVED_FOLDS, Folds, queries, summarise
from genizah_mart.finder.evaluation.run import read_folds
from genizah_mart.mart.storage.reading import connect

NO_BLOCKING = ["1 = 1"]
CHOSEN = list(RULES.values())[:N_RULES]

# Ties fall by the records' random order, as in the timed program.
FIRST_PARTNERS = """
with listed as (
    select
        unique_id_l as fragment, scope, truth_l = truth_r as is_partner,
        (-match_weight, unique_id_r) as cost
    from scored, (values ('all'), ('distant')) as scopes(scope)
    where unique_id_l <> unique_id_r and (scope = 'all' or folder_l is distinct from folder_r)
), best as (
    select fragment, scope, min(cost) as cost from listed where is_partner group by all
)
select fragment, scope, count(*) as rank, true as is_retrieved
from listed join best using (fragment, scope)
where listed.cost <= best.cost
group by all
"""


class Trial(NamedTuple):
    """The folds and queries of `find --evaluate`, and Splink as trained without each fold."""

    folds: Folds
    asked: pl.DataFrame
    records: pl.DataFrame
    linkers: dict[int, tuple[DuckDBAPI, Linker]]

    @classmethod
    def of(cls, mart: Path) -> "Trial":
        with connect(mart) as connection:
            folds = read_folds(connection, seed=1)
            asked = queries(folds, folds.giveaways(connection))
            records = read_records(connection).with_columns(truth="known")
        linkers = {}
        for fold in folds.numbers():
            hidden = records.with_columns(known=folds.hidden(fold)[1].group[records["unique_id"]])
            database = DuckDBAPI()
            linker = trained(hidden, database, retained=["truth", "folder"])
            for column in CATEGORIES:
                linker.table_management.compute_tf_table(column)
            linkers[fold] = database, linker
        return cls(folds, asked, records, linkers)

    def ranks(self, rules: list[Any], numbers: list[int] | None = None) -> pl.DataFrame:
        """Splink's rank for each query's first partner, if these blocking rules let one through."""
        ranks = []
        for fold in numbers or self.linkers:
            database, linker = self.linkers[fold]
            held_out = self.records.filter(pl.col("unique_id").is_in(self.folds.joined(fold)))
            scored = linker.inference.predict_between(
                *(database.register(side.to_arrow()) for side in (held_out, self.records)),
                blocking_rules_to_generate_predictions=rules,
            )
            ranks.append(scored.as_duckdbpyrelation().query("scored", FIRST_PARTNERS).pl())
            scored.drop_table_from_database_and_remove_from_cache()
        return pl.concat(ranks)

    def figures(self, ranks: pl.DataFrame, subset: str = "all", measure: str = "hit@10") -> str:
        """In per cent with intervals, as all / distant / hard. `retrieved` is the ceiling."""
        asked = self.asked.filter(subset=subset.replace("development", "all"))
        if subset == "development":
            asked = asked.join(self.asked.filter(subset="reserved"), "fragment", "anti")
        table = summarise(asked, ranks, self.folds.seed).filter(measure=measure).sort("scope")
        percentages = table.select(pl.col("value", "low", "high") * 100).rows()
        return " / ".join("{:.1f} ({:.0f}–{:.0f})".format(*row) for row in percentages)


def main(mart: Path) -> None:
    trial = Trial.of(mart)
    development = [fold for fold in trial.linkers if fold not in RESERVED_FOLDS]

    def show(name: str, ranks: pl.DataFrame, subset: str) -> None:
        ceiling = trial.figures(ranks, subset, "retrieved") if "is_retrieved" in ranks else ""
        print(f"| {subset} | {name} | {trial.figures(ranks, subset)} | {ceiling} |", flush=True)

    print(trial.asked.group_by("subset", "scope").len("queries").sort("subset", "scope"))
    print("| Groups | Method | Hit@10, all / distant / hard | Ceiling |\n|---|---|---|---|")
    rules = list(RULES.values())
    for n, name in enumerate(RULES, 1):
        show(f"{n}. {name}", trial.ranks(rules[:n], development), "development")
    methods = {
        "The finder": trial.folds.ranks,
        f"Splink, {N_RULES} rules": lambda: trial.ranks(CHOSEN),
        f"Splink, {len(rules)} rules": lambda: trial.ranks(rules),
        "Splink, no blocking": lambda: trial.ranks(NO_BLOCKING),
    }
    for name, method in methods.items():
        ranks = method()
        for subset in "development", "reserved", "all":
            show(name, ranks, subset)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else cambridge_mart())
