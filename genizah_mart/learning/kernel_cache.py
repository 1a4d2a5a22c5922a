"""A cache of compiled kernels that never hands out code made for something else.

numba numbers a function's files, and lists each in an index before it writes it. A process that
reads in between, or after the writer was killed, gets whatever had that number before: code for
other types, an older source or another system. So each file here says what it was made for.
"""

from collections.abc import Callable
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile


class _LabelledFiles(IndexDataCacheFile):
    def save(self, key: object, data: object) -> None:
        super().save(key, (self._label(key), data))

    def load(self, key: object) -> object:
        stored = super().load(key)
        return stored[1] if stored and stored[0] == self._label(key) else None

    def _load_index(self) -> dict[object, str]:
        try:
            return super()._load_index()
        except (AttributeError, ImportError):  # It names a class that has been renamed or moved.
            return {}

    def _label(self, key: object) -> tuple[object, ...]:
        return self._version, self._source_stamp, key


class KernelCache(FunctionCache):
    """A file with the wrong label is compiled and written anew."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _LabelledFiles(self._cache_path, self._impl.filename_base, stamp)


class StandaloneCache(KernelCache):
    """Loads code without first importing all that numba can compile, which takes 0.3 s."""

    def load_overload(self, signature: object, context: object) -> object:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)
