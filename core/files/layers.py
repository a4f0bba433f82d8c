"""Each part as a layer. Laid over each other in the usual way, the layers make the picture."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core.errors import OvuleError
from ovule.core.files.options import RenderOptions
from ovule.core.files.pictures import Framed, framed
from ovule.core.framing import size_of
from ovule.core.genome import Genome
from ovule.core.genome.lookup import paints_in
from ovule.core.parts.structure import Structure
from ovule.core.rendering.cutouts import Cutout, figure_of, prepare_cutout
from ovule.core.rendering.pictures import Pixels, cutout_levels, render

_HIDDEN = 0.25 / 255
"""Where less than this is left uncovered, a layer can hold anything."""
_CLEAR = 0.5 / 255
_PROBE_SIDE, _MOST_ERROR = 128, 4 / 255


class Layer(NamedTuple):
    name: str
    parts: frozenset[str]
    """Whose paints it holds."""
    above: frozenset[str]


def layers_of(genome: Genome) -> list[Layer]:
    """From the background up. A part that is drawn at several depths lies at its highest."""
    figure = dict.fromkeys(paint.part for paint in figure_of(genome).paints)
    ground = dict.fromkeys(p.part for p in paints_in(genome) if p.part not in figure)
    depths: dict[str, int] = {}
    for stack in Structure(genome).stacks:
        for step in stack:
            depths.setdefault(step.part, len(depths))
    # Without a stack to read, the parts are listed as they were drawn.
    drawn = {part.name: number for number, part in enumerate(genome.parts)}
    order = sorted(figure, key=lambda name: (-depths.get(name, 0), drawn.get(name, 0)))
    return [
        Layer("background", frozenset(ground), frozenset(order)),
        *(
            Layer(name, frozenset([name]), frozenset(order[number:]))
            for number, name in enumerate(order, 1)
        ),
    ]


def check_layers(picture: Framed, layers: Sequence[Layer]) -> None:
    """Refuse a picture whose parts add or take away light, as plain NEAT can make them."""
    size = size_of(picture.size[0] / picture.size[1], _PROBE_SIDE)
    total = np.zeros((4, size[1], size[0]))
    for layer in layers:
        program = prepare_cutout(picture.genome, _cutout(picture.genome, layer.parts))
        levels = cutout_levels(program, size, 1, picture.view, range(size[1]))
        total += [*(levels[:3] * levels[3]), levels[3]]
    whole = np.moveaxis(render(picture.genome, size, 1, picture.view), 2, 0) / 255
    if max(abs(total[:3] - whole).max(), abs(total[3] - 1).max()) > _MOST_ERROR:
        raise OvuleError(
            "the parts no longer add up to the picture, as after paper mode, so layers of them "
            "would not make it; export it whole, or one part"
        )


def layer_painter(
    genome: Genome, options: RenderOptions, picture: Framed, layer: Layer
) -> Callable[[range], Pixels]:
    """Gives rows of the layer as RGBA. `picture` is the genome framed by the options."""
    covers = {
        step.visible
        for stack in Structure(genome).stacks
        for step in stack
        if step.part in layer.above
    }
    bare = replace(genome, links=tuple(k for k in genome.links if k.target not in covers))
    reads = [
        partial(
            cutout_levels,
            prepare_cutout(source, _cutout(source, parts)),
            picture.size,
            options.samples,
            picture.view,
        )
        for source, parts in (
            (picture.genome, layer.parts),
            (framed(bare, options).genome, layer.parts),
            (picture.genome, layer.above),
        )
    ]

    def paint(rows: range) -> Pixels:
        shown, whole, above = (read(rows) for read in reads)
        # The share of what the upper layers leave, so that no seam shows between layers. Where
        # they leave nothing, the part as it would be without them.
        alpha = (shown[3] + _HIDDEN * whole[3]) / (1 - above[3] + _HIDDEN)
        levels = np.where(shown[3] > _CLEAR, shown, whole)
        levels[3] = alpha.clip(0, 1)
        levels *= alpha > _CLEAR
        return np.ascontiguousarray(np.rint(np.moveaxis(levels, 0, 2) * 255), np.uint8)

    return paint


def _cutout(genome: Genome, parts: frozenset[str]) -> Cutout:
    paints = [paint for paint in paints_in(genome) if paint.part in parts]
    return Cutout(paints, {paint.node: 1.0 for paint in paints})
