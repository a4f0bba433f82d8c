"""A counted row, read from the gates at its ends."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from ovule.core.genome import BIAS, Genome
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.structure import Structure, Surface


class Row(NamedTuple):
    number: Sum
    """Counts the copies from 0."""
    copies: int
    last_gate: str
    is_waved: bool
    """A sine wave makes it. In all but its length, such a row is edited as one shape."""


def row_of(structure: Structure, surface: Surface) -> Row | None:
    ends = []
    for gate in structure.sources[surface.node]:
        inputs = structure.inputs(gate) if structure.role(gate) is Role.GATE else {}
        bias = inputs.pop(BIAS, 0.0)
        gain = sum(weight for name, weight in inputs.items() if structure.role(name) is Role.PHASE)
        if gain:
            ends.append((gain, -bias / gain, gate, mix((1 / gain, inputs))))
    if len(ends) != 2:
        return None
    (_, last, gate, _), (_, first, _, number) = sorted(ends, key=lambda each: each[0])
    return Row(number | {BIAS: -first - 0.5}, max(round(last - first), 1), gate, len(number) == 1)


def waved_row(structure: Structure, part: str) -> Row | None:
    shape = structure.shapes.get(part)
    row = row_of(structure, shape.surfaces[0]) if shape else None
    return row if row and row.is_waved else None


def with_length(structure: Structure, parts: Iterable[str], copies: int) -> Genome:
    """With the parts' rows ending after so many copies."""
    rises = {}
    for surface in [each for part in parts for each in structure.shapes[part].surfaces]:
        if row := row_of(structure, surface):
            gain = max(abs(w) for s, w in structure.inputs(row.last_gate).items() if s != BIAS)
            rises[BIAS, row.last_gate] = (copies - row.copies) * gain
    links = [
        replace(link, weight=link.weight + rises[link.key]) if link.key in rises else link
        for link in structure.genome.links
    ]
    return replace(structure.genome, links=tuple(links))
