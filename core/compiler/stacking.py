"""Coats of paint laid from the top down, and the outputs that mix them."""

from ovule.core.compiler.coats import Coat
from ovule.core.compiler.genes import Genes
from ovule.core.drawing import Paint
from ovule.core.genome import BIAS, Activation, Link, Node
from ovule.core.genome.model import Colour
from ovule.core.genome.roles import BACKGROUND, CHANNELS, PAGE, Role
from ovule.core.genome.sums import Sum, mix


class Stack:
    """Each coat shows through what the coats above leave uncovered.

    That is alpha compositing exactly, at two nodes a coat however the ellipses overlap or later
    move, and each colour ends up as plain weights into the outputs.
    """

    def __init__(self, genes: Genes) -> None:
        self.uncovered = BIAS
        self._genes = genes
        self._paints: list[tuple[str, str, str, Paint, float]] = []

    def lay(self, part: str, coat: Coat, gates: tuple[str, ...], opacity: float) -> None:
        """Put `coat` beneath all that is there. `opacity` is that of the groups around it."""
        factors = dict.fromkeys([*coat.masks, *gates], 1.0)
        factors[coat.masks[0]] = coat.paint.alpha
        if self.uncovered != BIAS:
            factors[self.uncovered] = 1.0
        visible = self._genes.add(
            part, Role.VISIBLE, Activation.IDENTITY, factors, "opacity", combine="product"
        )
        self._cover(part, {self.uncovered: 1.0, visible: -1.0})
        prefix = "outline " if coat.is_outline else ""
        self._paints.append((visible, part, prefix, coat.paint, opacity))

    def fade(self, part: str, since: str, opacity: float) -> None:
        """Let through again what the coats laid `since` have covered, as one faded group."""
        self._cover(part, mix((opacity, {self.uncovered: 1.0}), (1 - opacity, {since: 1.0})))

    def finish(self, background: Paint) -> tuple[Colour, tuple[str, ...]]:
        """Add the output nodes: one if every paint is grey, else three."""
        paints = [*self._paints, (self.uncovered, BACKGROUND, "", background, 1.0)]
        is_grey = all(paint.red == paint.green == paint.blue for *_, paint, _ in paints)
        colour: Colour = "grey" if is_grey else "rgb"
        for index, channel in enumerate(CHANNELS[colour]):
            self._genes.nodes.append(Node(channel, Activation.IDENTITY, part=PAGE, label=channel))
            self._genes.links += [
                Link(source, channel, opacity * paint[index], True, part, prefix + channel)
                for source, part, prefix, paint, opacity in paints
            ]
        return colour, CHANNELS[colour]

    def _cover(self, part: str, left: Sum) -> None:
        self.uncovered = self._genes.add(part, Role.UNCOVERED, Activation.IDENTITY, left, "cover")
