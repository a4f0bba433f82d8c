"""Any region as genes, with a hard edge.

Each ring is fitted with lines and arcs. The polygon of their chords is a formula over half-planes,
one node an edge, and each arc adds or takes away the sliver between it and its chord. All of
these are exactly 0 or 1, so nothing shows where they meet.
"""

import math
from collections.abc import Callable
from hashlib import blake2b
from typing import TYPE_CHECKING

import numpy as np
import shapely

from ovule.core.compiler.detail import TOLERANCE, Detail, oval_for
from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.outlines import Matrix, Points
from ovule.core.drawing.regions import Region, rings_of
from ovule.core.genome import BIAS, Activation, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.remembering import LINK_BYTES, remembered

if TYPE_CHECKING:
    from ovule.core.compiler.boundary import Floats

Axes = tuple[str, str]
_Add = Callable[[Activation, Sum], str]

REMEMBERED = 512
"""Outlines. While one shape is dragged, all the others are compiled again and again."""
_STEP = 1e9
"""Makes positive_tanh a step so steep that no pixel lands on its slope."""
_VETO = 1e15
"""Outweighs any other input of such a step."""
_GATE = 40.0
"""Saturates positive_tanh half an input either side of its threshold."""
_A_CROWD = 16
"""Fewer specks than this, such as the dots of some letters, are never thinned."""
_BAND = 0.1
"""Specks are counted off along bands this high, so that they thin out evenly."""


def add_region(
    genes: Builder, part: str, region: Region, frame: Matrix, axes: Axes, detail: Detail
) -> str:
    """A mask of `region`, which `frame` maps the nodes `axes` onto."""
    nodes, links, terms = _genes(region.wkb, frame.tobytes(), part, axes, detail)
    genes.adopt(nodes, links)
    inputs = {name: _GATE * sign for name, sign in terms} | {BIAS: -_GATE / 2}
    return genes.add(Activation.POSITIVE_TANH, inputs, part, Role.MASK, label="edge")


@remembered(REMEMBERED, lambda region, genes: len(region) + LINK_BYTES * len(genes[1]))
def _genes(
    packed_region: bytes, packed_frame: bytes, part: str, axes: Axes, detail: Detail
) -> tuple[list[Node], list[Link], list[tuple[str, int]]]:
    """With the nodes whose values add up, each with its sign, to 1 inside and 0 outside."""
    # Only the very same edge shares its ids with another genome's.
    stem = blake2b(packed_region + repr((part, axes)).encode(), digest_size=5).hexdigest()
    nodes: list[Node] = []
    links: list[Link] = []

    def add(activation: Activation, inputs: Sum) -> str:
        name = f"{stem}{len(nodes)}"
        nodes.append(Node(name, activation, "sum", part, "", Role.EDGE))
        links.extend([Link(s, name, w, True, part, "edge") for s, w in inputs.items() if w])
        return name

    frame, sources = np.frombuffer(packed_frame).reshape(3, 3), (*axes, BIAS)
    terms, specks = [], []
    for ring in rings_of(shapely.from_wkb(packed_region)):
        if len(ring) > 3 and (radius := np.ptp(ring, axis=0).max() / 2) > TOLERANCE:
            if detail.is_speck(radius):
                specks.append(ring)
            else:
                terms += _add_ring(add, *_fitted(ring, detail.tolerance), frame, sources)
    specks.sort(key=lambda ring: (round(ring[0, 1] / _BAND), ring[0, 0]))
    kept = specks[:: detail.thinning] if len(specks) > _A_CROWD else specks
    for ring in kept:
        terms.append(_add_speck(add, ring, len(specks) / len(kept), frame, sources))
    return nodes, links, terms


def _add_speck(
    add: _Add, ring: Points, growth: float, frame: Matrix, sources: tuple[str, ...]
) -> tuple[str, int]:
    """An ellipse, in three nodes, with `growth` times the ring's area."""
    oval, sign = oval_for([ring])
    rows = (np.linalg.inv(matrix_of(oval)) @ frame)[:2].tolist()
    squares = [add(Activation.SQUARE, dict(zip(sources, row, strict=True))) for row in rows]
    inputs = dict.fromkeys(squares, -_STEP) | {BIAS: _STEP * growth}
    return add(Activation.POSITIVE_TANH, inputs), sign


def _fitted(ring: Points, tolerance: float) -> "tuple[Points, Floats]":
    """The corners of a simple polygon, and the arc on each of its edges."""
    from ovule.core.compiler.boundary import fit_spans  # Late: ellipses have no need of numba.

    points = ring[:-1] @ (1, 1j)
    steps = np.diff(points, append=points[:1])
    start = int(abs(np.angle(steps * np.roll(steps, 1).conj())).argmax())  # The sharpest corner.
    ring = np.concatenate([ring[start:-1], ring[: start + 1]])
    stops = np.zeros(len(ring), bool)
    while True:
        ends, arcs = fit_spans(ring, stops, tolerance)
        corners = ring[ends]
        if len(corners) > 3 and shapely.is_simple(shapely.linearrings(corners)):
            return corners[:-1], arcs
        # Chords can cross where a shape is thinner than its arcs are high: shorten those.
        chords = shapely.linestrings(np.stack([corners[:-1], corners[1:]], axis=1))
        first, second = shapely.STRtree(chords).query(chords, "intersects")
        crossing = first[(first - second + 1) % len(chords) > 2]
        lengths = np.diff(ends)
        guilty = crossing[lengths[crossing] > 1] if (lengths[crossing] > 1).any() else lengths > 1
        if not lengths[guilty].size:
            return corners[:-1], arcs
        stops[ends] = stops[(ends[:-1] + lengths // 2)[guilty]] = True


def _add_ring(
    add: _Add, corners: Points, arcs: "Floats", frame: Matrix, sources: tuple[str, ...]
) -> list[tuple[str, int]]:
    from ovule.core.compiler.boundary import formula

    starts = corners @ (1, 1j)
    chords = np.diff(starts, append=starts[:1])
    halves, middles, heading = abs(chords) / 2, starts + chords / 2, 2 / chords
    # t + i·n for each edge, by the weights of the frame's axes and the bias.
    forms = np.column_stack([heading, 1j * heading, -heading * middles]) @ frame
    tilts, widths, leans = arcs.T[:, :, np.newaxis]
    # An edge's node is 1 on the side of the chord where there is no sliver.
    sides = np.where(arcs[:, 2] > 0, -1, 1).tolist()
    rows = forms.imag * (_STEP * halves * sides)[:, np.newaxis]
    edges = [
        add(Activation.POSITIVE_TANH, dict(zip(sources, row, strict=True))) for row in rows.tolist()
    ]

    terms = []
    parts = forms.real + tilts * forms.imag, widths * forms.imag, (0, 0, 1) - leans * forms.imag
    for index in np.flatnonzero(arcs[:, 2]).tolist():
        *squared, rest = (each[index].tolist() for each in parts)
        gain = _STEP * halves[index].item() / math.hypot(2, arcs[index, 2])
        inputs = {name: gain * weight for name, weight in zip(sources, rest, strict=True)}
        for row in filter(any, squared):
            inputs[add(Activation.SQUARE, dict(zip(sources, row, strict=True)))] = -gain
        terms.append((add(Activation.POSITIVE_TANH, inputs | {edges[index]: -_VETO}), sides[index]))

    # A hole runs the other way round: it is a polygon seen in a mirror, and taken away.
    sign = 1 if (starts.conj() * chords).imag.sum() > 0 else -1
    edge_gates, parents, is_and = (each.tolist() for each in formula(corners * (1, sign)))
    feeds: list[Sum] = [{} for _ in parents]
    for edge, gate, side in zip(edges, edge_gates, sides, strict=True):
        feeds[gate][edge] = _GATE * side * sign
    for gate in reversed(range(len(parents))):
        negated = sum(weight < 0 for weight in feeds[gate].values())
        needed = len(feeds[gate]) if is_and[gate] else 1
        name = add(Activation.POSITIVE_TANH, feeds[gate] | {BIAS: _GATE * (negated - needed + 0.5)})
        feeds[parents[gate]][name] = _GATE
    return [*terms, (name, sign)]
