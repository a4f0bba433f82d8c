"""Founders and mutations for substrates of any shape, whose CPPNs are made of `waves`.

Growth changes nothing that a network computes: a new sheet hears the layer below through random
weights, so that its neurons differ, and speaks through weights of 0.
"""

from itertools import pairwise, product
from random import Random

import numpy as np
from msgspec.structs import replace

from ovule.core import limits
from ovule.core.genome import Genome
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.field_moves import randomly_placed
from ovule.core.substrate.fields import first_layer, with_fields
from ovule.core.substrate.growth import if_it_fits, sheet_id, unjoined, with_room_beside
from ovule.core.substrate.individual import (
    INPUT,
    OUTPUT,
    SPATIAL_INPUTS,
    Growth,
    Individual,
    Shape,
    Sheet,
)
from ovule.core.substrate.input_gains import with_random_gains
from ovule.core.substrate.settings import Settings
from ovule.core.substrate.step_sizes import jittered, rates
from ovule.core.substrate.waves import widened, with_identity, with_mapping, with_sheet

_LEAK = 0.1
_SIGMA, _SIGMA_SPREAD = 0.3, 1.0  # The spread is of its logarithm.
_FEW_CHANCE, _FEW, _FEW_SIGMA = 0.3, 3, 1.0
_PLACING_CHANCE = 0.5


def founder(encoding: Encoding, shape: Shape, settings: Settings, rng: Random) -> Individual:
    """The input joined to the output by random weights, with nothing between unless it is fixed."""
    first = Sheet(INPUT, 0, encoding.input_shape, is_map=encoding.image is not None)
    is_map = first.is_map and encoding.output_map == first.shape
    drawn = first_layer(settings.fields, encoding, _LEAK)
    layers = [[first], *[drawn] * bool(drawn)]
    for layer in range(len(layers), len(layers) + settings.fixed * settings.fixed_layers):
        names = [sheet_id(layer, place + 1) for place in range(settings.fixed_sheets)]
        layers.append(
            [Sheet(it, layer, first.shape if is_map else shape, "", _LEAK, is_map) for it in names]
        )
    layers.append([Sheet(OUTPUT, len(layers), encoding.output_shape, is_map=is_map)])
    genome = Genome((), (), (), inputs=SPATIAL_INPUTS)
    made = Individual(genome, (first,), (), shape, scheme="waves", bits=encoding.bits)
    if settings.fields:
        # A single field takes the place of the first sheet above it, if that is a map.
        seeing = layers[1][: sum(field.turns for field in settings.fields)]
        made = with_fields(made, settings.fields, seeing)
    for below, above in pairwise(layers):
        for sheet in above:
            made = with_sheet(made, sheet, None if sheet.id == OUTPUT or sheet in drawn else rng)
        sources = below + (above if encoding.steps > 1 and above is not layers[-1] else [])
        for source, target in product(sources, above):
            if any((it.source, it.target) == (source.id, target.id) for it in made.mappings):
                continue
            if source in drawn and target.is_map:
                made = with_identity(made, source, target, 1 / len(drawn))
            else:
                # Learning would leave in place whatever noise the rows do not contradict.
                is_silent = settings.learn and target.id == OUTPUT
                made = with_mapping(
                    made, source, target, None if is_silent else rng, len(sources) ** -0.5
                )
    return made if settings.learn else with_random_gains(made, rng)


def increment_depth(individual: Individual, rng: Random, recurrent: bool = False) -> Individual:
    """Put a sheet under the output. The mappings that led there stay, as bypasses."""
    *lower, output = individual.sheets
    if output.layer > limits.LAYERS:
        return individual
    raised = replace(output, layer=output.layer + 1)
    mappings = [
        replace(it, kind="bypass") if it.target == OUTPUT else it for it in individual.mappings
    ]
    roomy = replace(individual, sheets=(*lower, raised), mappings=tuple(mappings))
    name = sheet_id(output.layer, 1)
    grown = _with_hidden_sheet(roomy, name, output.layer, [raised], rng, recurrent)
    return if_it_fits(individual, grown, Growth("depth", name))


def increment_breadth(individual: Individual, rng: Random, recurrent: bool = False) -> Individual:
    """Put a sheet beside a hidden one, speaking to the higher sheets that that one does."""
    choices = with_room_beside(individual)
    if not choices:
        return individual
    old = rng.choice(choices)
    fed = {
        it.target for it in individual.mappings if it.source == old.id and it.kind != "recurrent"
    }
    name = sheet_id(old.layer, individual.layout[old.layer - 1] + 1)
    targets = [sheet for sheet in individual.sheets if sheet.id in fed]
    grown = _with_hidden_sheet(individual, name, old.layer, targets, rng, recurrent)
    return if_it_fits(individual, grown, Growth("breadth", name))


def add_mapping(individual: Individual, rng: Random, recurrent: bool) -> Individual:
    """Join two unjoined sheets by a mapping whose weights are all 0."""
    choices = [pair for pair in unjoined(individual, recurrent) if pair[0].id != OUTPUT]
    if not choices:
        return individual
    grown = with_mapping(individual, *rng.choice(choices), None)
    return if_it_fits(individual, grown, Growth("mapping", grown.mappings[-1].node))


def mutated(child: Individual, settings: Settings, rng: Random) -> Individual:
    """With finer waves by chance, and with other weights unless learning is to change those."""
    for chance, on_target in (settings.add_node, False), (settings.add_link, True):
        if rng.random() < chance:
            child = if_it_fits(child, widened(child, rng.choice(child.mappings), on_target))
    if settings.fields and rng.random() < _PLACING_CHANCE:
        return randomly_placed(child, rng)
    return child if settings.learn else _reweighted(child, rng)


def _reweighted(child: Individual, rng: Random) -> Individual:
    """With small changes to many weights, or large ones to a few."""
    sizes, share = rates(child, 0.0), rng.uniform(0.1, 1.0)
    sigma = _SIGMA * rng.lognormvariate(0.0, _SIGMA_SPREAD)
    if rng.random() < _FEW_CHANCE:
        sigma, share = _FEW_SIGMA, _FEW / max(int(np.count_nonzero(sizes)), _FEW)
    is_chosen = np.random.default_rng(rng.getrandbits(64)).random(len(sizes)) < share
    return jittered(child, sizes * is_chosen, sigma, rng)


def _with_hidden_sheet(
    individual: Individual,
    name: str,
    layer: int,
    targets: list[Sheet],
    rng: Random,
    recurrent: bool,
) -> Individual:
    """Where the output is a map, half of the new sheets are too, and the rest see all of it."""
    first, last = individual.sheets[0], individual.sheets[-1]
    is_map = last.is_map and rng.random() < 0.5
    sheet = Sheet(
        name, layer, first.shape if is_map else individual.hidden_shape, "", _LEAK, is_map
    )
    sources = [each for each in individual.sheets if each.layer == layer - 1]
    sources += [sheet] * recurrent  # In a sequence it also hears itself, a step before.
    grown = with_sheet(individual, sheet, rng)
    for source in sources:
        grown = with_mapping(grown, source, sheet, rng, len(sources) ** -0.5)
    for target in targets:
        grown = with_mapping(grown, sheet, target, None)
    return grown
