"""The genes that paint a mapping, built so that gradient descent works well on them.

A mapping is a sum of terms. Each is one wave across the target sheet, times a blend of waves across
the source. The weights are linear in the blends' links, and with all waves any weights can be had.
Between two maps the waves are bumps along the two offsets, so every neuron has the same weights.
"""

import math
from functools import lru_cache
from itertools import product
from random import Random

from msgspec.structs import replace

from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.model import derived_id
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.substrate.individual import (
    INPUT,
    OUTPUT,
    Individual,
    Mapping,
    Shape,
    Sheet,
    kind_between,
)

GENES_A_WEIGHT = 0.5
"""Past this, a network that reads an image gets no finer waves: it has to use the geometry."""
_HIDDEN_WAVES, _FEWEST_WAVES = 16, 9
_FIRST_BUMPS = 5
_SHARPNESS = 1.3  # Of a bump: a fifth of it reaches the next cell, so a row of them is level.
_BIAS_SIGMA = 0.1
_WIDENING = 1.25


def with_sheet(individual: Individual, sheet: Sheet, rng: Random | None) -> Individual:
    """With one more sheet, as yet unjoined. Its biases are random, or 0 without `rng`."""
    genes = Builder(individual.genome)
    waves = [BIAS] if sheet.is_map else _waves(genes, sheet, "2", _first_count(sheet))
    links = {wave: rng.gauss(0.0, _BIAS_SIGMA) if rng else 0.0 for wave in waves}
    bias = genes.add(Activation.IDENTITY, links, role=Role.BLEND, name=derived_id("bias", sheet.id))
    sheets = sorted([*individual.sheets, replace(sheet, bias=bias)], key=lambda each: each.layer)
    genome = genes.genome(outputs=(*individual.genome.outputs, bias))
    return replace(individual, genome=genome, sheets=tuple(sheets))


def with_mapping(
    individual: Individual, source: Sheet, target: Sheet, rng: Random | None, loudness: float = 1.0
) -> Individual:
    """With one more mapping. Its weights are random, or all 0 without `rng`."""
    genes = Builder(individual.genome)
    node = genes.add(Activation.IDENTITY, {}, name=derived_id(source.id, target.id))
    if source.is_map and target.is_map:
        counts = _bump_counts(source, [0, 0])
        gain = math.sqrt(2 / math.prod(counts))
        reach = {"distance": max(source.shape) / 4}
        ring = genes.add(Activation.GAUSSIAN, reach, role=Role.WAVE, name=derived_id(node, "ring"))
        genes.feed(node, {ring: 0.0})
    else:
        counts = [_first_count(source), _first_count(target)]
        if source.is_map:  # Half of the genes that an image may have, which leaves room to widen.
            affordable = GENES_A_WEIGHT / 2 * source.size * target.size / counts[1]
            counts[0] = min(counts[0], max(int(affordable), _FEWEST_WAVES))
        # With blends' links of about 1, a neuron then keeps the spread of its inputs.
        gain = math.sqrt(8 / (source.size * math.prod(counts)))
    mapping = Mapping(node, source.id, target.id, kind_between(source, target), gain)
    _fill(genes, node, source, target, counts, rng, loudness)
    genome = genes.genome(outputs=(*individual.genome.outputs, node))
    return replace(individual, genome=genome, mappings=(*individual.mappings, mapping))


def with_identity(individual: Individual, source: Sheet, target: Sheet, share: float) -> Individual:
    """With a mapping between two maps that hands on a share of each cell, and little around it."""
    joined = with_mapping(individual, source, target, None)
    genes, mapping = Builder(joined.genome), joined.mappings[-1]
    middle = {derived_id(mapping.node, "dy", 0): share / mapping.gain}
    genes.feed(derived_id(mapping.node, "blend", 0), middle)
    return replace(joined, genome=genes.genome())


def add_bumps(genes: Builder, node: str, sheet: Sheet, cells: list[int]) -> None:
    """Let `node` add a value for each offset within so many rows and columns. All are 0."""
    _fill(genes, node, sheet, sheet, _bump_counts(sheet, cells), None, 0.0)


def widened(individual: Individual, mapping: Mapping, on_target: bool) -> Individual:
    """The same network, with finer waves across one end of a mapping, at weights of 0."""
    genes, sheets = Builder(individual.genome), {sheet.id: sheet for sheet in individual.sheets}
    source, target, node = sheets[mapping.source], sheets[mapping.target], mapping.node
    terms = sum(genes.role(each) is Role.TERM for each in genes.into(node))
    counts = [len(genes.into(derived_id(node, "blend", 0))), terms]
    most = [source.size, target.size]
    if source.is_map and target.is_map:
        most = [_most_bumps(side) for side in source.shape[::-1]]
    wanted = min(math.ceil(counts[on_target] * _WIDENING), most[on_target])
    if not terms or wanted <= counts[on_target]:
        return individual
    counts[on_target] = wanted
    _fill(genes, node, source, target, counts, None, 0.0)
    is_lavish = len(genes.links) > GENES_A_WEIGHT * individual.weight_count
    if is_lavish and individual.sheets[0].is_map:
        return individual
    return replace(individual, genome=genes.genome())


def _fill(
    genes: Builder,
    node: str,
    source: Sheet,
    target: Sheet,
    counts: list[int],
    rng: Random | None,
    loudness: float,
) -> None:
    """Give `node` whatever it lacks of so many waves across the source and the target."""
    if source.is_map and target.is_map:
        across = _bumps(genes, node, "dy", source.shape[1], counts[0])
        down = _bumps(genes, node, "dx", source.shape[0], counts[1])
    else:
        across, down = _waves(genes, source, "1", counts[0]), _waves(genes, target, "2", counts[1])
    for at, wave in enumerate(down):
        blend = derived_id(node, "blend", at)
        links = {each: rng.gauss(0.0, loudness) if rng else 0.0 for each in across}
        if genes.node(blend):
            genes.feed(blend, links)
        else:
            genes.add(Activation.IDENTITY, links, role=Role.BLEND, name=blend)
            name = derived_id(node, "term", at)
            genes.feed(node, {genes.multiply({blend: 1, wave: 1}, role=Role.TERM, name=name): 1.0})


def _first_count(sheet: Sheet) -> int:
    """Columns and classes come in no order, so they need all waves. Nearby cells are alike."""
    if sheet.id in (INPUT, OUTPUT) and sheet.shape[0] == 1:
        return sheet.size
    if sheet.is_map or sheet.id == OUTPUT:
        return min(sheet.size, 4 * round(math.sqrt(sheet.size)))
    return min(sheet.size, _HIDDEN_WAVES)


def _bump_counts(sheet: Sheet, cells: list[int]) -> list[int]:
    """Across and down."""
    pairs = zip(cells, sheet.shape, strict=True)
    return [min(max(count, _FIRST_BUMPS), _most_bumps(side)) for count, side in pairs][::-1]


def _most_bumps(side: int) -> int:
    return 2 * side - 1


def _waves(genes: Builder, sheet: Sheet, end: str, count: int) -> list[str]:
    """The slowest of the Hartley transform's waves, which are orthogonal on the sheet's cells."""
    waves = [BIAS]
    for turns in _frequencies(sheet.shape)[1:count]:
        links = {f"{axis}{end}": math.pi * n for axis, n in zip("xy", turns, strict=True) if n}
        name = derived_id("wave", sheet.id, end, turns)
        waves.append(_once(genes, name, Activation.SIN, links | {BIAS: math.pi / 4}))
    return waves


def _bumps(genes: Builder, node: str, offset: str, side: int, count: int) -> list[str]:
    """One at no offset, and then one cell further out on each side in turn."""
    cells = [(at + 1) // 2 * (1 if at % 2 else -1) for at in range(count)]
    links = [{offset: _SHARPNESS * side / 2, BIAS: -_SHARPNESS * cell} for cell in cells]
    return [
        _once(genes, derived_id(node, offset, cell), Activation.GAUSSIAN, own)
        for cell, own in zip(cells, links, strict=True)
    ]


def _once(genes: Builder, name: str, activation: Activation, links: Sum) -> str:
    return name if genes.node(name) else genes.add(activation, links, role=Role.WAVE, name=name)


@lru_cache
def _frequencies(shape: Shape) -> list[tuple[int, ...]]:
    """Whole turns along each axis, slowest first."""
    ranges = [range(-((side - 1) // 2), side // 2 + 1) for side in shape]
    return sorted(product(*ranges), key=lambda turns: math.hypot(*turns))
