"""`Mart`: what the commands, the dashboard's pages and a notebook all call.

Each method imports its work when it runs, so that quick questions start quickly.
"""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from genizah_mart.mart.fragment_sections import sections
from genizah_mart.mart.frames import frame
from genizah_mart.mart.storage.reading import connect, connect_for
from genizah_mart.settings import Settings, load_settings
from genizah_mart.support.progress import log

if TYPE_CHECKING:
    from genizah_mart.photographs.iiif import Plan

File = str | PathLike[str]
Parameters = Sequence[object] | Mapping[str, object] | None


class Mart:
    """A mart's file. It holds no connection, so each call sees the mart as it is then.

    Keyword settings are those of genizah.toml, and overrule it as flags do.
    """

    def __init__(self, path: File | None = None) -> None:
        self.path = (load_settings().mart if path is None else Path(path).expanduser()).absolute()

    def __repr__(self) -> str:
        return f"Mart({str(self.path)!r})"

    def sql(self, query: str, parameters: Parameters = None) -> pl.DataFrame:
        """The rows of a read-only query. `parameters` fill its `?` or `$name`."""
        with connect_for(query, self.path) as connection:
            rows = connection.sql(query, params=parameters)
            return pl.DataFrame() if rows is None else rows.pl()

    def search(self, words: str = "", **filters: Any) -> pl.DataFrame:
        """The fragments that have every word, in any spelling or script, best first.

        The filters are `library`, `language`, `material`, `years`, `height`, `width`, `person`
        and `passage`. `top` keeps the first so many rows.
        """
        from genizah_mart.search import search

        with connect(self.path, live_logs=False) as connection:
            return search(connection, words, **filters)

    def show(self, classmark: str) -> dict[str, pl.DataFrame]:
        """All that is known of a fragment, as a frame for each section, by name."""
        from genizah_mart.mart.lookup import fragment_id

        with connect(self.path) as connection:
            return sections(connection, fragment_id(connection, classmark))

    def find(
        self,
        classmark: str | None = None,
        *,
        with_: str | Sequence[str] = (),
        distant: bool = False,
        elsewhere: bool = False,
        new: bool = False,
        describe: str | None = None,
        height: float | None = None,
        width: float | None = None,
        lines: float | None = None,
        transcription: str | PathLike[str] | None = None,
        photograph: File | None = None,
        **settings: object,
    ) -> pl.DataFrame:
        """Known partners and then candidates, for fragments or for one that is in no catalogue.

        `transcription` is the text itself, or a `Path` to it. With no fragment at all, every one is
        ranked into `candidates`, and the best pairs are returned. `top` says how many. What the
        answer rests on is logged, and is in the table `finder_scopes`.
        """
        from genizah_mart.finder.data.newcomer import Newcomer, transcribed_text
        from genizah_mart.finder.serving import questions

        chosen = self._settings(**settings)
        classmarks = [] if classmark is None else [classmark]
        classmarks += [with_] if isinstance(with_, str) else with_
        newcomer = Newcomer(
            describe, height, width, lines, transcribed_text(transcription)
        ).checked()
        if photograph is not None:
            from genizah_mart.finder.data.photographed import with_photograph

            newcomer = with_photograph(newcomer, Path(photograph).expanduser())
        with connect(self.path) as connection:
            scope = questions.scope_of(connection, distant=distant, elsewhere=elsewhere)
            if classmarks or newcomer:
                return questions.candidates(
                    connection, classmarks, newcomer, scope, chosen, new=new
                )
        from genizah_mart.finder.serving.run import find_all

        find_all(chosen)
        with connect(self.path) as connection:
            return questions.best_pairs(connection, scope, new=new)

    def evidence(self, first: str, second: str) -> pl.DataFrame:
        """What each family makes of any two fragments: `contribution`, `words` and any `detail`."""
        from genizah_mart.finder.serving.live import pair_evidence
        from genizah_mart.mart.lookup import fragment_id

        with connect(self.path) as connection:
            ids = fragment_id(connection, first), fragment_id(connection, second)
            return pair_evidence(connection, *ids, self._settings().seed)

    def evaluate(self, sources: Sequence[str] = (), **settings: object) -> pl.DataFrame:
        """Measure the finder on hidden joins, in per cent, with the named sources' data or all."""
        from genizah_mart.finder.evaluation.run import evaluate

        run_id = evaluate(self._settings(**settings), list(sources) or None)
        with connect(self.path) as connection:
            return frame(connection, "finder/evaluation", {"run_id": run_id})

    def verdict(
        self, first: str, second: str, decision: str, *, note: str = "", who: str | None = None
    ) -> pl.DataFrame:
        """Record `join`, `not-join`, `unsure` or `withdraw`, and return the row that is stored."""
        from genizah_mart.verdicts import recording

        name = who or self._settings().who or None
        verdict_id = recording.record_verdict(self.path, first, second, decision, name, note)
        recording.share(self.path)
        with connect(self.path) as connection:
            for sentence in recording.problems(connection, [verdict_id]).sentences:
                log.warning("%s", sentence)
            return frame(connection, "verdicts/recorded", [verdict_id])

    def import_verdicts(self, file: File) -> pl.DataFrame:
        """Add a colleague's verdicts. One row counts them, and the disagreements they bring."""
        from genizah_mart.verdicts import pooling, recording

        counts = pooling.import_verdicts(self._settings(), Path(file))._asdict()
        recording.share(self.path)
        for sentence in counts.pop("notices"):
            log.warning("%s", sentence)
        return pl.DataFrame(counts)

    def fetch(self) -> list[Path]:
        """Download the public sources into the mart's folder, and return their files."""
        from genizah_mart.sources import downloads

        return downloads.fetch(self.path.parent)

    def photographs(
        self,
        *classmarks: str,
        folder: str | None = None,
        query: str | None = None,
        into: File | None = None,
        agree: Callable[["Plan"], bool] | None = None,
    ) -> pl.DataFrame:
        """Download photographs of fragments, of a library's `folder` or of a query's rows.

        `agree` is shown the plan first, and may say no. The result has a row for each image.
        """
        from genizah_mart.mart.photographs.downloads import download, manifests_of

        manifests = manifests_of(self.path, classmarks, folder, query)
        return download(self.path, manifests, None if into is None else Path(into), agree)

    def refresh(
        self, *, change_source: bool = False, allow_shrink: bool = False, **settings: object
    ) -> pl.DataFrame:
        """Rebuild the mart from its sources, and return `contents`."""
        from genizah_mart.mart.kept_sources import with_downloads
        from genizah_mart.mart.refresh import refresh

        chosen, saved = with_downloads(self._settings(**settings)), self._settings()
        refresh(chosen, saved=saved, change_source=change_source, allow_shrink=allow_shrink)
        return self.contents()

    def restore(self) -> pl.DataFrame:
        """Bring back the tables from before the last refresh, and return `contents`."""
        from genizah_mart.mart.restore import restore

        restore(self.path)
        return self.contents()

    def contents(self) -> pl.DataFrame:
        """One row that counts what the mart holds."""
        with connect(self.path) as connection:
            return frame(connection, "mart/contents")

    def status(self, last: int = 10) -> pl.DataFrame:
        """The latest refreshes, with what they changed and the results that read them."""
        from genizah_mart.operations.status import connect_to_logs

        with connect_to_logs(self.path) as connection:
            name = "refreshes" if self.path.exists() else "unpublished"
            return frame(connection, f"status/{name}", [last])

    def study(self, **settings: object) -> pl.DataFrame:
        """Run the study, and return how each classifier did with all features, in per cent."""
        from genizah_mart.study.run import run_study

        run_id = run_study(self._settings(**settings))
        with connect(self.path) as connection:
            return frame(connection, "study/headline", {"run_id": run_id})

    def run(self, **settings: object) -> list[str]:
        """Fetch, refresh, study and find, each if it is due, and return the steps taken."""
        from genizah_mart.operations.jobs import run_job

        return run_job(self._settings(**settings))

    def export(
        self, source: str, file: File, *, kind: str | None = None, overwrite: bool = False
    ) -> None:
        """Write a table or a query's rows as CSV, xlsx, Parquet, JSON or ARFF."""
        from genizah_mart.mart.exports.tables import export

        export(self.path, source, Path(file), kind, overwrite=overwrite)

    def dossier(self, file: File, *classmarks: str, overwrite: bool = False) -> None:
        """Write one self-contained HTML page on some fragments, and the evidence between them."""
        from genizah_mart.dossier import write

        write(self.path, Path(file), classmarks, overwrite=overwrite, seed=self._settings().seed)

    def _settings(self, **settings: object) -> Settings:
        return load_settings(**settings | {"mart": self.path})
