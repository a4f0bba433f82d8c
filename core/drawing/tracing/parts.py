"""Fitted shapes as a drawing's parts: mirrored, linked and named."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ovule.core.drawing.model import PLAIN, Ellipse, Group, Item, Paint
from ovule.core.drawing.tracing.kernels import PAIRED, Floats
from ovule.core.drawing.tracing.refining import EllipseStack
from ovule.core.drawing.tracing.target import TraceTarget

_LARGEST_GROUP = 5
_RIM = np.exp(2j * np.pi * np.arange(24) / 24)
_DISC = np.concatenate([_RIM, 0.7 * _RIM[::2], 0.3 * _RIM[::4]])


def loose_parts(
    target: TraceTarget, stack: EllipseStack, paints: Sequence[Paint]
) -> tuple[Ellipse, ...]:
    """An ellipse for each shape. `paints` go with the stack's colours, the ground's first."""
    shapes, mirrored = _on_one_side(stack), target.mirrored
    sizes = shapes[:, 2] * shapes[:, 3] * [paint != paints[0] for paint in paints[1:]]
    body, numbers = sizes.argmax() if len(sizes) else None, count(1)
    parts = []
    for index, (shape, kind, paint) in enumerate(zip(shapes, stack.kinds, paints[1:], strict=True)):
        stem = "gap" if paint == paints[0] else "pair" if kind == PAIRED else "part"
        name = "body" if index == body else f"{stem} {next(numbers)}"
        regularity = mirrored if kind == PAIRED else PLAIN
        parts.append(Ellipse(target.oval(shape), paint, regularity=regularity, name=name))
    return tuple(parts)


def linked_parts(
    target: TraceTarget, stack: EllipseStack, paints: Sequence[Paint]
) -> tuple[Item, ...]:
    """The same picture, with the ellipses of each limb or blob in a group."""
    parts = loose_parts(target, stack, paints)
    items: list[Item] = []
    numbers = count(1)
    for run in _runs(stack, paints):
        first = parts[run[0]]
        members = tuple(replace(parts[index], regularity=PLAIN) for index in run)
        if len(run) == 1:
            items.append(first)
        else:
            items.append(Group(members, regularity=first.regularity, name=f"limb {next(numbers)}"))
    return tuple(items)


def _runs(stack: EllipseStack, paints: Sequence[Paint]) -> list[list[int]]:
    """Shapes that belong together, in an order that paints the same picture."""
    shapes, kinds = _on_one_side(stack), stack.kinds
    inside = _shares_inside(shapes)
    shared = np.maximum(inside, inside.T)
    colours = np.array(paints[1:]).reshape(-1, 4)
    contrasts = abs(colours[:, np.newaxis] - colours).max(axis=2, initial=0)
    boxes = stack.boxes()
    before = (boxes[:, np.newaxis, :2] < boxes[:, 2:]).all(axis=2)
    ordered = before & before.T & (contrasts > 0)
    sizes = shapes[:, 2] * shapes[:, 3]
    similar = np.maximum.outer(sizes, sizes) < 8 * np.minimum.outer(sizes, sizes)
    belongs = similar & (kinds[:, np.newaxis] == kinds) & ((contrasts < 0.1) | (shared > 0.9))
    # A mirrored group paints all its copies last, which would show where the two halves meet.
    crosses = (kinds == PAIRED) & (EllipseStack(shapes, 0 * kinds, stack.colours).boxes()[:, 0] < 0)
    clashes = (contrasts > 0) & (crosses[:, np.newaxis] | crosses)
    bonds = shared * belongs
    runs: list[list[int]] = []
    for index in range(len(shapes)):
        home, strongest = None, 0.0
        for run in runs[: -4 * _LARGEST_GROUP**2 : -1]:
            bond = bonds[index, run].max()
            if bond > strongest and len(run) < _LARGEST_GROUP and not clashes[index, run].any():
                home, strongest = run, bond
            if ordered[index, run].any():
                break
        if home:
            home.append(index)
        else:
            runs.append([index])
    return runs


def _on_one_side(stack: EllipseStack) -> Floats:
    """The shapes, with each pair given by its right or lower half."""
    shapes = stack.shapes.copy()
    shapes[(stack.kinds == PAIRED) & (shapes[:, 0] < 0), ::4] *= -1
    return shapes


def _shares_inside(shapes: Floats) -> NDArray[np.float64]:
    """Roughly how much of each shape (columns) lies inside each other one (rows)."""
    x, y, rx, ry, angle = shapes.T[:, :, np.newaxis]
    centres, turns = x + 1j * y, np.exp(1j * angle)
    points = centres + turns * (rx * _DISC.real + 1j * ry * _DISC.imag)
    shares = np.zeros((len(shapes), len(shapes)))
    for index in range(len(shapes)):
        seen = (points - centres[index]) / turns[index]
        shares[index] = ((seen.real / rx[index]) ** 2 + (seen.imag / ry[index]) ** 2 < 1).mean(1)
    return shares
