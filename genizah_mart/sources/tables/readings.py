"""Turn a file into numbered records of text fields, whatever it was saved as."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.sources.tables.delimited import SEPARATORS, all_records, decode, first_records

MOST_BYTES = 2**30
MOST_ROWS = 10_000_000
MOST_COLUMNS = 2_000
SAMPLE_ROWS = 500


class Reading(NamedTuple):
    """One way to see a file as a table: a separator for text, or a sheet of a workbook."""

    name: str
    # The first records that are not blank, as (line, fields).
    sample: list[tuple[int, list[str]]]
    # All records, as `line`, `fields` and `content`.
    records: Callable[[], pl.LazyFrame]
    # Given a column's place, the lines on which the file stores it as a number and not as text.
    number_lines: Callable[[int], list[int]] = lambda place: []


def readings(path: Path, encoding: str | None, verbatim: bool = False) -> list[Reading]:
    """The ways to read `path`. Its content tells its format; its name is not consulted."""
    data = _content(path)
    if data.startswith(b"PAR1"):
        return [_parquet(path, data)]
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return list(_sheets(path, data))
    return list(_delimited(path, decode(path, data, encoding, verbatim)))


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            _check_size(path, path.stat().st_size, MOST_BYTES, "bytes")
            if not file.peek(2).startswith(b"\x1f\x8b"):
                return file.read()
            data = gzip.GzipFile(fileobj=file).read(MOST_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise GenizahError(f"{path} is cut off or damaged ({error}). Copy it again.") from error
    except OSError as error:
        raise GenizahError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    _check_size(path, len(data), MOST_BYTES, "bytes")
    return data


def _check_size(path: Path, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise GenizahError(
            f"{path} holds more than {limit:,} {unit}, the limit for one table. "
            "Check that it is the right file, and leave out what is not needed."
        )


def _sample(records: Iterable[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    trimmed = ((line, [(field or "").strip() for field in fields]) for line, fields in records)
    return [(line, fields) for line, fields in trimmed if any(fields)]


def _delimited(path: Path, text: str) -> Iterator[Reading]:
    _check_size(path, text.count("\n"), MOST_ROWS, "lines")
    if "\r" in text:  # polars would take it for part of a line's end.
        lines = pl.Series(text.split("\n"))
    else:
        lines = pl.read_lines(text.encode() or b"\n").to_series()
    first = lines.head(SAMPLE_ROWS)
    for mark, name in SEPARATORS.items():
        widths = first.str.count_matches(mark, literal=True) + 1
        _check_size(path, widths.sort()[len(widths) // 2], MOST_COLUMNS, "columns")
        sample = _sample(first_records(first.to_list(), mark))
        yield Reading(name, sample, partial(all_records, path, lines, mark))


def _grid(
    name: str, cells: pl.DataFrame, first_line: int, number_lines: Callable[[int], list[int]]
) -> Reading:
    fields = pl.exclude("line")
    filled = cells.with_row_index("line", first_line).filter(
        pl.any_horizontal(fields.is_not_null())
    )
    records = filled.lazy().select(
        pl.col("line").cast(pl.Int64),
        fields=pl.concat_list(fields),
        content=pl.concat_str(fields.fill_null(""), separator="\t"),
    )
    first = records.head(SAMPLE_ROWS).select("line", "fields").collect()
    return Reading(name, _sample(first.rows()), lambda: records, number_lines)


def _sheets(path: Path, data: bytes) -> Iterator[Reading]:
    from genizah_mart.sources.tables.workbooks import number_rows, sheets

    for name, cells in sheets(path, data, MOST_BYTES):
        _check_size(path, cells.width, MOST_COLUMNS, "columns")
        yield _grid(f"sheet {name!r}", cells, 1, partial(number_rows, data, name))


def _parquet(path: Path, data: bytes) -> Reading:
    """The column names come as line 0, so that a row's line is its number."""
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        schema = scan.collect_schema()
        _check_size(path, len(schema), MOST_COLUMNS, "columns")
        _check_size(path, scan.select(pl.len()).collect().item(), MOST_ROWS, "rows")
        cells = scan.select(
            _as_text(pl.nth(index), kind).alias(str(index))
            for index, kind in enumerate(schema.dtypes())
        ).collect()
    except pl.exceptions.PolarsError as error:
        raise GenizahError(f"{path} is cut off or damaged ({error}). Copy it again.") from error
    names = pl.DataFrame([schema.names()], schema=cells.schema, orient="row")

    def number_lines(place: int) -> list[int]:
        return list(range(1, len(cells) + 1)) if schema.dtypes()[place].is_float() else []

    return _grid("Parquet", pl.concat([names, cells]), 0, number_lines)


def _as_text(column: pl.Expr, kind: pl.DataType) -> pl.Expr:
    if isinstance(kind, pl.List) and not kind.inner.is_nested():
        return column.cast(pl.List(pl.String)).list.join("; ")
    if kind.is_nested():
        return pl.when(column.is_not_null()).then(pl.struct(column).struct.json_encode())
    text = column.cast(pl.String)
    # pandas stores a column of whole ids as floats once one of them is missing.
    return text.str.strip_suffix(".0") if kind.is_float() else text
