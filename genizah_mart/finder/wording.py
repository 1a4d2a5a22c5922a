"""A record's words as the finder may read them."""

import polars as pl

from genizah_mart.sources.citations import other_libraries
from genizah_mart.sources.statements import without_links


def plain_texts(texts: pl.Series, fragment_ids: pl.Series) -> pl.Series:
    """Each text as it would read if it cited no classmark and spoke of no join."""
    known = other_libraries(fragment_ids)
    distinct = texts.drop_nulls().unique()
    plain = [without_links(text, known) for text in distinct]
    return texts.replace_strict(distinct, plain, default=None, return_dtype=pl.String)
