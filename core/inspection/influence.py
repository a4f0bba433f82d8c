"""Where and how strongly a gene acts, found by nudging it and looking."""

import numpy as np

from ovule.core.breeding.measures import BLANK, distance, spread
from ovule.core.breeding.probing import probe_for
from ovule.core.genome import Genome
from ovule.core.genome.model import Gene, LinkKey
from ovule.core.parts.frames import framed
from ovule.core.parts.masks import part_at
from ovule.core.rendering import Program, View, prepare, probe
from ovule.core.rendering.lanes import Floats
from ovule.core.rendering.pictures import Size

_LADDER = 2.0 ** np.arange(-14, 1.1, 1)
_AMPLE_CHANGE = 0.7
_SURVEY = 32
_NEARBY = 0.12
_MOST_SURVEYED, _MOST_FOUND = 1000, 12


def useful_reach(genome: Genome, link: LinkKey) -> float:
    """How far a weight can move either way while the picture is still worth watching."""
    program, indices = prepare(genome), _links_of(genome, link)
    return _reach(genome, program, indices) * max(abs(genome.links[indices[0]].weight), 0.5)


def footprint(genome: Genome, gene: Gene, size: Size, view: View) -> Floats:
    """From 0 where the gene does nothing to 1 where it does most."""
    program, indices = prepare(genome), _links_of(genome, gene)
    step = _reach(genome, program, indices) / 2
    picture = probe(program, genome.colour, size, view)
    nudged = [
        probe(_nudged(program, indices, by), genome.colour, size, view) for by in (step, -step)
    ]
    effect = abs(np.array(nudged) - picture).max(axis=(0, 1))
    return np.asarray(
        effect / max(float(np.quantile(effect, 0.999)), float(effect.max()) / 4, 0.01)
    ).clip(0, 1)


def genes_at(genome: Genome, x: float, y: float) -> list[LinkKey]:
    """The links that shape a point, those most particular to it first: a whole part's, if any."""
    part, program = part_at(genome, x, y), prepare(genome)
    indices = [
        i for i, link in enumerate(genome.links) if link.enabled and part in (None, link.part)
    ]
    here = View(x, y, 1 / _NEARBY)
    pictures = [probe(program, genome.colour, _SURVEY, view) for view in (here, View())]
    scores = {}
    for index in indices[:_MOST_SURVEYED]:
        trial = _nudged(program, [index], 0.03)
        near, overall = (
            distance(picture, probe(trial, genome.colour, _SURVEY, view))
            for picture, view in zip(pictures, (here, View()), strict=True)
        )
        scores[genome.links[index].key] = near / (overall + 1e-3)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return ranked if part else [key for key in ranked[:_MOST_FOUND] if scores[key] > 0]


def changed_genes(genome: Genome, parent: Genome) -> set[Gene]:
    """The nodes and links that are new, or no longer as they were."""
    # Breeding frames an imported genome, which changes nothing that anyone would care to see.
    forms = parent, framed(parent)
    nodes = {node for form in forms for node in form.nodes}
    links = {(link.key, link.weight) for form in forms for link in form.links if link.enabled}
    return {node.id for node in genome.nodes if node not in nodes} | {
        link.key for link in genome.links if link.enabled and (link.key, link.weight) not in links
    }


def _links_of(genome: Genome, gene: Gene) -> list[int]:
    """A link itself; for a node, those that carry it on, or that feed it if it is an output."""
    end = 1 if gene in genome.outputs else 0
    return [i for i, link in enumerate(genome.links) if gene in (link.key, link.key[end])]


def _nudged(program: Program, indices: list[int], share: float) -> Program:
    weights = program.weights.copy()
    weights[indices] += share * np.copysign(
        np.maximum(abs(weights[indices]), 0.5), weights[indices]
    )
    return program._replace(weights=weights)


def _reach(genome: Genome, program: Program, indices: list[int]) -> float:
    """The least nudge that changes the picture amply, or by most of what any nudge does."""
    look = probe_for([genome])
    picture = look.picture(program, genome.colour)
    ample, changes = _AMPLE_CHANGE * max(spread(picture), BLANK), []
    for share in _LADDER.tolist():
        trials = [
            look.picture(_nudged(program, indices, by), genome.colour) for by in (share, -share)
        ]
        changes.append(max(distance(picture, trial) for trial in trials))
        if changes[-1] >= ample:
            return float(share)
    return (
        float(_LADDER[np.argmax(np.array(changes) >= 0.7 * max(changes))]) if max(changes) else 1.0
    )
