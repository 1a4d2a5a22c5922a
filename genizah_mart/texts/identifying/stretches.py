"""Placing sides in a library: each stretch that matches a work, and each of its lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from genizah_mart.texts.identifying.choice import Choice, choose
from genizah_mart.texts.identifying.library import WorkIndex
from genizah_mart.texts.matching.alignment import match
from genizah_mart.texts.writing import Writing, as_texts

_SIDES_AT_ONCE = 500
# Numbers of letters, by which `_is_quotation` tells a side's own text.
_LONG, _SUBSTANTIAL, _FEW = 400, 150, 25
# Next to other text, an alignment may run on by chance for so many letters. They cite no verse.
_STRAY = 4


class Identified(NamedTuple):
    """What was found in some sides. A side in no known work has no rows.

    `stretches` has a row for each `side`, numbered from 0, and `stretch`, numbered from 0 within
    its side, the strongest first. It gives `work`, `first_chapter`, `first_verse`, `last_chapter`,
    `last_verse`, `first_line`, `last_line`, `start`, `end`, `letters`, `score` and `is_quotation`.

    `lines` has a row for each `side`, `stretch` and `line`: `work`, the `chapter` and `verse` in
    which it begins, `start`, `end`, `letters`, and `line_letters`, which counts the whole line.

    Lines count from 1, without blank ones. `start` and `end` count the work's letters from 0, and
    `end` is the first that is not included. `letters` counts the side's letters that are placed.
    """

    stretches: pl.DataFrame
    lines: pl.DataFrame


def identify(
    library: WorkIndex, sides: Sequence[str | None] | pl.Series, n_jobs: int | None = None
) -> Identified:
    """Place each side. Its result depends neither on the other sides nor on `n_jobs`."""
    texts = as_texts(sides)

    def place_some(first: int) -> Identified:
        some = place(library, Writing.of(texts.slice(first, _SIDES_AT_ONCE)))[0]
        return Identified(*(rows.with_columns(pl.col("side") + first) for rows in some))

    if len(texts) <= _SIDES_AT_ONCE:
        return place_some(0)
    from genizah_mart.learning.threads import thread_map  # It imports joblib, which is slow.

    parts = thread_map(place_some, range(0, len(texts), _SIDES_AT_ONCE), n_jobs)
    return Identified(*(pl.concat(frames) for frames in zip(*parts, strict=True)))


def place(library: WorkIndex, sides: Writing) -> tuple[Identified, Choice]:
    """The stretches of some sides, and the place of each of their letters."""
    found = match(library.index, sides)
    choice = choose(library, sides, found)
    pieces = _pieces(sides, choice, found.bands.texts)
    strength = pl.struct(-pl.col("evidence"), "band").rank("dense").over("side")
    pieces = pieces.with_columns(stretch=(strength - 1).cast(pl.Int64))
    pieces = pieces.sort("side", "stretch", "first")
    return Identified(_stretches(library, pieces), _lines(library, pieces)), choice


def _pieces(sides: Writing, choice: Choice, works: np.ndarray) -> pl.DataFrame:
    """A row for each run of letters that have one owner and are in one line."""
    lines, owners = sides.lines, choice.owners
    cuts = np.flatnonzero(
        np.diff(owners, prepend=-1, append=-1) | np.diff(lines, prepend=-1, append=-1)
    )
    is_owned = owners[cuts[:-1]] >= 0
    firsts, ends = cuts[:-1][is_owned], cuts[1:][is_owned]
    bands, line = owners[firsts], lines[firsts]
    side = np.searchsorted(sides.first_lines, line, "right") - 1
    return pl.DataFrame(
        {
            "side": side,
            "band": bands,
            "text": works[bands],
            "line": line - sides.first_lines[side] + 1,
            "first": firsts - sides.text_starts[side],
            "letters": ends - firsts,
            "start": choice.places[firsts].astype(np.int64),
            "end": choice.places[ends - 1].astype(np.int64) + 1,
            "evidence": choice.evidence[bands],
            "score": choice.scores[bands],
            "line_letters": np.diff(sides.line_starts)[line],
            "side_letters": np.diff(sides.text_starts)[side],
        }
    )


def _stretches(library: WorkIndex, pieces: pl.DataFrame) -> pl.DataFrame:
    rows = pieces.group_by("side", "stretch", maintain_order=True).agg(
        pl.col("text", "start", "first", "score", "side_letters").first(),
        pl.last("end"),
        pl.sum("letters"),
        first_line=pl.first("line"),
        last_line=pl.last("line"),
        stop=pl.last("first") + pl.last("letters"),
    )
    stray = ((pl.col("end") - pl.col("start")) // 3).clip(0, _STRAY)
    cited = rows.select(
        pl.col("start") + stray * (pl.col("first") > 0),
        pl.col("end") - 1 - stray * (pl.col("stop") < pl.col("side_letters")),
    )
    first, last = (library.cite(places.to_numpy()) for places in cited)
    return _in_works(library, rows).select(
        *("side", "stretch", "work"),
        pl.Series("first_chapter", first[:, 0]),
        pl.Series("first_verse", first[:, 1]),
        pl.Series("last_chapter", last[:, 0]),
        pl.Series("last_verse", last[:, 1]),
        *("first_line", "last_line", "start", "end", "letters", "score"),
        is_quotation=_is_quotation(library, rows),
    )


def _is_quotation(library: WorkIndex, rows: pl.DataFrame) -> pl.Series:
    """Whether a side only quotes each stretch's work. A work and its translations count as one."""
    letters, whole = pl.col("letters"), pl.col("side_letters")
    runs_through = (2 * (pl.col("stop") - pl.col("first")) >= whole) & (4 * letters >= whole)
    runs_through &= letters >= _FEW
    is_most = (letters >= _LONG) | (whole - letters <= _FEW)
    is_substantial = (5 * letters >= whole) | (letters >= _SUBSTANTIAL)
    is_among_others = (2 * letters.sum().over("side") >= whole) & is_substantial
    books = library.works.select(pl.coalesce("translates", "work")).to_series()
    rows = rows.with_columns(
        is_own=is_most | runs_through | is_among_others, book=books.gather(rows["text"])
    )
    return rows.select(~pl.col("is_own").any().over("side", "book")).to_series()


def _lines(library: WorkIndex, pieces: pl.DataFrame) -> pl.DataFrame:
    rows = pieces.group_by("side", "stretch", "line", maintain_order=True).agg(
        pl.col("text", "start", "line_letters").first(), pl.last("end"), pl.sum("letters")
    )
    cited = library.cite(rows["start"].to_numpy())
    return _in_works(library, rows).select(
        *("side", "stretch", "line", "work"),
        pl.Series("chapter", cited[:, 0]),
        pl.Series("verse", cited[:, 1]),
        *("start", "end", "letters", "line_letters"),
    )


def _in_works(library: WorkIndex, rows: pl.DataFrame) -> pl.DataFrame:
    """Name each row's `work`, and count `start` and `end` from its beginning."""
    begins = pl.Series(library.index.text_starts[rows["text"].to_numpy()])
    work = library.works["work"].gather(rows["text"])
    return rows.with_columns(work, pl.col("start", "end") - begins)
