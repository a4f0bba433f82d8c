"""A picture that repeats without a seam, as a plain genome.

It holds four copies of the picture, one for each cell that meets at a corner. They mix along seams
that wander with their patterns, and a figure always wins over the next cell's ground. Where a
network changes fastest at a seam, the step between two rows there can be over 3 times the mean.
"""

import math
from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core.edit.cloning import clone
from ovule.core.edit.rigid import read_through
from ovule.core.framing import half_sides
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.lookup import PaintShare, painted_as, paints_in
from ovule.core.genome.roles import PAGE, Pattern, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.coats import without_coats
from ovule.core.parts.frames import Coordinates
from ovule.core.parts.paints import add_paint, in_colour, repainted, with_channels
from ovule.core.rendering import View, evaluate, inputs_at, prepare

_WHOLE = View()
_ONE: Sum = {BIAS: 1.0}
# As shares of a cell, from the line between two cells:
_BLEND = 0.125
"""How far each side of the seam the two pictures mix."""
_WAVES = (1, 0.045, 0.9), (3, 0.022, 2.3)
"""The seam wanders by these: crests in a cell, depth and phase."""
_RELIEF = 0.33
"""How far it gives way to the lighter picture, for each unit of brightness."""
_OVERHANG = 0.3
"""How far a figure may reach into the next cell. A part that goes further counts as background."""
_MOST_BORDER = 0.15
"""So does a part that lies along more of the cell's border than this, as a wide glow may."""
_JUST_INSIDE, _JUST_OUTSIDE = 0.498, 0.55
"""From the cell's middle. Art that is drawn to the page's edge ends between these."""
_FRAMES = Pattern.BORDER, Pattern.POOLING
_FIGURE_WINS, _MIDDLE_WINS = 12.0, 400.0


class _Cell(NamedTuple):
    """One picture, or a mix of several: how much of each copy shows, and what steers a seam."""

    copies: list[tuple[Sum, dict[str, str]]]
    brightness: Sum
    figure: Sum


def repeat_frame(
    size: tuple[int, int], view: View, half_drop: bool
) -> tuple[tuple[int, int], View]:
    """The size and view of a file that repeats straight. For a half-drop it holds two columns."""
    if not half_drop:
        return size, view
    return (2 * size[0], size[1]), view._replace(
        zoom=view.zoom * max(size) / max(2 * size[0], size[1])
    )


def tiled(genome: Genome, aspect: float, view: View = _WHOLE, half_drop: bool = False) -> Genome:
    """What a render of that aspect shows through `view`, repeated over the whole plane."""
    genome = _without_bare_inputs(_unframed(prune(in_colour(genome))))
    width, height = (2 * half / view.zoom for half in half_sides(aspect))
    genome = _carried_on(genome, view, width, height)
    paints, figure = paints_in(genome), _bounded(genome, view, width, height)
    genes = Builder(with_channels(genome))
    originals = [node for node in genes.nodes if node.role is not Role.CHANNEL]

    def picture(x: Sum, y: Sum) -> _Cell:
        ids = clone(genes, originals)
        new = {*ids.values()}
        inputs = [name for name in genome.inputs if name != BIAS]
        links = [i for name in inputs for target, i in genes.out_of(name).items() if target in new]
        read_through(genes, links, Coordinates(x, y), {})
        light = mix(*[(sum(each.rgb) / 3, {ids[each.node]: 1.0}) for each in paints])
        return _Cell([(_ONE, ids)], light, {ids[each.node]: 1.0 for each in figure})

    columns = {"x": 1 / width, BIAS: -view.x / width - 0.5}
    across = _node(genes, Activation.SAW, (1, columns))
    halves, downs = [], []
    for side in (0, 1):
        column = mix((1, columns), (-1, across), (side, _ONE))
        rows = {"y": 1 / height, BIAS: -view.y / height - 0.5}
        downs.append(down := _node(genes, Activation.SAW, (1, rows), (-0.5 * half_drop, column)))
        x = mix((width, across), (view.x + width * (0.5 - side), _ONE))
        upper, lower = (
            picture(x, mix((height, down), (view.y + height * way, _ONE))) for way in (0.5, -0.5)
        )
        halves.append(_joined(genes, upper, lower, down, mix((1, across), (0.5 - side, _ONE))))
    whole = _joined(genes, halves[0], halves[1], across, downs[0])

    for paint in paints:
        shares = {
            genes.multiply(weight | {ids[paint.node]: 1.0}, paint.part, Role.SHARE): 1.0
            for weight, ids in whole.copies
        }
        node = genes.add(Activation.IDENTITY, shares, paint.part, Role.SHARE)
        add_paint(genes, node, paint.part, paint.rgb)
    return replace(prune(genes.genome()), aspect=aspect)


def _unframed(genome: Genome) -> Genome:
    """Without a style's border along the page, which would draw a grid. A round one stays."""
    grounds = {node.part for node in genome.nodes if node.role is Role.GROUND}
    radii = {"d", *(node.id for node in genome.nodes if node.role in (Role.DISTANCE, Role.POLAR))}
    round_masks = {link.target for link in genome.links if link.source in radii}
    round_coats = {link.target for link in genome.links if link.source in round_masks}
    frames = [
        each.node
        for each in paints_in(genome)
        if each.part in grounds and each.pattern in _FRAMES and each.node not in round_coats
    ]
    return without_coats(genome, frames)


def _without_bare_inputs(genome: Genome) -> Genome:
    """A plain NEAT mutation may link an input to a colour, and only a node can be copied."""
    paints = paints_in(genome)
    if not any(each.node in genome.inputs for each in paints):
        return genome
    genes = Builder(genome)
    shares = [
        each._replace(node=genes.add(Activation.IDENTITY, {each.node: 1.0}, each.part, Role.SHARE))
        if each.node in genome.inputs
        else each
        for each in paints
    ]
    return repainted(genes.genome(), shares)


def _joined(genes: Builder, first: _Cell, second: _Cell, across: Sum, along: Sum) -> _Cell:
    """`first` where `across` is well below 0 and `second` above, along a seam that hides."""
    waves = [
        (depth, _node(genes, Activation.SIN, (math.tau * crests, along), (phase, _ONE)))
        for crests, depth, phase in _WAVES
    ]
    relief = _node(genes, Activation.TANH, (6, second.brightness), (-6, first.brightness))
    beyond = [
        (way * _MIDDLE_WINS, _node(genes, Activation.RELU, (way, across), (-_OVERHANG, _ONE)))
        for way in (-1, 1)
    ]
    lead = _node(
        genes,
        Activation.IDENTITY,
        (1 / _BLEND, mix((1, across), *waves, (_RELIEF / 6, relief))),
        (_FIGURE_WINS, second.figure),
        (-2 * _FIGURE_WINS, first.figure),
        *beyond,
    )
    low, high = (_node(genes, Activation.RELU, (1, lead), (edge, _ONE)) for edge in (1, -1))
    swing = _node(genes, Activation.SIN, (math.pi / 2, mix((1, low), (-1, high), (-1, _ONE))))
    sides = [_node(genes, Activation.IDENTITY, (0.5, _ONE), (way, swing)) for way in (-0.5, 0.5)]

    def times(side: Sum, value: Sum) -> Sum:
        if not value:
            return {}
        factor = {} if value == _ONE else _node(genes, Activation.IDENTITY, (1, value))
        return {genes.multiply(side | factor, PAGE, Role.MIX): 1.0}

    pairs = list(zip(sides, (first, second), strict=True))
    return _Cell(
        [(times(side, weight), ids) for side, cell in pairs for weight, ids in cell.copies],
        mix(*[(1, times(side, cell.brightness)) for side, cell in pairs]),
        mix(*[(1, times(side, cell.figure)) for side, cell in pairs]),
    )


def _node(genes: Builder, activation: Activation, *terms: tuple[float, Sum]) -> Sum:
    return {genes.add(activation, mix(*terms), PAGE, Role.MIX): 1.0}


def _carried_on(genome: Genome, view: View, width: float, height: float) -> Genome:
    """Hills or a flag's bands end with the page, and the ground beyond them would draw a grid.

    So if the figure ends along much of the border, it goes on as it is just inside.
    """
    rings = _round_the_cell(genome, view, width, height, (_JUST_INSIDE, _JUST_OUTSIDE))
    inside, outside = sum(rings.values(), np.zeros((2, 4, 1))).mean(axis=2)
    is_cut = outside < inside / 4
    if (inside * is_cut).mean() <= _MOST_BORDER:
        return genome
    genes = Builder(genome)
    links = [i for name in genome.inputs if name != BIAS for i in genes.out_of(name).values()]
    held: dict[str, Sum] = {"x": {"x": 1.0}, "y": {"y": 1.0}}
    sides = [
        (*axis, way) for axis in (("y", view.y, height), ("x", view.x, width)) for way in (1, -1)
    ]
    for axis, middle, length, way in compress(sides, is_cut):
        past = {axis: way, BIAS: -way * middle - _JUST_INSIDE * length}
        held[axis] = mix((1, held[axis]), (-way, _node(genes, Activation.RELU, (1, past))))
    read_through(genes, links, Coordinates(held["x"], held["y"]), {})
    return genes.genome()


def _bounded(genome: Genome, view: View, width: float, height: float) -> list[PaintShare]:
    """The paints of the parts that end near their cell, as a sea or a ground does not."""
    rings = _round_the_cell(genome, view, width, height, (0.5, 0.5 + _OVERHANG))
    bounded = {
        part for part, (at, past) in rings.items() if at.mean() < _MOST_BORDER and past.max() < 0.05
    }
    return [each for each in paints_in(genome) if each.part in bounded]


def _round_the_cell(
    genome: Genome, view: View, width: float, height: float, reaches: tuple[float, float]
) -> dict[str, np.ndarray]:
    """Each part's share of the picture at two reaches, along the bottom, top, right and left."""
    grounds = painted_as(genome, {node.part for node in genome.nodes if node.role is Role.GROUND})
    own = [each for each in paints_in(genome) if grounds and each.part not in grounds]
    if not own:
        return {}
    along, side = np.linspace(-1, 1, 200), np.ones(200)
    ring = np.array([[*along, *along, *side, *-side], [*side, *-side, *along, *along]])
    x, y = np.hstack([reach * ring for reach in reaches])
    points = inputs_at(view.x + width * x, view.y + height * y)
    shares = evaluate(prepare(genome, [each.node for each in own]), points)
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, 4, len(along))))
    for each, share in zip(own, shares, strict=True):
        totals[each.part] += share.reshape(2, 4, -1)
    return totals
