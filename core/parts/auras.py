"""The hills over a figure's largest parts, whose sum a halo and its echoes follow."""

from collections.abc import Sequence

from ovule.core.genome import Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.parts.structure import Frame

PARTS_IN_AURA = 4
_REACH, _HEIGHT = 0.2, 1.6


def add_hill(genes: Builder, part: str, frame: Frame, radii: Sequence[float], label: str) -> str:
    """For `part`, over the shape in `frame`. `radii` are its half sides on the page."""
    across, along = (
        genes.add(
            Activation.GAUSSIAN, {axis: 1 / (1 + _REACH / radius)}, part, Role.PATTERN, label=label
        )
        for axis, radius in zip(frame[:2], radii, strict=True)
    )
    return genes.multiply({across: _HEIGHT, along: 1.0}, part, Role.PATTERN, label=label)
