"""The neural compiler: a drawing of what one neuron looks at, as the genes of a mapping.

The picture's CPPN is read at the offset from target to source, so one drawing gives every neuron of
a sheet the same receptive field, at any resolution.
"""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.compiler import compile_drawing
from ovule.core.compiler.ellipses import is_plain_ellipse
from ovule.core.drawing import Drawing, Oval, Paint, Shape
from ovule.core.drawing.model import rebuilt
from ovule.core.errors import OvuleError
from ovule.core.framing import half_sides
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune, renamed
from ovule.core.genome.lookup import paints_in
from ovule.core.genome.model import derived_id
from ovule.core.genome.roles import Role
from ovule.core.rendering import evaluate, inputs_at, prepare
from ovule.core.substrate.decoding import Numbers
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.growth import sheet_id
from ovule.core.substrate.individual import Individual, Mapping, Sheet, kind_between
from ovule.core.substrate.individual import Shape as SheetShape
from ovule.core.substrate.settings import Field
from ovule.core.substrate.step_sizes import FRAMES
from ovule.core.substrate.waves import add_bumps

NO_LINK = Paint(0.5, 0.5, 0.5)
"""The ground of a field, unless its drawing paints one."""

_BRIGHTNESS = 0.2125, 0.7154, 0.0721
_GREY = 0.02  # So that 127 and 128 of 255 both make no link.
_EDGE = 0.01
"""Of the page: the least width of an ellipse's edge. Learning cannot move a perfectly hard one."""
_STEEP = 1e4


def field_from_drawing(drawing: Drawing, name: str = "field") -> Field:
    """White excites, black inhibits and mid-grey makes no link. Colours count by brightness."""
    edge = _EDGE * max(drawing.page.width, drawing.page.height)

    def softened(shape: Shape) -> Shape:
        if not (isinstance(shape.geometry, Oval) and is_plain_ellipse(shape)):
            return shape
        radius = max(shape.geometry.rx, shape.geometry.ry, edge)
        return replace(shape, softness=max(shape.softness, edge / radius))

    soft = replace(drawing, items=rebuilt(drawing.items, softened))
    picture = compile_drawing(soft, attach=False, sky=False)
    levels = {it.node: 2 * float(np.dot(_BRIGHTNESS, it.rgb)) - 1 for it in paints_in(picture)}
    levels = {node: level if abs(level) > _GREY else 0.0 for node, level in levels.items()}
    if not any(levels.values()):
        raise OvuleError(f"{name} is empty: paint something white to excite or black to inhibit")
    genes = Builder(picture)
    for node in picture.nodes:
        if node.role in FRAMES:
            genes.feed(node.id, {BIAS: 0.0}, "position")
    painted = genes.add(Activation.IDENTITY, levels, role=Role.STRENGTH, name="strengths")
    # Repeats and the ground run on past the page, where a neuron does not look.
    sides = [
        genes.add(
            Activation.POSITIVE_TANH,
            {axis: sign * _STEEP, BIAS: half * _STEEP + 20},
            role=Role.GATE,
        )
        for axis, half in zip("xy", half_sides(picture.aspect), strict=True)
        for sign in (-1, 1)
    ]
    output = genes.multiply(dict.fromkeys([painted, *sides], 1.0), role=Role.TERM, name="drawn")
    return Field(name, prune(genes.genome(outputs=(output,), colour="grey")), drawing.turns)


def cells_of(field: Field, shape: SheetShape) -> Numbers:
    """What it paints around a neuron of such a sheet, from −1 to 1. That one is in the middle.

    Both sides are odd, so an even sheet has one more row or column, of half cells.
    """
    across, down = half_sides(field.genome.aspect)
    xs, ys = (np.arange(-(n // 2), n // 2 + 1) * 2 / n for n in shape[::-1])
    x, y = np.meshgrid(xs * across, ys * down)
    return np.array(evaluate(prepare(field.genome), inputs_at(x, y)), float).reshape(x.shape)


def check_fields(fields: Sequence[Field], encoding: Encoding) -> None:
    """Refuse fields that cannot start a network for such a task."""
    if not fields:
        return
    if encoding.image is None:
        raise OvuleError("a field needs a task whose input is an image, such as find or boxes")
    if sum(field.turns for field in fields) > limits.FIELD_SHEETS:
        raise OvuleError(f"fields and their turns can start at most {limits.FIELD_SHEETS} sheets")
    for field in fields:
        if abs(cells_of(field, encoding.image)).max() < _GREY:
            raise OvuleError(
                f"{field.name} is empty: its paint covers the middle of no cell of a sheet of "
                f"{encoding.image[0]} × {encoding.image[1]}"
            )


def first_layer(fields: Sequence[Field], encoding: Encoding, leak: float) -> list[Sheet]:
    """A sheet for each turn of each field, or none if the only one can be the output."""
    count = sum(field.turns for field in fields)
    if count == 1 and encoding.output_map == encoding.image:
        return []
    return [
        Sheet(sheet_id(1, at + 1), 1, encoding.input_shape, "", leak, True) for at in range(count)
    ]


def with_fields(
    individual: Individual, fields: Sequence[Field], targets: list[Sheet]
) -> Individual:
    """With a mapping from the input to each of `targets`, which are the fields' turns in order."""
    genes, source, waiting = Builder(individual.genome), individual.sheets[0], iter(targets)
    mappings = []
    for number, field in enumerate(fields):
        cells = cells_of(field, source.shape)
        shared = _adopted(genes, field, number)
        # Silent bumps, by which single cells can be put right.
        reach = abs(np.argwhere(cells) - np.array(cells.shape) // 2).max(axis=0)
        add_bumps(genes, shared, source, (2 * reach + 1).tolist())
        gain = math.sqrt(2 / np.square(cells).sum())
        for turn in range(field.turns):
            target = next(waiting)
            node = genes.add(
                Activation.IDENTITY, {shared: 1.0}, name=derived_id(source.id, target.id)
            )
            ends = source.id, target.id, kind_between(source, target)
            mappings.append(Mapping(node, *ends, gain, 360 * turn / field.turns, field.name))
    genome = genes.genome(outputs=(*individual.genome.outputs, *[it.node for it in mappings]))
    return replace(individual, genome=genome, mappings=(*individual.mappings, *mappings))


def _adopted(genes: Builder, field: Field, number: int) -> str:
    """Add its genes, reading the page's x and y from the offsets. Returns the node they feed."""
    ids = {node.id: derived_id("field", number, node.id) for node in field.genome.nodes}
    own = renamed(field.genome, ids)
    across, down = half_sides(own.aspect)
    axes = {"x": ("dy", across), "y": ("dx", down), "d": ("distance", 1.0), "angle": (BIAS, 0.0)}
    links = [
        replace(link, source=axes[link.source][0], weight=link.weight * axes[link.source][1])
        if link.source in axes
        else link
        for link in own.links
    ]
    genes.adopt(own.nodes, links)
    for node in own.nodes:
        if node.role in FRAMES and genes.into(node.id).keys() & {"dx", "dy"}:
            genes.feed(node.id, {"dx": 0.0, "dy": 0.0}, "slant")  # Lets the whole field turn.
    return genes.add(Activation.IDENTITY, {own.outputs[0]: 1.0}, name=derived_id("field", number))
