"""Changing a network in only some of the places where it shows.

Brushed regions and the background share one network. While some of them are held, every change to
it is multiplied by a gate that is 0 on those. So they stay exactly as they are, and across a
region's soft edge one picture bends into the other, where a cross-fade would show both.
"""

from collections.abc import Callable

from ovule.core.genome import BIAS, Node
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import reachable
from ovule.core.genome.roles import BACKGROUND, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.fills import add_product, add_tone, regions_in
from ovule.core.parts.structure import Structure


class Regions:
    def __init__(self, structure: Structure, may_change: Callable[[str], bool]) -> None:
        self._structure, self._may_change = structure, may_change
        self.masks = regions_in(structure)
        self.parts = [BACKGROUND, *self.masks] if self.masks else []
        self.are_parted = len(set(map(may_change, self.parts))) > 1
        """Whether some may change and others not."""

    def unheld(self, nodes: list[Node]) -> list[Node]:
        """Those of a network's nodes that can change while every held part stays as it is."""
        structure = self._structure
        held = [paint for paint in structure.paints if not self._may_change(paint.part)]
        ends = [paint.node for paint in held if not self.are_parted or paint.part not in self.parts]
        if self.are_parted:
            ends += self.masks.values()
            nodes = [node for node in nodes if node.combine == "sum"]
        needed = reachable(ends, structure.sources)
        return [node for node in nodes if node.id not in needed]

    def gated(self, genes: Builder, inputs: Sum) -> Sum:
        """Inputs for one of the network's nodes that have no effect on what is held."""
        gate = self.gate(genes)

        def within(source: str) -> str:
            is_gated = genes.role(source) is Role.TONE and gate in genes.into(source)
            return source if is_gated else add_product(genes, dict.fromkeys([source, gate]))

        return mix(*[(weight, {within(source): 1.0}) for source, weight in inputs.items()])

    def gate(self, genes: Builder) -> str:
        """1 where the network may change. A later region decides over an earlier one."""
        is_free = self._may_change(BACKGROUND)
        gate: Sum = {BIAS: 1.0} if is_free else {}
        for part, mask in self.masks.items():
            step = mix((self._may_change(part), {BIAS: 1.0}), (-1, gate))
            gate = mix(
                (1, gate), *[(w, {add_product(genes, [n, mask]): 1.0}) for n, w in step.items()]
            )
            if len(gate) > 2:
                gate = {add_tone(genes, gate): 1.0}
        return add_tone(genes, gate)
