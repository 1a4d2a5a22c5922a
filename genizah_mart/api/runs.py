"""Build the mart, keep it up to date, and say how that went."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from genizah_mart.api.base import MartFile
from genizah_mart.mart.storage.reading import connect

if TYPE_CHECKING:
    import polars as pl


class RunMethods(MartFile):
    """The part of `Mart` that fetches, refreshes and studies."""

    def fetch(self) -> list[Path]:
        """Download the public sources into the mart's folder, and return their files."""
        from genizah_mart.sources import downloads

        return downloads.fetch(self.path.parent)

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
        from genizah_mart.mart.frames import frame

        with connect(self.path) as connection:
            return frame(connection, "mart/contents")

    def status(self, last: int = 10) -> pl.DataFrame:
        """The latest refreshes, with what they changed and the results that read them."""
        from genizah_mart.mart.frames import frame
        from genizah_mart.operations.status import connect_to_logs

        with connect_to_logs(self.path) as connection:
            name = "refreshes" if self.path.exists() else "unpublished"
            return frame(connection, f"status/{name}", [last])

    def study(self, **settings: object) -> pl.DataFrame:
        """Run the study, and return how each classifier did with all features, in per cent."""
        from genizah_mart.mart.frames import frame
        from genizah_mart.study.run import run_study

        run_id = run_study(self._settings(**settings))
        with connect(self.path) as connection:
            return frame(connection, "study/headline", {"run_id": run_id})

    def run(self, **settings: object) -> list[str]:
        """Fetch, refresh, study and find, each if it is due, and return the steps taken."""
        from genizah_mart.operations.jobs import run_job

        return run_job(self._settings(**settings))
