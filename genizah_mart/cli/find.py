"""The `find` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from genizah_mart.cli.options import Cluster, Format, Mart, OutputFormat, Seed
from genizah_mart.cli.output import print_frame, print_rows
from genizah_mart.errors import GenizahError

if TYPE_CHECKING:
    import polars as pl

# A table on the screen has room for these. CSV and JSON have every column.
_ON_SCREEN = (
    "rank",
    "classmark",
    "classmark_1",
    "classmark_2",
    "score",
    "relation",
    "matches",
    "evidence",
    "flags",
)
_NEW = "A fragment that is in no catalogue"

Classmark = Annotated[
    list[str] | None,
    Argument(help="A classmark, typed loosely. With none, the best pairs of all."),
]
With = Annotated[
    list[str] | None, Option("--with", help="Another fragment of the same query. May be repeated.")
]
Distant = Annotated[bool, Option("--distant", help="Leave out the fragment's own folder.")]
Elsewhere = Annotated[bool, Option("--elsewhere", help="Look in other libraries only.")]
New = Annotated[bool, Option("--new", help="Leave out what a catalogue already links.")]
Relation = Annotated[str | None, Option(help="Only sheet, codex or related.")]
Genre = Annotated[str | None, Option(help="Only this genre, such as letter or bible.")]
Library = Annotated[str | None, Option(help="Only this library's, such as CUL or Bodleian.")]
Describe = Annotated[str | None, Option(help="Its description.", rich_help_panel=_NEW)]
Height = Annotated[float | None, Option(help="Its height in cm.", rich_help_panel=_NEW)]
Width = Annotated[float | None, Option(help="One leaf's width in cm.", rich_help_panel=_NEW)]
Lines = Annotated[int | None, Option(help="The lines on its fuller side.", rich_help_panel=_NEW)]
Transcription = Annotated[Path | None, Option(help="A file of its text.", rich_help_panel=_NEW)]
Photograph = Annotated[Path | None, Option(help="A picture of it.", rich_help_panel=_NEW)]
Top = Annotated[int | None, Option(help="How many candidates to show or keep.", show_default="20")]
Evaluate = Annotated[
    bool, Option("--evaluate", help="Measure how often known joins are found when hidden.")
]
Sources = Annotated[
    list[str] | None,
    Option("--source", help="With --evaluate, use this source's data alone. May be repeated."),
]


def find(
    classmark: Classmark = None,
    with_: With = None,
    distant: Distant = False,
    elsewhere: Elsewhere = False,
    new: New = False,
    relation: Relation = None,
    genre: Genre = None,
    library: Library = None,
    describe: Describe = None,
    height: Height = None,
    width: Width = None,
    lines: Lines = None,
    transcription: Transcription = None,
    photograph: Photograph = None,
    top: Top = None,
    evaluate: Evaluate = False,
    source: Sources = None,
    cluster: Cluster = None,
    seed: Seed = None,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Suggest joins for some fragments, for a new one, or for all into `candidates`."""
    from genizah_mart import api

    typed = " ".join(classmark) if classmark else None
    newcomer = describe, height, width, lines, transcription, photograph
    if evaluate and any(part is not None for part in (typed, with_, *newcomer)):
        raise GenizahError("--evaluate covers every known join, so give it no classmark.")
    if source and not evaluate:
        raise GenizahError("--source says what --evaluate may read. Add that, or drop --source.")
    if evaluate:
        measured = api.Mart(mart).evaluate(source or (), cluster=cluster, seed=seed)
        _print_measures(measured, output)
        return
    found = api.Mart(mart).find(
        typed, with_=with_ or (), distant=distant, elsewhere=elsewhere, new=new,
        relation=relation, genre=genre, library=library,
        describe=describe, height=height, width=width, lines=lines, transcription=transcription,
        photograph=photograph, top=top, cluster=cluster, seed=seed,
    )  # fmt: skip
    print_candidates(found, output)


def _print_measures(measured: "pl.DataFrame", output: OutputFormat) -> None:
    """On the screen, manuscripts have a table of their own, since their measures are others."""
    if output != "table":
        print_frame(measured, output)
        return
    is_cluster = measured["whole"].is_not_null()
    for title, rows in ("", ~is_cluster), ("Hidden groups put together again", is_cluster):
        filled = [column.name for column in measured.filter(rows) if column.count()]
        print_frame(measured.filter(rows).select(filled), output, title)


def print_candidates(found: "pl.DataFrame", output: OutputFormat) -> None:
    import polars as pl

    # As a float, a small score would be printed as 7.4e-05.
    found = found.cast({"score": pl.Decimal(7, 6)})
    if output == "table":
        shown = [name for name in _ON_SCREEN if name in found]
        if (
            "matches" in found
            and found["matches"].drop_nulls().n_unique() < 2
            and not found["is_known"].any()
        ):
            shown.remove("matches")
        found = found.select(shown)
    print_rows(found.columns, found.iter_rows(), output)
