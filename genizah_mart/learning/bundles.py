"""Named tuples that kernels pass to each other by address.

numba passes a tuple as seven words or more for each of its arrays. With fifty arrays, writing and
optimising those calls is much of the compiler's work. This uses numba's low-level extension API.
"""

import zlib
from typing import Any, TypeVar

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate

Class = TypeVar("Class", bound=type)


class _Bundle(types.Type):
    def __init__(self, name: str, fields: dict[str, types.Type]) -> None:
        self.fields = fields
        super().__init__(f"{name}_{zlib.crc32(str(fields).encode()):x}")

    def layout(self, context: Any) -> ir.Type:
        return ir.LiteralStructType(map(context.get_value_type, self.fields.values()))


def bundle(named_tuple: Class) -> Class:
    """Let `in_place` kernels read a named tuple's fields, but not make, unpack or return one."""

    @extending.typeof_impl.register(named_tuple)
    def type_of(value: Any, context: Any) -> _Bundle:
        fields = {name: extending.typeof_impl(x, context) for name, x in value._asdict().items()}
        return _Bundle(named_tuple.__name__, fields)

    return named_tuple


extending.register_model(_Bundle)(extending.models.OpaqueModel)


@extending.infer_getattr
class _BundleFields(AttributeTemplate):
    key = _Bundle

    def generic_resolve(self, kind: _Bundle, name: str) -> Any:  # type: ignore[override]
        return kind.fields.get(name)


@extending.lower_getattr_generic(_Bundle)
def _read(context: Any, builder: ir.IRBuilder, kind: _Bundle, address: Any, name: str) -> Any:
    fields = builder.bitcast(address, kind.layout(context).as_pointer())
    value = builder.load(cgutils.gep_inbounds(builder, fields, 0, list(kind.fields).index(name)))
    # No write to an array changes the tuple, so a loop need not read it again.
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@extending.unbox(_Bundle)
def _unbox(kind: _Bundle, named_tuple: Any, c: Any) -> Any:
    """The fields go on the stack of the call from Python, whose tuple keeps the arrays alive."""
    if c.context.enable_nrt:
        raise TypeError(f"{kind} counts no references, so only an `in_place` kernel may take it.")
    fields, failed = cgutils.alloca_once(c.builder, kind.layout(c.context)), cgutils.false_bit
    for i, field in enumerate(kind.fields.values()):
        native = c.unbox(field, c.pyapi.tuple_getitem(named_tuple, i))
        c.builder.store(native.value, cgutils.gep_inbounds(c.builder, fields, 0, i))
        failed = c.builder.or_(failed, native.is_error)
    return extending.NativeValue(c.builder.bitcast(fields, cgutils.voidptr_t), is_error=failed)
