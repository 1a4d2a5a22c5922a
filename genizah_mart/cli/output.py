"""Print rows as a table, CSV or JSON."""

import csv
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Any

import msgspec

from genizah_mart.cli.options import OutputFormat
from genizah_mart.mart.exports.spreadsheet import as_text_cell

if TYPE_CHECKING:
    import polars as pl

TABLE_ROWS = 500
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

Rows = Iterable[Sequence[Any]]


def printable(text: str) -> str:
    """`text` with the characters that would steer a terminal spelt out."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def print_frame(frame: "pl.DataFrame", output: OutputFormat, title: str = "") -> None:
    print_rows(frame.columns, frame.iter_rows(), output, title)


def print_sections(sections: Mapping[str, "pl.DataFrame"], output: OutputFormat) -> None:
    """Print several frames as one JSON object, or as CSV with a row for each value."""
    if output == "json":
        print(msgspec.json.encode({n: rows.to_dicts() for n, rows in sections.items()}).decode())
    else:
        cells = (
            (name, number, field, value)
            for name, rows in sections.items()
            for number, row in enumerate(rows.to_dicts(), 1)
            for field, value in row.items()
            if value is not None
        )
        print_rows(["section", "row", "field", "value"], cells, output)


def print_rows(columns: Sequence[str], rows: Rows, output: OutputFormat, title: str = "") -> None:
    """Print rows. Only a table shows the title, and only a table is cut short."""
    if output == "table":
        _print_table(columns, rows, title)
    elif output == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(as_text_cell, columns))
        writer.writerows(map(as_text_cell, row) for row in rows)
    else:
        _print_json(columns, rows)


def _print_json(columns: Sequence[str], rows: Rows) -> None:
    keys: list[str] = []
    for name in columns:
        while name in keys:
            name += "_"
        keys.append(name)
    encoder = msgspec.json.Encoder(enc_hook=str, decimal_format="number")
    sys.stdout.write("[")
    for number, row in enumerate(rows):
        record = encoder.encode(dict(zip(keys, row, strict=True))).decode()
        sys.stdout.write(f",\n{record}" if number else record)
    sys.stdout.write("]\n")


def _print_table(columns: Sequence[str], rows: Rows, title: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    shown = list(islice(rows, TABLE_ROWS + 1))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(columns):
        is_number = any(type(row[index]) in (int, float, Decimal) for row in shown)
        table.add_column(
            Text(printable(name)), justify="right" if is_number else "left", overflow="fold"
        )
    for row in shown[:TABLE_ROWS]:
        table.add_row(*(Text(_cell(value)) for value in row))
    # Squeezed into a terminal, many columns become unreadable; long lines can be scrolled.
    terminal = Console()
    fits = terminal.is_terminal and len(columns) * 10 <= terminal.width
    console = terminal if fits else Console(width=max(160, 40 * len(columns)))
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)
    if len(shown) > TABLE_ROWS:
        print(f"The first {TABLE_ROWS} rows. --format csv prints them all.", file=sys.stderr)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bytes):
        return f"({len(value):,} bytes)"
    return (
        f"{value:.6g}" if isinstance(value, float) and abs(value) < 1e5 else printable(str(value))
    )
