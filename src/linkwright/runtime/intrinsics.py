"""An instruction that Numba lacks."""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

_TO_READ, _INTO_EVERY_CACHE, _AS_DATA = map(ir.IntType(32), (0, 3, 1))


@intrinsic  # type: ignore[untyped-decorator]
def prefetch_address(typing_context: Any, address: Any) -> Any:
    """LLVM's prefetch instruction, through Numba's low-level extension API."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())
        hints = [pointer, _TO_READ, _INTO_EVERY_CACHE, _AS_DATA]
        kind = ir.FunctionType(ir.VoidType(), [hint.type for hint in hints])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind), hints)

    return types.void(types.intp), emit
