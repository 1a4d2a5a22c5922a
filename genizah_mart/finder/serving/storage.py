"""A finder as rows of `finder_arrays`. Reading them runs no code that the mart supplies.

The rows name no class: a field's annotation says which it is, and a family goes by its `name`.
"""

import dataclasses
import io
import json
from collections.abc import Iterator, Mapping
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
import polars as pl

from genizah_mart.finder import evidence
from genizah_mart.finder.evidence.family import Family
from genizah_mart.finder.serving.results import Finder
from genizah_mart.learning.threads import thread_map

_Row = tuple[str, str, bytes]


class OutdatedError(Exception):
    """The rows were written by a release whose finder was made of other things."""


def as_rows(finder: Finder) -> pl.DataFrame:
    schema = {"path": pl.String, "kind": pl.String, "content": pl.Binary}
    return pl.DataFrame(list(_flatten("", finder)), schema, orient="row")


def from_rows(rows: pl.DataFrame) -> Finder:
    try:
        values = thread_map(lambda row: _unpacked(*row), rows.select("kind", "content").rows())
        by_path = dict(zip(rows["path"], zip(rows["kind"], values, strict=True), strict=True))
        return _assemble("", Finder, by_path)
    except (KeyError, OSError, TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise OutdatedError(str(error)) from error


def _flatten(path: str, value: Any) -> Iterator[_Row]:
    if isinstance(value, np.ndarray):
        yield path, f"array {json.dumps(value.shape)}", _packed(pl.DataFrame({"": value.ravel()}))
    elif isinstance(value, pl.Series):
        yield path, "series", _packed(value.to_frame())
    elif isinstance(value, pl.DataFrame):
        yield path, "frame", _packed(value)
    elif (fields := _fields(value)) is not None:
        kind = f"family {value.name}" if isinstance(value, Family) else "fields"
        yield path, kind, json.dumps(list(fields)).encode()
        for name, field in fields.items():
            yield from _flatten(f"{path}/{json.dumps(name)}", field)
    else:
        yield path, "json", json.dumps(value, default=np.generic.item).encode()


def _fields(value: Any) -> dict[Any, Any] | None:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return value._asdict()
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else None


def _packed(table: pl.DataFrame) -> bytes:
    return table.write_ipc(
        None, compression="zstd", compat_level=pl.CompatLevel.oldest()
    ).getvalue()


def _unpacked(kind: str, content: bytes) -> Any:
    if not _is_table(kind):
        return json.loads(content)
    table = pl.read_ipc(io.BytesIO(content))
    if kind.startswith("array "):
        shape = json.loads(kind.removeprefix("array "))
        return table.to_series().to_numpy(writable=True).reshape(shape)
    return table if kind == "frame" else table.to_series()


def _is_table(kind: str) -> bool:
    return kind in ("frame", "series") or kind.startswith("array ")


def _assemble(path: str, hint: Any, rows: dict[str, tuple[str, Any]]) -> Any:
    kind, names = rows[path]
    if kind == "json" or _is_table(kind):
        return names
    if get_origin(hint) in (Union, UnionType):
        (hint,) = set(get_args(hint)) - {NoneType}
    if hint is Family:
        hint = {f"family {family.name}": family for family in evidence.FAMILIES}[kind]
    fields = {
        name: _assemble(f"{path}/{json.dumps(name)}", _hint_of(hint, name), rows) for name in names
    }
    if _is_record(hint):
        return hint(**fields)
    if not isinstance(next(iter(names), 0), int) or get_origin(hint) in (dict, Mapping):
        return fields
    return (tuple if get_origin(hint) is tuple else list)(fields.values())


def _is_record(hint: Any) -> bool:
    return dataclasses.is_dataclass(hint) or hasattr(hint, "_fields")


def _hint_of(hint: Any, name: Any) -> Any:
    """The annotation of a record's field, or of an item of a list, a tuple or a dictionary."""
    if _is_record(hint):
        return get_type_hints(hint)[name]
    items = [each for each in get_args(hint) if each is not ...] or [Any]
    return items[name] if get_origin(hint) is tuple and len(items) > 1 else items[-1]
