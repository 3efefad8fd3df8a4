"""Steps that take the processor one instruction or two, which numba would not choose by itself.

A tally is four floats, which fill one vector register. Each decorated function's body says what the
step does, and runs when nothing is compiled. Compiled code gets the decorator's argument instead.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from cartlib.engine.loops.compiling import Function
from cartlib.engine.loops.records import Tallies

FOUR = ir.VectorType(ir.DoubleType(), 4)


def compiled_as(replacement: Any) -> Callable[[Function], Function]:
    return lambda function: function if numba.config.DISABLE_JIT else replacement


def on_two_tallies(emit: Callable[[Any, Any, Any], None]) -> Any:
    """An instruction on (target, i, source, j). `emit` gets pointers to the two tallies."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointers = []
        for k in 0, 2:
            kind = signature.args[k]
            array = context.make_array(kind)(context, builder, arguments[k])
            pointer = cgutils.get_item_pointer(
                context, builder, kind, array, [arguments[k + 1]], False, context.enable_boundscheck
            )
            pointers.append(builder.bitcast(pointer, FOUR.as_pointer()))
        emit(builder, *pointers)

    @intrinsic
    def instruction(_context: Any, target: Any, _i: Any, source: Any, _j: Any) -> Any:
        return numba.none(target, numba.int64, source, numba.int64), generate

    return instruction


def emit_add(builder: Any, target: Any, source: Any) -> None:
    total = builder.fadd(builder.load(target, align=8), builder.load(source, align=8))
    builder.store(total, target, align=8)


@compiled_as(on_two_tallies(emit_add))
def add_tally(target: Tallies, i: int, source: Tallies, j: int) -> None:
    target[i] = tuple(a + b for a, b in zip(target[i], source[j], strict=True))


def emit_copy(builder: Any, target: Any, source: Any) -> None:
    builder.store(builder.load(source, align=8), target, align=8)


@compiled_as(on_two_tallies(emit_copy))
def copy_tally(target: Tallies, i: int, source: Tallies, j: int) -> None:
    target[i] = source[j]


def emit_move(builder: Any, target: Any, source: Any) -> None:
    emit_copy(builder, target, source)
    builder.store(FOUR(None), source, align=8)


@compiled_as(on_two_tallies(emit_move))
def move_tally(target: Tallies, i: int, source: Tallies, j: int) -> None:
    target[i], source[j] = source[j], 0


def emit_fetch(builder: Any, _target: Any, source: Any) -> None:
    integer, pointer = ir.IntType(32), cgutils.voidptr_t
    kind = ir.FunctionType(ir.VoidType(), [pointer, integer, integer, integer])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_read, every_cache, as_data = integer(0), integer(3), integer(1)
    builder.call(function, [builder.bitcast(source, pointer), to_read, every_cache, as_data])


@compiled_as(on_two_tallies(emit_fetch))
def prefetch_tally(target: Tallies, i: int, source: Tallies, j: int) -> None:
    """Fetch source[j] into the processor's cache, ahead of a copy. No result changes."""


@compiled_as(trailing_zeros)
def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set."""
    return (int(word) & -int(word)).bit_length() - 1
