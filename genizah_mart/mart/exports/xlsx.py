"""Write a frame as a workbook in which Excel shows every value as it is."""

import io
import math
import tempfile
import traceback
from datetime import date
from decimal import Decimal
from typing import Any, BinaryIO

import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.support.files import scratch_folder
from genizah_mart.support.progress import track

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS, _EXACT_DIGITS = 1_048_575, 16_384, 32_767, 15
# Excel has no dates before 1900, and takes that for a leap year, which other programs do not.
_FIRST_DAY = date(1900, 3, 1).toordinal()
_OPTIONS = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}


def write_xlsx(frame: pl.DataFrame, file: BinaryIO) -> None:
    """Write one sheet. Its rows pass through the folder for temporary files."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    overlong = any((c.str.len_chars() > _CELL_CHARACTERS).any() for c in frame.select(pl.col(str)))
    if frame.height > _SHEET_ROWS or frame.width > _SHEET_COLUMNS or overlong:
        raise GenizahError(
            f"A sheet holds {_SHEET_ROWS:,} rows, {_SHEET_COLUMNS:,} columns and "
            f"{_CELL_CHARACTERS:,} characters in a cell, and this does not fit. Export a part of "
            "it, or use CSV or Parquet."
        )
    # Zipped in memory: after a failure, XlsxWriter leaves its archive open to fail again at exit.
    packed = io.BytesIO()
    try:
        with scratch_folder() as scratch:
            book = xlsxwriter.Workbook(packed, _OPTIONS | {"tmpdir": scratch})
            _fill(book, frame)
            book.close()
    except (OSError, FileCreateError) as error:
        cause = error.args[0] if isinstance(error, FileCreateError) else error
        traceback.clear_frames(cause.__traceback__)  # Closes that archive while `packed` is open.
        raise GenizahError(
            f"Could not make the workbook: {cause.strerror}. Make room in {tempfile.gettempdir()}, "
            "or name another folder for temporary files in TMPDIR."
        ) from error
    file.write(packed.getbuffer())


def _fill(book: Any, frame: pl.DataFrame) -> None:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    bold = book.add_format({"bold": True})
    for place, name in enumerate(frame.columns):
        sheet.set_column(place, place, min(max(len(name) + 2, 18), 40))
        sheet.write_string(0, place, name, bold)
    for number, row in enumerate(track(frame.iter_rows(), "Writing rows", len(frame)), 1):
        for place, value in enumerate(row):
            if type(value) is float and math.isfinite(value):
                sheet.write_number(number, place, value)
            elif _is_text(value):
                sheet.write_string(number, place, str(value))
            elif value is not None:
                sheet.write(number, place, value)


def _is_text(value: object) -> bool:
    """Text is never a formula or a link, and a number or date that Excel would spoil is text."""
    if isinstance(value, date):
        # Nor has Excel any time zones.
        return value.toordinal() < _FIRST_DAY or getattr(value, "tzinfo", None) is not None
    if isinstance(value, int | Decimal):
        return abs(value) >= 10**_EXACT_DIGITS
    return isinstance(value, str | float)
