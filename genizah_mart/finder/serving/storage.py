"""A finder as rows of `finder_arrays`. Reading them runs no code that the mart supplies."""

import dataclasses
import io
import json
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from genizah_mart.finder import evidence
from genizah_mart.learning.threads import thread_map

_Row = tuple[str, str, bytes]
_OURS = "genizah_mart.finder."


class OutdatedError(Exception):
    """The rows were written by a release whose finder was made of other things."""


def as_rows(value: object) -> pl.DataFrame:
    schema = {"path": pl.String, "kind": pl.String, "content": pl.Binary}
    return pl.DataFrame(list(_flatten("", value)), schema, orient="row")


def from_rows(rows: pl.DataFrame) -> Any:
    try:
        values = thread_map(lambda row: _unpacked(*row), rows.select("kind", "content").rows())
        return _assemble(
            "", dict(zip(rows["path"], zip(rows["kind"], values, strict=True), strict=True))
        )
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
        yield path, _name(type(value)), json.dumps(list(fields)).encode()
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


def _name(kind: type) -> str:
    return f"{kind.__module__} {kind.__name__}"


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


def _assemble(path: str, rows: dict[str, tuple[str, Any]]) -> Any:
    kind, value = rows[path]
    if kind == "json" or _is_table(kind):
        return value
    fields = {name: _assemble(f"{path}/{json.dumps(name)}", rows) for name in value}
    if kind == _name(dict):
        return fields
    if kind in (_name(list), _name(tuple)):
        return list(fields.values()) if kind == _name(list) else tuple(fields.values())
    return _our_class(kind)(**fields)


def _our_class(name: str) -> type:
    """A registered family, or one of the finder's own plain holders of data."""
    for family in evidence.FAMILIES:
        if _name(family) == name:
            return family
    module, _, short = name.partition(" ")
    found = getattr(sys.modules.get(module), short, None) if module.startswith(_OURS) else None
    if isinstance(found, type) and (dataclasses.is_dataclass(found) or hasattr(found, "_fields")):
        return found
    raise OutdatedError(name)
