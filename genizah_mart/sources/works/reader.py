"""The source kind `works`: Sefaria's JSON and scholars' own editions."""

from pathlib import Path

import polars as pl

from genizah_mart.language.vocabulary.work_names import name_works
from genizah_mart.sources.folders.archives import walk
from genizah_mart.sources.works.cleaning import LETTERS, plain_texts
from genizah_mart.sources.works.sefaria import read_sefaria


def read_verses(path: Path) -> pl.DataFrame:
    """`work`, `chapter`, `verse`, `text` and `translates` of every file, in reading order."""
    versions = [
        version
        for name, data in walk(path, lambda name: name.endswith(".json"), "works", 2**26, [])
        for version in read_sefaria(data or b"")
    ]
    names = name_works([v.titles[0] for v in versions], [v.is_by_folio for v in versions])
    works = pl.DataFrame(names, orient="row").with_row_index("n")
    rows = [(n, *segment) for n, version in enumerate(versions) for segment in version.segments]
    schema = {"n": pl.UInt32, "chapter": pl.Int32, "verse": pl.Int32, "text": pl.String}
    segments = pl.DataFrame(rows, schema, orient="row").join(works, on="n", maintain_order="left")
    is_bible = (segments["corpus"] == "Bible") & segments["translates"].is_null()
    return (
        segments.with_columns(plain_texts(segments["text"], is_bible))
        .filter(pl.col("text").str.contains(f"[{LETTERS}]"))
        .group_by("work", "chapter", "verse", maintain_order=True)
        .agg(pl.col("text").str.join(" "), pl.col("translates").first())
    )
