"""Columns of a result, turned from the mart's names into plain words."""

from collections.abc import Mapping

import polars as pl

from genizah_mart.api.shared import CLASSIFIERS, SUBSETS
from genizah_mart.web import show, words

_BY_COLUMN: dict[str, Mapping[str, str]] = {
    "subset": SUBSETS,
    "classifier": CLASSIFIERS,
    "weighting": words.WEIGHTINGS,
    "verdict": words.VERDICTS,
    "source": words.STATED_IN,
    "derivation": words.DERIVATIONS,
    "split": words.SPLITS,
}
_CLASSES = {True: "Join", False: "Not a join"}


def in_words(rows: pl.DataFrame) -> pl.DataFrame:
    """Every column that holds names we know, in words. The rows keep their order."""
    changes: list[pl.Expr | pl.Series] = []
    changes += [pl.col(name).replace(known) for name, known in _BY_COLUMN.items() if name in rows]
    for name in {"is_join", "predicts_join"} & set(rows.columns):
        changes.append(pl.col(name).replace_strict(_CLASSES, return_dtype=pl.String))
    if "feature" in rows:
        changes.append(pl.Series("feature", map(words.label, rows["feature"]), pl.String))
    if "features" in rows:
        lists = ("; ".join(map(words.label, names)) for names in rows["features"])
        changes.append(pl.Series("features", lists, pl.String))
    return rows.with_columns(changes)


def in_order(rows: pl.DataFrame) -> pl.DataFrame:
    """`in_words`, with subsets and classifiers in the order in which the study lists them."""
    places = [
        pl.col(name).replace_strict({key: i for i, key in enumerate(known)}, default=len(known))
        for name, known in _BY_COLUMN.items()
        if name in rows
    ]
    return in_words(rows.sort(places, maintain_order=True))


def pair_table(pairs: pl.DataFrame, features: list[str]) -> tuple[pl.DataFrame, show.Columns]:
    """Rows of `pairs` with their classmarks, in centimetres, and headings for `show.table`."""
    headings: dict[str, str | tuple[str, str]] = {
        "classmark_1": "Fragment",
        "classmark_2": "Other fragment",
        "is_join": "Known as",
    }
    for name in features:
        about = words.feature(name)
        if about.is_nominal:
            levels = [None if v is None else words.level(name, str(v)) for v in pairs[name]]
            pairs = pairs.with_columns(pl.Series(name, levels, pl.String))
            headings[name] = about.title
        else:
            pairs = pairs.with_columns(pl.col(name) * about.scale)
            headings[name] = (about.title, "2")
    if (pairs["image_id_1"] != pairs["fragment_id_1"]).any():
        headings |= {"image_id_1": "Image", "image_id_2": "Other image"}
    return in_words(pairs), headings
