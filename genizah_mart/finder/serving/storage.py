"""A value as a row for each of its fields. Reading the rows runs no code that they supply.

They name no class: a record is read back as what its field's annotation says.
"""

import dataclasses
import io
import json
from collections.abc import Iterable, Iterator
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
import polars as pl

# A field's path, its kind and its content.
Field = tuple[str, str, memoryview]
_Fields = dict[str, tuple[str, memoryview]]
# Format 2 wrote their modules too.
_CONTAINERS = {
    f"{module}{kind}": kind for kind in ("dict", "list", "tuple") for module in ("", "builtins ")
}


class OutdatedError(Exception):
    """The rows do not make what was asked for, as when another release wrote them."""


def flattened(value: Any, path: str = "") -> Iterator[Field]:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        layout = json.dumps([value.dtype.str, *value.shape])
        yield path, f"bytes {layout}", value.ravel().view(np.uint8).data
    elif isinstance(value, np.ndarray):
        yield path, f"array {json.dumps(value.shape)}", _packed(pl.DataFrame({"": value.ravel()}))
    elif isinstance(value, pl.Series):
        yield path, "series", _packed(value.to_frame())
    elif isinstance(value, pl.DataFrame):
        yield path, "frame", _packed(value)
    elif found := _parts(value):
        kind, parts = found
        yield path, kind, memoryview(json.dumps(list(parts)).encode())
        for name, part in parts.items():
            yield from flattened(part, f"{path}/{json.dumps(name)}")
    else:
        yield path, "json", memoryview(json.dumps(value, default=np.generic.item).encode())


def assembled(fields: Iterable[Field], hint: Any, part: str | None = None) -> Any:
    """The value that gave these fields, or the named part of it. Its type is `hint`."""
    top = f"/{json.dumps(part)}" if part else ""
    try:
        return _assemble(top, hint, {path: (kind, content) for path, kind, content in fields})
    except (
        KeyError,
        NameError,
        OSError,
        TypeError,
        ValueError,
        pl.exceptions.PolarsError,
    ) as error:
        raise OutdatedError(str(error)) from error


def _parts(value: Any) -> tuple[str, dict[Any, Any]] | None:
    if _is_record(type(value)):
        return "record", {name: getattr(value, name) for name in _field_names(type(value))}
    if isinstance(value, list | tuple):
        return "list" if isinstance(value, list) else "tuple", dict(enumerate(value))
    return ("dict", value) if isinstance(value, dict) else None


def _is_record(hint: Any) -> bool:
    return dataclasses.is_dataclass(hint) or hasattr(hint, "_fields")


def _field_names(record: Any) -> list[str]:
    return getattr(record, "_fields", None) or [field.name for field in dataclasses.fields(record)]


def _packed(table: pl.DataFrame) -> memoryview:
    return table.write_ipc(None, compression="lz4").getbuffer()


def _assemble(path: str, hint: Any, fields: _Fields) -> Any:
    kind, content = fields[path]
    word, _, layout = kind.partition(" ")
    if word == "bytes":
        dtype, *shape = json.loads(layout)
        return np.frombuffer(content, dtype).reshape(shape).copy()
    if word in ("array", "frame", "series"):
        table = pl.read_ipc(io.BytesIO(content))
        if word == "array":
            return table.to_series().to_numpy(writable=True).reshape(json.loads(layout))
        return table if word == "frame" else table.to_series()
    value = json.loads(bytes(content))
    if word == "json":
        return value
    if get_origin(hint) in (Union, UnionType):
        (hint,) = set(get_args(hint)) - {NoneType}
    hints = _hints(hint, value)
    parts = {name: _assemble(f"{path}/{json.dumps(name)}", hints[name], fields) for name in hints}
    match _CONTAINERS.get(kind):
        case "dict":
            return parts
        case "list":
            return list(parts.values())
        case "tuple":
            return tuple(parts.values())
    if not _is_record(hint):
        raise TypeError(f"{path} is not annotated with its class")
    return hint(**parts)


def _hints(hint: Any, names: list[Any]) -> dict[Any, Any]:
    """The annotation of each field of a record, or of each item of a container."""
    if _is_record(hint):
        declared = get_type_hints(hint)
        return {name: declared.get(name) for name in _field_names(hint)}
    items = [each for each in get_args(hint) if each is not ...] or [Any]
    if get_origin(hint) is tuple and len(items) > 1:
        return dict(zip(names, items, strict=True))
    return dict.fromkeys(names, items[-1])
