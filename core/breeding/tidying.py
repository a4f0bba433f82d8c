"""Clearing out genes that no longer show, so that they do not pile up."""

import math

from ovule.core.breeding.moves.ornament import remove_coat
from ovule.core.breeding.parent import Parent
from ovule.core.genome import Genome
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Role
from ovule.core.rendering import probe

_SIZE = 96
_INVISIBLE = 1 / 255
_SUSPECTS = 4


def tidied(parent: Parent) -> Genome:
    """Without the faintest few coats and links, where no pixel misses them."""
    genome, anatomy = parent.genome, parent.anatomy
    faintness = {}
    for index, link in enumerate(genome.links):
        target = anatomy.nodes[link.target]
        if target.label == Role.COAT and anatomy.has_role(link.source, Role.PATTERN):
            faintness[index] = float(anatomy.values(target.id).max())
        elif target.combine == "sum" and not target.part:
            faintness[index] = abs(link.weight) * math.hypot(*anatomy.signal(link.source)[:2])
    suspects = sorted((i for i in faintness if faintness[i] < 0.1), key=faintness.__getitem__)
    if not suspects:
        return genome
    draft = parent.draft.settled()
    program = draft.program()
    program = program._replace(weights=program.weights.copy())
    picture = probe(program, genome.colour, _SIZE)
    for index in suspects[:_SUSPECTS]:
        weight, program.weights[index] = program.weights[index], 0.0
        if abs(probe(program, genome.colour, _SIZE) - picture).max() >= _INVISIBLE:
            program.weights[index] = weight
        elif anatomy.has_role(target_id := genome.links[index].target, Role.COAT):
            remove_coat(draft, target_id)
        else:
            draft.cut([index])
    return prune(draft.genome()) if draft.has_cuts else genome
