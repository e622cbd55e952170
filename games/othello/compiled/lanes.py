"""What numba lacks: vectors of four bitboards, bit counts, and a call back into Python.

A vector has a lane for each axis of the board. LLVM turns these operations into the processor's
vector instructions, or into plain ones if it has none.
"""

import operator
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from llvmlite import ir
from numba import int64, njit, types, void
from numba.core.base import BaseContext
from numba.core.cgutils import get_or_insert_function, if_unlikely, is_null
from numba.core.typing import Signature
from numba.extending import intrinsic, models, overload, register_model

F = TypeVar("F", bound=Callable[..., object])

Emit = Callable[..., ir.Value | None]
"""A function that writes LLVM instructions with a builder, and returns their result."""

SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
DIGEST = sha256(b"".join(map(Path.read_bytes, SOURCES))).hexdigest()[:12]

WORD = ir.IntType(64)
VECTOR = ir.VectorType(WORD, 4)
DEFINED_AT_ZERO = ir.IntType(1)(0)

if TYPE_CHECKING:
    Lanes = Any
else:

    class Lanes(types.Type): ...

    register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))

LANES = Lanes("Lanes")


def inlined(function: F) -> F:
    """Compile a function into each of its callers."""
    return njit(function, forceinline=True, _nrt=False, no_cpython_wrapper=True)  # type: ignore[no-any-return]


def cached(signature: Signature) -> Callable[[F], F]:
    """Compile a function once, and keep it on disk if there is a folder that can be written.

    Without a signature, a recursive one is compiled for several types, and crashes when reloaded.
    """

    def compiled(function: F) -> Any:
        # numba looks only at the function's own file, and not at those of what it inlines.
        function.__qualname__ = f"of_{DIGEST}.{function.__name__}"
        try:
            return njit(signature, cache=True, _nrt=False)(function)
        except (RuntimeError, OSError):
            return njit(signature, _nrt=False)(function)

    return compiled


def _instruction(signature: Signature, emit: Emit) -> Any:
    """A function for compiled code, which stands for what `emit(builder, *arguments)` writes."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, _: Signature, arguments: Sequence[ir.Value]
    ) -> ir.Value:
        return emit(builder, *arguments)

    by_arity = {
        1: lambda typing, a: (signature, generate),
        2: lambda typing, a, b: (signature, generate),
        4: lambda typing, a, b, c, d: (signature, generate),
    }
    return intrinsic(by_arity[len(signature.args)])


def _llvm(name: str, result: ir.Type, *flags: ir.Value) -> Emit:
    def emit(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
        kind = ir.FunctionType(result, [each.type for each in (value, *flags)])
        function = get_or_insert_function(builder.module, kind, f"llvm.{name}")
        return builder.call(function, [value, *flags])

    return emit


def _gather(builder: ir.IRBuilder, *words: ir.Value) -> ir.Value:
    vector = VECTOR(ir.Undefined)
    for lane, word in enumerate(words):
        vector = builder.insert_element(vector, word, WORD(lane))
    return vector


def _where(builder: ir.IRBuilder, test: ir.Value, vector: ir.Value) -> ir.Value:
    return builder.select(builder.icmp_unsigned("!=", test, VECTOR(None)), vector, VECTOR(None))


def _prefetch(builder: ir.IRBuilder, address: ir.Value) -> None:
    for_reading, keep_close, is_data = map(ir.IntType(32), (0, 3, 1))
    emit = _llvm("prefetch.p0", ir.VoidType(), for_reading, keep_close, is_data)
    emit(builder, builder.inttoptr(address, WORD.as_pointer()))


def _call_python(
    typing: object, function: types.Type, number: types.Type
) -> tuple[Signature, Emit]:
    def generate(
        context: BaseContext, builder: ir.IRBuilder, _: Signature, arguments: Sequence[ir.Value]
    ) -> None:
        python, (address, integer) = context.get_python_api(builder), arguments
        boxed = python.long_from_longlong(integer)
        answer = python.call_function_objargs(builder.inttoptr(address, python.pyobj), [boxed])
        python.decref(boxed)
        with if_unlikely(builder, is_null(builder, answer)):
            context.call_conv.return_exc(builder)
        python.decref(answer)

    return void(int64, int64), generate


def _define(symbol: Callable[..., object], emit: Emit) -> None:
    apply = _instruction(LANES(LANES, LANES), emit)
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == LANES else None)


count: Callable[[int], int] = _instruction(int64(int64), _llvm("ctpop.i64", WORD))
lowest: Callable[[int], int] = _instruction(int64(int64), _llvm("cttz.i64", WORD, DEFINED_AT_ZERO))
prefetch = _instruction(void(int64), _prefetch)

lanes = _instruction(LANES(int64, int64, int64, int64), _gather)
spread = _instruction(LANES(int64), lambda builder, word: _gather(builder, *[word] * 4))
in_any: Callable[[Lanes], int] = _instruction(int64(LANES), _llvm("vector.reduce.or.v4i64", WORD))
leading_zeros = _instruction(LANES(LANES), _llvm("ctlz.v4i64", VECTOR, DEFINED_AT_ZERO))
where = _instruction(LANES(LANES, LANES), _where)

_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)


call_python: Callable[[int, int], None] = intrinsic(_call_python)
"""Call the Python function that has this `id` with a number. The caller must keep it alive.

This is how a long search can be stopped. Python acts on Ctrl-C, and lets another thread run, only
while it runs Python code. An exception from the call propagates out of the compiled code.
"""
