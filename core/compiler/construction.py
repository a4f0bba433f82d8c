"""The walk over a drawing that turns modules, regularities and shapes into genes."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ovule.core.compiler.detail import FULL, Detail
from ovule.core.compiler.ellipses import PaintedMask, add_ellipse, is_plain_ellipse
from ovule.core.compiler.folds import FoldSite, instances_of
from ovule.core.compiler.gradients import add_gradient, add_shaded
from ovule.core.compiler.outlines import add_outline
from ovule.core.drawing import Drawing, Gradient, Group, Item, Page, Paint, Tiles
from ovule.core.drawing.copies import CopyStep, copied, steps_of
from ovule.core.drawing.geometry import affine_matrix
from ovule.core.drawing.model import BLACK, WHITE, walk
from ovule.core.drawing.naming import with_unique_names
from ovule.core.drawing.shapes import is_solid, rescaled
from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome, Part
from ovule.core.genome.builder import Builder
from ovule.core.genome.graph import renamed
from ovule.core.genome.lookup import paints_in
from ovule.core.genome.roles import PAGE, Role
from ovule.core.genome.sums import Sum, mix
from ovule.core.genome.validation import check_size
from ovule.core.parts.frames import INPUTS, Coordinates, add_module_frame
from ovule.core.parts.paints import add_paint, with_channels
from ovule.core.parts.stack import add_fade, add_layer, links_from_entry

_BRIGHTNESS = 0.2125, 0.7154, 0.0721
"""Of red, green and blue, in a mask."""
_INVISIBLE = 1e-3
_ROOM_TO_BREED = 500
"""The nodes that a drawing with outlines leaves free."""


class TooManyGenesError(OvuleError):
    pass


def add_items(
    genes: Builder,
    items: tuple[Item, ...],
    page: Page,
    frame: Coordinates,
    detail: Detail = FULL,
) -> None:
    """Draw items on top of a drawn picture, as new parts. Their names must be free.

    They and `page` are in the units of `frame`, which may be another part's.
    """
    beneath = links_from_entry(genes, BIAS)
    construction = _Construction(genes, page, detail)
    construction.draw_all(items, _Scope(frame, PAGE))
    genes.rewire(beneath, source=construction.uncovered)
    genes.parts += tuple(_parts(items, ""))


class _Overlaps:
    """Under a soft mask, layers would show through one another. This keeps solid ones apart."""

    def __init__(self, part: str, outer_gates: int, opacity: float) -> None:
        self._part, self._outer_gates, self._opacity = part, outer_gates, opacity
        self.free: dict[str, float] = {}
        """A factor that is 1 where no solid layer lies so far."""

    def add(self, genes: Builder, masks: Sequence[str], scope: "_Scope") -> None:
        if scope.opacity == self._opacity:
            factors = dict.fromkeys([*masks, *scope.gates[self._outer_gates :]], 1.0)
            taken = genes.multiply(factors | self.free, self._part, Role.EDGE)
            left = (self.free or {BIAS: 1.0}) | {taken: -1.0}
            self.free = {genes.add(Activation.IDENTITY, left, self._part, Role.EDGE): 1.0}


class _Scope(NamedTuple):
    """What an item inherits. `names`, if given, are the only shapes that this instance draws."""

    frame: Coordinates
    module: str
    gates: tuple[str, ...] = ()
    names: frozenset[str] | None = None
    opacity: float = 1.0
    overlaps: _Overlaps | None = None


class _Construction:
    """Draws from the top down."""

    def __init__(self, genes: Builder, page: Page, detail: Detail) -> None:
        self.genes, self.page, self.detail, self.uncovered = genes, page, detail, BIAS
        self._reserve = 0
        self._instances: Counter[str] = Counter()
        self._lines: dict[object, str] = {}

    def draw_all(self, items: tuple[Item, ...], scope: _Scope) -> None:
        for item in reversed(items):
            names = (each.name for each in walk([item]))
            if item.opacity < _INVISIBLE or (
                scope.names is not None and scope.names.isdisjoint(names)
            ):
                continue
            inner = scope
            if isinstance(item, Group):
                frame = add_module_frame(self.genes, item.name, scope.frame, self._instance(item))
                inner = scope._replace(frame=frame, module=item.name)
            self._copy(item, steps_of(item.regularity, self.page), inner)

    def _copy(self, item: Item, steps: list[CopyStep], scope: _Scope) -> None:
        """Undo the steps from the last to the first, then draw the original."""
        if not steps:
            self._draw(item, scope)
            return
        originals = [
            placed
            for placed in copied(item, self.page, steps[:-1])
            if scope.names is None or placed.shape.name in scope.names
        ]
        site = FoldSite(self.genes, item.name, scope.module, scope.frame, self._lines)
        for frame, gates, names in instances_of(steps[-1], originals, site):
            inner = scope._replace(frame=frame, gates=scope.gates + gates, names=names)
            self._copy(item, steps[:-1], inner)

    def _draw(self, item: Item, scope: _Scope) -> None:
        genes, since = self.genes, self.uncovered
        outer, fading, alpha = scope.opacity, item.opacity, 1.0
        if isinstance(item, Group):
            self.draw_all(item.items, self._masked(item, scope._replace(opacity=outer * fading)))
        else:
            instance = self._instance(item)
            if is_plain_ellipse(item, self.detail.tolerance):
                drawn = add_ellipse(genes, item, scope.frame, instance)
            else:
                drawn = add_outline(genes, item, scope.frame, instance, self.detail)
                self._reserve = _ROOM_TO_BREED
            if item.mask or not all(isinstance(layer.fill, Paint) for layer in drawn.layers):
                scope = self._masked(item, scope._replace(frame=drawn.page()))
            if len(drawn.layers) == 1:  # Its opacity is then only that of its paint.
                fading, alpha = 1.0, item.opacity
            for layer in drawn.layers:
                self._lay(item.name, layer, scope._replace(opacity=outer * fading), instance, alpha)
                if scope.overlaps and is_solid(item, [layer.fill]):
                    scope.overlaps.add(genes, layer.masks, scope)
        if fading < 1 and self.uncovered != since:
            self.uncovered = add_fade(genes, item.name, self.uncovered, since, fading).exit
        try:
            check_size(len(genes.nodes) + self._reserve, len(genes.links))
        except OvuleError as error:
            raise TooManyGenesError(error) from None

    def _lay(
        self, part: str, painted: PaintedMask, scope: _Scope, instance: int, opacity: float
    ) -> None:
        genes, (masks, fill, name) = self.genes, painted
        free = scope.overlaps.free if scope.overlaps else ()
        factors = dict.fromkeys([*masks, *scope.gates, *free], 1.0)
        shares: Sequence[tuple[Sum | None, Paint]]
        if isinstance(fill, Tiles):
            shares, alpha = self._tiled(part, fill, scope.frame)
        elif isinstance(fill, Gradient):
            shares = ramps = add_gradient(genes, part, fill, scope.frame)
            alpha = mix(*[(paint.alpha, share) for share, paint in ramps])
        else:
            shares, alpha = [(None, fill)], {BIAS: fill.alpha}
        if alpha.keys() <= {BIAS}:
            factors[masks[0]] = alpha.get(BIAS, 0.0)
        else:
            factors[genes.add(Activation.IDENTITY, alpha, part, Role.RAMP, label="opacity")] = 1.0
        factors[masks[0]] *= opacity
        layer = add_layer(genes, part, factors, self.uncovered, instance, scope.opacity)
        self.uncovered = layer.exit
        for share, paint in shares:
            node = layer.visible if share is None else add_shaded(genes, part, layer.visible, share)
            add_paint(genes, node, part, paint[:3], name)

    def _masked(self, item: Item, scope: _Scope) -> _Scope:
        if not item.mask:
            return scope
        shares, _ = self._inset(item.name, item.mask, scope.frame, Role.EDGE)
        levels = {node: float(np.dot(_BRIGHTNESS, paint[:3])) for node, paint in shares}
        gate = self.genes.add(Activation.IDENTITY, levels, item.name, Role.EDGE, label="mask")
        if all(map(_is_hard_mask, walk(item.mask))):
            return scope._replace(gates=(*scope.gates, gate))
        gates = (*scope.gates, *(scope.overlaps.free if scope.overlaps else ()), gate)
        return scope._replace(gates=gates, overlaps=_Overlaps(item.name, len(gates), scope.opacity))

    def _tiled(
        self, part: str, tiles: Tiles, page: Coordinates
    ) -> tuple[list[tuple[Sum, Paint]], Sum]:
        """Shares that add up to 1, by colour, and how much the tiles cover."""
        frame = affine_matrix(tiles.frame)
        scale = math.sqrt(abs(np.linalg.det(frame)))  # So that the tolerance is the page's.
        own, cell = page.mapped(np.linalg.inv(frame).tolist()), []
        for axis, side in zip((own.x, own.y), tiles.size, strict=True):
            phase = mix((1 / side, axis), (-0.5, {BIAS: 1.0}))
            wave = self.genes.add(Activation.SAW, phase, part, Role.RAMP, label="tiles")
            cell.append({wave: side * scale, BIAS: side * scale / 2})
        items = rescaled(tiles.items, scale, 0, 0)
        painted, uncovered = self._inset(part, items, Coordinates(cell[0], cell[1]), Role.RAMP)
        alpha = mix((1, {BIAS: 1.0}), (-1, {uncovered: 1.0}))
        shares: dict[Paint, Sum] = {}
        for node, paint in painted:
            shares.setdefault(paint, {})[node] = 1.0
        if painted:
            shares[painted[-1][1]][uncovered] = 1.0
        return [(share, paint) for paint, share in shares.items()], alpha

    def _inset(
        self, part: str, items: tuple[Item, ...], frame: Coordinates, role: Role
    ) -> tuple[list[tuple[str, Paint]], str]:
        """Items drawn aside, as genes of `part`: their paints' shares, and what they leave."""
        aside = _Construction(Builder(with_channels(Genome((), (), ()))), self.page, self.detail)
        aside.draw_all(with_unique_names(Drawing(self.page, items)).items, _Scope(INPUTS, PAGE))
        x, y = (self.genes.add(Activation.IDENTITY, axis, part, role) for axis in frame[:2])
        genome = aside.genes.genome()
        ids = {node.id: f"{x} {node.id}" for node in genome.nodes} | {"x": x, "y": y}
        genome = renamed(genome, ids)
        nodes = [node for node in genome.nodes if node.role is not Role.CHANNEL]
        links = [link for link in genome.links if link.target not in genome.outputs]
        self.genes.adopt(
            [replace(node, part=part, role=role, instance=0) for node in nodes],
            [replace(link, part=part) for link in links],
        )
        shares = [(paint.node, Paint(*paint.rgb)) for paint in paints_in(genome)]
        return shares, ids.get(aside.uncovered, BIAS)

    def _instance(self, item: Item) -> int:
        self._instances[item.name] += 1
        return self._instances[item.name] - 1


def _is_hard_mask(item: Item) -> bool:
    """Whether it leaves a mask all on or all off."""
    if isinstance(item, Group):
        return item.opacity == 1 and not item.mask
    fills = [each for each in (item.fill, item.stroke) if each]
    return is_solid(item) and not item.mask and set(fills) <= {BLACK, WHITE}


def _parts(items: tuple[Item, ...], module: str) -> list[Part]:
    parts = []
    for item in items:
        parts.append(Part(item.name, module, aliases=item.aliases))
        if isinstance(item, Group):
            parts += _parts(item.items, item.name)
    return parts
