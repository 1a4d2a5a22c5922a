"""What a user may ask the finder. No question trains it, and none writes anything."""

from pathlib import Path

import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.errors import GenizahError
from genizah_mart.finder.data.newcomer import NEWCOMER, Newcomer
from genizah_mart.finder.serving.shortlists import chosen, in_words, stored_evidence
from genizah_mart.finder.serving.state import FinderState, StoredRun, current_state, read_run
from genizah_mart.mart.frames import frame
from genizah_mart.mart.lookup import fragment_id
from genizah_mart.settings import Settings
from genizah_mart.support.progress import log

N_BEST_SHOWN = 10
_LACKS = {
    "distant": "This mart's source has no folders to be distant from. Drop --distant.",
    "elsewhere": "This mart describes the fragments of one library at most. Drop --elsewhere.",
}
_NOT_LEARNT = (
    "The finder has not learnt from this scope's joins yet, so there are no probabilities. For "
    "those, and a better order, run `genizah-mart find` once."
)


def scope_of(connection: DuckDBPyConnection, mart: Path, *, distant: bool, elsewhere: bool) -> str:
    if distant and elsewhere:
        raise GenizahError("Give --distant or --elsewhere. Other libraries are distant already.")
    if not distant and not elsewhere:
        return "all"
    scope = "distant" if distant else "elsewhere"
    if not current_state(connection, mart).possible_scopes[scope]:
        raise GenizahError(_LACKS[scope])
    return scope


def has_ranked(connection: DuckDBPyConnection, scope: str) -> bool:
    """Whether a run has stored the best pairs of a scope, however long ago."""
    return scope in read_run(connection).bases


def best_pairs(
    connection: DuckDBPyConnection, scope: str, *, new: bool, top: int = N_BEST_SHOWN
) -> pl.DataFrame:
    """The best of the stored pairs that nobody has reviewed."""
    run = read_run(connection)
    _tell_basis(run, scope)
    if run.is_stale:
        log.warning(
            "These were ranked before the last refresh. `genizah-mart find` ranks them anew."
        )
    question = {"scope": scope, "new": new}
    cutoff = frame(connection, "finder/best_cutoff", question | {"top": top}).item()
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
    state, top = current_state(connection, settings.mart), settings.top
    known = state.partners_of(asked)
    ids = asked + known["candidate_id"].to_list()
    members, said = ids + [NEWCOMER] * bool(newcomer), state.said_of(ids)
    lists = _stored_lists(connection, state, ids, scope)
    rows = chosen(lists, members, said, new=new)
    if not newcomer and _serves(state.run, lists, rows.height, top):
        evidence = stored_evidence(connection, rows.head(top), state.run.families)
    else:
        from genizah_mart.finder.serving.live import ranked_now

        hidden = said.filter(pl.col("is_rejected") | pl.col("is_linked") & new)["candidate_id"]
        ranked, evidence = ranked_now(connection, settings, ids, newcomer, hidden.to_list())
        lists = pl.concat([lists.clear(), ranked.filter(scope=scope)], how="diagonal_relaxed")
        rows = chosen(lists, members, said, new=new)
    found = in_words(connection, rows.head(top), evidence)
    if found.is_empty():
        log.info("There is nothing to suggest: the mart knows too little of it, or has no others.")
    elif found["score"].is_null().all() and rows.head(top)["is_circumstantial"].all():
        log.info("Nothing is known of it but its shelf, so these have no probabilities.")
    else:
        _tell_basis(state.run, scope)
    if new or known.is_empty():
        return found
    return pl.concat([found.clear(), known, found], how="diagonal_relaxed")


def stored_candidates(
    connection: DuckDBPyConnection, members: list[str], scope: str, settings: Settings
) -> pl.DataFrame:
    """The best stored candidates of any of `members`, at once, however old or few they are."""
    state = current_state(connection, settings.mart)
    lists = _stored_lists(connection, state, members, scope)
    shown = members + state.partners_of(members)["candidate_id"].to_list()
    rows = chosen(lists, shown, state.said_of(members), new=False).head(settings.top)
    return in_words(connection, rows, stored_evidence(connection, rows, state.run.families))


def _stored_lists(
    connection: DuckDBPyConnection, state: FinderState, members: list[str], scope: str
) -> pl.DataFrame:
    question = {"run_id": state.run.run_id, "scope": scope, "members": members}
    return frame(connection, "finder/stored_lists", question)


def _serves(run: StoredRun, lists: pl.DataFrame, n_left: int, top: int) -> bool:
    """Verdicts and links take rows from the stored lists. They serve until half are gone."""
    if run.is_stale or not run.bases or top > run.top:
        return False
    # If no list was full, there are no more to be had.
    return n_left >= min(top, run.top / 2) or not (lists["rank"] == run.top).any()


def _tell_basis(run: StoredRun, scope: str) -> None:
    log.info("%s %s", run.data, run.bases.get(scope, _NOT_LEARNT))
