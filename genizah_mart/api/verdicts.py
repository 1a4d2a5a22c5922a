"""Give verdicts, and pool them with colleagues'."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from genizah_mart.api.base import File, MartFile
from genizah_mart.mart.storage.reading import connect
from genizah_mart.support.progress import log

if TYPE_CHECKING:
    import polars as pl


class VerdictMethods(MartFile):
    """The part of `Mart` that records what people decide."""

    def verdict(
        self, first: str, second: str, decision: str, *, note: str = "", who: str | None = None
    ) -> pl.DataFrame:
        """Record `join`, `not-join`, `unsure` or `withdraw`, and return the row that is stored."""
        from genizah_mart.mart.frames import frame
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
        import polars as pl

        from genizah_mart.verdicts import pooling, recording

        counts = pooling.import_verdicts(self._settings(), Path(file))._asdict()
        recording.share(self.path)
        for sentence in counts.pop("notices"):
            log.warning("%s", sentence)
        return pl.DataFrame(counts)
