"""Painted pictures: their outputs mix colours by shares that add up to 1.

A colour is then three weights, and no recolouring can leave the gamut. A drawing is compiled in
this form, and any other genome can be given it without changing a pixel.
"""

from collections.abc import Iterable, Sequence
from colorsys import hsv_to_rgb
from itertools import product

from msgspec.structs import replace

from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import fresh_ids, renamed
from ovule.core.genome.lookup import PaintShare, paints_in
from ovule.core.genome.model import ColourModel
from ovule.core.genome.roles import PAGE, Role

CHANNELS = {"grey": ("ink",), "rgb": ("red", "green", "blue")}

_TONES = ("shadows", "low tones", "high tones", "highlights")
_HUES = ("reds", "yellows", "greens", "cyans", "blues", "magentas")


def with_channels(genome: Genome, colour: ColourModel = "rgb") -> Genome:
    """With new outputs that as yet mix nothing, in place of any that mixed paints."""
    old = {node.id for node in genome.nodes if node.role is Role.CHANNEL}
    nodes = [node for node in genome.nodes if node.id not in old]
    links = [link for link in genome.links if link.source not in old and link.target not in old]
    genome, channels = replace(genome, nodes=tuple(nodes), links=tuple(links)), CHANNELS[colour]
    if taken := [node.id for node in nodes if node.id in channels]:
        genome = renamed(genome, fresh_ids(taken, genome))
    new = [Node(name, Activation.IDENTITY, "sum", PAGE, name, Role.CHANNEL) for name in channels]
    return replace(genome, nodes=(*genome.nodes, *new), outputs=channels, colour=colour)


def add_paint(genes: Builder, node: str, part: str, rgb: Sequence[float], name: str = "") -> None:
    """Show a node's share in a colour. A grey picture takes the first channel."""
    for output, level in zip(genes.base.outputs, rgb, strict=False):
        genes.join(Link(node, output, float(level), True, part, f"{name} {output}".lstrip()))


def repainted(genome: Genome, paints: Iterable[PaintShare], colour: ColourModel = "rgb") -> Genome:
    """Showing only these paints."""
    genes = Builder(with_channels(genome, colour))
    for node, part, rgb, pattern in paints:
        add_paint(genes, node, part, rgb, pattern)
    return genes.genome()


def add_shares(genes: Builder, paints: Iterable[PaintShare], region: str, part: str = "") -> None:
    """Show a network's paints within a region, as their own parts' or as `part`'s."""
    for node, own_part, rgb, pattern in paints:
        share = genes.multiply({node: 1.0, region: 1.0}, part or own_part, Role.SHARE)
        add_paint(genes, share, part or own_part, rgb, pattern)


def in_colour(genome: Genome) -> Genome:
    """The same picture, painted, with red, green and blue outputs."""
    if paints := paints_in(genome):
        return genome if genome.outputs == CHANNELS["rgb"] else repainted(genome, paints)
    genes = Builder(renamed(genome, fresh_ids(CHANNELS["rgb"], genome)))
    paints = {"grey": _by_tone, "hsb": _by_hue, "rgb": _by_corner}[genome.colour](genes)
    return repainted(genes.genome(), paints)


def in_grey_if_it_was(edited: Genome, original: Genome) -> Genome:
    """A grey picture gains colour only when an edit gives it one."""
    paints = paints_in(edited) if original.colour == "grey" != edited.colour else []
    is_grey = paints and all(min(paint.rgb) == max(paint.rgb) for paint in paints)
    return repainted(edited, paints, "grey") if is_grey else edited


def as_network(genome: Genome) -> Genome:
    """The same picture, without parts, roles or paints."""
    nodes = tuple(Node(node.id, node.activation, node.combine) for node in genome.nodes)
    links = tuple(Link(k.source, k.target, k.weight, k.enabled) for k in genome.links)
    return replace(genome, nodes=nodes, links=links, parts=())


def _by_tone(genes: Builder) -> list[PaintShare]:
    level, steps = _level(genes, genes.base.outputs[0], Activation.ABS), len(_TONES) - 1
    return [
        PaintShare(_tent(genes, part, {level: steps, BIAS: -index}), part, (index / steps,) * 3)
        for index, part in enumerate(_TONES)
    ]


def _by_hue(genes: Builder) -> list[PaintShare]:
    hue, saturation, brightness = genes.base.outputs
    bright = _level(genes, brightness, Activation.ABS)
    coloured = _product(genes, PAGE, bright, _level(genes, saturation, Activation.RELU))
    white = genes.add(Activation.IDENTITY, {bright: 1, coloured: -1}, "whites", Role.TONE)
    paints = [
        PaintShare(_less(genes, bright), "blacks", (0, 0, 0)),
        PaintShare(white, "whites", (1, 1, 1)),
    ]
    for index, part in enumerate(_HUES):
        away = genes.add(Activation.SAW, {hue: 1, BIAS: -index / 6}, part, Role.TONE)
        share = _product(genes, part, coloured, _tent(genes, part, {away: 6}))
        paints.append(PaintShare(share, part, hsv_to_rgb(index / 6, 1, 1)))
    return paints


def _by_corner(genes: Builder) -> list[PaintShare]:
    levels = [_level(genes, channel, Activation.ABS) for channel in genes.base.outputs]
    sides = product(*[(_less(genes, level), level) for level in levels])
    return [
        PaintShare(_product(genes, "colours", *factors), "colours", corner)
        for factors, corner in zip(sides, product((0, 1), repeat=3), strict=True)
    ]


def _level(genes: Builder, node: str, floor: Activation) -> str:
    """An output as the picture shows it, from 0 to 1."""
    size = genes.add(floor, {node: 1}, PAGE, Role.TONE)
    excess = genes.add(Activation.RELU, {size: 1, BIAS: -1}, PAGE, Role.TONE)
    return genes.add(Activation.IDENTITY, {size: 1, excess: -1}, PAGE, Role.TONE)


def _less(genes: Builder, level: str) -> str:
    return genes.add(Activation.IDENTITY, {BIAS: 1, level: -1}, PAGE, Role.TONE)


def _tent(genes: Builder, part: str, inputs: dict[str, float]) -> str:
    """1 where the sum is 0, falling to 0 where it is ±1."""
    away = genes.add(Activation.ABS, inputs, part, Role.TONE)
    return genes.add(Activation.RELU, {BIAS: 1, away: -1}, part, Role.TONE)


def _product(genes: Builder, part: str, *factors: str) -> str:
    return genes.multiply(dict.fromkeys(factors, 1.0), part, Role.TONE)
