"""Changing a picture's colours."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.lookup import PaintShare, check_name, painted_as, paints_in
from ovule.core.genome.roles import BACKGROUND, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.genome.validation import check_size
from ovule.core.palettes import parse_palette, rgb_of
from ovule.core.parts.coats import is_shadow, surfaces_under
from ovule.core.parts.fills import Fill, add_product, add_tone, fills_in, regions_in
from ovule.core.parts.paints import add_paint, in_colour, in_grey_if_it_was, repainted
from ovule.core.parts.structure import Structure
from ovule.core.rendering import View, prepare, sample

Colour: TypeAlias = str | Sequence[float]
"""Any CSS colour, or red, green and blue from 0 to 1."""

_SAME = 0.5 / 255
_ALIKE = 0.45
"""The distance in RGB at which recolouring a network has faded to nothing."""
_SHADES = 0.5
"""How much a step towards black counts in that distance, for a vivid colour."""
_LEAST_SHADING = 0.3
_NO_SUCH_PAINT = "the picture has no such paint; pick the colour again"


def paint(genome: Genome, name: str, colour: Colour) -> Genome:
    """With a part, or all of a module, in one flat colour. It stays as opaque as it was."""
    check_name(name, genome)
    rgb, members = _rgb(colour), painted_as(genome, [name])
    structure, listed = Structure(in_colour(genome)), {part.name for part in genome.parts}
    kept = [each for each in structure.paints if each.part not in members or is_shadow(each)]
    genes = Builder(repainted(structure.genome, kept))
    for surface, part in surfaces_under(structure, members).items():
        part = part if part in listed else BACKGROUND
        if part == BACKGROUND and structure.role(surface[0]) is Role.MIX:
            surface = _add_ground(genes), *surface
        add_paint(genes, _share(genes, part, surface), part, rgb)
    return finished(genes.genome(), genome)


def paints_of(genome: Genome, name: str) -> list[PaintShare]:
    """A part's or a module's paints. One stands for all its copies."""
    check_name(name, genome)
    members = painted_as(genome, [name])
    own = [each for each in paints_in(genome) if each.part in members]
    return list({each[1:]: each for each in own[::-1]}.values())[::-1]


def paint_at(genome: Genome, x: float, y: float) -> PaintShare | None:
    """The paint that shows most at a point.

    Where that is a network's, it is the very colour that the network has there, with no node.
    """
    if not (math.isfinite(x) and math.isfinite(y)):
        raise OvuleError("a point needs a finite x and y")
    structure = Structure(in_colour(genome))
    paints = structure.paints
    values = sample(prepare(structure.genome, [each.node for each in paints]), 1, View(x, y))
    shares = dict(zip(paints, values.ravel().tolist(), strict=True))
    fills = fills_in(structure)
    filling = {each for fill in fills for each in fill.paints}
    groups = [*[[each] for each in paints if each not in filling], *[f.paints for f in fills]]
    group = max(groups, key=lambda own: sum(shares[each] for each in own), default=[])
    weights = [shares[each] for each in group]
    if sum(weights) < _SAME:
        return None
    most = max(group, key=shares.__getitem__)
    if most not in filling:
        return most
    rgb = np.average([each.rgb for each in group], axis=0, weights=weights).clip(0, 1)
    return PaintShare("", most.part, tuple(rgb.tolist()))


def recolour(genome: Genome, paint: PaintShare, colour: Colour) -> Genome:
    """With one paint changed in all its copies, or a network's colour and those like it."""
    rgb, structure = _rgb(colour), Structure(in_colour(genome))
    if not isinstance(paint, PaintShare):  # `paint_at` may have found none.
        raise OvuleError(_NO_SUCH_PAINT)
    if not paint.node:
        return finished(_recoloured_network(structure, paint, rgb), genome)
    if paint.node not in {each.node for each in structure.paints}:
        raise OvuleError(_NO_SUCH_PAINT)
    copies = {
        each.node
        for each in structure.paints
        if (each.part, each.pattern) == (paint.part, paint.pattern)
        and math.dist(each.rgb, paint.rgb) < _SAME
    }
    # Link by link, so that their labels and their order stay.
    genes = Builder(structure.genome)
    for level, output in zip(rgb, structure.genome.outputs, strict=True):
        for source, index in genes.into(output).items():
            if source == paint.node or source in copies:
                genes.links[index] = replace(genes.links[index], weight=level)
    return finished(genes.genome(), genome)


def finished(edited: Genome, original: Genome) -> Genome:
    """Without the genes that an edit has left unused, and within the limits."""
    edited = prune(in_grey_if_it_was(edited, original))
    check_size(len(edited.nodes), len(edited.links))
    return edited


def _rgb(colour: Colour) -> tuple[float, ...]:
    (code,) = parse_palette([colour])
    return rgb_of(code)


def _add_ground(genes: Builder) -> str:
    """For where a mix showed a network, so that patterns can lie there too."""
    instance = sum(node.role is Role.GROUND for node in genes.nodes)
    return genes.add(
        Activation.IDENTITY, {BIAS: 1.0}, BACKGROUND, Role.GROUND, label="cover", instance=instance
    )


def _share(genes: Builder, part: str, factors: Sequence[str]) -> str:
    if len(factors) == 1:
        return factors[0]
    return genes.multiply(dict.fromkeys(factors, 1.0), part, Role.SHARE)


def _recoloured_network(structure: Structure, old: PaintShare, new: Sequence[float]) -> Genome:
    # Brushed regions cannot be seen, so a colour changes across their borders.
    sheet = {BACKGROUND, *regions_in(structure)}
    parts = sheet if old.part in sheet else {old.part}
    fills = [fill for fill in fills_in(structure) if any(p.part in parts for p in fill.paints)]
    if not fills:
        raise OvuleError(_NO_SUCH_PAINT)
    changed = {each for fill in fills for each in fill.paints}
    genes = Builder(repainted(structure.genome, [p for p in structure.paints if p not in changed]))
    for fill in fills:
        for tone, part, rgb, _ in _retoned(genes, fill, old, new):
            add_paint(genes, _share(genes, part, [tone, *fill.carriers]), part, rgb)
    return genes.genome()


def _retoned(genes: Builder, fill: Fill, old: PaintShare, new: Sequence[float]) -> list[PaintShare]:
    """The fill's tones, less a share near the old colour, which the new one takes and shades."""
    pairs, one = list(zip(fill.tones, fill.paints, strict=True)), {BIAS: 1.0}
    offsets = [
        mix(*[(each.rgb[channel], {tone: 1.0}) for tone, each in pairs], (-level, one))
        for channel, level in enumerate(old.rgb)
    ]

    def along(direction: Sequence[float]) -> Sum:
        return mix(*zip(direction, offsets, strict=True))

    colour = np.array(old.rgb)
    vividness = min(2 * float(np.ptp(colour)), 1.0)
    shading = np.outer(colour, colour) / max(colour @ colour, 1e-9)
    metric = (np.eye(3) - (1 - _SHADES) * vividness * shading) / _ALIKE
    squares = [add_tone(genes, along(row), Activation.SQUARE) for row in metric.tolist()]
    # The fourth power of the distance, so that near shades change in full.
    away = add_tone(genes, mix(*[(1, {each: 1.0}) for each in squares]), Activation.SQUARE)
    near = add_tone(genes, {BIAS: 1.0, away: -1.0}, Activation.RELU)
    taken = add_tone(genes, {near: 1.0}, Activation.SQUARE)
    left = add_tone(genes, {BIAS: 1.0, taken: -1.0})

    level, lighter = float(colour.mean()), along([1 / 3] * 3)
    ends = [
        add_tone(genes, mix((sign / max(room, _LEAST_SHADING), lighter)), Activation.RELU)
        for sign, room in ((-1, level), (1, 1 - level))
    ]
    pure = add_tone(genes, {BIAS: 1.0} | dict.fromkeys(ends, -1.0))
    tones = [each._replace(node=add_product(genes, [tone, left])) for tone, each in pairs]
    part = fill.paints[0].part if fill.carriers else old.part
    for tone, rgb in zip((pure, *ends), (new, (0.0,) * 3, (1.0,) * 3), strict=True):
        tones.append(PaintShare(add_product(genes, [tone, taken]), part, tuple(rgb)))
    return tones
