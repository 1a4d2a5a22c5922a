"""The one reader of tabular files: given the columns, it returns the rows and their problems."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from genizah_mart.errors import GenizahError, UnreadableError
from genizah_mart.sources.tables.cells import Prose, cleaned, damaged_ids, read_prose
from genizah_mart.sources.tables.delimited import SEPARATORS
from genizah_mart.sources.tables.numbers import plain_numbers
from genizah_mart.sources.tables.shapes import Shape, find_columns, find_shape


class Table(NamedTuple):
    """Each line is in one or both of these frames, unless it is blank, a title or the header."""

    # `line`, and the columns asked for. A cell that cannot be read is null.
    rows: pl.DataFrame
    # For `raw_unreadable_rows`: one row per line that is lost, or that has lost a cell.
    unreadable: pl.DataFrame


def read_table(
    path: Path,
    source: str,
    text: Sequence[str] = (),
    *,
    ids: Sequence[str] = (),
    numbers: Sequence[str] = (),
    prose: Mapping[str, Prose] | None = None,
    optional: Collection[str] = (),
    layouts: Sequence[Sequence[str]] = (),
    headings: Mapping[str, str] | None = None,
    encoding: str | None = None,
    verbatim: bool = False,
) -> Table:
    """Read the columns `ids`, `text` and `numbers` from delimited text, a workbook or Parquet.

    Text is kept as written, but for the form of its accents, blanks and line ends; `verbatim`
    keeps those too. Ids and numbers are cleaned, and checked for a spreadsheet's damage.
    `prose` gives a column of numbers a reader for its cells that are not plain numbers.

    Names match whatever their case, blanks and punctuation. Those in `optional` may be absent.
    A file without a header must follow one of `layouts`. `headings` gives the file's names for
    columns that are asked for under other names. `encoding` is the code page of a file that is
    not Unicode. `source` labels the problems.
    """
    wanted = {name: (headings or {}).get(name, name) for name in (*ids, *text, *numbers)}
    required = list(dict.fromkeys(wanted[name] for name in wanted if name not in optional))
    shape = find_shape(path, required, layouts, encoding, verbatim)
    places = find_columns(path, shape, wanted, layouts)
    records = _records(shape, places)
    rows = records.filter(pl.col("misfit").is_null()).select("line", *wanted)
    tidied = [] if verbatim else map(_tidy, text)
    rows = rows.with_columns(*(cleaned(rows[name]) for name in ids), *tidied)
    rows, bad_ids = _read_ids(rows, {name: wanted[name] for name in ids}, shape, places)
    rows, bad_numbers = _read_numbers(path, rows, {n: wanted[n] for n in numbers}, prose or {})

    lost = pl.concat([records.select("line", reason="misfit").drop_nulls(), *bad_ids])
    problems = pl.concat([lost, *bad_numbers])
    listed = partial(_by_line, records=records, source=source, file=path.name)
    _refuse_unreadable(path, listed(problems), lost["line"].unique(), len(records))
    return Table(rows, listed(pl.concat([problems, _swallowed(records, shape)])))


def _tidy(name: str) -> pl.Expr:
    return pl.col(name).str.normalize("NFC").str.replace_all("\xa0", " ", literal=True)


def _records(shape: Shape, places: dict[str, int | None]) -> pl.DataFrame:
    """The wanted fields of each record, and in `misfit` why it cannot be a row of the table."""
    line, fields = pl.col("line"), pl.col("fields")

    def field(index: int | None) -> pl.Expr:
        if index is None:
            return pl.lit(None, pl.String)
        return fields.list.get(index, null_on_oob=True).str.strip_chars().replace("", None)

    present = [index for index in places.values() if index is not None]
    is_header = pl.all_horizontal(field(at).eq_missing(shape.names[at]) for at in present[:2])
    n_filled = fields.list.eval(pl.element().str.strip_chars() != "").list.sum()
    records = shape.reading.records().filter(
        line != shape.header_line, pl.col("content").str.contains(r'[^\s,;"\x1a\p{Cf}]')
    )
    # Above the header, a line is a title unless it is about as full as a row.
    above = records.head(shape.header_line).filter(line < shape.header_line)
    strays = above.filter(n_filled > max(shape.width // 2, 2))
    misfit = (
        pl.when(line < shape.header_line)
        .then(pl.lit("stands above the header"))
        .when(fields.list.len() != shape.width)
        .then(_wrong_width(shape))
    )
    return (
        pl.concat([strays, records.filter(line > shape.header_line, ~is_header)])
        .select("line", "content", *(field(at).alias(n) for n, at in places.items()), misfit=misfit)
        .collect(engine="streaming")
    )


def _wrong_width(shape: Shape) -> pl.Expr:
    found = pl.col("fields").list.len()
    reason = pl.format(
        f"has {{}} fields instead of {shape.width}: look for a missing or unquoted separator", found
    )
    for mark, name in SEPARATORS.items():
        fits = pl.col("content").str.count_matches(mark, literal=True) + 1 >= shape.width
        if name != shape.reading.name:
            other = pl.lit(f"is separated by {name}, and the table by {shape.reading.name}")
            reason = pl.when(found < shape.width, fits).then(other).otherwise(reason)
    return reason


def _swallowed(records: pl.DataFrame, shape: Shape) -> pl.DataFrame:
    """Two ditto marks in a column are valid quoting, and make one row of those between them."""
    mark = next((mark for mark, name in SEPARATORS.items() if name == shape.reading.name), None)
    spans = records.filter(pl.col("content").str.contains("\n", literal=True), mark is not None)
    is_whole = pl.element().str.count_matches(mark or "\t", literal=True) + 1 == shape.width
    lines = pl.col("content").str.split("\n")
    reason = "quotes make one row of this and the next {} lines, though each looks like a row"
    return spans.filter(lines.list.eval(is_whole).list.all(), shape.width > 1).select(
        "line", reason=pl.format(reason, lines.list.len() - 1)
    )


def _read_ids(
    rows: pl.DataFrame, headings: dict[str, str], shape: Shape, places: dict[str, int | None]
) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    problems = []
    for name, heading in headings.items():
        if (place := places[name]) is not None:
            cells = rows.select("line", cell=name)
            damaged = damaged_ids(cells, partial(shape.reading.number_lines, place))
            if damaged.is_empty():
                continue
            is_sound = ~pl.col("line").is_in(damaged["line"].implode())
            rows = rows.with_columns(pl.when(is_sound).then(pl.col(name)).alias(name))
            problems.append(_reasons(damaged, heading))
    return rows, problems


def _read_numbers(
    path: Path, rows: pl.DataFrame, headings: dict[str, str], prose: Mapping[str, Prose]
) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    # Columns of whole numbers, as most of FGP's are, need none of the slower steps.
    whole = rows.select(pl.col(name).cast(pl.Int64, strict=False) for name in headings)
    columns = [each.cast(pl.Float64) for each in whole if each.count() == rows[each.name].count()]
    rest = {name: headings[name] for name in headings if whole[name].count() < rows[name].count()}
    rows = rows.with_columns(cleaned(rows[name]) for name in rest)
    problems = []
    for name, heading in rest.items():
        numbers = plain_numbers(path, rows, name, rest)
        others = (numbers.is_null() & rows[name].is_not_null()).arg_true()
        if len(others):
            read = read_prose(rows.select("line", cell=name)[others], prose.get(name))
            numbers = numbers.scatter(others, read.sort("line")["number"])
            problems.append(_reasons(read.drop_nulls("why"), heading))
        columns.append(numbers)
    return rows.with_columns(columns), problems


def _reasons(cells: pl.DataFrame, heading: str) -> pl.DataFrame:
    reason = pl.format("{} '{}' {}", pl.lit(heading), pl.col("cell").str.head(40), "why")
    return cells.select("line", reason=reason)


def _by_line(problems: pl.DataFrame, records: pl.DataFrame, source: str, file: str) -> pl.DataFrame:
    reasons = problems.group_by("line").agg(pl.col("reason").str.join("; "))
    found = reasons.join(records.select("line", "content"), on="line").sort("line")
    origin = pl.lit(source).alias("source"), pl.lit(file).alias("file")
    return found.select(*origin, "line", "reason", pl.col("content").str.head(200))


def _refuse_unreadable(path: Path, problems: pl.DataFrame, lost: pl.Series, total: int) -> None:
    """Refuse a file that loses a fifth of its rows, or has a problem in most."""
    if not total:
        raise GenizahError(f"{path} has a header and no rows. Export it again.")
    if len(lost) > 2 and 5 * len(lost) >= total:
        problems = problems.filter(pl.col("line").is_in(lost.implode()))
    elif 2 * len(problems) <= total:
        return
    first = "".join(
        f"\n  line {line}: {reason}: {content[:80]!r}"
        for line, reason, content in problems.select("line", "reason", "content").head(3).rows()
    )
    raise UnreadableError(
        f"{path}: {len(problems):,} of its {total:,} rows cannot be read. Check that it is the "
        f"right file, and how it was saved. The first are:{first}",
        problems.iter_rows(named=True),
    )
