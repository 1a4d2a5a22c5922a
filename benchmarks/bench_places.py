"""Joining through the work

Real pages of the Mishnah's manuscripts, each made a fragment with a random name. Misreading and
tearing are simulated. The mart has the works and no joins, so the finder runs on its built-in
weights. Times are for `find`, but for the synthetic halves, where they are the processor's time
in that family alone. The [evaluation](joining-through-the-work.md) has the method.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import genizah_mart
from benchmarks.bench_identify import FULL_PAGE_LINES, MISREAD, witnesses
from benchmarks.harness import SCRATCH, Row, command, public_data
from genizah_mart.finder.evidence.works import Works
from genizah_mart.texts.damage import misread, tear

BIBLE_LETTERS, ASKED = 1_200_000, 5_000
_CANDIDATES = "select fragment_id, candidate_id, rank, relation from candidates where scope = 'all'"


def as_halves(pages: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Each half's `text`, and the row of the other as its `partner`."""
    halves = pages.with_columns(text=pl.Series([list(tear(page, rng)) for page in pages["text"]]))
    return halves.explode("text").with_columns(partner=pl.int_range(pl.len()) ^ 1)


def as_pages(pages: pl.DataFrame, _: np.random.Generator) -> pl.DataFrame:
    """The `partner` is the witness's next page in the tractate, if that is among them."""
    pages = pages.sort("witness", "order")
    is_followed = pl.all_horizontal(
        pl.col("witness", "work") == pl.col("witness", "work").shift(-1),
        pl.col("order").diff(-1) == -1,
    )
    return pages.with_columns(partner=pl.when(is_followed).then(pl.int_range(pl.len()) + 1))


def refreshed(pieces: pl.DataFrame, folder: Path, rng: np.random.Generator) -> pl.DataFrame:
    """Make `folder`/mart.duckdb of the pieces, misread. Returns them with their fragments' ids."""
    names = pl.Series([f"WITNESS {number + 1}" for number in rng.permutation(len(pieces))])
    (folder / "texts").mkdir(parents=True)
    for name, text in zip(names, pieces["text"], strict=True):
        path = folder / "texts" / f"{name} recto.txt"
        path.write_text(misread(text, MISREAD, rng), encoding="utf-8")
    works = public_data() / "works/works.tar.xz"
    genizah_mart.open(folder / "mart.duckdb").refresh(works=works, transcriptions=folder / "texts")
    return pieces.with_columns(fragment_id=names, candidate_id=names.gather(pieces["partner"]))


def shares(pieces: pl.DataFrame, candidates: pl.DataFrame, top: int, relation: str) -> str:
    """How often the partner is within the `top`, and then how often it has the right `relation`.

    One that is not listed is a miss.
    """
    asked = pieces.drop_nulls("partner").join(candidates, ["fragment_id", "candidate_id"], "left")
    is_hit = (pl.col("rank") <= top).fill_null(False)
    is_named = (pl.col("relation") == relation).filter(is_hit)
    parts = asked.group_by("reserved").agg(is_hit.mean(), pl.len(), is_named.mean())
    return "; ".join(
        f"{'reserved' if is_reserved else 'development'}: {share:.1%} of {n:,}, "
        f"and {named:.1%} of those as `{relation}`"
        for is_reserved, share, n, named in parts.sort("reserved").rows()
    )


def synthetic_stretches(n_pages: int, rng: np.random.Generator) -> pl.DataFrame:
    """Pages anywhere in one work as long as the Bible, torn in two. Halves 2n and 2n + 1 join."""
    pitch, n_lines = rng.integers(20, 60, n_pages), rng.integers(10, 30, n_pages)
    page = np.repeat(np.arange(n_pages), n_lines)
    ends = np.cumsum(pitch[page] + rng.integers(-4, 5, len(page)))
    top = np.cumsum(n_lines) - n_lines
    ends += (rng.integers(100, BIBLE_LETTERS, n_pages) - ends[top])[page]
    line = np.arange(len(page)) - top[page]
    starts = np.roll(ends, 1)
    tears = starts + (pitch * rng.uniform(0.35, 0.65, n_pages)).astype(int)[page]
    halves = [(starts, tears), (tears + rng.integers(7, size=len(page)), ends)]
    lines = pl.concat(
        pl.DataFrame({"item": 2 * page + half, "line": line, "start": start, "end": end})
        .filter(line > rng.integers(3, size=n_pages)[page])
        .with_columns(letters=pl.col("end") - pl.col("start"))
        for half, (start, end) in enumerate(halves)
    ).with_columns(line_letters="letters")
    rows = lines.group_by("item").agg(lines=pl.struct(pl.exclude("item"))).sort("item")
    text = pl.lit("שורה של חצי עמוד קרוע").repeat_by(pl.col("lines").list.len()).list.join("\n")
    return rows.with_columns(work=pl.lit("Bible"), passage=pl.lit(""), text=text)


def at_scale(n_halves: int) -> Iterator[Row]:
    stretches = synthetic_stretches(n_halves // 2, np.random.default_rng(1))
    start = time.process_time()
    family = Works.of(stretches, n_halves)
    yield Row(f"Prepare {n_halves:,} synthetic halves", time.process_time() - start)
    scopes, start = np.arange(n_halves, dtype=np.int32)[None], time.process_time()
    a, b = family.neighbours(scopes[0, :ASKED], scopes)
    note = f"the other half is among them for {np.sum(a == b ^ 1) / ASKED:.1%}"
    yield Row(f"Propose candidates for {ASKED:,} of them", time.process_time() - start, note=note)


def run() -> Iterator[Row]:
    every = witnesses()
    full = every.filter(pl.col("text").str.count_matches(r"(?m)^.+$") >= FULL_PAGE_LINES)
    for kind, pages in ("pages of ten lines or more", full), ("pages of any length", every):
        for task, cut, top, relation in (
            ("torn in two: the other half comes first", as_halves, 1, "sheet"),
            ("whole: the next page is in the first three", as_pages, 3, "codex"),
        ):
            rng, folder = np.random.default_rng(1), SCRATCH / f"places-{len(pages)}-{top}"
            pieces = refreshed(cut(pages, rng), folder, rng)
            mart = folder / "mart.duckdb"
            row = command(f"{len(pages):,} {kind}, {task}", "find", "--mart", mart)
            candidates = genizah_mart.open(mart).sql(_CANDIDATES)
            yield row._replace(note=shares(pieces, candidates, top, relation))
    for n_halves in 95_000, 950_000:
        yield from at_scale(n_halves)
