"""Delimited text: its encoding, and its lines as records."""

import codecs
import csv
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import charset_normalizer
import polars as pl

from genizah_mart.errors import GenizahError
from genizah_mart.support.progress import log

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas"}

_UNICODE = ["ascii", "utf_8", "utf_16"]
_UNLESS_NAMED = ["utf_16_le", "utf_16_be", "cp1252", "cp1255", "cp1256"]
_BATCH_ROWS = 5_000

# A cell may hold a whole transcription. The limit on a file's size bounds it.
csv.field_size_limit(2**31 - 1)


def decode(path: Path, data: bytes, encoding: str | None, verbatim: bool = False) -> str:
    """The text, with LF for line ends. `encoding` is its code page, should it not be Unicode.

    With `verbatim`, a CR in a file whose lines end in LF belongs to a cell, and stays.
    """
    # A table of codes looks like noise to the library, hence no threshold, and UTF-8 first.
    allowed = _UNICODE + ([codecs.lookup(encoding).name] if encoding else _UNLESS_NAMED)
    matches = charset_normalizer.from_bytes(data, cp_isolation=allowed, threshold=math.inf)
    if not matches:
        kind = f"Unicode or {encoding} text" if encoding else "text"
        raise GenizahError(f"{path} is not {kind}, xlsx or Parquet. Save it as UTF-8 text.")
    match = max(matches, key=lambda m: m.encoding in ("ascii", "utf_8") and b"\0" not in data)
    if not match.encoding.startswith(("ascii", "utf")):
        if encoding:
            log.info("%s is not Unicode, and is read as %s.", path, encoding)
        else:
            log.warning(
                f"{path} is not Unicode, and is read as {match.encoding}, which is a guess. Save "
                "it as UTF-8, or name its code page in genizah.toml: encoding = 'cp1255' for "
                "Hebrew, 'cp1256' for Arabic, 'cp1252' for Western."
            )
    text = str(match)
    if "\r" not in text or (verbatim and re.match(r"[^\r]*\n", text)):
        return text
    return text.replace("\r\n", "\n").replace("\r", "\n")


def first_records(lines: list[str], separator: str) -> list[tuple[int, list[str]]]:
    """(line, fields) of a file's first lines. The separator may be wrong, so nothing is refused."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    records, start = [], 1
    for fields in reader:
        records.append((start, fields))
        start = reader.line_num + 1
    return records


def all_records(path: Path, lines: pl.Series, separator: str) -> pl.LazyFrame:
    """Every record, as its first `line`, its `fields` and its `content`."""
    if not lines.str.contains('"', literal=True).any():
        # Without quotes a line is a record, and polars is several times as fast as `csv`.
        return pl.LazyFrame({"content": lines}).with_columns(
            line=pl.int_range(1, pl.len() + 1), fields=pl.col("content").str.split(separator)
        )
    records = _quoted_records(path, (lines + "\n").to_list(), separator)
    batches = iter(lambda: list(islice(records, _BATCH_ROWS)), [])
    return pl.concat(_frame(batch) for batch in batches).lazy()


def _frame(records: list[tuple[int, list[str], str]]) -> pl.DataFrame:
    import pyarrow as pa

    lines, fields, contents = zip(*records, strict=True)
    # Arrow converts nested lists many times as fast as polars does, but is slow to import.
    nested = pl.Series(pa.array(fields, pa.list_(pa.large_string())))
    return pl.DataFrame({"line": lines, "fields": nested, "content": contents})


def _quoted_records(
    path: Path, lines: list[str], separator: str
) -> Iterator[tuple[int, list[str], str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while (start := reader.line_num) < len(lines):
        try:
            fields = next(reader)
        except csv.Error as error:
            # Text after a closing quote, as in `"Moses" to his son`, is harmless within one line.
            fields = next(csv.reader([lines[start]], reader.dialect, strict=False))
            if fields[-1].endswith("\n"):
                raise GenizahError(
                    f"{path}, line {start + 1}: a quote opens a field, and none ends that field. "
                    f"Close or remove it. The line starts: {lines[start][:80].strip()}"
                ) from error
        yield start + 1, fields, "".join(lines[start : reader.line_num])[:-1]
