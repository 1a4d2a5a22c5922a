"""Identifying texts

Real pages of the Mishnah's manuscripts, placed in a library of the Bible, Targums, Mishnah, Tosefta
and Talmud. Misreading and tearing are simulated. Times are processor time on one thread, and
include reading the text. The peer is Tantivy, and the [evaluation](identifying.md) says how it is
set up and what counts as right. Notes give the percent placed rightly, ours and then Tantivy's.
"""

import hashlib
import lzma
import textwrap
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from benchmarks.harness import (
    SCRATCH,
    MissingInputError,
    Row,
    catalogue_flags,
    command,
    public_data,
)
from genizah_mart.language.vocabulary.work_names import name_works
from genizah_mart.mart.storage.reading import connect
from genizah_mart.sources.works.reader import read_verses
from genizah_mart.texts.damage import misread, some_lines, tear
from genizah_mart.texts.identifying.library import WorkIndex
from genizah_mart.texts.identifying.parallels import find_parallels
from genizah_mart.texts.identifying.stretches import identify
from genizah_mart.texts.index import LetterIndex

MISREAD, FULL_PAGE_LINES = 0.2, 10
CUT_PAGES, CUT_LENGTH, CUT_WIDTH = 500, 900, 42
ASKED_SIDES, LONG_SIDE = 200, 200

Placer = Callable[[pl.Series], pl.DataFrame]


def is_reserved(names: pl.Series) -> pl.Series:
    """About a third, which nothing was tuned on."""
    return pl.Series([hashlib.md5(f"1:{name}".encode()).digest()[0] % 3 == 0 for name in names])


def witnesses() -> pl.DataFrame:
    """Each page's `text`, its `work`, the chapters `first` and `last`, and if it is `reserved`.

    `order` is its place in its `witness`.
    """
    path = public_data() / "witnesses/pages.csv.xz"
    pages = pl.read_csv(lzma.decompress(path.read_bytes()), infer_schema=False)
    names = name_works([f"Mishnah {name}" for name in pages["tractate"]], [False] * len(pages))
    return pages.select(
        *("text", "witness", pl.col("order").cast(pl.Int32)),
        pl.col("first", "last").str.extract(r"^\d+", 0).cast(pl.Int32),
        work=pl.Series([name.work for name in names]),
        reserved=is_reserved(pages["tractate"]),
    )


def cut_pages(verses: pl.DataFrame) -> pl.DataFrame:
    """Synthetic pages, cut from all over the library. Most are Talmud."""
    lengths = verses["text"].str.len_chars().to_numpy()
    pages = []
    for first in np.random.default_rng(2).choice(len(verses), CUT_PAGES, p=lengths / lengths.sum()):
        n = np.searchsorted(lengths[first:].cumsum(), CUT_LENGTH) + 1
        rows = verses.slice(first, n).filter(work=verses["work"][int(first)])
        lines = textwrap.wrap(" ".join(rows["text"])[:CUT_LENGTH], CUT_WIDTH)
        pages.append(("\n".join(lines), rows["chapter"][0], rows["chapter"][-1], rows["work"][0]))
    return pl.DataFrame(pages, ["text", "first", "last", "work"], orient="row")


def conditions(pages: pl.Series) -> dict[str, pl.Series]:
    rng = np.random.default_rng(1)
    halves = [misread(tear(page, rng)[0], MISREAD, rng) for page in pages]
    return {
        "whole": pages,
        "misread": pl.Series([misread(page, MISREAD, rng) for page in pages]),
        "right half, misread": pl.Series(halves),
        "four lines of that half": pl.Series([some_lines(half, 4, rng) for half in halves]),
    }


def strongest(library: WorkIndex, sides: pl.Series) -> pl.DataFrame:
    return identify(library, sides, n_jobs=1).stretches.filter(stretch=0, is_quotation=False)


def judged(pages: pl.DataFrame, placed: pl.DataFrame) -> pl.DataFrame:
    """The pages, with `is_right`. No answer is a wrong answer."""
    both = pages.with_columns(side=pl.int_range(pl.len())).join(
        placed, "side", "left", maintain_order="left"
    )
    overlaps = (pl.col("first_chapter") <= pl.col("last")) & (
        pl.col("last_chapter") >= pl.col("first")
    )
    return both.with_columns(is_right=pl.col("work").eq_missing(pl.col("work_right")) & overlaps)


def _timed(work: Callable[[], object]) -> tuple[object, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def _race(
    name: str, pages: pl.DataFrame, parts: dict[str, pl.Expr], *placers: Placer
) -> Iterator[Row]:
    for condition, sides in conditions(pages["text"]).items():
        answers, seconds = zip(*(_timed(partial(each, sides)) for each in placers), strict=True)
        results = [judged(pages, answer) for answer in answers]
        notes = [f"{1000 * seconds[0] / len(pages):.2f} ms a page"]
        for part, chosen in parts.items():
            ours, theirs = (100 * each.filter(chosen)["is_right"].mean() for each in results)
            notes.append(f"{part}: {ours:.1f}, {theirs:.1f}")
        work = f"{len(pages):,} {name}: {condition}"
        yield Row(work, seconds[0], "Tantivy", seconds[1], note="; ".join(notes))


def _scores_and_lines(library: WorkIndex, pages: pl.DataFrame) -> Iterator[Row]:
    """How honest the scores of small pieces are, and whether damage moves a line's place."""
    whole, _, halves, pieces = conditions(pages["text"]).values()
    answers, seconds = _timed(partial(strongest, library, pieces))
    results = judged(pages, answers)
    notes = [
        f"{low} to {high}: {rows['is_right'].sum()} of {len(rows):,} right"
        for low, high in pairwise([0, 0.5, 0.9, 0.99, 1])
        for rows in [results.filter(pl.col("score").is_between(low, high, "right"))]
    ]
    yield Row("Scores of the real pages' four lines", seconds, note="; ".join(notes))
    torn, seconds = _timed(partial(_line_starts, library, halves))
    both = _line_starts(library, whole).join(torn, ["side", "from_bottom", "work"])
    near = ((both["start"] - both["start_right"]).abs() <= 2).mean()
    note = f"{near:.1%} of {len(both):,} start within two letters of where the whole line does"
    yield Row("Lines of the real pages' right halves, misread", seconds, note=note)


def _line_starts(library: WorkIndex, sides: pl.Series) -> pl.DataFrame:
    lines = identify(library, sides, n_jobs=1).lines.filter(stretch=0)
    n_lines = sides.str.count_matches(r"(?m)^.*\S.*$").gather(lines["side"])
    return lines.select("side", "work", "start", from_bottom=n_lines - pl.col("line"))


def pgp_letters() -> pl.DataFrame:
    """The `text` of each side of PGP's Judaeo-Arabic letters, and if its document is `reserved`."""
    mart, texts = SCRATCH / "identify.duckdb", public_data() / "pgp/pgp-text.tar.xz"
    command("refresh", "refresh", *catalogue_flags()[2:], "--transcriptions", texts, "--mart", mart)
    with connect(mart) as connection:
        sides = connection.sql("select url, text from transcriptions order by all").pl()
    documents = pl.read_csv(public_data() / "pgp/documents.csv", infer_schema=False)
    letters = documents.filter(type="Letter", languages_primary="Judaeo-Arabic")
    sides = sides.join(letters, "url", maintain_order="left").filter(
        pl.col("text").str.contains("[א-ת]")
    )
    return sides.select("pgpid", "text", reserved=is_reserved(sides["pgpid"]))


def _taken_for_works(library: WorkIndex, letters: pl.DataFrame) -> Iterator[Row]:
    for condition, sides in list(conditions(letters["text"]).items())[1:]:
        found, seconds = _timed(partial(identify, library, sides, n_jobs=1))
        taken = found.stretches.filter(is_quotation=False)["side"].implode()
        counts = letters.with_columns(is_taken=pl.int_range(pl.len()).is_in(taken))
        notes = [
            f"{part}: {rows['is_taken'].sum()} of {len(rows):,} taken for a work"
            for part, rows in (
                ("development", counts.filter(reserved=False)),
                ("reserved", counts.filter(reserved=True)),
            )
        ]
        work = f"{len(letters):,} sides of Judaeo-Arabic letters: {condition}"
        yield Row(work, seconds, note="; ".join(notes))


def _parallels(letters: pl.DataFrame) -> Iterator[Row]:
    """Whether a damaged copy finds its own document first, among all the letters."""
    index, seconds = _timed(partial(LetterIndex.of, letters["text"]))
    yield Row(f"Index {len(index.letters):,} letters of those sides", seconds)
    is_long = pl.col("text").str.count_matches("[א-ת]") >= LONG_SIDE
    asked = letters.filter("reserved", is_long).sample(ASKED_SIDES, seed=1)
    halves = conditions(asked["text"])["right half, misread"]
    found, seconds = _timed(lambda: [find_parallels(index, half)["text"] for half in halves])
    firsts = pl.Series([letters["pgpid"][texts[0]] if len(texts) else None for texts in found])
    note = f"{firsts.eq_missing(asked['pgpid']).sum()} find their own document first"
    yield Row(f"Parallels of {len(asked)} of those sides: right half, misread", seconds, note=note)


def run() -> Iterator[Row]:
    try:
        from benchmarks.tantivy_peer import TantivyPeer, TantivySettings
    except ImportError as error:
        raise MissingInputError("install the `benchmarks` extra, which has Tantivy") from error
    verses = read_verses(public_data() / "works/works.tar.xz")
    identify(WorkIndex.of(verses.head()), verses["text"].head())  # Loads the kernels.
    library, seconds = _timed(partial(WorkIndex.of, verses))
    peer, peer_seconds = _timed(partial(TantivyPeer, library, TantivySettings()))
    work = f"Index {len(library.index.letters):,} letters"
    yield Row(
        work, seconds, "Tantivy", peer_seconds, note="Tantivy is given the letters already read"
    )
    reserved = pl.col("reserved")
    is_full = pl.col("text").str.count_matches(r"(?m)^.+$") >= FULL_PAGE_LINES
    parts = {
        "development": ~reserved,
        "reserved": reserved,
        "development, ten lines or more": ~reserved & is_full,
        "reserved, ten lines or more": reserved & is_full,
    }
    placers = partial(strongest, library), peer.place
    yield from _race("real pages", witnesses(), parts, *placers)
    yield from _race("synthetic pages", cut_pages(verses), {"all": pl.lit(True)}, *placers)
    yield from _scores_and_lines(library, witnesses())
    letters = pgp_letters()
    yield from _taken_for_works(library, letters)
    yield from _parallels(letters)
