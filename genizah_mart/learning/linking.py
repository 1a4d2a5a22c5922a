"""numba pipelines that optimise a kernel once, with all its steps linked in.

By default each step is optimised and turned into machine code on its own, and again as a part of
every function above it, which doubles the wait for a first fit. These pipelines lean on private
parts of numba. Where a release lacks them, its own pipeline does the work.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags
from numba.core.errors import TypingError


class _StepLibrary(JITCodeLibrary):
    """Code that is only ever linked into its callers."""

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        """Just enough that it is small when it is linked."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        """The kernel that calls it does that."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self.finalize()
        return 0

    @property
    def codegen(self) -> "_StepLibrary":
        """numba asks for this only to call `set_env`, which needs machine code."""
        return self

    def set_env(self, name: str, environment: object) -> None:
        """A step touches no Python object."""


class _LightLibrary(JITCodeLibrary):
    """Code that is inlined and vectorised, but not unrolled or otherwise polished."""

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=1)
        options.loop_unrolling = options.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


_DEFAULT_FLAGS = Flags().values()


class _Flags(Flags):
    """Flags that are quick to compare, as type inference does a hundred thousand times."""

    def values(self) -> dict[str, object]:
        return _DEFAULT_FLAGS | self._values


class _Pipeline(Compiler):
    library_type: type[JITCodeLibrary]

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.arguments = arguments

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        try:
            self.state.flags = _Flags(self.state.flags)
            return super().compile_extra(function)
        except TypingError:  # The kernel's own fault.
            raise
        except Exception:
            return Compiler(*self.arguments).compile_extra(function)

    def define_pipelines(self) -> list[object]:
        state = self.state
        state.library = self.library_type(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class StepPipeline(_Pipeline):
    """For functions that only kernels call."""

    library_type = _StepLibrary


class LightPipeline(_Pipeline):
    """For functions that Python calls, and that count no references."""

    library_type = _LightLibrary
