"""What is left of each sheet, and so whether two documents could be parts of one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection

from genizah_mart.finder.clauses import picked
from genizah_mart.finder.data.gallery import Change, Gallery
from genizah_mart.finder.evidence.family import Comparison, Family, Newcomer, Term
from genizah_mart.finder.evidence.terms import NAN, closeness, differences
from genizah_mart.finder.evidence.transcribed.corpus import read_noisy_sides, read_sides
from genizah_mart.language.extents import exact_months, read_edges, read_extents

# In an edition of so many lines, a side is lost if so many are broken there, and kept if so few.
_ENOUGH_LINES, _MOSTLY, _HARDLY = 5, 0.7, 0.15
# A photograph shows a whole sheet if its outline fills so much of its box.
_FILLED = 0.95
# A margin narrower than this, in cm, is a tear through the writing.
_NO_MARGIN = 0.1
# Two widths are one within this share.
_ONE_WIDTH = 0.05
_EDGES = ["top_edge", "right_edge", "bottom_edge", "left_edge"]
_RECORDED = {
    **dict.fromkeys(_EDGES, pl.String),
    **dict.fromkeys(["description", "date_text", "condition"], pl.String),
    **dict.fromkeys(["genre", "material", "main_language"], pl.String),
    **dict.fromkeys(["year_from", "year_to"], pl.Int32),
    **dict.fromkeys(["is_torn", "is_document", "is_bifolio"], pl.Boolean),
    **dict.fromkeys(["height_cm", "leaf_width_cm", "n_lines", "n_leaves", "n_columns"], pl.Float64),
    **dict.fromkeys(["completeness", "top_margin_cm", "bottom_margin_cm"], pl.Float64),
}

_IS_EDITED = pl.col("edited_lines") >= _ENOUGH_LINES
_LACKS_RIGHT = pl.col("lacks_right") | _IS_EDITED & (pl.col("right") >= _MOSTLY)
_LACKS_LEFT = pl.col("lacks_left") | _IS_EDITED & (pl.col("left") >= _MOSTLY)
_HAS_WHOLE_LINES = _IS_EDITED & (pl.max_horizontal("right", "left") <= _HARDLY)
_BEGINS = pl.any_horizontal("keeps_top", "opens", "is_whole") & ~pl.col("lacks_top")
_ENDS = pl.any_horizontal("keeps_bottom", "closes", "is_whole") & ~pl.col("lacks_bottom")
_LACKS_TOP = pl.col("lacks_top") | (pl.col("top_margin_cm") < _NO_MARGIN)
_LACKS_BOTTOM = pl.col("lacks_bottom") | (pl.col("bottom_margin_cm") < _NO_MARGIN)
_IS_PART = pl.any_horizontal("is_piece", _LACKS_TOP, _LACKS_BOTTOM, _LACKS_RIGHT, _LACKS_LEFT)
_IS_SOUND = _HAS_WHOLE_LINES & (pl.max_horizontal("top", "bottom") == 0) | (
    pl.col("completeness") >= _FILLED
)
# What may be true of a sheet. Each is a bit of `Extents.states`.
_STATES = {
    "begins": _BEGINS,
    "ends": _ENDS,
    "lacks_top": _LACKS_TOP,
    "lacks_bottom": _LACKS_BOTTOM,
    "lacks_right": _LACKS_RIGHT,
    "lacks_left": _LACKS_LEFT,
    "is_addressed": pl.col("is_addressed") & ~_IS_PART.fill_null(False),
    "is_whole": pl.col("is_whole")
    | _IS_SOUND
    & _BEGINS
    & pl.any_horizontal(_ENDS, "is_addressed", "is_signed")
    & ~_IS_PART.fill_null(False),
}
# Each way in which two sheets fit or clash, with its prior. The first that holds is said.
_FITS = {
    "each is whole": -2.5,
    "each has its own beginning": -1.0,
    "each has its own end": -1.0,
    "each has its own sender and addressee": -1.0,
    "one is whole": -1.0,
    "one lacks the right of its lines, and the other the left": 1.0,
    "one lacks its end, and the other its beginning": 1.0,
}
_TOP_AND_BOTTOM = list(_FITS)[-1]
_APART = [name for name, prior in _FITS.items() if prior < 0 and name != "one is whole"]


def _fit_table() -> np.ndarray:
    """For each of `_FITS`, whether it holds of each pair of states: (fits, states * states)."""
    codes = np.arange(2 ** len(_STATES))
    a = {name: (codes >> bit & 1)[:, None] > 0 for bit, name in enumerate(_STATES)}
    b = {name: column.T for name, column in a.items()}
    beside = a["lacks_right"] & b["lacks_left"] | a["lacks_left"] & b["lacks_right"]
    # Two pieces of one line may both begin, but not if the lines of both have lost the same end.
    is_same_side = (a["lacks_right"] == b["lacks_right"]) & (a["lacks_left"] == b["lacks_left"])
    clash = is_same_side & ~beside
    below = (a["lacks_top"] | a["ends"] & ~a["begins"]) & (
        b["lacks_bottom"] | b["begins"] & ~b["ends"]
    )
    fits = [
        a["is_whole"] & b["is_whole"],
        a["begins"] & b["begins"] & clash,
        a["ends"] & b["ends"] & clash,
        a["is_addressed"] & b["is_addressed"],
        a["is_whole"] != b["is_whole"],
        beside & ~(a["lacks_right"] & a["lacks_left"] & b["lacks_right"] & b["lacks_left"]),
        below | below.T,
    ]
    return np.array(fits).reshape(len(fits), -1)


@dataclass
class Extents(Family):
    """`facts` has what each entry's record says, and `edges` what its fragment's edition shows."""

    name = "what is left"

    facts: pl.DataFrame
    edges: pl.DataFrame

    @classmethod
    def load(cls, connection: DuckDBPyConnection, gallery: Gallery) -> Self:
        return cls(_facts(gallery.entries), _read_edges(connection, gallery))

    def updated(self, connection: DuckDBPyConnection, gallery: Gallery, change: Change) -> Self:
        facts = pl.concat([self.facts, _facts(change.added.entries)])[change.rows]
        return type(self)(facts, _read_edges(connection, gallery))

    @cached_property
    def _both(self) -> pl.DataFrame:
        return self.facts.hstack(self.edges)

    @cached_property
    def _states(self) -> np.ndarray:
        """Each entry's bits of `_STATES`. A book's leaves have none: any two may be of one book."""
        bits = (
            state.fill_null(False).cast(pl.UInt16) * 2**bit
            for bit, state in enumerate(_STATES.values())
        )
        return self._array(pl.sum_horizontal(bits) * ~self._is_book, pl.UInt16)

    @property
    def _is_book(self) -> pl.Expr:
        return ~pl.col("is_document").fill_null(True) | pl.col("is_register")

    @cached_property
    def _months(self) -> np.ndarray:
        """Each document's first month, and in a second row its last."""
        return np.array([self._array(pl.when(~self._is_book).then(n)) for n in ("first", "last")])

    @cached_property
    def _widths(self) -> np.ndarray:
        return self._array(pl.col("leaf_width_cm").log())

    @cached_property
    def _fits(self) -> np.ndarray:
        return _fit_table()

    def _array(self, column: pl.Expr, kind: type[pl.DataType] = pl.Float32) -> np.ndarray:
        return self._both.select(column.cast(kind)).to_series().to_numpy(writable=True)

    def has_data(self) -> np.ndarray:
        return (self._states > 0) | ~np.isnan(self._months[0])

    def _holding(self, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        pairs = self._states.take(a) << len(_STATES) | self._states.take(b)
        return dict(zip(_FITS, self._fits.take(pairs, axis=1), strict=True))

    def _months_apart(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        first, last = self._months
        return np.maximum(first[a] - last[b], first[b] - last[a])

    def compare(self, a: np.ndarray, b: np.ndarray) -> Iterator[Comparison]:
        holds = self._holding(a, b)
        known = np.where((self._states.take(a) > 0) & (self._states.take(b) > 0), 1, NAN)
        terms = [Term(name, holds[name] * known, prior) for name, prior in _FITS.items()]
        one_width = np.fmax(closeness(differences(self._widths, a, b), _ONE_WIDTH), 0)
        terms.append(Term("and of one width", holds[_TOP_AND_BOTTOM] * one_width, 1.0))
        yield Comparison("fit", terms)
        apart = self._months_apart(a, b)
        yield Comparison("date", [Term("another exact date", np.clip(apart - 1, 0, 1), -3.0)])

    def words(
        self, a: np.ndarray, b: np.ndarray, contributions: Mapping[str, np.ndarray]
    ) -> list[pl.Series]:
        is_for = contributions["fit"] + contributions["date"] > 0
        holds = [rows & (is_for == (_FITS[name] > 0)) for name, rows in self._holding(a, b).items()]
        fit = np.select(holds, range(1, len(_FITS) + 1), 0)
        dated = (self._months_apart(a, b) > 1) & ~is_for
        return [
            picked(pl.Series([None, "each has its own date"]), dated),
            picked(pl.Series([None, *_FITS]), fit),
        ]

    def marks(self, a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
        holds = self._holding(a, b)
        apart = [self._months_apart(a, b) > 1, *(holds[name] for name in _APART)]
        return {"are_two_documents": np.any(apart, axis=0)}

    def is_machine_read(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        is_machine = self.edges["is_machine"].fill_null(False).to_numpy()
        return is_machine[a] | is_machine[b]

    def traits(self) -> dict[str, np.ndarray]:
        height, width = pl.col("height_cm"), pl.col("leaf_width_cm")
        genres = self.facts["genre"].drop_nulls().unique().sort()
        traits = {
            "height": height,
            "width": width,
            "area": height * width,
            "shape": height / width,
            "columns": pl.col("n_columns"),
            "bifolio": pl.col("is_bifolio"),
            "vellum": pl.col("material") == "vellum",
            "lines": pl.col("n_lines"),
            "leaves": pl.col("n_leaves"),
            "torn": pl.col("damage"),
            "part": _IS_PART.fill_null(False),
            "broken lines": pl.when(_IS_EDITED).then(pl.max_horizontal("right", "left")),
            "broken ends": pl.when(_IS_EDITED).then(pl.max_horizontal("top", "bottom")),
            "addressed": pl.col("is_addressed"),
            "signed": pl.col("is_signed"),
            "dated": pl.col("first").is_not_null(),
            "document": pl.col("is_document") & ~pl.col("is_register"),
            **{f"genre {name}": pl.col("genre") == name for name in genres},
            **{name: pl.col("main_language") == name for name in ("Judaeo-Arabic", "Arabic")},
        }
        columns = self._both.select(**traits).cast(pl.Float32)
        return {column.name: column.to_numpy() for column in columns}

    def with_newcomer(self, newcomer: Newcomer) -> Self:
        given = {
            "description": newcomer.description,
            "height_cm": newcomer.height_cm,
            "leaf_width_cm": newcomer.width_cm,
            "n_lines": newcomer.n_lines,
            "is_document": False if newcomer.is_copy else None,
        }
        if newcomer.photograph:
            from genizah_mart.photographs.given import examine_given

            measured = examine_given(newcomer.photograph).measurements
            given |= {edge: getattr(measured, edge) for edge in _EDGES}
        row = pl.DataFrame([dict.fromkeys(_RECORDED) | given], _RECORDED)
        sides = pl.DataFrame(
            {"item": 0, "text": pl.Series([newcomer.transcription], dtype=pl.String)}
        )
        edges = _by_entry(_edges(sides.drop_nulls(), is_machine=False), np.zeros(1, np.int32))
        return type(self)(pl.concat([self.facts, _facts(row)]), pl.concat([self.edges, edges]))


def _facts(entries: pl.DataFrame) -> pl.DataFrame:
    entries = entries.select(*_RECORDED).cast(pl.Schema(_RECORDED))
    badly = pl.col("condition").str.contains("(?i)badly torn|much injured").fill_null(False)
    kept = entries.with_columns(damage=pl.col("is_torn").cast(pl.Int8) + badly)
    facts = pl.concat(
        [
            kept.drop("description", "date_text", "condition"),
            read_extents(entries["description"]),
            exact_months(entries),
        ],
        how="horizontal",
    )
    return facts.with_columns(*_as_photographed()).drop(_EDGES)


def _as_photographed() -> Iterator[pl.Expr]:
    """What a record says to be lost or kept, with what a photograph's edges add."""
    # Every leaf of a book has margins, so only a document's show that it begins or ends.
    is_document = pl.col("is_document").fill_null(False)
    # A piece that is torn on three sides or four would fit any other, in some direction.
    is_inner = pl.sum_horizontal(pl.col(_EDGES).eq_missing("torn")) > 2
    for name in _EDGES:
        edge, place = pl.col(name), name.removesuffix("_edge")
        yield pl.col(f"lacks_{place}") | edge.eq_missing("torn") & ~is_inner
        yield pl.col(f"keeps_{place}") | edge.eq_missing("whole") & is_document
    yield pl.col("is_piece") | is_inner


def _read_edges(connection: DuckDBPyConnection, gallery: Gallery) -> pl.DataFrame:
    """A machine's text counts for a document with no edition, and only by what it shows.

    It may leave out a bracket, so it never shows that an edge is whole.
    """
    edges = _edges(read_sides(connection, gallery), is_machine=False)
    if (sides := read_noisy_sides(connection, gallery)) is not None:
        is_document = gallery.entries["is_document"].fill_null(False).to_numpy()
        wanted = np.setdiff1d(gallery.fragment[is_document], edges["item"])
        read = _edges(sides.filter(np.isin(sides["item"], wanted)), is_machine=True)
        shows = pl.any_horizontal("opens", "closes", pl.max_horizontal("right", "left") >= _MOSTLY)
        edges = pl.concat([edges, read.filter(shows).drop("top", "bottom")], how="diagonal")
    return _by_entry(edges, gallery.fragment)


def _edges(sides: pl.DataFrame, *, is_machine: bool) -> pl.DataFrame:
    """Those of each fragment's longest side. A text may close on another side."""
    edges = read_edges(sides["text"]).rename({"n_lines": "edited_lines"})
    edges = edges.with_columns(item=sides["item"].cast(pl.Int32), is_machine=is_machine)
    edges = edges.with_columns(pl.col("closes").any().over("item"))
    edges = edges.sort("edited_lines", descending=True, maintain_order=True)
    return edges.unique("item", keep="first")


def _by_entry(edges: pl.DataFrame, fragment: np.ndarray) -> pl.DataFrame:
    entries = pl.DataFrame({"item": fragment})
    return entries.join(edges, "item", "left", maintain_order="left").drop("item")
