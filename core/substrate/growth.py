"""The paper's three mutations that grow a substrate. None of them changes what it computes.

Each returns the individual as it was when there is no room, or nothing to act on. They are called
as those of `wave_variation` are, and need less.
"""

from functools import lru_cache
from itertools import product
from random import Random

from msgspec.structs import replace
from numpy import float32

from ovule.core import limits
from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.model import derived_id
from ovule.core.genome.mutation import LABEL
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.substrate.decoding import THRESHOLD
from ovule.core.substrate.individual import (
    CPPN_INPUTS,
    OUTPUT,
    Growth,
    Individual,
    Mapping,
    Shape,
    Sheet,
    kind_between,
)

_UNIT_GAIN = 1 / (float(float32(1 + THRESHOLD)) - THRESHOLD)
"""The CPPN works in float32, which misses 1 + THRESHOLD by a hair."""
_output_id = lru_cache(maxsize=4096)(derived_id)


def increment_depth(individual: Individual, *_: object) -> Individual:
    """Put a sheet under the output. It takes over the output's sum and hands it on."""
    *lower, output = individual.sheets
    if output.layer > limits.LAYERS:
        return individual
    sheet = Sheet(sheet_id(output.layer, 1), output.layer, individual.hidden_shape, output.bias)
    old, new = _with_positions(individual), _handing_on(sheet.id, sheet.shape)
    (bias, node), outputs = new.outputs, old.outputs + new.outputs
    genome = replace(old, nodes=old.nodes + new.nodes, links=old.links + new.links, outputs=outputs)
    moved = [
        replace(mapping, target=sheet.id) if mapping.target == OUTPUT else mapping
        for mapping in individual.mappings
    ]
    grown = replace(
        individual,
        genome=genome,
        sheets=(*lower, sheet, replace(output, layer=output.layer + 1, bias=bias)),
        mappings=(*moved, Mapping(node, sheet.id, OUTPUT, "forward", _UNIT_GAIN)),
    )
    return if_it_fits(individual, grown, Growth("depth", sheet.id))


def increment_breadth(individual: Individual, rng: Random, *_: object) -> Individual:
    """Copy a hidden sheet. Both hear what it heard, and each speaks half as loudly."""
    choices = with_room_beside(individual)
    if not choices:
        return individual
    old, sheets = rng.choice(choices), individual.sheets
    layers = [sheet.layer for sheet in sheets]
    name, end = sheet_id(old.layer, layers.count(old.layer) + 1), layers.index(old.layer + 1)
    genome, bias = _with_copy(individual.genome, old.bias, f"bias {name}")
    kept, copies = [], []
    for mapping in individual.mappings:
        source, target, ends = mapping.source, mapping.target, []
        if target == old.id:
            ends.append((source, name))
        if source == old.id:
            mapping = replace(mapping, gain=mapping.gain / 2)
            ends += [(name, target), (name, name)] if ends else [(name, target)]
        kept.append(mapping)
        for source, target in ends:
            genome, node = _with_copy(genome, mapping.node, f"{source} {target}")
            copies.append(Mapping(node, source, target, mapping.kind, mapping.gain))
    sheets = (*sheets[:end], replace(old, id=name, bias=bias), *sheets[end:])
    grown = replace(individual, genome=genome, sheets=sheets, mappings=(*kept, *copies))
    return if_it_fits(individual, grown, Growth("breadth", name))


def with_room_beside(individual: Individual) -> list[Sheet]:
    """The hidden sheets whose layer can take another."""
    layers = [sheet.layer for sheet in individual.sheets]
    return [it for it in individual.sheets[1:-1] if layers.count(it.layer) < limits.SHEETS_IN_LAYER]


def add_mapping(individual: Individual, rng: Random, recurrent: bool = True) -> Individual:
    """Join two unjoined sheets by a mapping whose weights are all 0."""
    choices = unjoined(individual, recurrent)
    if not choices:
        return individual
    grown = with_mapping(individual, *rng.choice(choices))
    return if_it_fits(individual, grown, Growth("mapping", grown.mappings[-1].node))


def unjoined(individual: Individual, recurrent: bool) -> list[tuple[Sheet, Sheet]]:
    """The pairs of source and target that could gain a mapping."""
    joined = {(mapping.source, mapping.target) for mapping in individual.mappings}
    return [
        (source, target)
        for source, target in product(individual.sheets, individual.sheets[1:])
        if (source.id, target.id) not in joined and (recurrent or source.layer < target.layer)
    ]


def with_mapping(individual: Individual, source: Sheet, target: Sheet) -> Individual:
    """Its output node has links of weight 0, ready for mutation to raise."""
    links = dict.fromkeys(varying_inputs(source.shape, target.shape), 0.0)
    genome, node = with_output(individual.genome, f"{source.id} {target.id}", links)
    mapping = Mapping(node, source.id, target.id, kind_between(source, target))
    return replace(individual, genome=genome, mappings=(*individual.mappings, mapping))


def with_output(genome: Genome, purpose: str, links: Sum) -> tuple[Genome, str]:
    """The genome with one more output node, and its id, which is the same in every lineage."""
    name = _output_id(purpose)
    if name in genome.outputs:
        name = Builder(genome).free_id(name)
    new = [Link(source, name, weight, True, "", LABEL) for source, weight in links.items()]
    nodes, outputs = (*genome.nodes, Node(name, Activation.IDENTITY)), (*genome.outputs, name)
    return replace(genome, nodes=nodes, links=(*genome.links, *new), outputs=outputs), name


@lru_cache
def varying_inputs(source: Shape, target: Shape) -> tuple[str, ...]:
    """The bias, and the coordinates that differ between the neurons of two such sheets."""
    sides = zip(CPPN_INPUTS, (*source, *target, 2), strict=True)
    return tuple([name for name, side in sides if side > 1])


def sheet_id(layer: int, place: int) -> str:
    """Both count from 1."""
    return f"{layer}.{place}"


def fits(individual: Individual) -> bool:
    """Whether it is within the limits, and so can be saved and opened."""
    genome = individual.genome
    is_small = len(genome.nodes) <= limits.NODES and len(genome.links) <= limits.LINKS
    return is_small and individual.weight_count <= limits.WEIGHTS


def if_it_fits(before: Individual, grown: Individual, *growth: Growth) -> Individual:
    return replace(grown, growth=(*before.growth, *growth)) if fits(grown) else before


def _with_positions(individual: Individual) -> Genome:
    """Silent links from the target's position, by which a new sheet's neurons come to differ."""
    if individual.genome.inputs == CPPN_INPUTS:
        return individual.genome
    genes = Builder(individual.genome)
    moved = [each.node for each in individual.mappings if each.target == OUTPUT]
    for node in (*moved, individual.sheets[-1].bias):
        genes.feed(node, dict.fromkeys(varying_inputs((1, 1), individual.hidden_shape), 0.0))
    return genes.genome()


def _with_copy(genome: Genome, output: str, purpose: str) -> tuple[Genome, str]:
    links = {it.source: it.weight for it in genome.links if it.target == output and it.enabled}
    return with_output(genome, purpose, links)


@lru_cache
def _handing_on(sheet: str, shape: Shape) -> Genome:
    """The genes that a new layer brings: the output's bias, and a mapping from one neuron to it."""
    genes, sharpness = Builder(Genome((), (), (), inputs=CPPN_INPUTS)), 2.0 * max(shape)

    def add(axes: str, inputs: Sum) -> str:
        name = _diagonal_id(sheet, axes)
        return genes.add(Activation.GAUSSIAN, inputs, role=Role.DIAGONAL, name=name)

    bias = genes.add(Activation.IDENTITY, {BIAS: 0.0}, name=_output_id(f"bias {sheet}"))
    same = {add(axis, {f"{axis}1": sharpness, f"{axis}2": -sharpness}): 4.0 for axis in "xy"}
    diagonal = add("xy", same | {BIAS: -8.0})  # 1 where both ends coincide, and all but 0 nearby.
    links = {diagonal: 1 + THRESHOLD} | dict.fromkeys(varying_inputs(shape, (1, 1)), 0.0)
    node = genes.add(Activation.IDENTITY, links, name=_output_id(f"{sheet} {OUTPUT}"))
    return genes.genome(outputs=(bias, node))


def _diagonal_id(sheet: str, axes: str) -> str:
    return derived_id(Role.DIAGONAL.value, sheet, axes)


DIAGONALS = frozenset(
    _diagonal_id(sheet_id(layer, 1), axes)
    for layer in range(1, limits.LAYERS + 1)
    for axes in ("x", "y", "xy")
)
"""The ids of all nodes that can paint an identity mapping."""
