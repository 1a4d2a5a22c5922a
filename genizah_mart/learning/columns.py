"""numpy, polars and pandas columns, read as numbers or as nominal codes."""

from collections import defaultdict
from datetime import date, time, timedelta
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from narwhals.dependencies import (
    get_pandas,
    get_polars,
    is_pandas_dataframe,
    is_pandas_series,
    is_polars_dataframe,
    is_polars_series,
)
from numpy.typing import NDArray


class Nominal(NamedTuple):
    """A text, boolean or categorical column."""

    codes: NDArray[np.integer]  # Each row's index into `levels`; -1 where it is missing.
    levels: tuple[Any, ...]  # In declared order, unused ones included; otherwise sorted.


def read_plain_numbers(X: Any, dtypes: list[Any]) -> tuple[NDArray[np.float64], dict[int, Any]]:
    """A fresh matrix with the columns that one call can read, and the others by position."""
    if is_polars_dataframe(X):
        if set(map(type, dtypes)) == {get_polars().Float64}:
            # Asked for a writable array, polars may ignore the order.
            return np.require(X.to_numpy(order="fortran"), requirements=["F", "W"]), {}
        return np.empty(X.shape, order="F"), dict(enumerate(X.get_columns()))
    unread = [j for j, dtype in enumerate(dtypes) if not _is_plain_number(dtype)]
    if not unread:
        return np.array(X, dtype=np.float64, order="F"), {}
    values = np.empty(X.shape, order="F")
    if not is_pandas_dataframe(X):
        return values, dict(enumerate(X.T))
    if len(unread) < len(dtypes):
        plain = np.delete(np.arange(len(dtypes)), unread)
        values[:, plain] = X.take(plain, axis=1).to_numpy()
        X = X.take(unread, axis=1)
    return values, {j: column for j, (_, column) in zip(unread, X.items(), strict=True)}


def _is_plain_number(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiu"


def read_column(column: Any, name: str, dtype: Any = None) -> Nominal | NDArray[np.float64]:
    """Read a series or a one-dimensional array. Numbers come back with NaN for missing.

    Pass its `dtype` if that is at hand: polars takes longer to give an Enum's than its values.
    """
    if is_polars_series(column):
        return _from_polars(column, name, column.dtype if dtype is None else dtype)
    if is_pandas_series(column):
        return _from_pandas(column, name)
    return _from_numpy(column, name)


def _from_polars(column: Any, name: str, dtype: Any) -> Nominal | NDArray[np.float64]:
    # Most of a series' methods run a whole query, which takes longer than reading 10,000 values.
    pl, kind = get_polars(), type(dtype)
    if kind in (pl.Enum, pl.Categorical, pl.String):
        array = column.to_arrow(compat_level=pl.CompatLevel.newest()).dictionary_encode()
        codes, levels = array.indices, array.dictionary.to_pylist()
        codes = codes.to_numpy(zero_copy_only=False)  # With nulls, these are floats with NaN.
        codes = np.fmax(codes, -1).astype(np.int32) if codes.dtype.kind == "f" else codes
        return Nominal(codes, tuple(levels)) if kind is pl.Enum else _sorted(codes, levels)
    if kind in (pl.Decimal, pl.Int128, pl.UInt128, pl.Null):
        return column.cast(pl.Float64).to_numpy()
    if dtype.is_numeric():
        return column.to_numpy().astype(np.float64, copy=False)
    if kind is pl.Boolean:
        return Nominal(column.cast(pl.Int8).fill_null(-1).to_numpy(), (False, True))
    if kind in (pl.Object, pl.Binary):
        return _from_objects(column.to_list(), name)
    raise _unsupported(name, dtype)


def _from_pandas(column: Any, name: str) -> Nominal | NDArray[np.float64]:
    pandas, dtype = get_pandas(), column.dtype
    if dtype.kind in "fiu":
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    if dtype.kind == "b":
        return Nominal(column.astype("Int8").to_numpy(dtype=np.int8, na_value=-1), (False, True))
    if isinstance(dtype, pandas.StringDtype):
        codes, distinct = column.array.factorize()
        return _sorted(codes, distinct.tolist())
    if isinstance(dtype, pandas.CategoricalDtype):
        levels = dtype.categories.tolist()
        if any(isinstance(level, bytes) for level in levels):
            return _from_objects(column.tolist(), name)
        return Nominal(column.array.codes, tuple(levels))
    if dtype.kind in "mM":
        raise _unsupported(name, dtype)
    return _from_numpy(column.to_numpy(), name)


def _sorted(codes: NDArray[np.integer], texts: list[Any]) -> Nominal:
    """From indices into texts, which may repeat. Index -1 and the text None are missing."""
    levels = tuple(sorted(set(texts) - {None}))
    code_of = {level: code for code, level in enumerate(levels)} | {None: -1}
    return Nominal(np.array([*map(code_of.get, texts), -1], np.int32).take(codes), levels)


def _from_numpy(column: NDArray[Any], name: str) -> Nominal | NDArray[np.float64]:
    if column.dtype.kind in "fiu":
        return column.astype(np.float64, copy=False)
    if column.dtype.kind == "b":
        return Nominal(column.astype(np.int8), (False, True))
    if column.dtype.kind in "OUTS":
        return _from_objects(column.tolist(), name)
    raise _unsupported(name, column.dtype)


def _from_objects(items: list[Any], name: str) -> Nominal | NDArray[np.float64]:
    """Python objects are nominal if any is text or all are booleans, and numbers otherwise."""
    pandas = get_pandas()
    absent = {type(None), type(getattr(pandas, "NA", None)), type(getattr(pandas, "NaT", None))}
    kinds = set(map(type, items))
    if any(issubclass(kind, str | bytes) for kind in kinds):
        seen: dict[Any, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, items), np.intp, len(items))
        # Only NaN differs from itself. scipy reads ARFF's mark for a missing value as b"?".
        texts = [None if type(x) in absent or x != x or x == b"?" else spell(x) for x in seen]
        return _sorted(codes, texts)
    for kind in kinds - absent:
        if issubclass(kind, date | time | timedelta | np.datetime64 | np.timedelta64):
            raise _unsupported(name, kind.__name__)
    if kinds & absent:
        items = [np.nan if type(item) in absent else item for item in items]
    try:
        numbers = np.fromiter(map(float, items), dtype=np.float64, count=len(items))
    except TypeError as error:
        raise TypeError(f"Column {name!r} holds neither numbers nor text: {error}") from error
    booleans = (bool, np.bool_)
    if kinds.intersection(booleans) and all(isinstance(x, booleans) or x != x for x in items):
        return Nominal(np.nan_to_num(numbers, nan=-1).astype(np.int8), (False, True))
    return numbers


def spell(item: Any) -> str:
    """A value as a level of a column of text. 2 and 2.0 are one level."""
    if isinstance(item, bytes):
        return item.decode(errors="surrogateescape")
    return str(item).removesuffix(".0") if isinstance(item, float | np.floating) else str(item)


def conform(
    column: Nominal | NDArray[np.float64], name: str, levels: tuple[Any, ...] | None
) -> NDArray[np.float64] | float:
    """A column in the coding of `levels`, or as numbers if that is None. Unseen levels are NaN.

    It keeps the kind that it had in training, where 2 may have been the text "2", or the reverse.
    """
    if isinstance(column, np.ndarray):
        if levels is None:
            return column
        distinct, codes = np.unique(column, return_inverse=True)
        column = Nominal(np.where(np.isnan(column), -1, codes), tuple(distinct.tolist()))
    if column.codes.max() < 0 or levels == ():
        return np.nan
    given = list(column.levels)
    was_text = levels is not None and any(isinstance(level, str) for level in levels)
    is_text = any(isinstance(level, str) for level in given)
    if is_text and not was_text:
        given = list(map(_number, given))
        for code in np.unique(column.codes[column.codes >= 0]):
            if given[code] is None:
                raise _changed(name, "numbers or booleans", column.levels[code])
    if levels is None:
        return np.array([*given, np.nan], dtype=np.float64)[column.codes]
    code_of: dict[Any, int] = {level: code for code, level in enumerate(levels)}
    if was_text and not is_text:
        # Of "1" and "01", the shorter stands for the number.
        code_of = {_number(x): code_of[x] for x in sorted(levels, key=lambda x: -len(str(x)))}
        if set(code_of) == {None}:
            raise _changed(name, "text", column.levels[column.codes.max()])
    return np.array([*(code_of.get(level, np.nan) for level in given), np.nan]).take(column.codes)


def _number(level: Any) -> float | None:
    """The number that a level spells, if any."""
    try:
        return float({"true": 1, "false": 0}.get(str(level).lower(), level))
    except (TypeError, ValueError):
        return None


def _changed(name: str, held: str, value: Any) -> ValueError:
    return ValueError(
        f"Column {name!r} held {held} during fit, but now holds {value!r}. "
        "Give it the type that it had then."
    )


def _unsupported(name: str, dtype: object) -> ValueError:
    return ValueError(
        f"Column {name!r} has type {dtype}. Convert it to numbers, text, booleans or categories."
    )
