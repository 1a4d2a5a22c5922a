"""A hint, for kernels that wait on memory, that an array's element will soon be read."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

# LLVM's flags: to be read, kept in every cache, and data rather than code.
_FLAGS = [ir.IntType(32)(flag) for flag in (0, 3, 1)]


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """`prefetch(array, index)`, of a flat, contiguous array. An index outside it does no harm."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(flag.type for flag in _FLAGS)])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, *_FLAGS])

    return types.void(array, types.intp), generate


prefetch: Any = intrinsic(_prefetch)
