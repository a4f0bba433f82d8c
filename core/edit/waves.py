"""The length of a row that a sine wave makes. In all else such a row is edited as one shape."""

from collections.abc import Iterable

from msgspec.structs import replace

from ovule.core.genome import BIAS, Genome
from ovule.core.genome.roles import Role
from ovule.core.parts.structure import Structure


def is_waved(structure: Structure, part: str) -> bool:
    return bool(_ends(structure, part))


def waved_count(structure: Structure, part: str) -> int:
    """1 if the part has no such row."""
    phases = [-bias / gain for gain, bias in _ends(structure, part).values()]
    return max(round(max(phases) - min(phases)), 1) if phases else 1


def with_waved_count(structure: Structure, parts: Iterable[str], count: int) -> Genome:
    biases = {
        (BIAS, gate): bias - gain * (count - waved_count(structure, part))
        for part in parts
        for gate, (gain, bias) in _ends(structure, part).items()
        if gain < 0
    }
    links = [
        replace(link, weight=biases[link.key]) if link.key in biases else link
        for link in structure.genome.links
    ]
    return replace(structure.genome, links=tuple(links))


def _ends(structure: Structure, part: str) -> dict[str, tuple[float, float]]:
    """The gates at the row's ends, with the weights of the phase and of the bias."""
    surfaces = structure.shapes[part].surfaces if part in structure.shapes else []
    ends = {}
    for gate in [source for each in surfaces for source in structure.sources[each.node]]:
        inputs = structure.inputs(gate)
        bias = inputs.pop(BIAS, 0.0)
        is_end = structure.role(gate) is Role.GATE and [*map(structure.role, inputs)] == [
            Role.PHASE
        ]
        if is_end and (gain := sum(inputs.values())):
            ends[gate] = gain, bias
    return ends
