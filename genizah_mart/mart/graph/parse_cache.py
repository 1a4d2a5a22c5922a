"""Keep what is worked out from our own code in the user's cache folder, until that code changes."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from platformdirs import user_cache_path

from genizah_mart.support.resources import SQL_FOLDER
from genizah_mart.support.versions import versions

Value = TypeVar("Value")


def cached(name: str, work: Callable[[], Value]) -> Value:
    """What `work` returns, which must be plain JSON. A file that cannot be used is ignored."""
    installation = hashlib.sha256(bytes(SQL_FOLDER)).hexdigest()[:16]
    path = user_cache_path("genizah-mart") / f"{name}-{installation}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        return json.loads(path.read_bytes())[versions()]
    value = work()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({versions(): value}))  # Half of it is no JSON, so is not read.
    return value
