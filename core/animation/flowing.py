"""Patterns that flow, and networks that drift."""

import math
from random import Random

import numpy as np
from numpy.typing import NDArray

from ovule.core.animation.clockwork import Clockwork
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.measures import SYMMETRIC, distance
from ovule.core.breeding.parent import Parent
from ovule.core.genome import BIAS, Activation, Node
from ovule.core.genome.graph import reachable
from ovule.core.genome.roles import Pattern, Role
from ovule.core.genome.sums import mix
from ovule.core.rendering import Program, evaluate, inputs_at

_PERIODS = {Activation.SIN: math.tau, Activation.COS: math.tau, Activation.SAW: 1.0}
_GLASS = Pattern.LEADING, Pattern.PANES
_ROCK, _GLIDE = 0.1, 0.22
"""How far a wave that cannot run rocks, in periods, and a soft light, in its widths."""
_FLASH = 0.3
"""A wave that changes its mean by more than this as it runs would make its surface blink."""
_MOST_DRIFTING, _MOST_TRIED = 14, 48
_EACH, _ALL, _FURTHEST, _TRIES = 0.16, 0.42, 0.8, 5
"""The most change that one node's drift makes, and that all make together."""

_TURNS = (2, 3, 4, 5, 7)
_RINGS = np.linspace(0.01, 1, 48)
_SPOKES = (np.arange(420) + 0.5) * math.tau / 420 - math.pi
"""Every turn takes each of them onto another."""
_TOLERANCE = 0.005


def flow(works: Clockwork, parent: Parent, amount: float) -> None:
    """Run each pattern's last waves on by whole periods, and rock the rest."""
    structure, genes = parent.structure, works.genes
    # Glass keeps its panes, unless they are a plain lattice behind the figure.
    glazed = {node.part for node in structure.with_role[Role.COAT] if node.pattern in _GLASS}
    fanned = {structure.nodes[name].part for name in structure.targets["angle"]}
    rigid = glazed & (fanned | structure.shapes.keys())
    nodes = [node for node in structure.with_role[Role.PATTERN] if node.part not in rigid]
    waves = {node.id for node in nodes if node.activation in _PERIODS and node.combine == "sum"}
    inner = {s for name in waves for s in structure.upstream(name) if s != name}
    sums = [each for each in nodes if each.combine == "sum"]
    lattices = _slide_lattices(works, parent, sums, amount)
    for node in [each for each in sums if each.id not in lattices]:
        inputs = structure.inputs(node.id)
        # The instances of a part, and so the halves of a pattern, keep in step.
        lag = Random(node.part).choice((0.0, math.pi))
        is_odd = any(parent.odd(source) for source in inputs if source != BIAS)
        if node.id in waves:
            period, turns = _PERIODS[node.activation], round(amount + 0.01)
            runs = turns and node.id not in inner and _is_steady(parent, node)
            shift = (
                mix((-turns, works.clock)) if runs else mix((_ROCK * amount, works.wave(1, lag)))
            )
            if is_odd and node.activation is Activation.COS:
                # cos z is cos |z|, which can flow outwards from the mirror line on both sides.
                folded = works.node(Activation.ABS, (1, inputs))
                genes.cut(genes.into(node.id).values())
                genes.feed(node.id, folded)
            elif is_odd:
                continue
            genes.feed(node.id, mix((period, shift)))
        elif node.activation is Activation.GAUSSIAN and not is_odd:
            genes.feed(node.id, mix((_GLIDE * amount, works.wave(1, lag))))


def _slide_lattices(works: Clockwork, parent: Parent, nodes: list[Node], amount: float) -> set[str]:
    """Slide to and fro, as one, the nodes that count the same cells, as panes and their leading do.

    They cannot run on, for cells differ from one another. Returns their ids.
    """
    found: set[str] = set()
    inputs = {node.id: parent.structure.inputs(node.id) for node in nodes}
    for saw in [each for each in nodes if each.activation is Activation.SAW]:
        signal = {source: w for source, w in inputs[saw.id].items() if source != BIAS and w}
        if saw.id in found or not signal:
            continue
        gains = {}
        for node in [each for each in nodes if each.part == saw.part]:
            ratios = [inputs[node.id].get(source, 0.0) / w for source, w in signal.items()]
            if ratios[0] and np.allclose(ratios, ratios[0]):
                gains[node.id] = ratios[0]
        if len(gains) > 1:
            found |= gains.keys()
            if not any(map(parent.odd, signal)):
                slide = works.wave(1)
                for name, gain in gains.items():
                    works.genes.feed(name, mix((gain * _GLIDE * amount, slide)))
    return found


def _is_steady(parent: Parent, wave: Node) -> bool:
    """Whether its crests and troughs show about equally, wherever they have got to."""
    structure, anatomy = parent.structure, parent.anatomy
    inputs = structure.inputs(wave.id)
    if not inputs:
        return False
    phase = np.tensordot([*inputs.values()], anatomy.planes([*inputs]), 1).ravel()
    shows = anatomy.covered(wave.part) if wave.part in structure.shapes else None
    if shows is not None:
        phase = phase[shows]
    elif any(structure.role(each) is Role.AURA for each in inputs):
        return True  # Echoes fade out where their phase stops changing.
    turn = np.exp(1j * phase * math.tau / _PERIODS[wave.activation])
    return bool(len(turn) and abs(turn.mean()) < _FLASH)


def drift(works: Clockwork, parent: Parent, amount: float) -> None:
    """Rock the nodes of an undrawn network, but for those that would break a symmetry."""
    genome, rng, draft = parent.genome, Random(0), Draft(parent.genome)
    shaping = {n for shape in parent.structure.shapes.values() for n in shape.frames[0][:2]}
    sources = parent.structure.sources
    used = reachable(genome.outputs, sources) - reachable(shaping, sources)
    nodes = [n for n in genome.nodes if n.id in used and not n.part and n.role is Role.FREE]
    nodes = [node for node in nodes if node.combine == "sum"]
    rng.shuffle(nodes)
    # An output only grows lighter or darker, so it comes last.
    nodes = sorted(nodes, key=lambda node: node.id in genome.outputs)[:_MOST_TRIED]
    for node in nodes:
        draft.push(node.id, {BIAS: 1.0}, "", "drift")
    program, links = draft.program(), [*draft.slopes]

    def moved(offsets: NDArray[np.float64]) -> Program:
        weights = program.weights.copy()
        weights[links] += offsets
        return program._replace(weights=weights)

    def calmed(offsets: NDArray[np.float64], most: float) -> float:
        """A factor under which no row of offsets changes the picture by more than `most`."""
        factor = 1.0
        for _ in range(_TRIES):
            seen = (parent.probe.picture(moved(factor * row), genome.colour) for row in offsets)
            change = max(distance(each, parent.picture) for each in seen)
            if change <= most * parent.unit:
                break
            factor *= 0.9 * most * parent.unit / change
        return factor

    asymmetries, reaches = _asymmetries(program), np.zeros(len(nodes))
    symmetries = asymmetries < SYMMETRIC * parent.unit
    for number, row in enumerate(_FURTHEST * np.eye(len(nodes))):
        if np.count_nonzero(reaches) == _MOST_DRIFTING:
            break
        if symmetries.any():
            worsened = _asymmetries(moved(row)) > asymmetries + _TOLERANCE * parent.unit
            if worsened[symmetries].any():
                continue
        reaches[number] = _FURTHEST * calmed(np.array([row, -row]), _EACH)
    lags = np.array([rng.uniform(-1.2, 1.2) + rng.choice((0, math.pi)) for _ in nodes])
    shares = np.array([[0.25], [0.5], [0.75]])
    reaches *= calmed((np.sin(math.tau * shares - lags) + np.sin(lags)) * reaches, _ALL)
    for node, reach, lag in zip(nodes, reaches.tolist(), lags.tolist(), strict=True):
        if reach:
            works.genes.feed(node.id, mix((reach * amount, works.wave(1, lag))))


def is_round(parent: Parent) -> bool:
    """Whether a turn about the page's centre leaves the picture as it is."""
    turns = _asymmetries(parent.draft.program())[2:]
    return bool((turns < SYMMETRIC * parent.unit).any())


def _asymmetries(program: Program) -> NDArray[np.float64]:
    """How much each mirror and turn changes the picture, read on rings about its centre."""
    radius, angle = np.meshgrid(_RINGS, _SPOKES, indexing="ij")
    values = evaluate(program, inputs_at(radius * np.cos(angle), radius * np.sin(angle)))
    rings = np.minimum(abs(values), 1).reshape(-1, *angle.shape)
    upside_down = np.flip(rings, 2)
    images = [upside_down, np.roll(upside_down, len(_SPOKES) // 2, 2)]
    images += [np.roll(rings, len(_SPOKES) // copies, 2) for copies in _TURNS]
    return np.array([distance(rings, image) for image in images])
