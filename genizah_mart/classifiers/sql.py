"""The pieces of DuckDB SQL from which models are written."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from genizah_mart.classifiers.base import TIE_DECIMALS
from genizah_mart.learning.columns import spell
from genizah_mart.learning.encoding import Schema


def sql_name(name: str) -> str:
    """A quoted identifier."""
    return '"' + name.replace('"', '""') + '"'


def sql_literal(value: Any) -> str:
    """A label, level or share as a constant."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool | int):
        return str(value).lower()
    if isinstance(value, float):
        # Without an exponent the digits are read as a DECIMAL, which may convert to another float.
        return repr(value) if "e" in repr(value) else f"{value!r}e0"
    return "'" + spell(value).replace("'", "''") + "'"


def sql_threshold(value: float) -> str:
    """A short decimal converts exactly, and to the column's own precision, as in `predict`."""
    return repr(value) if re.fullmatch(r"-?[\d.]{1,8}", repr(value)) else sql_literal(value)


def sql_missing(schema: Schema, feature: int) -> str:
    """True for the rows whose value is missing, or is a level that training never saw."""
    name, levels = sql_name(schema.names[feature]), schema.levels[feature]
    if levels is None:
        return f"(isnan({name}) is not false)"
    return f"({name} in ({', '.join(map(sql_literal, levels))}) is not true)"


def sql_likeliest(scores: str, classes: Iterable[Any]) -> str:
    """The first of the classes with the highest of a list of scores, which is computed once."""
    rounded = f"list_transform({scores}, lambda p: round(p, {TIE_DECIMALS}))"
    first = f"list_transform([{rounded}], lambda p: list_position(p, list_max(p)))[1]"
    return f"[{', '.join(map(sql_literal, classes))}][{first}]"


def check_sql_names(schema: Schema, tested: Iterable[str]) -> None:
    """Refuse to write SQL that would read other columns than the model's."""
    if problem := _naming_problem(schema, tested):
        raise ValueError(problem)


def unless_misnamed(sql: str, schema: Schema, conditions: Iterable[Any]) -> str:
    """`sql`, or else SQL that raises that refusal when it is run."""
    problem = _naming_problem(schema, (condition.feature for condition in conditions))
    return f"error({sql_literal(problem)})" if problem else sql


def _naming_problem(schema: Schema, tested: Iterable[str]) -> str:
    remedy = "Rename the columns, and fit again."
    for name in sorted(tested):
        if schema.is_misnamed or not name:
            return f"SQL needs columns whose names are text, and not empty. {remedy}"
        if alike := schema.lookalikes.get(name):
            return f"SQL cannot tell column {name!r} from {alike!r}, as it ignores case. {remedy}"
    return ""
