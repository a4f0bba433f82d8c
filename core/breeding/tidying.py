"""Clearing out genes that no longer show, so that they do not pile up."""

import math

from ovule.core.breeding.parent import Parent
from ovule.core.edit.stacking import remove_parts, without_lost_parts
from ovule.core.genome import Genome, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Role
from ovule.core.parts.coats import remove_coat
from ovule.core.rendering import probe, sample

_SIZE, _FINE_SIZE = 96, 256
_INVISIBLE = 1 / 255
_SUSPECTS, _FAINT = 4, 0.1


def tidied(parent: Parent) -> Genome:
    """Without the faintest few coats and links, or a grown part, where no pixel misses them."""
    genome, structure, survey = parent.genome, parent.structure, parent.survey
    if hidden := _hidden_part(parent):
        draft = parent.draft.settled()
        remove_parts(draft, structure, {hidden})
        return without_lost_parts(draft)
    faintness = {}
    for index, link in enumerate(genome.links):
        target = structure.nodes[link.target]
        if target.role is Role.COAT and _is_mask(structure.nodes.get(link.source)):
            faint = float(survey.values(target.id).max())
            if faint < _FAINT and is_removable(parent.draft, target.id):
                faintness[index] = faint
        elif target.combine == "sum" and not target.part:
            faintness[index] = abs(link.weight) * math.hypot(*survey.signal(link.source)[:2])
    suspects = sorted((i for i in faintness if faintness[i] < _FAINT), key=faintness.__getitem__)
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
        elif structure.role(target_id := genome.links[index].target) is Role.COAT:
            remove_coat(draft, target_id)
        else:
            draft.cut([index])
    return prune(draft.genome()) if draft.has_cuts else genome


def is_removable(genes: Builder, coat: str) -> bool:
    """Not once an edit has made tones of it: a product that lost it would grow, and not vanish."""
    return all(
        is_removable(genes, reader) if role is Role.SHARE else role is not Role.TONE
        for reader in genes.out_of(coat)
        for role in [genes.role(reader)]
    )


def _hidden_part(parent: Parent) -> str | None:
    holders, shapes = {part.attached_to for part in parent.genome.parts}, parent.structure.shapes
    for part in parent.genome.parts:
        is_loose = part.grown and part.name not in holders and part.name in shapes
        if is_loose and part.name not in parent.survey.colours and not parent.is_confined:
            nodes = [surface.node for surface in shapes[part.name].surfaces]
            if (
                sample(parent.draft.program(nodes), _FINE_SIZE, parent.probe.view).max()
                < _INVISIBLE
            ):
                return part.name
    return None


def _is_mask(node: Node | None) -> bool:
    """Of a pattern, or of a network's coloured region."""
    return bool(node and (node.role is Role.PATTERN or (node.role is Role.TONE and node.pattern)))
