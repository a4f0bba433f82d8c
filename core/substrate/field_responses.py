"""What drawn fields answer to an image, and how evolution has changed them."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from ovule.core.rendering.lanes import Floats
from ovule.core.substrate.decoding import Numbers, Substrate, decode
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.field_pictures import field_cells, shared_mappings
from ovule.core.substrate.fields import check_fields
from ovule.core.substrate.individual import Individual, Mapping
from ovule.core.substrate.settings import Field, Settings
from ovule.core.substrate.wave_variation import founder


class FieldChange(NamedTuple):
    """Both are scaled to a peak of 1, since a stronger field looks for the same thing."""

    mapping: Mapping
    drawn: Numbers | None
    """None for a field that nobody drew."""
    now: Numbers


def responses(field: Field, encoding: Encoding, image: Floats) -> list[tuple[Numbers, Numbers]]:
    """For each turn, the weights around a neuron, and what each neuron of its sheet receives."""
    network, inputs = _as_drawn([field], encoding), encoding.scaled(image[None]).ravel()
    return [
        (field_cells(network, it), (network.weights[it.node] @ inputs).reshape(image.shape))
        for it in network.mappings
        if it.field
    ]


def field_changes(
    individual: Individual, network: Substrate, fields: Sequence[Field], encoding: Encoding
) -> list[FieldChange]:
    """One for each mapping from the input to a map, those that were drawn first."""
    drawn = {}
    if fields and encoding.image:
        start = _as_drawn(fields, encoding)
        drawn = {it.node: _scaled(field_cells(start, it)) for it in start.mappings if it.field}
    changes = [
        FieldChange(it, drawn.get(it.node), _scaled(field_cells(network, it)))
        for it in shared_mappings(individual)
        if it.source == individual.sheets[0].id
    ]
    return sorted(changes, key=lambda it: it.drawn is None)


def _as_drawn(fields: Sequence[Field], encoding: Encoding) -> Substrate:
    check_fields(fields, encoding)
    return decode(founder(encoding, (1, 1), Settings(fields=tuple(fields)), Random(0)))


def _scaled(cells: Numbers) -> Numbers:
    return np.asarray(cells / (abs(cells).max() or 1.0))
