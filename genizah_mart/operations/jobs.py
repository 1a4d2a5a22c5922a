"""A job: fetch, refresh, study and find in turn, each only if something has changed for it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from genizah_mart.errors import BusyError, GenizahError, as_reason
from genizah_mart.mart.kept_sources import with_downloads
from genizah_mart.mart.provenance import input_checksums
from genizah_mart.mart.storage import store
from genizah_mart.mart.storage.layout import DamagedError, beside
from genizah_mart.mart.storage.logs import settle_jobs
from genizah_mart.mart.storage.publish import upgrade
from genizah_mart.mart.storage.reading import connect
from genizah_mart.mart.up_to_date import is_current, same_settings
from genizah_mart.settings import Settings, load_settings
from genizah_mart.sources import downloads
from genizah_mart.support.progress import log
from genizah_mart.support.resources import query_text
from genizah_mart.support.versions import versions


def run_job(settings: Settings, *, with_study: bool = True) -> list[str]:
    """Bring the mart and its results up to date, and return the steps that this took."""
    mart = settings.mart
    with sole_job(mart):
        with suppress(DamagedError):  # The job's first step reports that, into the log.
            upgrade(mart)
        settle_jobs(mart)
        with store.writing(mart) as entries:
            start = "insert into jobs (started_at, status, steps) values (?, 'running', '')"
            job_id = entries.execute(start, [store.now()]).lastrowid
        steps: list[str] = []
        try:
            for name, step in _due_steps(settings, with_study):
                steps.append(name)
                _log(mart, job_id, "running", steps)
                step(settings)
        except BaseException as error:
            with suppress(GenizahError):
                _log(mart, job_id, "failed", steps, as_reason(error))
            raise
        _log(mart, job_id, "done" if set(steps) - {"fetch"} else "idle", steps)
    return steps


@contextmanager
def sole_job(mart: Path) -> Iterator[None]:
    """Be the mart's only job, or raise BusyError at once."""
    path = beside(mart, "job.lock")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(path).acquire(timeout=0)
    except Timeout as error:
        raise BusyError(f"Another run is at work on {mart}, so this one did nothing.") from error
    with held:
        yield


def _due_steps(
    settings: Settings, with_study: bool
) -> Iterator[tuple[str, Callable[[Settings], object]]]:
    """Each step is judged only after those before it have run."""
    if settings.fetch:
        yield "fetch", _fetch
    if _refresh_is_due(with_downloads(settings)):
        yield "refresh", _refresh
    if with_study and _has_joins_to_study(settings.mart) and _analysis_is_due(settings, "study"):
        yield "study", _study
    if _has_fragments(settings.mart) and _analysis_is_due(settings, "find"):
        yield "find", _find


def _has_fragments(mart: Path) -> bool:
    """A mart may hold only works."""
    with connect(mart) as connection:
        return bool(connection.execute("from fragments limit 1").fetchall())


def _has_joins_to_study(mart: Path) -> bool:
    with connect(mart) as connection:
        if connection.execute("from pairs where is_join limit 1").fetchall():
            return True
    log.info("Skipping study: no known join has two measured members")
    return False


class _Refresh(NamedTuple):
    refresh_id: int
    inputs: str
    settings: str
    seed: int
    versions: str


def _refresh_is_due(settings: Settings) -> bool:
    if not settings.mart.exists():
        return True
    with connect(settings.mart) as connection:
        earlier = connection.execute(query_text("jobs/settled_refreshes")).fetchall()
    if not earlier:
        return True
    in_force, *undone = (_Refresh(*row) for row in earlier)
    present = input_checksums(settings)

    def is_repeat(refresh: _Refresh) -> bool:
        return refresh.inputs == present and same_settings(settings, refresh.settings, refresh.seed)

    if is_repeat(in_force) and in_force.versions == versions():
        log.info("Skipping refresh: nothing has changed since refresh %d", in_force.refresh_id)
        return False
    for refresh in undone:
        if suspects := _still_present(refresh, in_force, settings, present) or is_repeat(refresh):
            log.warning(
                "Skipping refresh: %s gave refresh %d, which was undone. Mend that, or publish it "
                "again with `genizah-mart refresh`.",
                "these inputs" if suspects is True else f"the present {suspects}",
                refresh.refresh_id,
            )
            return False
    return True


def _still_present(undone: _Refresh, in_force: _Refresh, settings: Settings, present: str) -> str:
    """The files and settings that an undone refresh brought in, and that are as they were then.

    Any of them may be what was wrong with it, whatever else has changed since.
    """

    def made_of(inputs: str | None, recorded: str) -> dict[str, Any]:
        return json.loads(recorded) | json.loads(inputs or "{}")

    then, kept = (made_of(each.inputs, each.settings) for each in (undone, in_force))
    now = made_of(present, settings.as_json(*then.keys() & set(Settings.__struct_fields__)))
    names = then.keys() - {"verdicts", "sources"}
    return " and ".join(sorted(n for n in names if kept.get(n) != then[n] == now.get(n)))


def _analysis_is_due(settings: Settings, kind: str) -> bool:
    with connect(settings.mart) as connection:
        if is_current(connection, kind, settings):
            log.info("Skipping %s: nothing has changed since its last run", kind)
            return False
    return True


def _log(
    mart: Path, job_id: int | None, status: str, steps: list[str], error: str | None = None
) -> None:
    finished_at = None if status == "running" else store.now()
    with store.writing(mart) as entries:
        entries.execute(
            "update jobs set status = ?, steps = ?, error = ?, finished_at = ? where job_id = ?",
            [status, ", ".join(steps), error, finished_at, job_id],
        )
        if status == "idle":
            # Only the newest is kept, so that a frequent schedule leaves a short log.
            entries.execute("delete from jobs where status = 'idle' and job_id < ?", [job_id])


# Each step imports its work when it runs, so that a job with nothing to do is quick.


def _fetch(settings: Settings) -> None:
    downloads.fetch(settings.mart.parent, old_will_do=True)


def _refresh(settings: Settings) -> None:
    from genizah_mart.mart.refresh import refresh

    refresh(with_downloads(settings), saved=load_settings(mart=settings.mart))


def _study(settings: Settings) -> None:
    from genizah_mart.study.run import run_study

    run_study(settings)


def _find(settings: Settings) -> None:
    from genizah_mart.finder.serving.run import find_all

    find_all(settings)
