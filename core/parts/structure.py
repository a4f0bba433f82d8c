"""What a picture is made of, read from the roles of its nodes.

Nothing here trusts a genome to be as Ovule built it: plain NEAT and the inspector can rewire
anything, and what no longer fits is left out.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ovule.core.genome import BIAS, Activation, Genome, Link, Node
from ovule.core.genome.graph import reachable, sources_of, targets_of
from ovule.core.genome.lookup import PaintShare, paints_in
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum

HALF_COVERED = math.atanh(0.5)
"""What a mask's links add up to on its shape's edge."""


class Frame(NamedTuple):
    """Two nodes that serve as coordinates: a module's x and y, or a shape's u and v."""

    x: str
    y: str
    part: str


class Surface(NamedTuple):
    """A node that holds a share of the picture to paint on, the frame it lies in, and its mask."""

    node: str
    frame: Frame
    mask: str = ""
    """A background has none."""


class Layer(NamedTuple):
    """One step down the stack, which takes what `entry` left uncovered and leaves `exit`.

    With no `visible` node it is the ground, or it fades the layers of `part` to `opacity`.
    """

    part: str
    exit: str
    entry: str
    visible: str = ""
    opacity: float = 1.0


class PartGenes(NamedTuple):
    """A part whose copies overlap is drawn more than once, and has a frame and surface for each."""

    attached_to: str
    frames: list[Frame]
    surfaces: list[Surface]
    paints: list[PaintShare]


class Structure:
    def __init__(self, genome: Genome) -> None:
        self.genome = genome
        self.nodes = {node.id: node for node in genome.nodes}
        self.sources = sources_of(genome.links)
        self.with_role: dict[Role, list[Node]] = defaultdict(list)
        for node in genome.nodes:
            self.with_role[node.role].append(node)
        self._upstream: dict[str, set[str]] = {}
        self._folds: dict[Frame, frozenset[Role]] = {}

    def role(self, name: str) -> Role:
        return self.nodes[name].role if name in self.nodes else Role.FREE

    def upstream(self, name: str) -> set[str]:
        if name not in self._upstream:
            self._upstream[name] = reachable([name], self.sources)
        return self._upstream[name]

    def inputs(self, name: str) -> Sum:
        return {link.source: link.weight for link in self.incoming[name]}

    @cached_property
    def incoming(self) -> dict[str, list[Link]]:
        links = defaultdict(list)
        for link in self.genome.links:
            if link.enabled:
                links[link.target].append(link)
        return links

    @cached_property
    def targets(self) -> dict[str, list[str]]:
        return targets_of(self.genome.links)

    @cached_property
    def modules(self) -> dict[str, list[Frame]]:
        """The frames of the page and of each module."""
        found = defaultdict(list)
        for frame in self.module_frames:
            found[frame.part].append(frame)
        if len(found.get(PAGE, ())) > 1:
            # The others are what the page was before an edit, and hold only some of its parts.
            found[PAGE] = [min(found[PAGE][::-1], key=lambda each: len(self.upstream(each.x)))]
        return dict(found)

    @cached_property
    def module_frames(self) -> list[Frame]:
        return [*self._frames(Role.X, Role.Y).values()]

    @cached_property
    def page(self) -> Frame | None:
        return self.modules[PAGE][0] if PAGE in self.modules else None

    @cached_property
    def shapes(self) -> dict[str, PartGenes]:
        """The parts that have an edge."""
        frames, surfaces = self._frames(Role.U, Role.V), defaultdict(list)
        for node in self.with_role[Role.VISIBLE]:
            masks = (each for each in self.sources[node.id] if self.role(each) is Role.MASK)
            # Of a fill and its outline, the first stands for both.
            if frame := frames.pop((node.part, node.instance), None):
                surfaces[node.part].append(Surface(node.id, frame, next(masks, "")))
        return self._records(surfaces)

    @cached_property
    def grounds(self) -> dict[str, PartGenes]:
        """The background, which lies in the page's frame. A mix of two pictures may have two."""
        surfaces = defaultdict(list)
        for node in self.with_role[Role.GROUND]:
            if self.page:
                surfaces[node.part].append(Surface(node.id, self.page))
        return self._records(surfaces)

    @cached_property
    def paints(self) -> list[PaintShare]:
        return paints_in(self.genome)

    @cached_property
    def stack(self) -> list[Layer]:
        """From the top down to the ground; empty unless the picture is just one such stack."""
        return self.stacks[0] if len(self.stacks) == 1 and not self.with_role[Role.MIX] else []

    @cached_property
    def stacks(self) -> list[list[Layer]]:
        """One for each ground, as a mix of pictures has; none unless each layer is in just one.

        What has been drawn on top of a mix is one more, which ends where the mix shows.
        """
        readers = Counter(s for n in self.with_role[Role.UNCOVERED] for s in self.sources[n.id])
        stacks = []
        veils = [node for node in self.with_role[Role.MIX] if self._is_veil(node)]
        for ground in (*self.with_role[Role.GROUND], *veils):
            name, layers = ground.id, list[Layer]()
            while name != BIAS and (layer := self._layer(name, readers)):
                layers.append(layer)
                name = layer.entry
            if name != BIAS:
                return []
            stacks.append(layers[::-1])
        is_whole = sum(map(len, stacks)) == len(self.with_role[Role.UNCOVERED]) + len(stacks)
        return stacks if is_whole else []

    def folds(self, frame: Frame) -> frozenset[Role]:
        """How the frame is copied: X or Y for each mirror, REPEAT for a row and TURN for a ring."""
        if frame not in self._folds:
            above = self.upstream(frame.x) | self.upstream(frame.y)
            mirrors = [name for name in above if self.role(name) is Role.MIRROR]
            axes = {self.role(source) for name in mirrors for source in self.sources[name]}
            copying = {*map(self.role, above)} & _COPYING
            self._folds[frame] = frozenset(axes & {Role.X, Role.Y} | copying)
        return self._folds[frame]

    def with_attached(self, names: Iterable[str]) -> set[str]:
        """The names, and those of all the parts that hang from them."""
        held = defaultdict(list)
        for name, anchor in self._anchors.items():
            held[anchor].append(name)
        return reachable(names, held)

    def outwards(self, surface: Surface) -> Sum:
        """0 in an ellipse's middle and 1 at its edge. Other shapes have only a depth, if that."""
        inputs = self.inputs(surface.mask)
        hills = {
            name: weight for name, weight in inputs.items() if self.role(name) is Role.GAUSSIAN
        }
        rise = sum(hills.values()) + inputs.get(BIAS, 0.0) - HALF_COVERED
        if not hills or rise <= 0:
            own = [
                node.id for node in self.with_role[Role.DEPTH] if node.part == surface.frame.part
            ]
            return dict.fromkeys([n for n in own if surface.frame.x in self.upstream(n)][:1], 1.0)
        return {name: -w / rise for name, w in hills.items()} | {BIAS: sum(hills.values()) / rise}

    @cached_property
    def _anchors(self) -> dict[str, str]:
        """In a cross, each of two parts may come from a parent in which it hangs from the other."""
        anchors = {part.name: part.attached_to for part in self.genome.parts}
        reached_from: dict[str, str] = {}
        for start in anchors:
            last = name = start
            while name in anchors and name not in reached_from:
                reached_from[name], last, name = start, name, anchors[name]
            if reached_from.get(name) == start:
                anchors[last] = ""
        return anchors

    def _records(self, surfaces: dict[str, list[Surface]]) -> dict[str, PartGenes]:
        records = {
            name: PartGenes(self._anchors.get(name, ""), [each.frame for each in own], own, [])
            for name, own in surfaces.items()
        }
        for paint in self.paints:
            if paint.part in records:
                records[paint.part].paints.append(paint)
        return records

    def _frames(self, x_role: Role, y_role: Role) -> dict[tuple[str, int], Frame]:
        xs, ys = (
            {(node.part, node.instance): node.id for node in self.with_role[role]}
            for role in (x_role, y_role)
        )
        # Plain NEAT can make one coordinate feed the other; mixing them would close a cycle.
        return {
            key: Frame(x, y, key[0])
            for key, x in xs.items()
            if (y := ys.get(key)) and not self._feeds(x, y) and not self._feeds(y, x)
        }

    def _feeds(self, name: str, other: str) -> bool:
        return any(name in self.upstream(source) for source in self.sources[other])

    def _is_veil(self, node: Node) -> bool:
        roles = [self.role(source) for source in self.sources[node.id]]
        return node.activation is Activation.IDENTITY and roles == [Role.UNCOVERED]

    def _layer(self, name: str, readers: Counter[str]) -> Layer | None:
        """The layer that leaves `name`, if its links are as `stack.py` makes them."""
        if self.role(name) not in (Role.UNCOVERED, Role.GROUND, Role.MIX):
            return None
        part = self.nodes[name].part
        match sorted(self.inputs(name).items(), key=lambda each: each[1]):
            case [(entry, 1.0)]:
                return Layer(part, name, entry)
            case [(visible, cover), (entry, 1.0)] if (
                cover <= -1 and self.inputs(visible).get(entry) == 1
            ):
                return Layer(part, name, entry, visible)
            case [(first, a), (second, b)] if a > 0 and math.isclose(a + b, 1):
                # The other is where the group began, which the group's top layer reads too.
                entry, opacity = (first, a) if readers[first] == 1 else (second, b)
                return Layer(part, name, entry, "", opacity)
        return None


_COPYING = {Role.REPEAT, Role.TURN}
