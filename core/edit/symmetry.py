"""Making any picture symmetric, by folding the page."""

import math
from typing import Literal, TypeAlias

import numpy as np

from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.genome.validation import check_size
from ovule.core.parts.frames import framed

Side: TypeAlias = Literal["left", "right", "top", "bottom"]

MOST_MIRRORS = 64
_SIDES = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}


def symmetrise(genome: Genome, kind: Side | int) -> Genome:
    """With one half kept and mirrored, or as a kaleidoscope that has so many mirror lines.

    A kaleidoscope keeps the wedge that runs clockwise from straight up.
    """
    is_count = isinstance(kind, int | np.integer) and 2 <= kind <= MOST_MIRRORS
    if not (is_count or (isinstance(kind, str) and kind in _SIDES)):
        raise OvuleError(
            f"symmetry keeps the {', '.join(_SIDES)} half, "
            f"or has 2 to {MOST_MIRRORS} mirror lines; not {kind!r}"
        )
    # With the page's frame inside the fold, no later bend of it can break the symmetry.
    genes = Builder(framed(genome))
    readers = {name: list(genes.out_of(name).values()) for name in ("x", "y", "angle")}
    folded = _halved(genes, *_SIDES[kind]) if isinstance(kind, str) else _wedge(genes, int(kind))
    for name, node in folded.items():
        genes.rewire(readers[name], source=node)
    check_size(len(genes.nodes), len(genes.links))
    return prune(genes.genome())


def _halved(genes: Builder, axis: int, sign: int) -> dict[str, str]:
    """The nodes that stand for the inputs, where the axis always has this sign."""
    name = "xy"[axis]
    folded = _fold(genes, Activation.ABS, {name: 1.0})
    if sign < 0:
        folded = _fold(genes, Activation.IDENTITY, {folded: -1.0})
    middle = (0.0 if sign > 0 else math.pi) if axis == 0 else sign * math.pi / 2
    return {name: folded, "angle": _angle(genes, middle - math.pi / 2, 1)}


def _wedge(genes: Builder, count: int) -> dict[str, str]:
    """The same for a kaleidoscope: each reflection halves the fan of wedges that is left."""
    x, y = {_fold(genes, Activation.ABS, {"x": 1.0}): 1.0}, {"y": 1.0}
    for power in reversed(range((count - 1).bit_length())):
        line = 2**power * math.pi / count
        across, down = math.cos(line), math.sin(line)
        past = {_fold(genes, Activation.RELU, mix((across, x), (down, y)), Role.TURN): 1.0}
        x, y = mix((1, x), (-2 * across, past)), mix((1, y), (-2 * down, past))
    return {
        "x": _fold(genes, Activation.IDENTITY, x, Role.TURN),
        "y": _fold(genes, Activation.IDENTITY, y, Role.TURN),
        "angle": _angle(genes, -math.pi / 2, count),
    }


def _angle(genes: Builder, start: float, count: int) -> str:
    """The input `angle`, reflected into the wedge of half a turn over `count` from `start`."""
    phase = {"angle": count / math.tau, BIAS: -start * count / math.tau}
    away = _fold(genes, Activation.ABS, {_fold(genes, Activation.SAW, phase): 1 / count})
    wrapped = _fold(genes, Activation.SAW, {away: 1.0, BIAS: start / math.tau})
    return _fold(genes, Activation.IDENTITY, {wrapped: math.tau})


def _fold(genes: Builder, activation: Activation, inputs: Sum, role: Role = Role.MIRROR) -> str:
    return genes.add(activation, inputs, PAGE, role)
