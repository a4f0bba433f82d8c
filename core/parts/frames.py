"""Making frames, and bending them."""

from collections.abc import Sequence
from typing import NamedTuple

from ovule.core.genome import BIAS, Activation, Genome, Link
from ovule.core.genome.builder import Builder
from ovule.core.genome.model import derived_id
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.parts.structure import Frame, Structure


class Coordinates(NamedTuple):
    """An x and a y as weighted sums, which cost no node, and the node that stands for 1."""

    x: Sum
    y: Sum
    bias: str = BIAS

    def line(self, a: float, b: float, c: float) -> Sum:
        """a·x + b·y + c."""
        return mix((a, self.x), (b, self.y), (c, {self.bias: 1.0}))

    def mapped(self, rows: Sequence[Sequence[float]]) -> "Coordinates":
        return Coordinates(self.line(*rows[0]), self.line(*rows[1]), self.bias)


INPUTS = Coordinates({"x": 1.0}, {"y": 1.0})
_AXES = ("x", Role.X, "width"), ("y", Role.Y, "height")


def add_module_frame(genes: Builder, part: str, outer: Coordinates, instance: int) -> Coordinates:
    """A module's own x, y and bias, so that one weight acts on all its members."""
    x, y, bias = (
        genes.add(Activation.IDENTITY, inputs, part, role, "sum", label, labels, instance=instance)
        for role, inputs, label, labels in (
            (Role.X, outer.x, "width", {outer.bias: "left or right"}),
            (Role.Y, outer.y, "height", {outer.bias: "up or down"}),
            (Role.BIAS, {outer.bias: 1.0}, "spread", {}),
        )
    )
    return Coordinates({x: 1.0}, {y: 1.0}, bias)


def add_shape_frame(
    genes: Builder, part: str, outer: Coordinates, rows: Sequence[Sequence[float]], instance: int
) -> Coordinates:
    """Nodes for u and v, so that all of a shape's edges and later patterns move as one."""
    own, frame = outer.mapped(rows), []
    for role, inputs, axis, way in (
        (Role.U, own.x, outer.x, "across"),
        (Role.V, own.y, outer.y, "along"),
    ):
        labels = dict.fromkeys(axis, f"stretch {way}") | {outer.bias: f"position {way}"}
        node = genes.add(
            Activation.IDENTITY,
            inputs,
            part,
            role,
            "sum",
            f"slant {way}",
            labels,
            instance=instance,
        )
        frame.append({node: 1.0})
    return Coordinates(frame[0], frame[1])


def framed(genome: Genome) -> Genome:
    """The same picture, reading x and y through a page's frame, as a drawing does."""
    present = {node.role for node in genome.nodes if node.part == PAGE}
    if {Role.X, Role.Y} <= present:
        return genome
    genes = Builder(genome)
    for axis, role, label in _AXES:
        if role not in present:
            insert_after(genes, axis, Activation.IDENTITY, role, label)
    return genes.genome()


def has_plain_page(structure: Structure) -> bool:
    page = structure.page
    return bool(page and (structure.inputs(page.x), structure.inputs(page.y)) == INPUTS[:2])


def outer_page(genome: Genome) -> Genome:
    """The same picture, in which the page's frame is just x and y. A bent one now lies within."""
    if has_plain_page(Structure(genome)):
        return genome
    genes = Builder(genome)
    instance = 1 + max([node.instance for node in genome.nodes if node.part == PAGE], default=-1)
    for axis, role, label in _AXES:
        insert_after(genes, axis, Activation.IDENTITY, role, label, instance)
    return genes.genome()


def mirrored(genome: Genome, axis: str) -> Genome:
    """With one half of the picture reflected onto the other."""
    genes = Builder(genome)
    insert_after(genes, axis, Activation.ABS, Role.MIRROR)
    return genes.genome()


def insert_after(
    genes: Builder,
    source: str,
    activation: Activation,
    role: Role,
    label: str = "",
    instance: int = 0,
) -> str:
    """Add a node to the page, which all that read the input `source` then read instead."""
    readers = genes.out_of(source)
    node = genes.add(activation, {source: 1.0}, PAGE, role, label=label, instance=instance)
    genes.rewire(readers.values(), source=node)
    return node


def unbent(genes: Builder, frame: Frame) -> tuple[str, str]:
    """Nodes that hold the frame's coordinates before any bend, made on first use."""
    found = []
    for node in (frame.x, frame.y):
        feeding = genes.into(node)
        before = next((each for each in feeding if genes.role(each) is Role.UNBENT), None)
        if before is None:
            name = derived_id("identity", frame.part, node, 0)
            before = genes.add(Activation.IDENTITY, {}, frame.part, Role.UNBENT, name=name)
            genes.rewire(feeding.values(), target=before)
            genes.join(Link(before, node, 1.0, True, frame.part, "unbent"))
        found.append(before)
    return found[0], found[1]


def add_bend(genes: Builder, part: str, coordinate: str, wave: str, times: str = "") -> int:
    """Displace a coordinate by a wave, or by a wave `times` a node. The link is its depth, 0."""
    if times:
        wave = genes.multiply({wave: 1, times: 1}, part, Role.BEND)
    return genes.join(Link(wave, coordinate, 0.0, True, part, "depth of a bend"))


def bends_of(genes: Builder, coordinate: str) -> list[int]:
    """The links that give the depth of each of a coordinate's bends."""
    return [i for source, i in genes.into(coordinate).items() if genes.role(source) is Role.BEND]
