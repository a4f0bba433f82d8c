"""One ellipse as genes: two Gaussians and a positive tanh for each of its edges."""

import math
from typing import NamedTuple

import numpy as np

from ovule.core.compiler.genes import Frame, Genes
from ovule.core.drawing import Ellipse, Oval, Paint
from ovule.core.drawing.geometry import Matrix, matrix_of
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.roles import Role

# The Gaussians see the ellipse at this scale. The smaller it is, the nearer a level set of their
# sum is to an ellipse (here within 0.25% of a radius), and the more float32 noise is magnified.
_SCALE = 0.2
_ON_AXIS = 1 + math.exp(-(_SCALE**2))
_ON_DIAGONAL = 2 * math.exp(-(_SCALE**2) / 2)
_THRESHOLD = (_ON_AXIS + _ON_DIAGONAL) / 2
_HALF_COVERED = math.atanh(0.5)

_CRISP_EDGE = 0.0015
"""How wide a crisp edge is, where the page spans −1 to 1."""
_GLOW = 0.9
_SHARPNESS_RANGE = 30.0, 2000.0


class Coat(NamedTuple):
    """Paint that covers wherever all of `masks` are 1."""

    masks: tuple[str, ...]
    paint: Paint
    is_outline: bool = False


def coats_of(genes: Genes, ellipse: Ellipse, frame: Frame) -> list[Coat]:
    """The ellipse's outline and fill, topmost first."""
    oval, part = ellipse.oval, ellipse.name
    local = _unit_frame(genes, part, frame, oval)
    sharpness = _sharpness(ellipse)

    def edge(shape: Oval, role: Role = Role.MASK) -> str:
        return _edge(genes, part, _seen_from(local, shape), sharpness, role)

    def filling(paint: Paint) -> Coat:
        holes = [edge(hole, Role.HOLE) for hole in ellipse.holes]
        return Coat((edge(Oval(0.0, 0.0, 1.0, 1.0)), *holes), paint)

    fill, stroke = ellipse.fill, outline_of(ellipse)
    if stroke is None:
        return [filling(fill)] if fill else []
    reach = ellipse.stroke_width / 2
    outer = edge(Oval(0.0, 0.0, 1 + reach / oval.rx, 1 + reach / oval.ry))
    inner = _inside_outline(oval, reach)
    if inner and fill and fill.alpha == stroke.alpha == 1 and not ellipse.holes:
        return [Coat((edge(inner),), fill), Coat((outer,), stroke, is_outline=True)]
    band = (outer, edge(inner, Role.HOLE)) if inner else (outer,)
    return [Coat(band, stroke, is_outline=True), *([filling(fill)] if fill else [])]


def outline_of(ellipse: Ellipse) -> Paint | None:
    return ellipse.stroke if ellipse.stroke_width > 0 else None


def paints_of(ellipse: Ellipse) -> list[Paint]:
    return [paint for paint in (ellipse.fill, outline_of(ellipse)) if paint]


def painted_reach(ellipse: Ellipse) -> Matrix:
    """The scaling of the unit circle that takes in the outline and the glow."""
    reach = ellipse.stroke_width / 2 if ellipse.stroke else 0.0
    glow = math.sqrt(1 + _HALF_COVERED / _sharpness(ellipse)) if ellipse.softness else 1.0
    return np.diag([glow * (1 + reach / ellipse.oval.rx), glow * (1 + reach / ellipse.oval.ry), 1])


def _sharpness(ellipse: Ellipse) -> float:
    least, most = _SHARPNESS_RANGE
    crisp = min(max(max(ellipse.oval.rx, ellipse.oval.ry) / _CRISP_EDGE, least), most)
    return 1 / (1 / crisp + _GLOW * ellipse.softness)


def _seen_from(frame: Frame, oval: Oval) -> Frame:
    """The frame in which `oval` is the unit circle."""
    (a, b, x), (c, d, y) = matrix_of(oval)[:2].tolist()
    area = oval.rx * oval.ry
    u = frame.line(d / area, -b / area, (b * y - d * x) / area)
    v = frame.line(-c / area, a / area, (c * x - a * y) / area)
    return Frame(u, v, frame.bias)


def _unit_frame(genes: Genes, part: str, frame: Frame, oval: Oval) -> Frame:
    """Nodes for u and v, so that all of a part's edges and later patterns move as one."""
    u, v, bias = _seen_from(frame, oval)
    u_labels = dict.fromkeys(frame.x, "stretch across") | {bias: "position across"}
    v_labels = dict.fromkeys(frame.y, "stretch along") | {bias: "position along"}
    u_node = genes.add(part, Role.U, Activation.IDENTITY, u, "slant across", u_labels)
    v_node = genes.add(part, Role.V, Activation.IDENTITY, v, "slant along", v_labels)
    return Frame({u_node: 1.0}, {v_node: 1.0}, BIAS)


def _edge(genes: Genes, part: str, frame: Frame, sharpness: float, role: Role) -> str:
    """A node that passes ½ on the unit circle of `frame`."""
    across = genes.add(part, Role.GAUSSIAN, Activation.GAUSSIAN, frame.line(_SCALE, 0, 0), "width")
    along = genes.add(part, Role.GAUSSIAN, Activation.GAUSSIAN, frame.line(0, _SCALE, 0), "height")
    gain = sharpness / _SCALE**2 * (-1 if role is Role.HOLE else 1)
    inputs = {across: gain, along: gain, BIAS: _HALF_COVERED - gain * _THRESHOLD}
    return genes.add(part, role, Activation.POSITIVE_TANH, inputs, "edge", {BIAS: "size"})


def _inside_outline(oval: Oval, reach: float) -> Oval | None:
    """The oval nearest to the outline's inner edge, in the unit frame; None if it is filled in."""
    major, minor = max(oval.rx, oval.ry), min(oval.rx, oval.ry)
    if reach >= minor:
        return None
    tip = major - reach
    if reach > minor**2 / major:
        # The band is wider than the tip is round, so the inner edge ends early, in a point.
        tip = math.sqrt((major**2 - minor**2) * (1 - (reach / minor) ** 2))
    long, short = tip / major, 1 - reach / minor
    return Oval(0.0, 0.0, long, short) if oval.rx >= oval.ry else Oval(0.0, 0.0, short, long)
