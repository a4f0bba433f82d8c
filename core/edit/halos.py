"""Bringing a halo back round the figure, once edits have left it behind."""

import numpy as np

from ovule.core.edit.footprints import Footprint
from ovule.core.edit.painting import finished
from ovule.core.genome import Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Pattern, Role
from ovule.core.parts.auras import PARTS_IN_AURA, add_hill
from ovule.core.parts.structure import Structure
from ovule.core.parts.touching import covers_in


def refit_halo(genome: Genome) -> Genome:
    """With any halo or echoes round the largest parts, as they now lie."""
    structure = Structure(prune(genome))
    if not (auras := structure.with_role[Role.AURA]):
        return genome
    covers = covers_in(structure, structure.shapes)
    single = [
        p for p in covers if Role.REPEAT not in structure.folds(structure.shapes[p].frames[0])
    ]
    genes = Builder(structure.genome)
    for aura in auras:
        genes.cut(genes.into(aura.id).values())
    for part in sorted(single, key=lambda name: -covers[name].pixels)[:PARTS_IN_AURA]:
        footprint = Footprint(structure, part)
        if placement := footprint.placement:
            frame = placement.instance.surface.frame
            slopes = np.linalg.solve(placement.frame, footprint.unbent)[:2, :2]
            radii = (1 / np.hypot(*slopes.T)).tolist()
            above = structure.upstream(frame.x) | structure.upstream(frame.y)
            for aura in [each for each in auras if each.id not in above]:
                hill = add_hill(genes, aura.part, frame, radii, Pattern.HALO)
                genes.feed(aura.id, {hill: 1.0}, Role.AURA)
    return finished(genes.genome(), genome)
