"""The forms that a new part can take. Each is an ellipse with a few bends, as any bred part is."""

import math
from random import Random
from typing import Literal, NamedTuple

from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum
from ovule.core.parts.frames import add_bend, unbent
from ovule.core.parts.structure import Frame

Range = tuple[float, float]

ROOT = -0.68
"""Where in its frame a part leaves its holder. Its tip is at 1."""
_WAVE = 4.5


class Outline(NamedTuple):
    """How far each bend goes. Its length runs along v."""

    taper: float = 0.0
    flare: float = 0.0
    """Narrows it towards the root."""
    bow: float = 0.0
    """How far the tip lies to one side, as a share of its length."""
    wave: float = 0.0
    scallops: float = 0.0
    notch: float = 0.0
    point: float = 0.0

    def middle_line(self, share: float) -> tuple[float, float]:
        """How far aside it lies at a share of the length, in lengths, and its slope there."""
        phase = _WAVE * (1 - ROOT) * share
        aside = self.bow * share**2 + self.wave * math.sin(phase)
        return -aside, -2 * self.bow * share - self.wave * _WAVE * (1 - ROOT) * math.cos(phase)

    def upright(self) -> "Outline":
        return self._replace(bow=0.0, wave=0.0)


class Form(NamedTuple):
    name: str
    length: Range
    """In the figure's radii."""
    width: Range
    """As a share of its length."""
    outline: Outline
    faces: Literal["up", "down", "aside", "any"] = "any"
    on_axis: float = 0.0
    """The chance that it grows singly, on the mirror line."""
    colour: Literal["same", "darker", "other"] = "same"
    weight: float = 1.0
    ends: tuple["Form | None", ...] = (None,)
    """What it may come with at its tip."""

    def some_outline(self, rng: Random) -> Outline:
        outline = Outline(*[each * rng.uniform(0.6, 1.4) for each in self.outline])
        side = rng.choice((-1, 1))
        return outline._replace(bow=side * outline.bow, wave=side * outline.wave)


_FOOT = Form("foot", (0.42, 0.55), (0.6, 0.85), Outline(flare=0.5), colour="other")
_CLAW = Form("claw", (0.5, 0.75), (0.75, 0.95), Outline(0.3, notch=0.95), colour="other")
_PADDLE = Form("paddle", (0.45, 0.6), (1.0, 1.3), Outline(flare=2.5, scallops=0.16), colour="other")
_BARB = Form("barb", (0.5, 0.8), (0.35, 0.5), Outline(5.0, bow=0.3), colour="darker")
_BOBBLE = Form("bobble", (0.24, 0.36), (1.1, 1.2), Outline(), colour="other")
_SHIN = Form("shin", (0.7, 0.95), (0.2, 0.26), Outline(1.6, bow=0.1))
TIPS = _FOOT, _CLAW, _PADDLE, _BARB, _BOBBLE
"""What grows at the end of a limb. Their lengths are shares of the limb's."""

HEAD = Form("head", (1.15, 1.5), (1.0, 1.5), Outline(0.25), "up", 1.0, weight=3)
BUDS = (
    HEAD,
    Form(
        "leg",
        (0.9, 1.4),
        (0.24, 0.38),
        Outline(0.6, bow=0.2),
        "down",
        weight=1.5,
        ends=(_FOOT, _PADDLE, None),
    ),
    Form("leg", (0.8, 1.1), (0.2, 0.27), Outline(0.4, bow=0.1), "aside", ends=(_SHIN,)),
    Form(
        "arm", (1.0, 1.4), (0.22, 0.32), Outline(0.5, bow=0.3), "aside", ends=(_CLAW, _PADDLE, None)
    ),
    Form("horn", (0.9, 1.5), (0.34, 0.5), Outline(6.0, bow=0.42), "up", 0.12, "other"),
    Form("ear", (0.8, 1.5), (0.5, 0.85), Outline(0.4, bow=0.08, point=0.4), "up"),
    Form(
        "antenna", (0.9, 1.3), (0.08, 0.1), Outline(bow=0.3), "up", 0.1, "darker", 0.7, (_BOBBLE,)
    ),
    Form(
        "fin",
        (0.9, 1.4),
        (0.9, 1.4),
        Outline(flare=2.4, bow=0.15, scallops=0.12),
        "aside",
        0.15,
        "other",
    ),
    Form(
        "wing",
        (1.6, 2.3),
        (0.6, 1.0),
        Outline(flare=1.0, bow=0.3, point=0.3),
        "aside",
        0,
        "other",
        1.2,
    ),
    Form(
        "tail",
        (1.1, 1.6),
        (0.9, 1.3),
        Outline(flare=4.5, notch=0.55, bow=0.1),
        "down",
        0.9,
        "other",
        0.7,
    ),
    Form(
        "tail", (1.3, 1.9), (0.3, 0.42), Outline(4.0, bow=0.3, wave=0.07), "down", 0.6, weight=0.5
    ),
    Form("tentacle", (1.5, 2.1), (0.2, 0.28), Outline(2.6, bow=0.15, wave=0.07), "down"),
    Form("abdomen", (1.3, 1.8), (0.7, 1.0), Outline(0.5, point=0.3), "down", 1.0, "other", 0.7),
    Form("spike", (0.55, 0.85), (0.45, 0.6), Outline(6.0), "any", 0.1, "darker", 0.6),
)
"""What grows from the edge of a body."""

SEGMENT = Outline(1.2, bow=0.12)
BRANCH = Outline(3.0, bow=0.25)


def bend_into(
    genes: Builder, frame: Frame, outline: Outline, slimness: float, lobes: float
) -> None:
    """Bend an ellipse that is `slimness` times as long as it is wide."""
    if not any(outline):
        return
    part, (u, v) = frame.part, unbent(genes, frame)

    def node(activation: Activation, inputs: Sum) -> str:
        return genes.add(activation, inputs, part, Role.BEND)

    def bend(coordinate: str, depth: float, wave: str, times: str = "") -> None:
        index = add_bend(genes, part, coordinate, wave, times)
        genes.feed(coordinate, {genes.links[index].source: depth})

    span = 1 - ROOT
    onwards = node(Activation.SQUARE, {v: 1 / span, BIAS: -ROOT / span})
    swerves = {onwards: outline.bow} if outline.bow else {}
    if outline.wave:
        swerves[node(Activation.SIN, {v: _WAVE, BIAS: -_WAVE * ROOT})] = outline.wave
    swerves = {name: depth * span * slimness for name, depth in swerves.items()}
    for name, depth in swerves.items():
        bend(frame.x, depth, name)
    across = node(Activation.IDENTITY, {u: 1.0} | swerves) if swerves else u

    if outline.taper:
        bend(frame.x, outline.taper, onwards, across)
    if outline.flare:
        bend(frame.x, outline.flare, node(Activation.SQUARE, {v: 0.55, BIAS: -0.45}), across)
    # Bounded, or the plane would fold back on itself and show the part again far away.
    at_the_tip = node(Activation.POSITIVE_TANH, {v: 1.2, BIAS: 0.1})
    if outline.scallops:
        bend(frame.y, -outline.scallops, node(Activation.COS, {across: lobes}), at_the_tip)
    if outline.notch:
        bend(frame.y, outline.notch, node(Activation.GAUSSIAN, {across: 3.0}), at_the_tip)
    if outline.point:
        bend(frame.y, outline.point, node(Activation.ABS, {across: 1.0}), at_the_tip)


def smile(genes: Builder, frame: Frame, lift: float) -> None:
    """Raise the two ends of an ellipse's first axis."""
    ends = genes.add(Activation.SQUARE, {unbent(genes, frame)[0]: 1.0}, frame.part, Role.BEND)
    genes.feed(frame.y, {ends: lift}, "depth of a bend")
