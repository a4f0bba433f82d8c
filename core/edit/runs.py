"""A stack as a tree, in which a faded group holds its layers."""

from collections.abc import Sequence
from typing import NamedTuple

from ovule.core.parts.structure import Layer, Structure


class Run(NamedTuple):
    """A layer, or a fade with the runs above it that it fades."""

    layer: Layer
    faded: tuple["Run", ...] = ()

    def layers(self) -> list[Layer]:
        return [*[layer for run in self.faded for layer in run.layers()], self.layer]

    def parts(self) -> set[str]:
        return {layer.part for layer in self.layers()}


def runs_of(structure: Structure, layers: Sequence[Layer]) -> tuple[Run, ...]:
    """Both from the top down."""
    runs: list[Run] = []
    for layer in layers:
        since = structure.inputs(layer.exit).keys() - {layer.entry, layer.visible}
        starts = [at for at, run in enumerate(runs) if since and run.layers()[0].entry in since]
        top = starts[0] if starts else len(runs)
        runs[top:] = [Run(layer, tuple(runs[top:]))]
    return tuple(runs)
