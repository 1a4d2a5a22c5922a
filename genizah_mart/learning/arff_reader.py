"""Read ARFF, the format of WEKA and OpenML, through liac-arff."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import arff
import polars as pl
from charset_normalizer import from_bytes

_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute[ \t]+(?:(['"])(?P<quoted>(?:\\.|(?!\1).)*)\1|(?P<bare>[^\s{]+))"""
    r"[ \t]*(?P<kind>\{.*\}|\w+).*",
    re.IGNORECASE | re.MULTILINE,
)
# liac-arff knows no dates, and would cut the fraction from an integer, which WEKA keeps.
_READ_AS = {"date": "string", "integer": "numeric"}
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def read_arff(path: str | PathLike[str]) -> pl.DataFrame:
    """A dense or sparse ARFF file as a frame, with null for `?`.

    Nominal attributes become Enums, in their declared order. Strings and dates become text.
    """
    text = from_bytes(Path(path).read_bytes()).best()
    if text is None:
        raise ValueError(f"{path} is not text. Unpack it, or save it as UTF-8.")
    names: dict[str, int] = {}

    def simplify(found: re.Match[str]) -> str:
        """A declaration without the escapes in its name or a comment, which liac-arff misreads."""
        quoted = re.sub(r"\\(.)", lambda m: _CONTROLS.get(m[1], m[1]), found["quoted"] or "")
        number = names.setdefault(found["bare"] or quoted, len(names))
        kind = _READ_AS.get(found["kind"].lower(), found["kind"])
        return f"@attribute a{number} {kind}"

    try:
        table = arff.loads(_ATTRIBUTE.sub(simplify, re.sub(r"\r\n?", "\n", str(text))))
    except arff.ArffException as error:
        raise ValueError(f"{path} is not valid ARFF. {error} Mend that line.") from error
    schema = dict(zip(names, (_type(kind) for _, kind in table["attributes"]), strict=True))
    return pl.DataFrame(table["data"], schema=schema, orient="row")


def _type(kind: Any) -> pl.DataType:
    if isinstance(kind, list):
        return pl.Enum(kind)
    return pl.String() if kind == "STRING" else pl.Float64()
