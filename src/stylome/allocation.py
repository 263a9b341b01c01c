"""`empty` and `zeros` for kernels.

numba compiles numpy's own anew for each type and shape, as three or four functions, which slows a first
run. These write the same few instructions straight into the kernel.
"""

from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

_ALIGNMENT = 32  # As numba's own arrays have.


def _allocated(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, given = signature.return_type, signature.args[0]
    lengths = [(arguments[0], given)]
    if isinstance(given, types.UniTuple | types.Tuple):
        lengths = list(zip(cgutils.unpack_tuple(builder, arguments[0]), given, strict=True))
    shape = [context.cast(builder, length, own, types.intp) for length, own in lengths]
    itemsize = context.get_constant(types.intp, kind.dtype.bitwidth // 8)
    size, strides, is_impossible = itemsize, list[Any](), cgutils.false_bit
    for length in reversed(shape):
        strides.insert(0, size)
        product = builder.smul_with_overflow(size, length)
        size, overflows = (builder.extract_value(product, part) for part in (0, 1))
        is_impossible = builder.or_(
            is_impossible, builder.or_(overflows, cgutils.is_neg_int(builder, length))
        )
    with cgutils.if_unlikely(builder, is_impossible):
        context.call_conv.return_user_exc(builder, ValueError, ("an array's size is negative or too large",))
    memory = context.nrt.meminfo_alloc_aligned(builder, size, _ALIGNMENT)
    array = context.make_array(kind)(context, builder)
    data = builder.bitcast(context.nrt.meminfo_data(builder, memory), array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=itemsize, meminfo=memory)
    return array, size


def _signature(shape: Any, dtype: Any) -> Any:
    dimensions = len(shape) if isinstance(shape, types.BaseTuple) else 1
    return types.Array(dtype.dtype, dimensions, "C")(shape, dtype)


def _empty(typing: Any, shape: Any, dtype: Any) -> Any:
    return _signature(shape, dtype), lambda *call: _allocated(*call)[0]._getvalue()


def _zeros(typing: Any, shape: Any, dtype: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, size = _allocated(context, builder, signature, arguments)
        cgutils.memset(builder, array.data, size, 0)
        return array._getvalue()

    return _signature(shape, dtype), generate


empty: Any = intrinsic(_empty)
zeros: Any = intrinsic(_zeros)
