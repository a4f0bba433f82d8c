"""Lanes: a short vector of float32 that compiled code handles like one number.

Arithmetic, `abs`, `min`, `max`, `round`, `math.floor` and `math.sqrt` apply to every lane, and
a plain number counts as the same value in each. They become LLVM vector instructions, which
use the widest registers the processor has, so no speed hangs on the auto-vectoriser.
This file is all the LLVM there is; the rest of the renderer reads as ordinary Python.
"""

import math
import operator
import platform
from collections.abc import Callable
from functools import partial, reduce
from itertools import product
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

Lanes: TypeAlias = float
Floats: TypeAlias = NDArray[np.float32]

WIDE = 64
"""Lanes for points: several registers' worth, so one hides the latency of another."""
NARROW = 16
"""Lanes for a row of a tile, and for the sixteen parts of a block."""

_FLOAT, _INT, _BYTE = ir.FloatType(), ir.IntType(32), ir.IntType(8)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        self.vector = ir.VectorType(_FLOAT, width)
        super().__init__(f"Lanes{width}")


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.vector))


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(order))(order))


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: _LanesType) -> Any:
    if kind == lanes:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(lanes.vector(ir.Undefined), number, _INT(0))
    return _shuffle(builder, first, [0] * lanes.width)


def _teach(function: Callable[..., Any], arity: int, emit: Callable[..., Any]) -> None:
    """Make `function` accept any mix of lanes and numbers."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            lanes = [kind for kind in arguments if isinstance(kind, _LanesType)]
            return lanes[0](*arguments) if lanes else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *[_spread(context, builder, *p, signature.return_type) for p in pairs])

    infer_global(function)(Typing)
    for kinds in product((_LanesType, types.Number), repeat=arity):
        if _LanesType in kinds:
            lower_builtin(function, *kinds)(lower)


def _llvm(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *vectors: Any) -> Any:
        kind = vectors[0].type
        signature = ir.FunctionType(kind, [kind] * len(vectors))
        symbol = f"llvm.{name}.v{kind.count}f32"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, signature, symbol), vectors
        )

    return emit


def if_less(a: Lanes, b: Lanes, then: Lanes, otherwise: Lanes) -> Lanes:
    """A choice made lane by lane."""
    return then if a < b else otherwise


def multiply_add(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """One instruction, rounded once, on processors that have it."""
    return a * b + c


def power_of_two(n: Lanes) -> Lanes:
    """For whole n up to 127. The lowest allowed, −127, gives exactly 0."""
    return 2**n if n > -127 else 0


def _emit_if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


def _emit_min(builder: Any, a: Any, b: Any) -> Any:
    return _emit_if_less(builder, a, b, a, b)


def _emit_max(builder: Any, a: Any, b: Any) -> Any:
    return _emit_if_less(builder, b, a, a, b)


def _emit_power_of_two(builder: Any, n: Any) -> Any:
    # Adding 2²³ leaves n + 127 in the lowest bits; the shift makes them the exponent.
    integers = ir.VectorType(_INT, n.type.count)
    bits = builder.bitcast(builder.fadd(n, n.type([2.0**23 + 127] * n.type.count)), integers)
    return builder.bitcast(builder.shl(bits, integers([23] * n.type.count)), n.type)


_teach(operator.add, 2, ir.IRBuilder.fadd)
_teach(operator.sub, 2, ir.IRBuilder.fsub)
_teach(operator.mul, 2, ir.IRBuilder.fmul)
_teach(operator.truediv, 2, ir.IRBuilder.fdiv)
_teach(operator.neg, 1, ir.IRBuilder.fneg)
_teach(min, 2, _emit_min)
_teach(max, 2, _emit_max)
_teach(abs, 1, _llvm("fabs"))
_teach(round, 1, _llvm("rint"))
_teach(math.floor, 1, _llvm("floor"))
_teach(math.sqrt, 1, _llvm("sqrt"))
_teach(multiply_add, 3, _llvm("fmuladd"))
_teach(if_less, 4, _emit_if_less)
_teach(power_of_two, 1, _emit_power_of_two)


def _address(context: Any, builder: Any, signature: Any, values: Any, vector: Any) -> Any:
    """Where a vector lies, given that the first two arguments are an array and a flat index."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _makers(width: int) -> tuple[Callable[[Floats, int], Lanes], Callable[[float], Lanes]]:
    lanes = _LanesType(width)

    def emit_load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, lanes.vector), align=4)

    def emit_fill(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _spread(context, builder, values[0], signature.args[0], lanes)

    def load(_typing: Any, array: Any, index: Any) -> Any:
        return lanes(array, index), emit_load

    def fill(_typing: Any, number: Any) -> Any:
        return lanes(number), emit_fill

    return intrinsic(load), intrinsic(fill)


load_wide, fill_wide = _makers(WIDE)
load_narrow, fill_narrow = _makers(NARROW)


def _store(_typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values, lanes.vector)
        builder.store(values[2], address, align=4)

    return types.void(array, index, lanes), emit


def _store_rgb(_typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write three bytes a lane, from the whole number red + 256·green + 65536·blue."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        words = builder.fptosi(values[2], ir.VectorType(_INT, lanes.width))
        padded = builder.bitcast(words, ir.VectorType(_BYTE, 4 * lanes.width))
        rgb = _shuffle(builder, padded, [i for i in range(4 * lanes.width) if i % 4 < 3])
        builder.store(rgb, _address(context, builder, signature, values, rgb.type), align=1)

    return types.void(array, index, lanes), emit


def _store_rgba(_typing: Any, array: Any, index: Any, lanes: Any, alpha: Any) -> Any:
    """Write four bytes a lane: those of `store_rgb`, and alpha."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        integers = ir.VectorType(_INT, lanes.width)
        rgb, top = (builder.fptosi(value, integers) for value in values[2:])
        words = builder.or_(rgb, builder.shl(top, integers([24] * lanes.width)))
        builder.store(words, _address(context, builder, signature, values, integers), align=1)

    return types.void(array, index, lanes, alpha), emit


def _copy_reversed_rgb(_typing: Any, array: Any, source: Any, target: Any) -> Any:
    """Copy a narrow row of pixels from one flat index to another, the last first."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        row = ir.VectorType(_BYTE, 3 * NARROW)
        start, end = (
            _address(context, builder, signature, (values[0], at), row) for at in values[1:]
        )
        order = [3 * pixel + channel for pixel in reversed(range(NARROW)) for channel in range(3)]
        builder.store(_shuffle(builder, builder.load(start, align=1), order), end, align=1)

    return types.void(array, source, target), emit


def _reverse(_typing: Any, lanes: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _shuffle(builder, values[0], [*reversed(range(lanes.width))])

    return lanes(lanes), emit


def rearranger(order: list[int]) -> Callable[[Floats], None]:
    """A function that gives each of an array's first places what was at the one in `order`."""
    vector = ir.VectorType(_FLOAT, len(order))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        address = builder.bitcast(data, vector.as_pointer())
        builder.store(_shuffle(builder, builder.load(address, align=4), order), address, align=4)

    def rearrange(_typing: Any, array: Any) -> Any:
        return types.void(array), emit

    return cast(Callable[[Floats], None], intrinsic(rearrange))


def _lowest_bit(_typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set. There must be one."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.int64), emit


def _claim(_typing: Any, counter: Any, amount: Any) -> Any:
    """Add to an array's first number, and return what it was, unseen by any other thread."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        data = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", data, values[1], "monotonic")

    return types.int64(counter, types.int64), emit


def _differing(_typing: Any, a: Any, b: Any) -> Any:
    """One bit a lane, set where a and b differ."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("!=", *values), ir.IntType(a.width))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, b), emit


def _lane_of(_typing: Any, lanes: Any, index: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.extract_element(*values)

    return types.float32(lanes, index), emit


def _total(_typing: Any, lanes: Any) -> Any:
    """The sum of all lanes, added in halves, so in the same order on every processor."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        vector = values[0]
        while (half := vector.type.count // 2) > 0:
            halves = [_shuffle(builder, vector, [*range(at, at + half)]) for at in (0, half)]
            vector = builder.fadd(*halves)
        return builder.extract_element(vector, _INT(0))

    return types.float32(lanes), emit


def _extremes(_typing: Any, lanes: Any) -> Any:
    """The least and the greatest of each column, with the lanes laid out in narrow rows."""
    both = types.UniTuple(_LanesType(NARROW), 2)

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        starts = range(0, lanes.width, NARROW)
        rows = [_shuffle(builder, values[0], [*range(at, at + NARROW)]) for at in starts]
        ends = [reduce(partial(pick, builder), rows) for pick in (_emit_min, _emit_max)]
        return context.make_tuple(builder, both, ends)

    return both(lanes), emit


def _polynomial(_typing: Any, x: Any, coefficients: Any) -> Any:
    """Horner's rule, unrolled. The constant term comes first."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        numbers = cgutils.unpack_tuple(builder, values[1])
        *rest, total = [_spread(context, builder, n, coefficients.dtype, x) for n in numbers]
        for coefficient in reversed(rest):
            total = _llvm("fmuladd")(builder, total, values[0], coefficient)
        return total

    return x(x, coefficients), emit


def _swap_float_mode(_typing: Any, mode: Any) -> Any:
    """Set this thread's x86 floating-point mode and return the old one. Others need none."""

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        old = cgutils.alloca_once_value(builder, _INT(0))
        if platform.machine().lower() in ("x86_64", "amd64"):
            new = cgutils.alloca_once_value(builder, values[0])
            kind = ir.FunctionType(ir.VoidType(), [old.type])
            for name, cell in ("llvm.x86.sse.stmxcsr", old), ("llvm.x86.sse.ldmxcsr", new):
                builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [cell])
        return builder.load(old)

    return types.uint32(types.uint32), emit


store: Callable[[Floats, int, Lanes], None] = intrinsic(_store)
store_rgb: Callable[[NDArray[np.uint8], int, Lanes], None] = intrinsic(_store_rgb)
store_rgba: Callable[[NDArray[np.uint8], int, Lanes, Lanes], None] = intrinsic(_store_rgba)
copy_reversed_rgb: Callable[[NDArray[np.uint8], int, int], None] = intrinsic(_copy_reversed_rgb)
reverse: Callable[[Lanes], Lanes] = intrinsic(_reverse)
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)
claim: Callable[[NDArray[np.int64], int], int] = intrinsic(_claim)
differing: Callable[[Lanes, Lanes], int] = intrinsic(_differing)
lane_of: Callable[[Lanes, int], float] = intrinsic(_lane_of)
extremes: Callable[[Lanes], tuple[Lanes, Lanes]] = intrinsic(_extremes)
total: Callable[[Lanes], float] = intrinsic(_total)
polynomial: Callable[[Lanes, tuple[float, ...]], Lanes] = intrinsic(_polynomial)
swap_float_mode: Callable[[int], int] = intrinsic(_swap_float_mode)

NO_DENORMALS = 0x9FC0
"""The default mode, but with values below 1e-38 read and written as 0: they are slow."""
