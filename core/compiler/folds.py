"""Regularities as folds of the plane, so that all copies are drawn by the same genes.

A step cuts the plane into cells (two halves, bands or sectors) and folds each onto the home cell.
An original that lies within the home cell is then read once, however many copies it has. One that
reaches into cell j needs a second instance, through the fold moved by j cells: a point in cell c
there sees copy c − j. Stacking instances with the lowest j on top keeps the copies in their order.
"""

import math
from typing import Any, NamedTuple

from ovule.core.compiler.cells import Cells, band_count, bands, extent, halves, order_shows, sectors
from ovule.core.drawing import Repeat
from ovule.core.drawing.copies import CopyStep, Mirror, Placed, Radial, copy_matrix
from ovule.core.drawing.geometry import rotation
from ovule.core.genome import BIAS, Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.frames import Coordinates

_STEP = 1e12
"""Makes positive_tanh a step so steep that no pixel lands on its slope."""
_GATE = 40.0
"""Saturates positive_tanh half a cell either side of its threshold."""


class Instance(NamedTuple):
    """A frame in which to draw the ellipses called `names`, wherever all `gates` are 1."""

    frame: Coordinates
    gates: tuple[str, ...]
    names: frozenset[str]


class FoldSite(NamedTuple):
    """Where a fold is built: for which part, in which module and on which frame."""

    genes: Builder
    part: str
    module: str
    frame: Coordinates
    lines: dict[object, str]

    def add(self, role: Role, activation: Activation, inputs: Sum, label: str, **more: Any) -> str:
        return self.genes.add(activation, inputs, self.part, role, label=label, **more)

    def line(self, role: Role, activation: Activation, inputs: Sum, label: str) -> str:
        """A node for a mirror line, which all that are mirrored in it share."""
        key = activation, frozenset(inputs.items())
        if key not in self.lines:
            self.lines[key] = self.genes.add(activation, inputs, self.module, role, label=label)
        return self.lines[key]


def instances_of(step: CopyStep, originals: list[Placed], site: FoldSite) -> list[Instance]:
    """The instances that draw every copy of `originals`, topmost first."""
    if isinstance(step, Mirror):
        return _mirrored(step, originals, site)
    if isinstance(step, Radial):
        return _turned(step, originals, site)
    return (_waved if step.wave == "sine" else _repeated)(step, originals, site)


def _mirrored(step: Mirror, originals: list[Placed], site: FoldSite) -> list[Instance]:
    frame = site.frame
    at = step.centre["xy".index(step.axis)]
    cells = halves(step, originals)
    offset = _along(frame, step, 1.0, -at)
    distance = site.line(Role.MIRROR, Activation.ABS, offset, "mirror line")
    folded = _with_axis(frame, step, {distance: cells.home, frame.bias: at})
    if not order_shows(originals, cells):
        return _around(step, folded, cells, None, site)
    beyond = mix((-cells.home * _STEP, offset))
    far_side = site.line(Role.GATE, Activation.POSITIVE_TANH, beyond, "side")
    return _around(step, folded, cells, {far_side: 1.0}, site)


def _turned(step: Radial, originals: list[Placed], site: FoldSite) -> list[Instance]:
    """Turn the far half of the sectors onto the near half, again and again until one is left.

    Unlike the `angle` input, this works about any centre and follows a module when it moves.
    """
    width = 2 * math.pi / step.copies
    cells = sectors(step, originals)
    frame, (x, y) = site.frame, step.centre
    cell: Sum = {}
    remaining = step.copies
    while remaining > 1:
        kept = math.ceil(remaining / 2)
        # One line must halve the whole circle, even if it runs through the middle of a sector.
        cut, moved = (kept * width, kept) if cell else (math.pi, remaining - kept)
        cut += cells.home - width / 2
        a, b = -math.sin(cut) * _STEP, math.cos(cut) * _STEP
        past = frame.line(a, b, -a * x - b * y)
        far = site.add(Role.GATE, Activation.POSITIVE_TANH, past, "sector")
        back = frame.mapped(rotation(-math.degrees(moved * width), step.centre).tolist())
        frame = frame._replace(
            x=_switched(site, far, frame.x, back.x), y=_switched(site, far, frame.y, back.y)
        )
        cell[far], remaining = moved, kept
    return _around(step, frame, cells, cell if order_shows(originals, cells) else None, site)


def _repeated(step: Repeat, originals: list[Placed], site: FoldSite) -> list[Instance]:
    if step.count is not None and step.count < band_count(step.axis, step.spacing, originals):
        # So few copies, so close together, that drawing each takes fewer instances than folding.
        shifted = [
            site.frame.mapped(copy_matrix(step, -index).tolist()) for index in range(step.count)
        ]
        return [Instance(frame, (), _names(originals)) for frame in reversed(shifted)]
    cells = bands(step.axis, step.spacing, originals)
    phase = _phase(step, cells.home, site)
    wave = site.add(Role.REPEAT, Activation.SAW, {phase: 1.0}, "frequency")
    folded = _with_axis(site.frame, step, {wave: step.spacing, site.frame.bias: cells.home})
    cell = {phase: 1.0, wave: -1.0}
    return [
        Instance(
            folded.mapped(copy_matrix(step, shift).tolist()),
            _within(step, cell, shift, site),
            names,
        )
        for shift, names in cells.names.items()
    ]


def _waved(step: Repeat, originals: list[Placed], site: FoldSite) -> list[Instance]:
    """The paper's repetition: a sine, which flips every other copy and bends the outline."""
    low, high = extent(originals, step.axis)
    home = (low + high) / 2
    # This amplitude puts each copy's ends where they were drawn; copies that overlap merge.
    reach = min((high - low) / 2 / step.spacing, 0.5)
    amplitude = reach * step.spacing / math.sin(math.pi * reach)
    phase = _phase(step, home, site)
    wave = site.add(Role.REPEAT, Activation.SIN, {phase: math.pi}, "frequency")
    folded = _with_axis(site.frame, step, {wave: amplitude, site.frame.bias: home})
    return [Instance(folded, _within(step, {phase: 1.0}, 0, site), _names(originals))]


def _around(
    step: CopyStep, folded: Coordinates, cells: Cells, cell: Sum | None, site: FoldSite
) -> list[Instance]:
    """Instances for copies that close a circle.

    Given the point's `cell`, an instance is split where the circle closes, so that the last copy
    lies over the first.
    """
    over, under = [], []
    for shift, names in cells.names.items():
        frame = folded.mapped(copy_matrix(step, shift).tolist())
        if cell and shift:
            over.append(Instance(frame, (_gate(site, cell, shift - 0.5, -1, "last copy"),), names))
            under.append(Instance(frame, (_gate(site, cell, shift - 0.5, 1, "first copy"),), names))
        else:
            under.append(Instance(frame, (), names))
    return over + under


def _names(originals: list[Placed]) -> frozenset[str]:
    return frozenset(placed.shape.name for placed in originals)


def _phase(step: Repeat, home: float, site: FoldSite) -> str:
    """A node that counts copies along the axis, from 0 at the drawn one."""
    inputs = _along(site.frame, step, 1 / step.spacing, -home / step.spacing)
    labels = {site.frame.bias: "row position"}
    return site.add(Role.PHASE, Activation.IDENTITY, inputs, "spacing", labels=labels)


def _within(step: Repeat, cell: Sum, shift: int, site: FoldSite) -> tuple[str, ...]:
    """The gates that end a counted row."""
    if step.count is None:
        return ()
    first = _gate(site, cell, shift - 0.5, 1, "first copy")
    return first, _gate(site, cell, shift + step.count - 0.5, -1, "last copy")


def _gate(site: FoldSite, cell: Sum, limit: float, direction: int, label: str) -> str:
    """A node that is 1 where `cell` is past `limit` in `direction`."""
    inputs = mix((direction * _GATE, cell), (-direction * _GATE * limit, {BIAS: 1.0}))
    return site.add(Role.GATE, Activation.POSITIVE_TANH, inputs, label)


def _switched(site: FoldSite, switch: str, off: Sum, on: Sum) -> Sum:
    """`on` where `switch` is 1, and `off` where it is 0."""
    change = site.add(Role.TURN, Activation.IDENTITY, mix((1, on), (-1, off)), "turn")
    factors = {switch: 1.0, change: 1.0}
    taken = site.add(Role.TURN, Activation.IDENTITY, factors, "turn", combine="product")
    return {**off, taken: 1.0}


def _along(frame: Coordinates, step: Mirror | Repeat, scale: float, shift: float) -> Sum:
    return frame.line(scale, 0, shift) if step.axis == "x" else frame.line(0, scale, shift)


def _with_axis(frame: Coordinates, step: Mirror | Repeat, value: Sum) -> Coordinates:
    return frame._replace(x=value) if step.axis == "x" else frame._replace(y=value)
