"""What a user may ask the finder. Stored candidates answer most questions, with no model."""

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.finder.data.newcomer import NEWCOMER, Newcomer
from genizah_mart.language.vocabulary.lists import book_names
from genizah_mart.mart.frames import frame
from genizah_mart.mart.lookup import fragment_id
from genizah_mart.settings import Settings
from genizah_mart.support.progress import log

_LACKS = {
    "distant": "This mart's source has no folders to be distant from. Drop --distant.",
    "elsewhere": "This mart describes the fragments of one library at most. Drop --elsewhere.",
}


def scope_of(connection: DuckDBPyConnection, *, distant: bool, elsewhere: bool) -> str:
    if distant and elsewhere:
        raise GenizahError("Give --distant or --elsewhere. Other libraries are distant already.")
    scope = "distant" if distant else "elsewhere" if elsewhere else "all"
    if scope != "all" and not frame(connection, "finder/possible_scopes")[scope].item():
        raise GenizahError(_LACKS[scope])
    return scope


def best_pairs(connection: DuckDBPyConnection, scope: str, *, new: bool) -> pl.DataFrame:
    _tell_basis(connection, scope)
    question = {"scope": scope, "new": new}
    cutoff = frame(connection, "finder/best_cutoff", question).item()
    return frame(connection, "finder/best", question | {"cutoff": cutoff})


def candidates(
    connection: DuckDBPyConnection,
    classmarks: list[str],
    newcomer: Newcomer | None,
    scope: str,
    settings: Settings,
    *,
    new: bool,
) -> pl.DataFrame:
    """The known partners of some fragments, and then the best candidates of any of them."""
    asked = list(dict.fromkeys(fragment_id(connection, text) for text in classmarks))
    books = list(dict.fromkeys(name.book for name in book_names()))
    members = frame(connection, "finder/members", {"asked": asked, "books": books})
    ids = members["fragment_id"].to_list()
    question = {"members": ids + [NEWCOMER] * bool(newcomer), "scope": scope, "new": new}
    state = frame(connection, "finder/stored_state", question).row(0, named=True)
    # Verdicts and links take rows from the stored lists. They serve until half are gone.
    kept = state["top"] or 0
    if newcomer or settings.top > kept or state["n_left"] < min(settings.top, kept / 2):
        from genizah_mart.finder.serving.live import show_candidates

        spare = max(len(asked) - 1, 0) + state["n_said"]
        show_candidates(connection, ids, newcomer, settings.top + spare, settings.seed)
    found = frame(connection, "finder/candidates_of", question | {"top": settings.top})
    if found.is_empty():
        log.info("There is nothing to suggest: the mart knows too little of it, or has no others.")
    elif found["score"].is_null().all() and found["flags"].str.contains("the shelf").all(
        ignore_nulls=False
    ):
        log.info("Nothing is known of it but its shelf, so these have no probabilities.")
    else:
        _tell_basis(connection, scope)
    known = members.filter(~pl.col("fragment_id").is_in(asked)).rename(
        {"fragment_id": "candidate_id"}
    )
    return pl.concat(
        [found.clear(), known.clear() if new else known, found], how="diagonal_relaxed"
    )


def _tell_basis(connection: DuckDBPyConnection, scope: str) -> None:
    for sentence in frame(connection, "finder/basis", {"scope": scope})["basis"]:
        log.info(sentence)
