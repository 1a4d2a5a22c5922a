"""The decorators that compile the project's kernels.

Kernels compile on first use and are cached on disk: beside their source or, where that folder is
read-only, in the user's cache folder. They release the GIL, so threads can run them side by side.
"""

import gc
from collections.abc import Callable
from functools import partial
from typing import Any

import numba
from numba.core import event
from numba.core.compiler import Compiler

from genizah_mart.learning.kernel_cache import KernelCache, StandaloneCache
from genizah_mart.support.progress import log

try:
    from genizah_mart.learning.linking import LightPipeline, StepPipeline
except (ImportError, AttributeError):  # This numba has other internals, and compiles more slowly.
    LightPipeline = StepPipeline = Compiler  # type: ignore[misc, assignment]


class _Watcher(event.Listener):
    """Explains the first pause for compilation. Loading from the cache raises no event.

    It also holds back the garbage collector, which would spend a seventh of that pause searching
    the compiler's objects. numba compiles under a lock, so the events nest.
    """

    announced = False
    paused_by: object = None

    def on_start(self, compilation: event.Event) -> None:
        dispatcher = compilation.data["dispatcher"]
        if not (dispatcher.py_func.__module__ or "").startswith("genizah_mart."):
            return
        if not self.announced:
            self.announced = True
            log.info("Compiling kernels, once: later runs load them from a cache.")
        if gc.isenabled():
            self.paused_by = dispatcher
            gc.disable()

    def on_end(self, compilation: event.Event) -> None:
        if compilation.data["dispatcher"] is self.paused_by:
            self.paused_by = None
            gc.enable()


event.register("numba:compile", _Watcher())

_compile = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
_compile_step = partial(_compile, no_cpython_wrapper=True, _nrt=False, pipeline_class=StepPipeline)


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile a function of arrays and numbers: `@kernel`, or `@kernel(**numba_options)`.

    Division by zero gives inf or NaN, as in numpy.
    """
    if function is None:
        return partial(kernel, **options)
    compiled: Any = _compile(function, **options)
    compiled._cache = KernelCache(function)
    return compiled


def in_place(function: Callable[..., Any]) -> Any:
    """A `kernel` that neither creates nor returns an array, and so counts no references.

    It is optimised lightly, which compiles far sooner and suits loops that branch or gather.
    """
    return kernel(function, _nrt=False, pipeline_class=LightPipeline)


def standalone(function: Callable[..., Any]) -> Any:
    """An `in_place` kernel that loads quickly, for commands that must answer within a second.

    It may call only `subkernel`s and arithmetic, since numba's runtime is not set up for it.
    """
    compiled = in_place(function)
    compiled._cache = StandaloneCache(function)
    return compiled


def subkernel(function: Callable[..., Any]) -> Any:
    """Compile a step that only kernels call, and that neither creates nor returns an array.

    It has no Python wrapper and no machine code of its own, and counts no references. So it
    compiles quickly.
    """
    return _compile_step(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A `subkernel` that is copied into its callers, at some cost in compilation time.

    It is for short steps that inner loops call.
    """
    return _compile_step(function, forceinline=True)
