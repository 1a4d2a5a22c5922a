"""numba pipelines that optimise a kernel once, with all its steps linked in.

By default each step is optimised and turned into machine code on its own, and again as a part of
every function above it. These override methods of numba's code library. If a later numba renames
those, kernels compile in its own, slower way.
"""

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _StepLibrary(JITCodeLibrary):
    """Code that is only ever linked into its callers."""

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


class _KernelLibrary(JITCodeLibrary):
    """Code that is optimised without unrolling, which costs a third of LLVM's time for no gain."""

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        options.loop_unrolling = options.loop_interleaving = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class _Pipeline(Compiler):
    library_type: type[JITCodeLibrary]

    def define_pipelines(self) -> list[object]:
        state = self.state
        state.library = self.library_type(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


class StepPipeline(_Pipeline):
    """For functions that only kernels call."""

    library_type = _StepLibrary


class KernelPipeline(_Pipeline):
    """For functions that Python calls."""

    library_type = _KernelLibrary
