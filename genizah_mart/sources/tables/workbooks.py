"""The cells of a workbook's sheets, as text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import fastexcel
import polars as pl
from python_calamine import CalamineError, CalamineWorkbook

from genizah_mart.errors import GenizahError

# A sheet is read as one rectangle, so a stray value far from the table would fill the memory.
MOST_CELLS = 50_000_000

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')


def sheets(path: Path, data: bytes, most_bytes: int) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each sheet that has values, from its first row on."""
    try:
        may_merge = True
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            _check_extent(path, archive, most_bytes)
            may_merge = any(b"mergeCell" in archive.read(name) for name in _sheet_files(archive))
        workbook = fastexcel.read_excel(data)
        for name in workbook.sheet_names:
            cells = _cells(workbook, name)
            if cells.width:
                yield name, _fill_merged(cells, data, name) if may_merge else cells
    except (fastexcel.FastExcelError, CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise GenizahError(
            f"{path} is not a workbook that can be read. If it is a zip archive, unpack it; "
            "otherwise save it again as xlsx, without a password."
        ) from error


def number_rows(data: bytes, name: str, column: int) -> list[int]:
    """The rows, from 1, in which a sheet's column holds a number and not text."""
    # Numbers convert to booleans, and text never does.
    sheet = fastexcel.read_excel(data).load_sheet(
        name, header_row=None, skip_rows=0, dtypes="boolean"
    )
    return (sheet.to_polars().to_series(column).is_not_null().arg_true() + 1).to_list()


def _fill_merged(cells: pl.DataFrame, data: bytes, name: str) -> pl.DataFrame:
    """Give a merged cell's value to each of its rows. fastexcel does not report merges."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    first_column = sheet.start[1] if sheet.start else 0
    origins: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if 0 <= (column := left - first_column) < cells.width:
            if column not in origins:
                origins[column] = list(range(cells.height))
            for row in range(top, min(bottom + 1, cells.height)):
                origins[column][row] = top
    return cells.with_columns(cells.to_series(at).gather(rows) for at, rows in origins.items())


def _sheet_files(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]


def _check_extent(path: Path, archive: zipfile.ZipFile, most_bytes: int) -> None:
    if sum(member.file_size for member in archive.infolist()) > most_bytes:
        raise GenizahError(
            f"{path} holds more than {most_bytes:,} bytes, the limit for one table. Save the "
            "sheet that you need as CSV."
        )
    for name in _sheet_files(archive):
        with archive.open(name) as sheet:
            stated = _DIMENSION.findall(sheet.read(4096))
        # The stated extent also counts cells that are only formatted.
        is_small = stated and _area(stated) <= MOST_CELLS
        if not is_small and _area(filled := _FILLED_CELL.findall(archive.read(name))) > MOST_CELLS:
            raise GenizahError(
                f"{path} has a sheet that spans more than {MOST_CELLS:,} cells, the limit; its "
                f"last value is in {b''.join(filled[-1]).decode()}. Delete any stray values far "
                "from the table, or save it as CSV."
            )


def _area(cells: list[tuple[bytes, bytes]]) -> int:
    """The size of the rectangle from A1 that holds these (column letters, row) cells."""
    letters = max((column for column, _ in cells), key=lambda c: (len(c), c), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in cells), default=0)


def _cells(workbook: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    if not sheet.width:
        return pl.DataFrame()
    batch, faults = sheet.to_arrow_with_errors()
    columns = pl.DataFrame(batch).get_columns()
    # fastexcel rounds a number to nine decimals when it makes text of it.
    rounded = [column.str.contains(r"\.\d{9}$") for column in columns]
    if any(mask.any() for mask in rounded):
        exact = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
        columns = [
            numbers.cast(pl.String).zip_with(mask & numbers.is_not_null(), text).alias(text.name)
            for text, numbers, mask in zip(columns, exact, rounded, strict=True)
        ]
    # It also leaves a cell such as #DIV/0! empty, which would pass for a missing value.
    broken: dict[int, list[int]] = {}
    for fault in faults.errors if faults else ():
        row, column = fault.offset_position
        broken.setdefault(column, []).append(row)
    for column, rows in broken.items():
        columns[column] = columns[column].scatter(rows, "#ERROR")
    return pl.DataFrame(columns)
