"""numba pipelines that optimise a kernel once, with all its steps linked in.

By default each step is optimised and turned into machine code on its own, and again as a part of
every function above it, which doubles the wait for a first fit. These pipelines lean on private
parts of numba. Where a release lacks them, its own pipeline does the work.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags
from numba.core.compiler_machinery import register_pass
from numba.core.errors import TypingError
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering, NopythonRewrites


class _CodeLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        """Just enough that the code is small when it is linked."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_aggressive_dce_pass()
        passes.run(module, self._pass_builder())

    def _pass_builder(self) -> llvm.PassBuilder:
        options = llvm.create_pipeline_tuning_options(speed_level=1)
        options.loop_unrolling = options.loop_interleaving = False
        return llvm.create_pass_builder(self._codegen._tm, options)


class _StepLibrary(_CodeLibrary):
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


class _LightLibrary(_CodeLibrary):
    """Code that is inlined and vectorised, but not unrolled or otherwise polished."""

    def _optimize_final_module(self) -> None:
        builder = self._pass_builder()
        builder.getModulePassManager().run(self._final_module, builder)


_DEFAULT_FLAGS = Flags().values()


class _Flags(Flags):
    """Flags that are quick to compare, as type inference does a hundred thousand times."""

    def values(self) -> dict[str, object]:
        return _DEFAULT_FLAGS | self._values


class _BriefLower(Lower):
    """Reaches an element of a contiguous array in a quarter of numba's instructions."""

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if (address := self._address(value, index)) is None:
            return super().lower_getitem(resty, expr, value, index, signature)
        dtype = self.typeof(value.name).dtype
        element = self.context.unpack_value(self.builder, dtype, address)
        return self.context.cast(self.builder, element, dtype, resty)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        if (address := self._address(target, index)) is None:
            return super().lower_setitem(target, index, value, signature)
        dtype = self.typeof(target.name).dtype
        element = self._cast_var(value, dtype)
        return self.context.pack_value(self.builder, dtype, element, address)

    def _address(self, array: Any, index: Any) -> Any:
        """None, unless the array is in C order and each of its axes has a whole number."""
        kind, builder, given = self.typeof(array.name), self.builder, self.typeof(index.name)
        kinds = given.types if isinstance(given, types.Tuple | types.UniTuple) else (given,)
        if not (
            isinstance(kind, types.Array)
            and (kind.layout, kind.ndim, kind.aligned) == ("C", len(kinds), True)
            and all(isinstance(each, types.Integer) for each in kinds)
            and not self.context.enable_boundscheck
        ):
            return None
        model, whole = self.context.data_model_manager[kind], self.loadvar(array.name)
        shape, indices, offset = model.get(builder, whole, "shape"), self.loadvar(index.name), None
        for axis, each in enumerate(kinds):
            i = indices if each is given else builder.extract_value(indices, axis)
            i = self.context.cast(builder, i, each, types.intp)
            size = builder.extract_value(shape, axis)
            if each.signed:
                i = builder.select(builder.icmp_signed("<", i, i.type(0)), builder.add(i, size), i)
            offset = i if offset is None else builder.add(builder.mul(offset, size), i)
        return builder.gep(model.get(builder, whole, "data"), [offset])


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerBriefly(NativeLowering):
    _name = "genizah_brief_lowering"
    lowering_class = _BriefLower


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
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_LowerBriefly if step is NativeLowering else step, description)
            for step, description in pipeline.passes
            if step is not NopythonRewrites  # It is for expressions that make arrays.
        ]
        pipeline.finalize()
        return [pipeline]


class StepPipeline(_Pipeline):
    """For functions that only kernels call."""

    library_type = _StepLibrary


class LightPipeline(_Pipeline):
    """For functions that Python calls, and that count no references."""

    library_type = _LightLibrary
