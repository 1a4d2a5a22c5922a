"""Search for fragments, and read all that is known of one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from genizah_mart.api.base import MartFile
from genizah_mart.mart.storage.reading import connect

if TYPE_CHECKING:
    import polars as pl


class FragmentMethods(MartFile):
    """The part of `Mart` that looks up fragments."""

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
        from genizah_mart.mart.fragment_sections import sections
        from genizah_mart.mart.lookup import fragment_id

        with connect(self.path) as connection:
            return sections(connection, fragment_id(connection, classmark))
