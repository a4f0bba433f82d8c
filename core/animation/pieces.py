"""A drawn picture taken apart into its shapes, so that another's can be laid in between."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from ovule.core.animation import ellipses
from ovule.core.drawing.outlines import Matrix
from ovule.core.genome import Activation
from ovule.core.genome.builder import Builder
from ovule.core.genome.roles import Role
from ovule.core.parts.stack import links_from_entry
from ovule.core.parts.structure import Frame, Structure
from ovule.core.rendering import prepare, sample

_SURVEY = 32
_NEAR = 0.3


class Piece(NamedTuple):
    """One shape, with its outline and copies. The strings are ids of nodes."""

    entry: str
    """The share of each point that it may paint. Whoever stacks it feeds this node."""
    exit: str
    """The share that it leaves."""
    frame: tuple[str, str]
    """The u and v that its edges and patterns read."""
    own_frame: tuple[str, str]
    """The u and v that put it where it was."""
    ellipse: Matrix
    centre: complex
    radius: float
    folds: frozenset[Role] | None
    """The axes along which it is mirrored, or None if it can have no partner."""


def take_apart(genes: Builder, structure: Structure) -> tuple[list[Piece], str]:
    """The pieces, topmost first, and the ground. With no stack, the picture is all ground."""
    if not structure.stack:
        ground = genes.add(Activation.IDENTITY, {})
        for paint in structure.paints:
            onward = genes.out_of(paint.node)
            painting = [onward[name] for name in structure.genome.outputs if name in onward]
            genes.rewire(painting, source=genes.multiply({paint.node: 1, ground: 1}))
        return [], ground
    frames = {
        (frame.part, structure.nodes[frame.x].instance): frame
        for shape in structure.shapes.values()
        for frame in shape.frames
    }
    framed, frame = [], None
    for layer in structure.stack[:-1]:
        if layer.visible:
            frame = frames.get((layer.part, structure.nodes[layer.visible].instance), frame)
        framed.append((frame, layer))
    names = ["x", "y", *[name for each in frames.values() for name in each[:2]]]
    sampled = sample(prepare(structure.genome, names), _SURVEY).reshape(len(names), -1)
    values = dict(zip(names, sampled.astype(float), strict=True))
    pieces = []
    for frame, group in groupby(framed, key=lambda each: each[0]):
        layers = [layer for _, layer in group]
        if frame:
            readers = links_from_entry(genes, layers[0].entry)
            entry = genes.add(Activation.IDENTITY, {})
            genes.rewire(readers, source=entry)
            u, v = (genes.add(Activation.IDENTITY, structure.inputs(name)) for name in frame[:2])
            placement = _placement(values, frame, structure.folds(frame))
            pieces.append(Piece(entry, layers[-1].exit, frame[:2], (u, v), *placement))
    return pieces, structure.stack[-1].exit


def _placement(
    values: dict[str, Matrix], frame: Frame, folds: frozenset[Role]
) -> tuple[Matrix, complex, float, frozenset[Role] | None]:
    """Where the shape lies, read off its u and v near its middle, beyond any mirror line."""
    x, y, u, v = (values[name] for name in ("x", "y", frame.x, frame.y))
    home = ((x > 0) | (Role.X not in folds)) & ((y > 0) | (Role.Y not in folds))
    points, inside = np.stack([x, y, np.ones_like(x)], axis=1)[home], np.stack([u, v], axis=1)[home]
    near = np.linalg.norm(points - points[np.hypot(*inside.T).argmin()], axis=1) < _NEAR
    ellipse = np.vstack([np.linalg.lstsq(points[near], inside[near])[0].T, [0, 0, 1]])
    if not ellipses.is_sound(ellipse):
        return ellipse, 0, 0.0, None
    shape = np.linalg.inv(ellipse)
    radius = abs(float(np.linalg.det(shape))) ** 0.5
    return ellipse, complex(*shape[:2, 2]), radius, folds if folds <= {Role.X, Role.Y} else None
