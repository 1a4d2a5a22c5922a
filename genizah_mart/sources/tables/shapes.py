"""Find where a table lies in a file: its separator or sheet, its header and its columns."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from genizah_mart.errors import GenizahError
from genizah_mart.sources.tables.delimited import SEPARATORS
from genizah_mart.sources.tables.readings import Reading, readings

MOST_ROWS_ABOVE_HEADER = 50


class Shape(NamedTuple):
    """Where a table lies in a file."""

    reading: Reading
    names: Sequence[str]
    header_line: int
    width: int


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def find_headings(
    path: Path, choices: Mapping[str, Sequence[str]], encoding: str | None
) -> dict[str, str]:
    """The first of each column's headings that stands at the top of the file, or its own name."""
    cells = {
        _key(cell)
        for reading in readings(path, encoding)
        for _, row in reading.sample[: MOST_ROWS_ABOVE_HEADER + 1]
        for cell in row
    }
    return {
        column: next((name for name in names if _key(name) in cells), column)
        for column, names in choices.items()
    }


def find_shape(
    path: Path,
    required: list[str],
    layouts: Sequence[Sequence[str]],
    encoding: str | None,
    verbatim: bool = False,
) -> Shape:
    """Look for a header under each reading of the file, and failing that for a known layout."""
    options = [reading for reading in readings(path, encoding, verbatim) if reading.sample]
    if not options:
        raise GenizahError(f"{path} is empty. Export it again.")
    keys = {_key(name) for name in required}
    headers = [
        (len(keys & set(map(_key, fields))), reading, line, fields)
        for reading in options
        for line, fields in reading.sample[: MOST_ROWS_ABOVE_HEADER + 1]
    ]
    n_found, reading, line, fields = max(headers, key=lambda header: header[0])
    if n_found == len(keys):
        rivals = {other.name for found, other, _, _ in headers if found == n_found}
        if len(rivals) > 1 and reading.name not in SEPARATORS.values():
            raise GenizahError(
                f"{path} is ambiguous: {' and '.join(sorted(rivals))} each have the columns. "
                "Save the one that you mean as a file of its own."
            )
        return Shape(reading, fields, line, _width_under(reading, line, fields))
    if layouts and 2 * n_found < len(keys):
        return _headerless_shape(path, options, layouts)
    if not n_found:
        _, _, line, fields = max(headers, key=lambda header: (-header[2], len(header[3])))
    raise GenizahError(_missing_columns(path, line, fields, required))


def _missing_columns(path: Path, line: int, header: list[str], required: list[str]) -> str:
    spare = {_key(name): name for name in header}
    missing = [name for name in required if spare.pop(_key(name), None) is None]
    described = [
        f"{name} (is it {spare[close[0]]!r}?)"
        if (close := difflib.get_close_matches(_key(name), spare, n=1))
        else name
        for name in missing
    ]
    return (
        f"{path}, line {line}: the header has no column {', '.join(described)}. "
        f"It has {', '.join(header)[:400]}. Add or rename the column."
    )


def _width_under(reading: Reading, line: int, header: list[str]) -> int:
    """The header's width, unless the header or the rows alone end in separators."""
    rows = [fields for number, fields in reading.sample if number > line]
    usual = Counter(map(len, rows or [header])).most_common(1)[0][0]
    surplus = [header[usual:], *(row[len(header) :] for row in rows if len(row) == usual)]
    return len(header) if any(map(any, surplus)) else usual


def _headerless_shape(
    path: Path, options: list[Reading], layouts: Sequence[Sequence[str]]
) -> Shape:
    fits = []
    for reading in options:
        rows = [fields for line, fields in reading.sample if line > 0]
        for width, count in Counter(map(len, rows)).items():
            filled = [
                index for row in rows if len(row) == width for index in range(width) if row[index]
            ]
            possible = [names for names in layouts if max(filled) < len(names) <= width]
            if possible:
                fits.append((count, Shape(reading, min(possible, key=len), 0, width)))
    if not fits:
        line, fields = max((option.sample[0] for option in options), key=lambda row: len(row[1]))
        widths = " or ".join(str(len(names)) for names in layouts)
        raise GenizahError(
            f"{path}, line {line}: found no header, and {len(fields)} fields where a file without "
            f"one has {widths}: {' '.join(layouts[0])}. Check that it is the right file, and "
            "that tabs, commas or semicolons separate its fields."
        )
    most, shape = max(fits, key=lambda fit: fit[0])
    rivals = {other.reading.name for count, other in fits if count == most}
    # Classmarks hold commas, but never tabs.
    if len(rivals) > 1 and shape.reading.name != SEPARATORS["\t"]:
        raise GenizahError(
            f"{path} is ambiguous: {' and '.join(sorted(rivals))} fit its rows equally well. "
            f"Add a header: {' '.join(layouts[0])}."
        )
    return shape


def find_columns(
    path: Path, shape: Shape, wanted: dict[str, str], layouts: Sequence[Sequence[str]]
) -> dict[str, int | None]:
    """Each wanted column's place. Where a layout names a column twice, the second one wins."""
    keys = [_key(name) for name in shape.names]
    for name in wanted.values():
        if keys.count(_key(name)) > max([1, *(names.count(name) for names in layouts)]):
            raise GenizahError(
                f"{path}, line {shape.header_line}: the header is ambiguous, since it names "
                f"{name} more than once. Rename or remove the column that you do not mean."
            )
    places = {key: index for index, key in enumerate(keys)}
    return {name: places.get(_key(heading)) for name, heading in wanted.items()}
