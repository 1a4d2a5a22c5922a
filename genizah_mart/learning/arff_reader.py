"""Read ARFF, the format of WEKA and OpenML, through liac-arff."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import arff
import polars as pl
from charset_normalizer import from_bytes

_ATTRIBUTE = r"""(?im)^([ \t]*@attribute[ \t]+(?:'[^'\n]*'|"[^"\n]*"|[^\s{]+))[ \t]*"""
# Declarations that WEKA reads and liac-arff does not, with what to tell it instead.
_RESPELLINGS = {
    r"(?<=[ \t])date\b.*": r"\1 string",
    r"(?<=[ \t])(?:integer|real|numeric)\b.*": r"\1 numeric",  # It would cut an integer's fraction.
    r"(\{.*\})[ \t]*(?:%.*)?$": r"\1 \2",
}


def read_arff(path: str | PathLike[str]) -> pl.DataFrame:
    """A dense or sparse ARFF file as a frame, with null for `?`.

    Nominal attributes become Enums, in their declared order. Strings and dates become text.
    """
    text = from_bytes(Path(path).read_bytes()).best()
    if text is None:
        raise ValueError(f"{path} is not text. Unpack it, or save it as UTF-8.")
    content = re.sub(r"\r\n?", "\n", str(text))
    for declaration, respelt in _RESPELLINGS.items():
        content = re.sub(_ATTRIBUTE + declaration, respelt, content)
    try:
        table = arff.loads(content)
    except arff.ArffException as error:
        raise ValueError(f"{path} is not valid ARFF. {error} Mend that line.") from error
    schema = {name: _type(kind) for name, kind in table["attributes"]}
    return pl.DataFrame(table["data"], schema=schema, orient="row")


def _type(kind: Any) -> pl.DataType:
    if isinstance(kind, list):
        return pl.Enum(kind)
    return pl.String() if kind == "STRING" else pl.Float64()
