"""Nodes that tell the time, and arithmetic on nodes, from which a loop's motion is built."""

import math

from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix

ONE: Sum = {BIAS: 1.0}
Term = tuple[float, Sum]
Pair = tuple[Sum, Sum]


class Clockwork:
    """Adds to a builder. Every motion that it makes is 0 when a loop starts and when it ends."""

    def __init__(self, genes: Builder) -> None:
        self.genes = genes
        clocks = [node.id for node in genes.nodes if node.role is Role.CLOCK]
        name = clocks[0] if clocks else genes.add(Activation.IDENTITY, {BIAS: 0}, PAGE, Role.CLOCK)
        self.clock: Sum = {name: 1.0}
        """From 0 to 1 in a loop."""

    def node(self, activation: Activation, *terms: Term) -> Sum:
        return {self.genes.add(activation, mix(*terms), PAGE, Role.BEND): 1.0}

    def times(self, first: Sum, second: Sum) -> Sum:
        for one, other in ((first, second), (second, first)):
            if one.keys() <= {BIAS}:
                return mix((one.get(BIAS, 0.0), other))
        if len(first) > 1:
            first = self.node(Activation.IDENTITY, (1, first))
        if len(second) > 1 or second.keys() == first.keys():
            second = self.node(Activation.IDENTITY, (1, second))
        return {self.genes.multiply(first | second, PAGE, Role.BEND): 1.0}

    def wave(self, beats: int, lag: float = 0.0, *more_lag: Term) -> Sum:
        """To and fro by 1 either way. A lag that varies over the page makes the wave travel."""
        late = mix((lag, ONE), *more_lag)
        now = self.node(Activation.SIN, (math.tau * beats, self.clock), (-1, late))
        start = self.node(Activation.SIN, (1, late)) if more_lag else {BIAS: math.sin(lag)}
        return mix((1, now), (1, start))

    def pulse(self, at: float, length: float) -> Sum:
        """1 for a moment."""
        return self.node(Activation.GAUSSIAN, (1 / length, self.clock), (-at / length, ONE))

    def beyond(self, value: Sum, level: float) -> Sum:
        return self.node(Activation.RELU, (1, value), (-level, ONE))

    def length(self, vector: Pair) -> Sum:
        return self.node(
            Activation.SQRT, *[(1, self.node(Activation.SQUARE, (1, v))) for v in vector]
        )

    def turned(self, vector: Pair, angle: Sum) -> Pair:
        cos, sin = (self.node(each, (1, angle)) for each in (Activation.COS, Activation.SIN))
        x, y = (self.node(Activation.IDENTITY, (1, each)) for each in vector)
        return (
            mix((1, self.times(cos, x)), (-1, self.times(sin, y))),
            mix((1, self.times(sin, x)), (1, self.times(cos, y))),
        )
