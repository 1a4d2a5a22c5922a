"""Lay out a book."""

from __future__ import annotations

from typing import TYPE_CHECKING

from genizah_mart.api.base import MartFile
from genizah_mart.errors import GenizahError

if TYPE_CHECKING:
    import polars as pl


class ManuscriptMethods(MartFile):
    """The part of `Mart` that puts books together."""

    def manuscript(self, classmark: str, *, top: int = 3) -> pl.DataFrame:
        """A fragment's book in the order of its work, as rows of the `kind` leaf, gap or candidate.

        Each gap is followed by its `top` candidates, and those for no gap come last. The queries
        `manuscripts/list` and `manuscripts/leaves` have the manuscripts that `find` proposes.
        """
        from genizah_mart.finder.serving.manuscript import manuscript

        if not isinstance(top, int) or top < 0:
            raise GenizahError(
                f"top counts each gap's candidates. Give 0 or more, and not {top!r}."
            )
        with self._connect() as connection:
            return manuscript(connection, classmark, top, self._settings())
