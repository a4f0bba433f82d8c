"""The same picture, rewritten so that more moves apply to it.

A compiled drawing is *framed*: it reads x and y through the page's own nodes, which can be
warped. It is also *painted*: its outputs mix colours by shares that add up to 1, so a colour is
three weights and no recolouring can leave the gamut. Any other genome can be given both forms.
"""

from colorsys import hsv_to_rgb
from itertools import product

from msgspec.structs import replace

from ovule.core.breeding.draft import Draft
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.roles import CHANNELS, PAGE, Role

Paints = dict[str, tuple[str, tuple[float, ...]]]
"""For each node that holds a share, the part that it paints and its colour."""

_TONES = ("shadows", "low tones", "high tones", "highlights")
_HUES = ("reds", "yellows", "greens", "cyans", "blues", "magentas")


def framed(genome: Genome) -> Genome:
    frame = {axis: f"{PAGE}:{axis}" for axis in "xy"}
    if any(node.id in frame.values() for node in genome.nodes):
        return genome
    nodes = [Node(name, Activation.IDENTITY, part=PAGE, label=axis) for axis, name in frame.items()]
    links = [
        Link("x", frame["x"], 1.0, part=PAGE, label="width"),
        Link("y", frame["y"], 1.0, part=PAGE, label="height"),
    ]
    links += [replace(link, source=frame.get(link.source, link.source)) for link in genome.links]
    return replace(genome, nodes=(*nodes, *genome.nodes), links=tuple(links))


def folded(genome: Genome, axis: str) -> Genome:
    """With one half of the picture mirrored onto the other."""
    draft = Draft(genome)
    readers = draft.out_of(axis)
    fold = draft.add(Activation.ABS, {axis: 1.0}, PAGE, Role.MIRROR)
    for index in readers.values():
        draft.rewire(index, source=fold)
    return draft.genome()


def is_painted(genome: Genome) -> bool:
    parts = [node.part for node in genome.nodes if node.id in genome.outputs]
    return genome.outputs == CHANNELS.get(genome.colour) and set(parts) == {PAGE}


def paints_in(genome: Genome) -> Paints:
    """A painted genome's shares and their RGB."""
    channels = {name: index for index, name in enumerate(genome.outputs)}
    found: dict[str, tuple[str, list[float]]] = {}
    for link in genome.links:
        if link.target in channels:
            if link.source not in found:
                found[link.source] = link.part, [0.0] * len(channels)
            found[link.source][1][channels[link.target]] = link.weight
    return {node: (part, tuple(rgb * (3 // len(rgb)))) for node, (part, rgb) in found.items()}


def in_colour(genome: Genome) -> Genome:
    """The same picture, painted, with red, green and blue outputs."""
    if is_painted(genome):
        if genome.colour == "rgb":
            return genome
        return with_paints(without_outputs(genome), paints_in(genome))
    draft = Draft(renamed(genome, {name: f"{name} signal" for name in CHANNELS["rgb"]}))
    split = {"grey": _by_tone, "hsb": _by_hue, "rgb": _by_corner}[genome.colour]
    paints = split(draft)
    return with_paints(draft.genome(), paints)


def without_outputs(genome: Genome) -> Genome:
    """A painted genome's shares alone."""
    outputs = set(genome.outputs)
    links = [link for link in genome.links if not {link.source, link.target} & outputs]
    nodes = [node for node in genome.nodes if node.id not in outputs]
    return replace(genome, nodes=tuple(nodes), links=tuple(links), outputs=())


def with_paints(genome: Genome, paints: Paints) -> Genome:
    channels = CHANNELS["rgb"]
    nodes = [Node(name, Activation.IDENTITY, part=PAGE, label=name) for name in channels]
    links = [
        Link(node, name, float(level), True, part, name)
        for node, (part, rgb) in paints.items()
        for name, level in zip(channels, rgb, strict=True)
    ]
    nodes, links = [*genome.nodes, *nodes], [*genome.links, *links]
    return replace(genome, nodes=tuple(nodes), links=tuple(links), outputs=channels, colour="rgb")


def renamed(genome: Genome, ids: dict[str, str]) -> Genome:
    return replace(
        genome,
        nodes=tuple([replace(node, id=ids.get(node.id, node.id)) for node in genome.nodes]),
        links=tuple(
            [
                replace(
                    link,
                    source=ids.get(link.source, link.source),
                    target=ids.get(link.target, link.target),
                )
                for link in genome.links
            ]
        ),
        outputs=tuple(ids.get(name, name) for name in genome.outputs),
    )


def _by_tone(draft: Draft) -> Paints:
    (ink,) = draft.base.outputs
    level, steps = _level(draft, ink, Activation.ABS), len(_TONES) - 1
    return {
        _tent(draft, part, {level: steps, BIAS: -index}): (part, (index / steps,) * 3)
        for index, part in enumerate(_TONES)
    }


def _by_hue(draft: Draft) -> Paints:
    hue, saturation, brightness = draft.base.outputs
    bright, vivid = (
        _level(draft, brightness, Activation.ABS),
        _level(draft, saturation, Activation.RELU),
    )
    coloured = _product(draft, PAGE, bright, vivid)
    white = draft.add(Activation.IDENTITY, {bright: 1, coloured: -1}, "whites", Role.TONE)
    paints: Paints = {_less(draft, bright): ("blacks", (0, 0, 0)), white: ("whites", (1, 1, 1))}
    for index, part in enumerate(_HUES):
        away = draft.add(Activation.SAW, {hue: 1, BIAS: -index / 6}, part, Role.TONE)
        share = _product(draft, part, coloured, _tent(draft, part, {away: 6}))
        paints[share] = part, hsv_to_rgb(index / 6, 1, 1)
    return paints


def _by_corner(draft: Draft) -> Paints:
    levels = [_level(draft, channel, Activation.ABS) for channel in draft.base.outputs]
    sides = [(_less(draft, level), level) for level in levels]
    return {
        _product(draft, "colours", *(side[on] for side, on in zip(sides, corner, strict=True))): (
            "colours",
            corner,
        )
        for corner in product((0, 1), repeat=3)
    }


def _level(draft: Draft, node: str, floor: Activation) -> str:
    """An output as the picture shows it, from 0 to 1."""
    size = draft.add(floor, {node: 1}, PAGE, Role.TONE)
    excess = draft.add(Activation.RELU, {size: 1, BIAS: -1}, PAGE, Role.TONE)
    return draft.add(Activation.IDENTITY, {size: 1, excess: -1}, PAGE, Role.TONE)


def _less(draft: Draft, level: str) -> str:
    return draft.add(Activation.IDENTITY, {BIAS: 1, level: -1}, PAGE, Role.TONE)


def _tent(draft: Draft, part: str, inputs: dict[str, float]) -> str:
    """1 where the sum is 0, falling to 0 where it is ±1."""
    away = draft.add(Activation.ABS, inputs, part, Role.TONE)
    return draft.add(Activation.RELU, {BIAS: 1, away: -1}, part, Role.TONE)


def _product(draft: Draft, part: str, *factors: str) -> str:
    return draft.add(Activation.IDENTITY, dict.fromkeys(factors, 1.0), part, Role.TONE, "product")
