"""Brushed regions, which stand in for parts in a picture that has none."""

import math
from collections import defaultdict
from itertools import product
from typing import TypeAlias

import numpy as np
import shapely

from ovule.core.drawing.geometry import matrix_of
from ovule.core.drawing.model import Oval, Shape
from ovule.core.drawing.regions import Region, region_of
from ovule.core.edit.adding import names_beside, opened
from ovule.core.edit.painting import finished
from ovule.core.errors import OvuleError
from ovule.core.framing import half_sides
from ovule.core.genome import BIAS, Activation, Genome, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.coats import surface_chain
from ovule.core.parts.fields import add_field
from ovule.core.parts.fills import add_product, add_tone, is_on_a_network, regions_in
from ovule.core.parts.frames import Coordinates, add_shape_frame
from ovule.core.parts.paints import add_paint
from ovule.core.parts.stack import add_layer, links_from_entry
from ovule.core.parts.structure import Frame, Structure
from ovule.core.rendering import evaluate, inputs_at, prepare, sample
from ovule.core.rendering.lanes import Floats

Tones: TypeAlias = dict[tuple[float, ...], Sum]
"""By colour. They add up to 1."""

FEATHER = 0.24
"""How far beyond the brush a region has faded out, in page units."""

_BLUR, _CELL = 0.2 * FEATHER, FEATHER / 3
_FLATNESS = 2e-3
_MOST_COLOURS = 16
_ONE = {BIAS: 1.0}


def add_region(genome: Genome, shape: Shape, name: str = "region") -> Genome:
    """With what the shape paints as a new part, which breeding can lock or vary. No pixel changes.

    The region shares the network, in colours of its own. It lies beneath all drawn parts.
    """
    if not isinstance(name, str) or not name.strip():
        raise OvuleError("a region needs a name")
    host, page = opened(genome)
    structure = Structure(host)
    if not (is_on_a_network(structure) and structure.stack):
        raise OvuleError("only a network has regions; in a drawing, lock or vary its parts")
    reach = np.array(half_sides(genome.aspect)) + FEATHER
    area = region_of(shape, _FLATNESS) & shapely.box(*-reach, *reach)
    if not area.area:
        raise OvuleError("the brush covers nothing on the page")
    name = names_beside([Part(name)], host)[name]
    genes, regions = Builder(host), regions_in(structure)
    mask = _add_mask(genes, name, area, page)

    stack, depth = structure.stack, len(structure.stack) - 1
    while depth and stack[depth - 1].part in regions:
        depth -= 1
    tones = _tones_on(genes, structure, stack[-1].exit)
    for layer in stack[depth:-1][::-1]:
        own = _tones_on(genes, structure, layer.visible)
        if own != tones and _overlap(genes, mask, regions[layer.part]):
            tones = _blended(genes, tones, own, regions[layer.part])

    entry = stack[depth].entry
    beneath = [
        index
        for index in links_from_entry(genes, entry)
        if genes.links[index].target in (stack[depth].exit, stack[depth].visible)
    ]
    layer = add_layer(genes, name, {mask: 1.0}, entry, 0)
    genes.rewire(beneath, source=layer.exit)
    for rgb, tone in (tones if len(tones) <= _MOST_COLOURS else _by_corner(genes, tones)).items():
        share = genes.multiply({_node(genes, tone): 1.0, layer.visible: 1.0}, name, Role.SHARE)
        add_paint(genes, share, name, rgb)
    genes.parts += (Part(name),)
    return finished(genes.genome(), genome)


def _add_mask(genes: Builder, part: str, area: Region, page: Frame) -> str:
    """Exactly 1 on the area, and fading smoothly to exactly 0 around it."""
    left, top, right, bottom = area.buffer(FEATHER + _CELL).bounds
    box = Oval((left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2)
    outer = Coordinates({page.x: 1.0}, {page.y: 1.0})
    (u,), (v,), _ = add_shape_frame(
        genes, part, outer, np.linalg.inv(matrix_of(box))[:2].tolist(), 0
    )
    columns, rows = (math.ceil(2 * radius / _CELL) for radius in box[2:4])
    middles = np.meshgrid(
        np.linspace(left, right, 2 * columns + 1)[1::2],
        np.linspace(top, bottom, 2 * rows + 1)[1::2],
    )
    # The table runs on past the feather, so that blurring leaves its slope straight up to there.
    cells = np.maximum(FEATHER + _CELL - shapely.distance(area, shapely.points(*middles)), 0)
    cells = np.round(cells / FEATHER * 64) / 64
    field = add_field(genes, part, Role.EDGE, cells, (u, v), 1.0, (_BLUR / box.rx, _BLUR / box.ry))

    def values(region: Region) -> Floats:
        x, y = shapely.get_coordinates(shapely.segmentize(region, _CELL / 4)).T
        return evaluate(prepare(genes.genome(), [field]), inputs_at(x, y))

    high, low = 0.995 * float(values(area).min()), float(values(area.buffer(FEATHER)).max())

    def add(activation: Activation, inputs: Sum, role: Role = Role.EDGE) -> str:
        return genes.add(activation, inputs, part, role, label="edge")

    rise = add(Activation.RELU, {field: 1 / (high - low), BIAS: -low / (high - low)})
    rest = add(Activation.SQUARE, {add(Activation.RELU, {BIAS: 1.0, rise: -1.0}): 1.0})
    return add(Activation.SQUARE, {BIAS: 1.0, rest: -1.0}, Role.MASK)


def _tones_on(genes: Builder, structure: Structure, surface: str) -> Tones:
    """A surface's paints as they would be if it covered the page."""

    def uncarried(name: str) -> str:
        if name == surface:
            return BIAS
        if surface not in surface_chain(structure, name):
            return name
        inputs = structure.inputs(name)
        if structure.role(name) is Role.SHARE:
            return add_product(genes, map(uncarried, inputs))
        own = {uncarried(source): weight for source, weight in inputs.items()}
        return add_tone(genes, own, combine=structure.nodes[name].combine)

    tones: Tones = defaultdict(dict)
    for each in structure.paints:
        if surface in surface_chain(structure, each.node):
            tones[each.rgb] = mix((1, tones[each.rgb]), (1, {uncarried(each.node): 1.0}))
    return dict(tones)


def _overlap(genes: Builder, *masks: str) -> bool:
    return bool(sample(prepare(genes.genome(), masks), 256).prod(axis=0).max() > 1e-4)


def _blended(genes: Builder, below: Tones, above: Tones, mask: str) -> Tones:
    blend = {}
    for rgb in below | above:
        blend[rgb] = below.get(rgb, {})
        if step := mix((1, above.get(rgb, {})), (-1, blend[rgb])):
            blend[rgb] = blend[rgb] | {add_product(genes, [_node(genes, step), mask]): 1.0}
    return blend


def _by_corner(genes: Builder, tones: Tones) -> Tones:
    """The same colours from eight tones, so that region upon region does not pile them up."""
    levels = [
        genes.add(
            Activation.IDENTITY,
            mix(*[(rgb[i], own) for rgb, own in tones.items()]),
            PAGE,
            Role.TONE,
        )
        for i in range(3)
    ]
    sides = product(*[(add_tone(genes, _ONE | {level: -1.0}), level) for level in levels])
    return {
        corner: {add_product(genes, factors): 1.0}
        for corner, factors in zip(product((0.0, 1.0), repeat=3), sides, strict=True)
    }


def _node(genes: Builder, inputs: Sum) -> str:
    return next(iter(inputs)) if list(inputs.values()) == [1] else add_tone(genes, inputs)
