"""Fragments' photographs."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from genizah_mart.api.base import File, MartFile

if TYPE_CHECKING:
    import polars as pl

    from genizah_mart.photographs.iiif import Plan


class PhotographMethods(MartFile):
    """The part of `Mart` that downloads and finds photographs."""

    def photographs(
        self,
        *classmarks: str,
        folder: str | None = None,
        query: str | None = None,
        into: File | None = None,
        agree: Callable[[Plan], bool] | None = None,
    ) -> pl.DataFrame:
        """Download photographs of fragments, of a library's `folder` or of a query's rows.

        `agree` is shown the plan first, and may say no. The result has a row for each image.
        """
        from genizah_mart.mart.photographs.downloads import download, manifests_of

        manifests = manifests_of(self.path, classmarks, folder, query)
        return download(self.path, manifests, None if into is None else Path(into), agree)
