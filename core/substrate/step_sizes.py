"""How far learning and mutation move each of a CPPN's weights, by the role of the node it feeds."""

import numpy as np

from ovule.core.genome import Genome
from ovule.core.genome.roles import Role
from ovule.core.rendering.lanes import Floats

_RATES = {Role.BLEND: 1.0, Role.FREE: 0.2, Role.WAVE: 0.05}


def rates(genome: Genome) -> Floats:
    """For each link, its share of a step. One of 0 never changes."""
    by_node = {node.id: _RATES.get(node.role, 0.0) for node in genome.nodes}
    return np.array([by_node[link.target] for link in genome.links], np.float32)
