"""What a map's neurons look at, as cells and as a picture to breed."""

import numpy as np
from msgspec.structs import replace

from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, PICTURE_INPUTS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import prune, renamed
from ovule.core.parts.paints import as_network
from ovule.core.substrate.decoding import Numbers, Substrate, decode
from ovule.core.substrate.geometry import turning
from ovule.core.substrate.individual import Individual, Mapping


def shared_mappings(individual: Individual) -> list[Mapping]:
    """Those between two maps, in which every neuron has the same field, drawn or not."""
    maps = {sheet.id for sheet in individual.sheets if sheet.is_map}
    return [it for it in individual.mappings if {it.source, it.target} <= maps]


def field_cells(network: Substrate, mapping: Mapping) -> Numbers:
    """The weights around one neuron, laid out as `fields.cells_of` lays them out."""
    rows, columns = network.sheets[0].shape
    weights = network.weights[mapping.node].reshape(rows, columns, rows, columns)
    down, across = np.meshgrid(
        *[np.arange(-(n // 2), n // 2 + 1) for n in (rows, columns)], indexing="ij"
    )
    row, column = np.maximum(-down, 0), np.maximum(-across, 0)  # A neuron that has such a source.
    return np.asarray(weights[row, column, row + down, column + across])


def field_picture(individual: Individual, mapping: Mapping) -> Genome:
    """The same genes as a grey picture: white at its strongest excitation, black for inhibition."""
    if mapping not in shared_mappings(individual):
        raise OvuleError("only a mapping between two maps has one field for all its neurons")
    (rows, columns), genome = individual.sheets[0].shape, as_network(individual.genome)
    peak = float(abs(field_cells(decode(individual), mapping)).max()) or 1.0
    names = [*genome.inputs, *[node.id for node in genome.nodes]]
    ids = {name: f"field {name}" for name in names if name != BIAS}
    own = renamed(prune(replace(genome, outputs=(mapping.node,))), ids)
    genes = Builder(Genome((), (), (), aspect=columns / rows, inputs=PICTURE_INPUTS))
    down, across = max(rows, columns) / rows, max(rows, columns) / columns
    matrix, squares = turning(mapping.turn, (rows, columns)), {}
    for name, (of_dx, of_dy) in ("dx", matrix[:2]), ("dy", matrix[2:]):
        offset = genes.add(
            Activation.IDENTITY, {"y": of_dx * down, "x": of_dy * across}, name=ids[name]
        )
        squares[genes.add(Activation.SQUARE, {offset: 1.0})] = 1.0
    genes.add(Activation.SQRT, squares, name=ids["distance"])
    genes.adopt(own.nodes, own.links)
    level = {ids[mapping.node]: 0.5 * mapping.gain / peak, BIAS: 0.5}
    return prune(genes.genome(outputs=(genes.add(Activation.RELU, level, name="ink"),)))
