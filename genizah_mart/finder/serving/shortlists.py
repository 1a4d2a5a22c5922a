"""Choose among the candidates of some fragments, and put the chosen into words.

Stored candidates and those that were ranked just now go the same way. These are a few rows, so they
are chosen in polars: DuckDB would take longer to plan that than a question may take in all.
"""

from functools import cache

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.mart.frames import frame
from genizah_mart.support.resources import SQL_FOLDER, query_text

_CLAUSES = pl.selectors.starts_with("clause_")
_SHOWN = pl.Schema(
    {"rank": pl.Int64, "classmark": pl.String, "score": pl.Float64}
    | dict.fromkeys(["evidence", "flags", "candidate_id"], pl.String)
    | {"is_known": pl.Boolean, "weight": pl.Float64}
    | dict.fromkeys(
        ["matches", "matches_id", "library", "description", "url", "credits"], pl.String
    )
)


def chosen(
    lists: pl.DataFrame, members: list[str], said: pl.DataFrame, *, new: bool
) -> pl.DataFrame:
    """Of some rows of `candidate_history`, each open candidate under the member it fits best.

    `said` has the members' rows of `pair_statements`. One member's rejection counts for them all.
    """
    rejected = said.filter("is_rejected")["candidate_id"].to_list()
    rows = lists.lazy().join(said.lazy(), ["fragment_id", "candidate_id"], "left")
    if new:
        rows = rows.filter(~pl.col("is_linked").any().over("candidate_id"))
    return (
        rows.filter(~pl.col("candidate_id").is_in(members + rejected))
        .sort("weight", "rank", "fragment_id", descending=[True, False, False])
        .filter(pl.col("candidate_id").is_first_distinct())
        .with_columns(rank=pl.int_range(1, pl.len() + 1))
        .collect()
    )


def stored_evidence(
    connection: DuckDBPyConnection, rows: pl.DataFrame, families: list[str]
) -> pl.DataFrame:
    pairs = {"pairs": rows["pair"].to_list()}
    contributions = frame(connection, "finder/stored_contributions", pairs)
    cited = {"clauses": list({n for column in contributions.select(_CLAUSES) for n in column})}
    clauses = connection.execute(query_text("finder/stored_clauses"), cited).fetchall()
    return worded_evidence(contributions, dict(clauses), families)


def worded_evidence(
    contributions: pl.DataFrame, clauses: dict[int, str], families: list[str]
) -> pl.DataFrame:
    """Rows of `finder_evidence`, from those of `finder_contributions`."""
    numbered = contributions.select("pair", "family_id", "hundredths", _CLAUSES).rows()
    rows = [
        (
            pair,
            families[family],
            n / 100,
            ", ".join(clauses[c] for c in cited if c is not None) or None,
        )
        for pair, family, n, *cited in numbered
    ]
    schema = {"pair": pl.Int32, "family": pl.String, "contribution": pl.Float64, "words": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


def in_words(
    connection: DuckDBPyConnection, rows: pl.DataFrame, evidence: pl.DataFrame
) -> pl.DataFrame:
    """The chosen rows as `find` shows them, with the evidence and flags that `candidates` gives."""
    parameters = {
        "candidates": _candidates_query(),
        "fragments": list({*rows["fragment_id"], *rows["candidate_id"]}),
        "records": list({*rows["record_id"], *rows["candidate_record_id"]} - {None}),
    }
    handed = {"chosen_candidates": rows, "chosen_evidence": evidence}
    for name, table in handed.items():
        connection.register(name, table.__arrow_c_stream__())
    try:
        # Not by `frame`, which would have DuckDB bind this long query twice.
        found = connection.execute(query_text("finder/in_words"), parameters).fetchall()
    finally:
        for name in handed:
            connection.unregister(name)
    return pl.DataFrame(found, _SHOWN, orient="row")


@cache
def _candidates_query() -> str:
    return (SQL_FOLDER / "results/finder/candidates.sql").read_text(encoding="utf-8")
