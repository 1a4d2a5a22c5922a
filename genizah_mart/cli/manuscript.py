"""The `manuscript` command."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby, pairwise
from operator import itemgetter
from string import digits
from textwrap import shorten
from typing import Annotated, Any

from typer import Argument, Option

import genizah_mart
from genizah_mart.cli.find import print_candidates
from genizah_mart.cli.options import Format, Mart
from genizah_mart.cli.output import print_rows

Row = dict[str, Any]

_COLUMNS = ("place", "classmark", "passage", "weight", "about")
# Over the rows that have no place in a work, by their kind and by whether any others have.
_HEADINGS = {
    ("leaf", True): "Place unknown",
    ("candidate", True): "Other candidates",
    ("candidate", False): "Candidates",
}
_WIDTH = 70
# So many fragments in a row with one passage, as a part's folios often are, take one line.
_RUN = 4


def manuscript(
    classmark: Annotated[list[str], Argument(help="A classmark, typed loosely.")],
    top: Annotated[int, Option(min=0, help="How many candidates to show for each gap.")] = 3,
    mart: Mart = None,
    output: Format = "table",
) -> None:
    """Lay out a fragment's book: its known leaves in order, its gaps, and candidates for each."""
    rows = genizah_mart.open(mart).manuscript(" ".join(classmark), top=top)
    if output != "table":
        print_candidates(rows, output)
        return
    n_known, name = rows["place"].drop_nulls().n_unique(), rows["manuscript_id"][0]
    title = f"{n_known} known fragments" if n_known > 1 else "No known partner"
    title += f", in manuscript {name}" * bool(name)
    print_rows(_COLUMNS, _lines(rows.to_dicts()), output, title)


def _lines(rows: list[Row]) -> Iterator[tuple[object, ...]]:
    has_work = rows[0]["is_placed"]
    for (kind, _, is_placed), group in groupby(rows, itemgetter("kind", "gap", "is_placed")):
        if not is_placed and (heading := _HEADINGS.get((kind, has_work))):
            yield None, heading, None, None, None
        if kind == "leaf":
            for _, alike in groupby(group, _looks):
                yield from _leaves(list(alike))
        elif kind == "gap":
            row = next(group)
            yield "gap", _lost(row["n_leaves"]), row["passage"], None, None
        else:
            for row in group:
                weight = None if row["weight"] is None else Decimal(f"{row['weight']:.1f}")
                yield None, f"  ? {row['classmark']}", row["passage"], weight, _about(row)


def _looks(row: Row) -> tuple[object, ...]:
    """The same for the folios of one volume of which the table would say the same."""
    return row["classmark"].rstrip(digits), row["passage"], _about(row), row["is_queried"]


def _leaves(alike: list[Row]) -> Iterator[tuple[object, ...]]:
    first, last = alike[0], alike[-1]
    numbers = [row["classmark"].removeprefix(first["classmark"].rstrip(digits)) for row in alike]
    if len(alike) >= _RUN and all(a and b == str(int(a) + 1) for a, b in pairwise(numbers)):
        name = f"{first['classmark']}–{numbers[-1]}"
        yield f"{first['place']}–{last['place']}", name, first["passage"], None, _about(first)
        return
    for row in alike:
        place = f"{row['place']}{' *' * row['is_queried']}"
        yield place, row["classmark"], row["passage"], None, _about(row)


def _lost(n_leaves: int | None) -> str:
    if n_leaves is None:
        return "length unknown"
    return {0: "less than a leaf", 1: "about 1 leaf"}.get(n_leaves, f"about {n_leaves:,} leaves")


def _about(row: Row) -> str:
    said = "proposed" * row["is_proposed"], row["flags"], row["description"]
    return shorten("; ".join(filter(None, said)), _WIDTH, placeholder=" …")
