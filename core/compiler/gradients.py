"""A gradient as genes: one coordinate, and from it the share of each stop."""

from itertools import pairwise

import numpy as np

from ovule.core.drawing.geometry import affine_matrix
from ovule.core.drawing.model import Gradient, Paint
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.frames import Coordinates

_ONE = {BIAS: 1.0}
_HARD_STOP = 1e-5
_FURTHEST_FOCUS = 0.999


def add_gradient(
    genes: Builder, part: str, gradient: Gradient, page: Coordinates
) -> list[tuple[Sum, Paint]]:
    """Shares that add up to 1."""

    def add(activation: Activation, *terms: tuple[float, Sum]) -> Sum:
        return {genes.add(activation, mix(*terms), part, Role.RAMP, label="gradient"): 1.0}

    own = page.mapped(np.linalg.inv(affine_matrix(gradient.frame)).tolist())
    along = own.x
    if gradient.radial:
        # How far a point lies on the way from the focus to the unit circle.
        focus = complex(*gradient.focus)
        off, way = min(abs(focus), _FURTHEST_FOCUS), focus / abs(focus) if focus else 1 + 0j
        ahead, aside = own.line(way.real, way.imag, -off), own.line(-way.imag, way.real, 0)
        room = 1 - off**2
        squares = (
            (1, add(Activation.SQUARE, (1, ahead))),
            (room, add(Activation.SQUARE, (1, aside))),
        )
        along = mix((off / room, ahead), (1 / room, add(Activation.SQRT, *squares)))
    if gradient.spread == "repeat":
        along = mix((1, add(Activation.SAW, (1, along), (-0.5, _ONE))), (0.5, _ONE))
    elif gradient.spread == "reflect":
        along = add(Activation.ABS, (2, add(Activation.SAW, (0.5, along))))

    shares, before = [], Sum()
    for (start, paint), (end, _) in pairwise(gradient.stops):
        slope = 1 / max(end - start, _HARD_STOP)
        ramp = add(Activation.RELU, (slope, along), (-slope * start, _ONE))
        left = add(Activation.RELU, (1, _ONE), (-1, ramp))
        shares.append((mix((1, left), (-1, before)), paint))
        before = left
    return [*shares, (mix((1, _ONE), (-1, before)), gradient.stops[-1].paint)]


def add_shaded(genes: Builder, part: str, surface: str, share: Sum) -> str:
    """A node for that share of a surface."""
    amount = genes.add(Activation.IDENTITY, share, part, Role.RAMP)
    return genes.multiply({surface: 1.0, amount: 1.0}, part, Role.SHARE)
