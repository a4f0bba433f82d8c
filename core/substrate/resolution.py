"""The same CPPN, queried for sheets with another number of neurons."""

from msgspec.structs import replace

from ovule.core import limits
from ovule.core.errors import OvuleError
from ovule.core.genome.graph import downstream
from ovule.core.genome.roles import Role
from ovule.core.substrate.encoding import Encoding
from ovule.core.substrate.individual import Individual
from ovule.core.substrate.settings import check_count


def at_resolution(
    individual: Individual, encoding: Encoding, side: int
) -> tuple[Individual, Encoding]:
    """With sheets of `side` × `side`: the maps if its input is an image, or else the hidden ones.

    Weights shrink as their sources multiply, so each neuron's sum stays about as large.
    """
    check_count("the resolution", side, 1, limits.IMAGE_SIDE)
    first, *hidden, last = individual.sheets
    chosen = [sheet for sheet in individual.sheets if sheet.is_map] or hidden
    if not chosen:
        raise OvuleError("it has no image for an input and no hidden sheet, so no resolution")
    shape, shrink = (side, side), {sheet.id: sheet.size / side**2 for sheet in chosen}
    diagonal = [node.id for node in individual.genome.nodes if node.role is Role.DIAGONAL]
    one_to_one = downstream(individual.genome, diagonal)
    resized = replace(
        individual,
        sheets=tuple(
            [replace(it, shape=shape) if it in chosen else it for it in individual.sheets]
        ),
        mappings=tuple(
            it if it.node in one_to_one else replace(it, gain=it.gain * shrink.get(it.source, 1.0))
            for it in individual.mappings
        ),
        hidden_shape=individual.hidden_shape if first.is_map else shape,
        parent=None,
    )
    if resized.weight_count > limits.WEIGHTS:
        raise OvuleError(f"at {side} × {side} it is past the limit of {limits.WEIGHTS:,} weights")
    if first.is_map:
        encoding = replace(encoding, image=shape)
    return resized, replace(encoding, output_map=shape) if last.is_map else encoding
