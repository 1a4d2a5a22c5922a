"""The columns of the desk's tables, and its lists of search results and candidates."""

import re

import polars as pl
import streamlit as st
from markupsafe import Markup

from genizah_mart.web import data, frame, show, words
from genizah_mart.web.data import Row

_PAIR: show.Columns = {"classmark_1": "Fragment", "classmark_2": "Other fragment"}
_CHANCE: show.Columns = {"chance": "Chance of a join", "kind": "Relation"}
_REASONS: show.Columns = {"flags": ("Take care", "narrow"), "evidence": ("Evidence", "wide")}

QUEUE = {"overall_rank": ("Rank", "count"), **_PAIR, **_CHANCE, **_REASONS}
PROBLEMS = {**_PAIR, "problem": "Problem", "detail": ("Who says what", "wide")}
VERDICTS = {
    **_PAIR,
    "verdict": "Verdict",
    "who": "By",
    "decided_at": ("When", "time"),
    "note": ("Note", "wide"),
}


def candidate_columns(rows: pl.DataFrame, fragment_id: str | None) -> show.Columns:
    """The member that matches is shown only if it is not always `fragment_id`."""
    matches = {"matches": "Matches"} if (rows["matches_id"] != fragment_id).any() else {}
    named = {"rank": "Rank", "classmark": "Candidate", **_CHANCE}
    return {**named, **matches, "library": "Library", **_REASONS}


def with_chances(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `score` and `relation` in words. A related pair is given no chance of a join."""
    chances = [
        None if score is None or relation == "related" else words.chance(score)
        for score, relation in rows["score", "relation"].rows()
    ]
    kind = pl.col("relation").replace(words.RELATIONS)
    return rows.with_columns(kind=kind, chance=pl.Series(chances, dtype=pl.String))


def verdicts_in_words(rows: pl.DataFrame) -> pl.DataFrame:
    disputed = pl.when("is_disputed").then(pl.lit(", disputed")).otherwise(pl.lit(""))
    said = pl.Series(map(words.verdict, rows["verdict"], rows["relation"]), dtype=pl.String)
    return rows.with_columns(verdict=pl.lit(said) + disputed)


def results(found: pl.DataFrame) -> None:
    """The rows of `Mart.search`, as links to their fragments."""
    st.html(show.render("results.html", rows=found.to_dicts(), marked=_marked))


def _marked(snippet: str) -> Markup:
    """Highlight what a snippet has between « and ». That may cross a change of direction."""

    def mark(hit: re.Match[str]) -> str:
        return re.sub("(^|>)([^<]+)", r"\1<mark>\2</mark>", hit[1])

    return Markup(re.sub("«([^«»]*)»", mark, show.directed(snippet)))


def explain_candidates(rows: pl.DataFrame) -> None:
    """Say if candidates are out of date, or why there are none."""
    finder: Row = data.load_row("runs/runs", kind="find")
    if not finder:
        frame.missing("list of candidates", "find")
        return
    if rows.is_empty():
        st.info("The finder has no open suggestion here.")
    frame.note_stale(finder, "find")


def candidates(rows: pl.DataFrame, fragment_id: str | None = None) -> None:
    """Stored candidates, as links to their comparisons."""
    explain_candidates(rows)
    show.part("parts.candidates", rows, fragment_id)
