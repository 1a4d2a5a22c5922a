"""Write a frame in ARFF, the format that WEKA reads."""

from pathlib import Path

import polars as pl

_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def write_arff(frame: pl.DataFrame, path: Path, relation: str = "data") -> None:
    """Write `frame` as UTF-8, with null and NaN as missing.

    Text, boolean and categorical columns are nominal, so that WEKA's learners accept them. An
    Enum keeps its declared order; other levels are sorted.
    """
    columns = [_attribute(column) for column in frame]
    header = [f"@relation {_quote(relation)}"]
    header += [f"@attribute {_quote(cells.name)} {kind}" for kind, cells in columns]
    with path.open("wb") as file:
        file.write("\n".join([*header, "@data", ""]).encode())
        pl.DataFrame([cells for _, cells in columns]).write_csv(
            file, include_header=False, null_value="?", quote_style="never"
        )


def _attribute(column: pl.Series) -> tuple[str, pl.Series]:
    """A column's ARFF type, and its cells as they are to be written."""
    if column.dtype.is_float():
        column = column.fill_nan(None)
        if column.is_infinite().any():  # Java reads only its own spelling.
            column = column.cast(pl.String).str.replace("inf", "Infinity")
        return "numeric", column
    if column.dtype.is_numeric():
        return "numeric", column
    if column.dtype in (pl.Date, pl.Datetime):
        return "date \"yyyy-MM-dd'T'HH:mm:ss\"", column.cast(pl.Datetime).dt.strftime("%FT%T")
    if column.dtype == pl.Boolean:
        return "{false,true}", column
    if column.dtype.is_nested():
        column = pl.Series(column.name, [x if x is None else str(x) for x in column.to_list()])
    text = column.cast(pl.String)
    dtype = column.dtype
    levels = dtype.categories if isinstance(dtype, pl.Enum) else text.drop_nulls().unique().sort()
    if levels.is_empty():
        return "numeric", text
    quoted = [_quote(level) for level in levels]
    return "{" + ",".join(quoted) + "}", text.replace_strict(levels, quoted, default=None)


def _quote(text: str) -> str:
    return "'" + text.translate(str.maketrans(_ESCAPES)) + "'"
