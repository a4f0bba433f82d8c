"""A drawn genome taken apart into its ellipses, so that others can be laid in between."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core.animation import ellipses
from ovule.core.animation.wiring import Wiring, rerouted, summing, wiring_of
from ovule.core.breeding.anatomy import Anatomy, Plane
from ovule.core.breeding.draft import Draft
from ovule.core.breeding.forms import in_colour, paints_in
from ovule.core.drawing.geometry import Matrix
from ovule.core.genome import BIAS, Activation, Genome, Node
from ovule.core.genome.graph import prune
from ovule.core.genome.roles import Role


class Layer(NamedTuple):
    """One ellipse, with its outline and copies. The strings are ids of nodes."""

    entry: str
    """The share of each point that it may paint. Whoever stacks it supplies this node."""
    exit: str
    """The share that it leaves."""
    plane: tuple[str, str]
    """The u and v that its edges and patterns read."""
    own_plane: tuple[str, str]
    """The u and v that put it where it was."""
    ellipse: Matrix
    centre: complex
    radius: float
    folds: frozenset[str] | None
    """The axes along which it is mirrored, or None if it can have no partner."""


class Stack(NamedTuple):
    """A network with its layers, topmost first. `ground` is the background's `entry`."""

    wiring: Wiring
    layers: list[Layer]
    ground: str
    outputs: list[str]


def stack_of(genome: Genome, prefix: str) -> Stack:
    """Ids gain `prefix`. A picture that is not one stack of ellipses is all background."""
    genome = prune(in_colour(genome))
    anatomy = Anatomy(Draft(genome))
    ids = {name: prefix + name for name in anatomy.nodes}
    wiring: Wiring = {
        ids[name]: (replace(node, id=ids[name]), rerouted(inputs, ids))
        for name, (node, inputs) in wiring_of(genome).items()
    }
    ground, outputs = f"{prefix.strip()}ground", [ids[name] for name in genome.outputs]
    layers: list[Layer] = []
    above = BIAS
    for plane, group in groupby(_coats(anatomy), key=lambda coat: coat[0]):
        _, visible, uncovered = zip(*group, strict=True)
        entry = f"{prefix.strip()}entry {len(layers)}"
        for name in (ids[visible[0]], ids[uncovered[0]]):
            node, inputs = wiring[name]
            wiring[name] = node, rerouted({above: 1.0} | inputs, {above: entry})
        own = f"{entry} u", f"{entry} v"
        for name, copy in zip(plane[:2], own, strict=True):
            node, inputs = wiring[ids[name]]
            wiring[copy] = replace(node, id=copy), inputs
            wiring |= summing(ids[name], {copy: 1.0})
        above, axes = ids[uncovered[-1]], (ids[plane.x], ids[plane.y])
        layers.append(Layer(entry, above, axes, own, *_placement(anatomy, plane)))
    if layers:
        wiring = {
            name: (node, rerouted(inputs, {above: ground}))
            for name, (node, inputs) in wiring.items()
        }
    else:
        shares = {ids[name]: f"{ground} {name}" for name in paints_in(genome) if name in ids}
        for source, name in shares.items():
            wiring[name] = Node(name, Activation.IDENTITY, "product"), {source: 1.0, ground: 1.0}
        for name in outputs:
            wiring[name] = wiring[name][0], rerouted(wiring[name][1], shares | {BIAS: ground})
    return Stack(wiring, layers, ground, outputs)


def _coats(anatomy: Anatomy) -> list[tuple[Plane, str, str]]:
    """Each coat's plane and its visible and uncovered nodes; none unless they form one chain."""
    planes = {plane.x: plane for each in anatomy.ellipses.values() for plane in each}
    coats: list[tuple[Plane, str, str]] = []
    above = BIAS
    for name in anatomy.nodes:
        if not anatomy.has_role(name, Role.UNCOVERED):
            continue
        visible = [s for s in anatomy.sources[name] if anatomy.has_role(s, Role.VISIBLE)]
        if above not in anatomy.sources[name] or (
            coats and BIAS in anatomy.sources[name] and visible
        ):
            return []
        edges = [
            source
            for each in visible
            for mask in anatomy.sources[each]
            if anatomy.has_role(mask, Role.MASK)
            for gaussian in anatomy.sources[mask]
            for source in anatomy.sources[gaussian]
        ]
        if plane := next((planes[source] for source in edges if source in planes), None):
            coats.append((plane, visible[0], name))
        elif coats:
            coats.append((coats[-1][0], name, name))
        above = name
    return coats


def _placement(
    anatomy: Anatomy, plane: Plane
) -> tuple[Matrix, complex, float, frozenset[str] | None]:
    """Where the ellipse lies, read off its u and v near its middle, beyond any mirror line."""
    upstream = anatomy.upstream(plane.x) | anatomy.upstream(plane.y)
    mirrors = [name for name in upstream if anatomy.has_role(name, Role.MIRROR)]
    folds = frozenset(source.rpartition(":")[2] for m in mirrors for source in anatomy.sources[m])
    folds &= {"x", "y"}
    x, y, u, v = (anatomy.values(name).ravel() for name in ("x", "y", plane.x, plane.y))
    home = ((x > 0) | ("x" not in folds)) & ((y > 0) | ("y" not in folds))
    points = np.stack([x, y, np.ones_like(x)], axis=1)[home].astype(np.float64)
    values = np.stack([u, v], axis=1)[home].astype(np.float64)
    middle = points[np.hypot(*values.T).argmin()]
    near = np.linalg.norm(points - middle, axis=1) < 0.3
    ellipse = np.vstack([np.linalg.lstsq(points[near], values[near])[0].T, [0, 0, 1]])
    if not ellipses.is_sound(ellipse):
        return ellipse, 0, 0.0, None
    shape = np.linalg.inv(ellipse)
    is_copied = any(
        anatomy.has_role(n, role) for n in upstream for role in (Role.TURN, Role.REPEAT)
    )
    radius = abs(float(np.linalg.det(shape))) ** 0.5
    return ellipse, complex(*shape[:2, 2]), radius, None if is_copied else folds
