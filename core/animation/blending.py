"""One network between two.

A node that both have takes weights between its two sets. A node that only one has keeps its
weights whole, and counts for as much as the links out of it. So structure that a move inserted
without changing the picture changes nothing on the way either.
"""

from collections.abc import Callable
from itertools import count

import numpy as np
from msgspec.structs import replace

from ovule.core.animation import ellipses
from ovule.core.animation.film import Passage
from ovule.core.animation.wiring import Wiring, summing, unused_mark, wired, wiring_of
from ovule.core.breeding.anatomy import Anatomy
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.forms import framed, in_colour, is_painted, renamed
from ovule.core.genome import BIAS, Genome
from ovule.core.genome.graph import find_cycle, prune
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix

_ALIKE = 0.5
"""The correlation from which two strangers' nodes are treated as one."""
_MOST_COMPARED = 300
_MOST_CYCLES = 50


def are_related(first: Genome, second: Genome) -> bool:
    """Whether they have the same drawn parts or, if neither has any, many of the same nodes."""
    if first.parts or second.parts:
        # Two fresh drawings can share no more than default names.
        plans = _plan(first), _plan(second)
        return set(first.parts) == set(second.parts) and (None in plans or plans[0] == plans[1])
    own = [{n.id for n in genome.nodes if not n.part} for genome in (first, second)]
    return 2 * len(own[0] & own[1]) > min(map(len, own))


def _plan(genome: Genome) -> set[str] | None:
    """A drawing's nodes and mirrored parts, or None once breeding has added nodes."""
    hidden = [node for node in genome.nodes if node.id not in genome.outputs]
    if not all(node.part and node.id.startswith(f"{node.part}:") for node in hidden):
        return None
    mirrors = {node.id for node in hidden if node.label == Role.MIRROR}
    mirrored = {link.part for link in genome.links if link.source in mirrors and link.label}
    return mirrored | {node.id for node in hidden}


def blend(start: Genome, end: Genome) -> Passage:
    start, end = _comparable(prune(start), prune(end))
    mark = unused_mark(start, end)
    end = _untangled(end, start, mark)
    first, last = wiring_of(start), wiring_of(end)
    planes = _turning_planes(start, first, last)
    outputs = tuple(
        a if a == b else f"{mark}output {index}"
        for index, (a, b) in enumerate(zip(start.outputs, end.outputs, strict=True))
    )

    def at(t: float) -> Genome:
        wiring = first | last
        for name in first:
            if name in last and first[name] != last[name]:
                wiring |= _node_between(first, last, name, t, mark)
        for plane in planes:
            wiring |= {name: (first[name][0], inputs) for name, inputs in plane(t).items()}
        for name, a, b in zip(outputs, start.outputs, end.outputs, strict=True):
            if a != b:
                wiring |= summing(name, {a: 1 - t, b: t})
        return wired(wiring, replace(start, outputs=outputs))

    return at


def paired_by_likeness(genome: Genome, other: Genome) -> Genome:
    """`genome` with the ids of those nodes of `other` that draw much the same as its own."""
    mark = unused_mark(genome, other)
    own, theirs = (
        [node for node in each.nodes if not node.part][-_MOST_COMPARED:] for each in (genome, other)
    )
    if not own or not theirs:
        return genome
    likeness = _signals(genome, [n.id for n in own]) @ _signals(other, [n.id for n in theirs]).T
    likeness *= np.equal.outer([n.activation for n in own], [n.activation for n in theirs])
    for row, node in enumerate(own):
        for column, partner in enumerate(theirs):
            ends = _place(genome, node.id), _place(other, partner.id)
            if any(ends):
                likeness[row, column] = 2 * (ends[0] == ends[1])
    ids = {node.id: mark + node.id for node in genome.nodes if not node.part}
    while likeness.max() > _ALIKE:
        row, column = divmod(int(likeness.argmax()), len(theirs))
        ids[own[row].id] = theirs[column].id
        likeness[row], likeness[:, column] = 0, 0
    return renamed(genome, ids)


def _place(genome: Genome, node: str) -> str:
    """Which channel a node gives, if any. Grey is a brightness."""
    channels = {"grey": "v", "hsb": "hsv", "rgb": "rgb"}[genome.colour]
    return dict(zip(genome.outputs, channels, strict=True)).get(node, "v" * (node == "ink"))


def _signals(genome: Genome, nodes: list[str]) -> np.ndarray:
    anatomy = Anatomy(Draft(genome))
    values = np.array([anatomy.values(node).ravel() for node in nodes], np.float64)
    values -= values.mean(axis=1, keepdims=True)
    return np.asarray(values / (np.linalg.norm(values, axis=1, keepdims=True) + 1e-9))


def _comparable(*genomes: Genome) -> list[Genome]:
    """Both in the forms that breeding may have given to only one."""
    result = list(genomes)
    if any(node.id == f"{PAGE}:x" for genome in genomes for node in genome.nodes):
        result = [framed(genome) for genome in result]
    if len({(genome.colour, is_painted(genome)) for genome in genomes}) > 1:
        result = [in_colour(genome) for genome in result]
    return result


def _untangled(genome: Genome, other: Genome, mark: str) -> Genome:
    """`genome` with ids of its own for nodes that it orders otherwise than `other` does."""
    for attempt in count():
        cycle = find_cycle(genome.links + other.links)
        if not cycle:
            break
        shared = {node.id for node in genome.nodes} & {node.id for node in other.nodes}
        parted = shared if attempt > _MOST_CYCLES else [min(shared.intersection(cycle))]
        genome = renamed(genome, {name: f"{mark}other {name}" for name in parted})
    return genome


def _node_between(first: Wiring, last: Wiring, name: str, t: float, mark: str) -> Wiring:
    (old, before), (new, after) = first[name], last[name]
    if (old.activation, old.combine) == (new.activation, new.combine):
        if old.combine == "sum":
            return {name: (old, mix((1 - t, before), (t, after)))}
        if before.keys() == after.keys():
            return {name: (old, {s: (1 - t) * before[s] + t * after[s] for s in before})}
    # Neither an activation nor a factor can be had by half, so both versions are computed.
    was, will = f"{mark}was {name}", f"{mark}will {name}"
    versions = {was: (replace(old, id=was), before), will: (replace(new, id=will), after)}
    return versions | summing(name, {was: 1 - t, will: t})


def _turning_planes(
    start: Genome, first: Wiring, last: Wiring
) -> list[Callable[[float], dict[str, Sum]]]:
    """For each ellipse that both place by two coordinates and a bias, the weights on its way."""
    found = []
    for node in start.nodes:
        names = node.id, node.id.replace(f"{node.part}:{Role.U}", f"{node.part}:{Role.V}", 1)
        if names[0] == names[1] or node.label != Role.U:
            continue
        if not all(
            name in first and name in last and first[name][0] == last[name][0] for name in names
        ):
            continue
        rows = [[wiring[name][1] for name in names] for wiring in (first, last)]
        sources = sorted({source for pair in rows for row in pair for source in row})
        biases = [s for s in sources if s == BIAS or s.endswith(f":{Role.BIAS}")]
        axes = [source for source in sources if source not in biases]
        if rows[0] != rows[1] and len(axes) == 2 and (way := _plane(names, rows, axes, biases)):
            found.append(way)
    return found


def _plane(
    names: tuple[str, str], rows: list[list[Sum]], axes: list[str], biases: list[str]
) -> Callable[[float], dict[str, Sum]] | None:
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
            for name, a, b, detour in zip(names, *rows, detours, strict=True)
        }

    return at
