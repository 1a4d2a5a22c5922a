"""Bring back the mart as it was before the last refresh."""

from pathlib import Path

from genizah_mart.errors import GenizahError
from genizah_mart.mart.graph.build import copy_previous
from genizah_mart.mart.storage.history import gather
from genizah_mart.mart.storage.layout import DamagedError, beside, require_mart
from genizah_mart.mart.storage.publish import editing, locked, migrated_copy, upgrade
from genizah_mart.mart.storage.reading import connect
from genizah_mart.mart.storage.snapshot import open_snapshot, read_info, verify
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text


def restore(mart: Path) -> None:
    """Swap the derived tables with the previous ones.

    Results, verdicts and users' tables stay as they are, and a second restore undoes the first.
    A mart that is gone or damaged is replaced by the previous one whole.
    """
    previous = beside(mart, "previous")
    if not previous.exists():
        require_mart(mart)
    with locked(mart):
        if not previous.exists():
            raise GenizahError(f"There is no earlier mart to restore: {previous} does not exist.")
        with open_snapshot(previous) as earlier:
            verify(earlier, derived_too=True)
            restored = read_info(earlier).refresh_id
        if not (mart.exists() and _swap_derived(mart, previous, restored)):
            with editing(mart, start_from=previous):
                log.warning(
                    "%s was gone or damaged, so it is the earlier mart whole. Every verdict is "
                    "kept, but not the results and tables that were added since.",
                    mart,
                )
        # Connecting tells the store which refresh is now in force.
        with connect(mart):
            log.info("Restored refresh %d.", restored)


def _swap_derived(mart: Path, previous: Path, restored: int) -> bool:
    """Whether the mart was sound enough for that."""
    try:
        upgrade(mart)
        gather(mart)
        with migrated_copy(previous) as earlier, editing(mart, keep_previous=True) as connection:
            ids = {"undone": read_info(connection).refresh_id, "restored": restored}
            copy_previous(connection, earlier)
            connection.execute(query_text("restore/mark"), ids)
    except DamagedError:
        return False
    return True
