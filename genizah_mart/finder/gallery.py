"""What the finder may know of each image, and, kept well apart, the joins that it learns from."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genizah_mart.finder.texts import Texts, read_texts
from genizah_mart.finder.thesis import thesis_features
from genizah_mart.resources import query_text

EXTRA = "extra "
_OF_THE_TEXT = {"main_language", "subject"}


class Measure(NamedTuple):
    """A number for each image, NaN where missing, and the usual difference between two images."""

    values: np.ndarray
    spread: float


class Label(NamedTuple):
    """A category for each image, NaN where missing, and minus the log of that category's share."""

    codes: np.ndarray
    rarity: np.ndarray


class Shelves(NamedTuple):
    """Where each image's fragment is kept. `folder` counts folders in shelf order."""

    collection: Label
    folder: Label
    order: np.ndarray
    position: np.ndarray


class Gallery(NamedTuple):
    """Every image, with nothing that depends on known joins.

    A fragment's images are adjacent, and `starts` says where each fragment's begin. Fragments are
    in the order of a hash, so that a tie broken by position is broken at random. `folder` numbers
    `fragments.folder` for the distant scope, and stays where shelves are withheld as evidence.
    """

    fragment_ids: pl.Series
    fragment: np.ndarray
    starts: np.ndarray
    images: pl.DataFrame
    usual_features: dict[str, float | str]
    measures: dict[str, Measure]
    labels: dict[str, Label]
    shelves: Shelves | None
    folder: np.ndarray | None
    texts: Texts | None

    def images_of(self, fragments: np.ndarray) -> np.ndarray:
        counts = self.starts[fragments + 1] - self.starts[fragments]
        offsets = np.repeat(self.starts[fragments] - (np.cumsum(counts) - counts), counts)
        return (offsets + np.arange(counts.sum())).astype(np.int32)

    def physical(self) -> "Gallery":
        """The gallery without its words and shelves."""
        labels = {name: label for name, label in self.labels.items() if name not in _OF_THE_TEXT}
        return self._replace(labels=labels, shelves=None, texts=None)


class Knowledge(NamedTuple):
    """Each fragment's group of joins (its own, if it has none), and pairs of fragments."""

    group: np.ndarray
    uncertain: np.ndarray
    denied: np.ndarray

    def joined(self) -> np.ndarray:
        """The fragments that have a known partner."""
        return np.flatnonzero(np.bincount(self.group)[self.group] > 1)

    def without(self, fragments: np.ndarray) -> "Knowledge":
        """What would be known if nobody had said anything of these fragments."""
        group = self.group.copy()
        group[fragments] = fragments
        uncertain, denied = (
            pairs[~np.isin(pairs, fragments).any(axis=1)] for pairs in (self.uncertain, self.denied)
        )
        return Knowledge(group, uncertain, denied)


def among(first: np.ndarray, second: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Whether each pair of fragments is one of `pairs`, in either order."""
    listed = np.concatenate([pairs, pairs[:, ::-1]]).astype(np.int64)
    keys = pl.Series(first.astype(np.int64) << 32 | second)
    return keys.is_in(pl.Series(listed[:, 0] << 32 | listed[:, 1]).implode()).to_numpy()


def read_gallery(connection: DuckDBPyConnection) -> Gallery:
    def read(name: str) -> pl.DataFrame:
        return connection.sql(query_text(f"finder/{name}")).pl()

    images = read("images")
    fragment = images["fragment_id"].rle_id().cast(pl.Int32).to_numpy().copy()
    # Rounded, or the noise of floating point would pass for a measure's usual difference.
    traits, records = read("traits").with_columns(pl.col(pl.Float64).round(12)), read("records")
    measures, labels = {}, {}
    for column in [*traits, *_extras(images, read("extras"))]:
        if column.drop_nulls().n_unique() > 1:
            if column.dtype.is_float():
                measures[column.name] = _measure(column)
            else:
                labels[column.name] = make_label(column)
    described = (records["description"] != "").any() or (records["title"] != "").any()
    shelves = _shelves(records) if records["folder"].drop_nulls().n_unique() > 1 else None
    return Gallery(
        images["fragment_id"].unique(maintain_order=True),
        fragment,
        np.searchsorted(fragment, np.arange(fragment.max(initial=-1) + 2)),
        images,
        _usual_features(images),
        measures,
        labels,
        shelves,
        shelves.folder.codes if shelves else None,
        read_texts(records) if described else None,
    )


def read_knowledge(connection: DuckDBPyConnection, gallery: Gallery) -> Knowledge:
    ids = gallery.fragment_ids
    number = pl.col("fragment_id_1", "fragment_id_2").replace_strict(
        ids, range(len(ids)), default=None, return_dtype=pl.Int32
    )
    links = connection.sql(query_text("finder/links")).pl().with_columns(number).drop_nulls()
    joins, uncertain, denied = (
        links.filter(kind=kind).drop("kind").to_numpy().reshape(-1, 2)
        for kind in ("join", "uncertain", "denial")
    )
    graph = sparse.coo_array((np.ones(len(joins)), tuple(joins.T)), (len(ids), len(ids)))
    _, component = connected_components(graph, directed=False)
    _, first_member = np.unique(component, return_index=True)
    return Knowledge(first_member[component].astype(np.int32), uncertain, denied)


def make_label(column: pl.Series) -> Label:
    frame = column.to_frame("label").select(
        code=pl.col("label").rank("dense").cast(pl.Float32),
        rarity=-(pl.len().over("label") / pl.len()).log().cast(pl.Float32),
    )
    return Label(frame["code"].to_numpy(), frame["rarity"].to_numpy())


def _measure(column: pl.Series) -> Measure:
    values = column.cast(pl.Float64).to_numpy()
    known = values[np.isfinite(values)]
    differences = np.abs(np.diff(known))
    # Centred first, so that small differences between large numbers survive float32.
    spread = float(np.median(differences[differences > 0]))
    return Measure((values - np.median(known)).astype(np.float32), spread)


def _usual_features(images: pl.DataFrame) -> dict[str, float | str]:
    """The usual value of each of the thesis's features that the source has, on arbitrary pairs."""
    first = np.arange(min(images.height, 20_000), dtype=np.int32)
    usual: dict[str, Any] = {}
    for column in thesis_features(images, first, first[::-1].copy()):
        known = column.drop_nulls()
        if known.n_unique() > 1:
            is_text = known.dtype == pl.String
            usual[column.name] = (
                known.mode().sort()[0] if is_text else known.filter(known > 0).median()
            )
    return usual


def _extras(images: pl.DataFrame, extras: pl.DataFrame) -> list[pl.Series]:
    """A column for each of a mapped table's extra columns."""
    columns = []
    for (name,), rows in extras.group_by("name", maintain_order=True):
        rows = images.select("image_id").join(rows, "image_id", "left", maintain_order="left")
        column = rows["number" if rows["number"].count() else "label"]
        columns.append(column.alias(f"{EXTRA}{name}"))
    return columns


def _shelves(records: pl.DataFrame) -> Shelves:
    places = records.select(
        folder=pl.when(pl.col("folder").is_not_null()).then(pl.min("sort_key").over("folder")),
        order=pl.col("sort_key").rank("dense").cast(pl.Float32),
        position=pl.col("shelf_position").cast(pl.Float32),
    )
    return Shelves(
        make_label(records["collection"]),
        make_label(places["folder"]),
        places["order"].to_numpy(),
        places["position"].to_numpy(),
    )
