"""One network between two.

A node that both have takes weights between its two sets. A node that only one has keeps its
weights whole, and counts for as much as the links out of it. So structure that a move inserted
without changing the picture changes nothing on the way either. A shape that only one has grows.
"""

from collections.abc import Callable
from itertools import count

import numpy as np
from msgspec.structs import replace

from ovule.core.animation import ellipses
from ovule.core.animation.film import Passage
from ovule.core.breeding.body.forms import ROOT
from ovule.core.genome import BIAS, Activation, Genome, Link
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import find_cycle, fresh_ids, prune, renamed
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.frames import framed
from ovule.core.parts.paints import in_colour
from ovule.core.parts.recombination import Recombination
from ovule.core.parts.structure import Frame, Structure
from ovule.core.rendering import prepare, sample

Feeds = Callable[[float], dict[str, Sum]]
"""The inputs of some nodes, at each share of the way."""

_ALIKE = 0.5
"""The correlation from which two strangers' nodes are treated as one."""
_MOST_COMPARED, _COMPARED_SIZE = 300, 32
_MOST_CYCLES = 50


def blend(start: Genome, end: Genome) -> Passage:
    first, last = _comparable(start, end)
    leaving, coming = (a.shapes.keys() - b.shapes.keys() for a, b in ((first, last), (last, first)))
    if (leaving or coming) and (completed := _completed(first, last)):
        first, last = completed
    else:
        leaving = coming = set()
    last = Structure(_untangled(last.genome, first.genome))
    genes, ends = _merged(first, last)
    feeds = [
        way
        for name, shape in first.shapes.items()
        for frame in shape.frames
        if name in last.shapes and frame in last.shapes[name].frames
        if (way := _turning(frame, first, last))
    ]

    def at(t: float) -> Genome:
        inputs = {
            name: {s: (1 - t) * a.get(s, 0) + t * b.get(s, 0) for s in a | b}
            for name, (a, b) in ends.items()
        }
        for way in feeds:
            inputs |= way(t)
        for names, size in ((leaving, 1 - t), (coming, t)):
            for name in names & first.shapes.keys():
                inputs |= _grown(first, name, size)
        return genes.fed(inputs)

    return at


def paired_by_likeness(genome: Genome, other: Genome) -> Genome:
    """`genome` with the ids of those nodes of `other` that draw much the same as its own."""
    own, theirs = (
        [node for node in each.nodes if not node.part][-_MOST_COMPARED:] for each in (genome, other)
    )
    if not own or not theirs:
        return genome
    likeness = _signals(genome, [n.id for n in own]) @ _signals(other, [n.id for n in theirs]).T
    likeness *= np.equal.outer([n.activation for n in own], [n.activation for n in theirs])
    own_channels, their_channels = _channels(genome), _channels(other)
    for row, node in enumerate(own):
        for column, partner in enumerate(theirs):
            if node.id in own_channels or partner.id in their_channels:
                likeness[row, column] = 2 * (
                    own_channels.get(node.id) == their_channels.get(partner.id)
                )
    ids = fresh_ids([node.id for node in genome.nodes if not node.part], genome, other)
    while likeness.max() > _ALIKE:
        row, column = divmod(int(likeness.argmax()), len(theirs))
        ids[own[row].id] = theirs[column].id
        likeness[row], likeness[:, column] = 0, 0
    return renamed(genome, ids)


def _channels(genome: Genome) -> dict[str, str]:
    """The nodes that give a channel, or gave one before it was painted. Grey is a brightness."""
    structure = Structure(genome)
    sources = {s for node in structure.with_role[Role.TONE] for s in structure.sources[node.id]}
    inks = [name for name in sources - {BIAS} if structure.role(name) is not Role.TONE]
    letters = {"grey": "v", "hsb": "hsv", "rgb": "rgb"}[genome.colour]
    return dict(
        zip(inks, "v", strict=True) if len(inks) == 1 else zip(genome.outputs, letters, strict=True)
    )


def _signals(genome: Genome, nodes: list[str]) -> np.ndarray:
    values = sample(prepare(genome, nodes), _COMPARED_SIZE).reshape(len(nodes), -1).astype(float)
    values -= values.mean(axis=1, keepdims=True)
    return np.asarray(values / (np.linalg.norm(values, axis=1, keepdims=True) + 1e-9))


def _comparable(*genomes: Genome) -> tuple[Structure, Structure]:
    """Both in the forms that breeding may have given to only one."""
    pair = [Structure(prune(genome)) for genome in genomes]
    if any(each.page for each in pair):
        pair = [Structure(framed(each.genome)) for each in pair]
    if len({(each.genome.colour, each.genome.outputs if each.paints else ()) for each in pair}) > 1:
        pair = [Structure(in_colour(each.genome)) for each in pair]
    return pair[0], pair[1]


def _grown(structure: Structure, name: str, size: float) -> dict[str, Sum]:
    """A shape at a share of its size.

    One that was bred grows from its root. It fades in too, as it is often small, and its copies
    would all light their first pixel in the same frame.
    """
    shape, factor, inputs = structure.shapes[name], ellipses.shrinking(size), {}
    is_bred = any(part.grown for part in structure.genome.parts if part.name == name)
    for node, frame, mask in shape.surfaces:
        is_limb = is_bred and Role.UNBENT in map(structure.role, structure.sources[frame.y])
        for axis, root in zip(frame, (0.0, ROOT * is_limb), strict=False):
            inputs[axis] = mix((factor, structure.inputs(axis)), (root * (1 - factor), {BIAS: 1.0}))
        if mask and is_bred:
            inputs[node] = structure.inputs(node)
            inputs[node][mask] *= size
    return inputs


def _completed(first: Structure, last: Structure) -> list[Structure]:
    """Each with the other's further shapes, which then differ only in size; if that can be done."""
    if not (first.stack and last.stack):
        return []
    own, theirs = ({part.name for part in each.genome.parts} for each in (first, last))
    gained, lost = theirs - own, own - theirs
    both = Recombination(first, last)
    pair = both.genome(lambda n: int(n in gained)), both.genome(lambda n: int(n not in lost))
    return [] if any(find_cycle(each.links) for each in pair) else [*map(Structure, pair)]


def _untangled(genome: Genome, other: Genome) -> Genome:
    """`genome` with ids of its own for nodes that it orders otherwise than `other` does."""
    for attempt in count():
        cycle = find_cycle(genome.links + other.links)
        if not cycle:
            break
        shared = {node.id for node in genome.nodes} & {node.id for node in other.nodes}
        parted = sorted(shared) if attempt > _MOST_CYCLES else [min(shared.intersection(cycle))]
        genome = renamed(genome, fresh_ids(parted, genome, other))
    return genome


def _merged(first: Structure, last: Structure) -> tuple[Builder, dict[str, tuple[Sum, Sum]]]:
    """The genes of both, and for each node that changes its inputs at either end."""
    genes = Builder(replace(first.genome, nodes=(), links=()))
    ends: dict[str, tuple[Sum, Sum]] = {}
    channels, mixers, twofold = _paint_mixers(first) & _paint_mixers(last), [], []
    for name, node in (last.nodes | first.nodes).items():
        before, after = first.inputs(name), last.inputs(name)
        other = last.nodes.get(name, node)
        is_alike = (node.activation, node.combine) == (other.activation, other.combine)
        if name not in first.nodes or name not in last.nodes or (is_alike and before == after):
            genes.adopt([node], first.incoming[name] or last.incoming[name])
        elif is_alike and name in channels:
            genes.adopt([node])
            mixers.append(name)
        elif is_alike and (node.combine == "sum" or before.keys() == after.keys()):
            genes.adopt([node], first.incoming[name])
            ends[name] = before, after
        else:
            genes.adopt([replace(node, activation=Activation.IDENTITY, combine="sum")])
            twofold.append((node, other))
    for pair in twofold:  # Neither an activation nor a factor can be had by half.
        was, will = (
            genes.add(node.activation, side.inputs(node.id), combine=node.combine)
            for node, side in zip(pair, (first, last), strict=True)
        )
        ends[pair[0].id] = {was: 1.0}, {will: 1.0}
    ends |= _mixed_paints(genes, mixers, first, last)
    outputs = []
    for a, b in zip(first.genome.outputs, last.genome.outputs, strict=True):
        outputs.append(a if a == b else genes.add(Activation.IDENTITY, {a: 1.0}))
        ends |= {outputs[-1]: ({a: 1.0}, {b: 1.0})} if a != b else {}
    return Builder(genes.genome(outputs=tuple(outputs))), ends


def _paint_mixers(structure: Structure) -> set[str]:
    """The outputs that add up paints and nothing else."""
    paints = {paint.node for paint in structure.paints}
    return {
        name
        for name in structure.genome.outputs
        if paints and structure.nodes[name].combine == "sum" and {*structure.inputs(name)} <= paints
    }


def _mixed_paints(
    genes: Builder, channels: list[str], first: Structure, last: Structure
) -> dict[str, tuple[Sum, Sum]]:
    """A paint that only one has keeps its colour, and its share fades.

    So shares still add up to 1, and the figure or a part can be cut out of any frame.
    """
    owners = [{paint.node: paint.part for paint in side.paints} for side in (first, last)]
    ends: dict[str, tuple[Sum, Sum]] = {name: ({}, {}) for name in channels}
    colours = {name: (first.inputs(name), last.inputs(name)) for name in channels}
    for source, part in (owners[1] | owners[0]).items() if channels else ():
        share, sides = source, [side for side in (0, 1) if source in owners[side]]
        if len(sides) == 1:
            share = genes.add(Activation.IDENTITY, {source: 1.0}, part)
            ends[share] = {source: 1.0 - sides[0]}, {source: float(sides[0])}
        for name in channels:
            genes.join(Link(share, name, 0.0, True, part))
            for end, side in zip(ends[name], (sides[0], sides[-1]), strict=True):
                end[share] = colours[name][side].get(source, 0.0)
    return ends


def _turning(frame: Frame, first: Structure, last: Structure) -> Feeds | None:
    """The way of a shape that both place by two coordinates and a bias, as a shape moves."""
    rows = [[side.inputs(name) for name in frame[:2]] for side in (first, last)]
    sources = sorted({source for pair in rows for row in pair for source in row})
    biases = [s for s in sources if s == BIAS or Role.BIAS in (first.role(s), last.role(s))]
    axes = [source for source in sources if source not in biases]
    is_kept = all(first.nodes[name] == last.nodes[name] for name in frame[:2])
    if rows[0] == rows[1] or len(axes) != 2 or not is_kept:
        return None

    def matrix(pair: list[Sum]) -> np.ndarray:
        lines = [[*(r.get(s, 0) for s in axes), sum(r.get(s, 0) for s in biases)] for r in pair]
        return np.array([*lines, [0, 0, 1]], np.float64)

    start, end = map(matrix, rows)
    if not (ellipses.is_sound(start) and ellipses.is_sound(end) and np.linalg.det(start @ end) > 0):
        return None
    way = ellipses.between(start, end)

    def at(t: float) -> dict[str, Sum]:
        # Added to the plain mix, which already shares the position out among the biases.
        detours = (way(t) - (1 - t) * start - t * end)[:2].tolist()
        return {
            name: mix((1 - t, a), (t, b), (1, dict(zip([*axes, BIAS], detour, strict=True))))
            for name, a, b, detour in zip(frame[:2], *rows, detours, strict=True)
        }

    return at
