"""Keep what is worked out from our own code in the user's cache folder, until that code changes."""

from collections.abc import Callable
from typing import Any

from platformdirs import user_cache_path

from genizah_mart.support.cache import Cache
from genizah_mart.support.resources import SQL_FOLDER


def cached(name: str, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """What `work` returns, which must be plain JSON. Each installation has its own."""
    return Cache(user_cache_path("genizah-mart")).remember(f"{name} {SQL_FOLDER}", [], dict, work)
