"""A picture's parts, from the bottom up, each as an outline and the paints within it."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from ovule.core.errors import OvuleError
from ovule.core.genome import BIAS, Activation, Genome
from ovule.core.genome.builder import Builder
from ovule.core.genome.lookup import PaintShare
from ovule.core.genome.roles import PAGE, Role
from ovule.core.parts.attachment import Flags
from ovule.core.parts.coats import surface_chain
from ovule.core.parts.structure import Layer, Structure
from ovule.core.rendering import View, sample
from ovule.core.rendering.lanes import Floats
from ovule.core.rendering.program import Numbered, numbered
from ovule.core.vectors.contours import Contours
from ovule.core.vectors.levels import SPARSE, THRIFT, Wash, as_bytes, fills_of
from ovule.core.vectors.scene import Fill, Group, Item, Rings, box

_BLEED = 6
"""In samples: how far shapes run on past the page, and patterns past their part."""
_FAINT = 0.5 / 255
_SOFT_EDGE = 3.0
"""A part whose edge is wider than so many samples fades, and is not cut out."""
_SPECK = 25.0
"""A hole or an island of fewer samples is too small to cut."""
_MOST_VALUES = 2**24
_FEW_PAINTS = 8
"""A network's tones run on beneath one another. More paints end where they are hidden, or each
would trace all those above it."""
_MOST_PAINTS = 128
"""Without layers, each is held for the whole page at once."""

Job = Callable[[], list[Item]]


class Window(NamedTuple):
    """A rectangle of the page's samples."""

    left: int
    top: int
    width: int
    height: int


class Tracer:
    def __init__(
        self,
        genome: Genome,
        size: tuple[int, int],
        view: View,
        parts: Collection[str] | None = None,
        thrift: float = THRIFT,
    ) -> None:
        """With `parts`, their layers end where other parts hide them."""
        self.structure = structure = Structure(genome)
        self._size, self._view, self._thrift = size, view, thrift
        self._page = Window(-_BLEED, -_BLEED, size[0] + 2 * _BLEED, size[1] + 2 * _BLEED)
        genes = Builder(structure.genome)
        self._shown = numbered(structure.genome)
        # What each layer would cover if nothing hid it, and each paint if its surface were whole.
        masks = {each.visible: self._bare(each) for each in structure.stack if each.visible}
        left = BIAS
        for layer in structure.stack:
            if layer.visible and parts is not None and layer.part not in parts:
                left = genes.add(
                    Activation.RELU, {left: 1.0, layer.visible: -1.0}, PAGE, Role.SHARE
                )
            elif layer.visible and left != BIAS:
                masks[layer.visible][left] = 1.0
        if left != BIAS and not (ground := structure.stack[-1]).visible:
            masks[ground.exit] = {left: 1.0}
        self._masked = masks.keys()
        surfaces = [
            n.id for r in (Role.VISIBLE, Role.GROUND, Role.REST) for n in structure.with_role[r]
        ]
        self._masks = numbered(genes.fed(masks))
        self._whole = numbered(genes.fed({name: {BIAS: 1.0} for name in surfaces}))
        self._paints: dict[str, list[tuple[int, PaintShare]]] = {}
        for paint in structure.paints if structure.stack else ():
            chain = surface_chain(structure, paint.node)
            roles = [*map(structure.role, chain)]
            depth = roles.count(Role.REST) if Role.COAT in roles[:2] else len(surfaces)
            for name, role in zip(chain, roles, strict=True):
                if role in (Role.VISIBLE, Role.GROUND):
                    self._paints.setdefault(name, []).append((depth, paint))

    def has_layers(self) -> bool:
        """Whether its paints are just those of a stack's surfaces."""
        counted = sum(map(len, self._paints.values()))
        return bool(self.structure.stack) and counted == len(self.structure.paints)

    def layer(self, layer: Layer) -> list[Item]:
        """A part's, or the ground's."""
        name = layer.visible or layer.exit
        if not (is_masked := name in self._masked):
            window = self._page
            mask, outline = np.ones((window.height, window.width), np.float32), self._around(window)
        elif found := self._window_of(name):
            window = found
            (mask,) = self._sampled(self._masks, [name], window, 3)
            mask, outline = mask.clip(0, 1), None
        else:
            return []
        (seen,) = self._sparse(self._shown, [name], window)
        paints, covers = self._covers(name, window)
        if not paints:
            return []
        corner, peak = window[:2], float(mask.max())
        if is_masked and _is_soft(mask / peak):
            return [Group(layer.part, tuple(self._faded(mask, paints, covers, seen, corner)))]
        outline = outline or Contours(mask / peak, corner).edge(0.5)
        if outline is None:
            return []
        near = _near(mask > peak / 2) if is_masked and len(paints) > 1 else 1.0
        washes = self._washes(paints, [cover * near for cover in covers], corner)
        fills = [Fill(outline, as_bytes(paints[0].rgb)), *_painted(washes, seen)]
        clip = outline if is_masked and len(fills) > 1 else None
        return [Group(layer.part, tuple(fills), round(peak, 3), clip)]

    def unlayered(self, names: Collection[str] | None) -> list[Job]:
        """Any other picture, paint by paint. With `names`, only those parts' paints."""
        paints = [
            each for each in self.structure.paints[::-1] if names is None or each.part in names
        ]
        if len(paints) > _MOST_PAINTS:
            raise OvuleError(
                f"a tile or a mix of pictures can be vector art with up to {_MOST_PAINTS} paints, "
                f"and this has {len(paints)}; export a PNG"
            )
        nodes = [each.node for each in paints]
        shares = self._sampled(self._shown, nodes, self._page, 2).clip(0, 1)
        is_shown = shares.max(axis=(1, 2), initial=0) > _FAINT
        paints, shares = list(compress(paints, is_shown)), shares[is_shown]
        if not paints:
            return []
        corner, total = self._page[:2], shares.sum(axis=0)
        clear = np.zeros_like(total) if names is None else (1 - total).clip(0, 1)
        covers = _in_turn(shares, clear + _FAINT / 2 * (len(paints) > _FEW_PAINTS))
        washes = self._washes(paints, covers, corner)
        seen = np.ones_like(total[::SPARSE, ::SPARSE])
        jobs: list[Job] = []
        if names is None:
            ground = Fill(self._around(self._page), as_bytes(paints[0].rgb))
            jobs.append(lambda: [Group(paints[0].part, (ground,))])
            steps = _steps(washes, seen)
        else:
            steps = [partial(fills_of, wash, None, seen) for wash in washes]

        def named(part: str, step: Callable[[], list[Fill]]) -> list[Item]:
            return [Group(part, tuple(step()))]

        later = paints[len(paints) - len(steps) :]
        return jobs + [partial(named, p.part, step) for p, step in zip(later, steps, strict=True)]

    def outline(self, nodes: Sequence[str]) -> Rings | None:
        """Round wherever the nodes add up to more than a half, within the page."""
        genes = Builder(self.structure.genome)
        name = genes.add(Activation.IDENTITY, dict.fromkeys(nodes, 1.0), PAGE, Role.SHARE)
        (total,) = self._sampled(numbered(genes.genome()), [name], Window(0, 0, *self._size), 3)
        return Contours(total.clip(0, 1), (0, 0)).edge(0.5, _SPECK)

    def _bare(self, layer: Layer) -> dict[str, float]:
        inputs = self.structure.inputs(layer.visible)
        del inputs[layer.entry]
        # A faded group's layers are traced whole, and the group is faded.
        fading = -self.structure.inputs(layer.exit)[layer.visible]
        return inputs | {BIAS: fading}

    def _covers(self, surface: str, window: Window) -> tuple[list[PaintShare], list[Floats]]:
        """A surface's paints from the bottom up, and how much each covers those before it."""
        ranked = sorted(self._paints.get(surface, []), key=lambda each: -each[0])
        paints = [paint for _, paint in ranked]
        if len(paints) < 2:
            return paints, [np.ones((1, 1), np.float32)] * len(paints)
        shares = self._sampled(self._whole, [each.node for each in paints], window, 2).clip(0, 1)
        bases = sum(depth == ranked[0][0] for depth, _ in ranked)
        return paints, [*_in_turn(shares[:bases], 0.0), *shares[bases:]]

    def _faded(
        self,
        mask: Floats,
        paints: list[PaintShare],
        covers: list[Floats],
        seen: Floats,
        corner: tuple[int, int],
    ) -> list[Fill]:
        shares, left = [], mask
        for cover in covers[:0:-1]:
            shares.append(left * cover)
            left = (left - shares[-1]).astype(np.float32)
        covers = _in_turn(np.array([left, *shares[::-1]]), 1 - mask)
        seen = (seen / np.maximum(mask[::SPARSE, ::SPARSE], 1e-3)).astype(np.float32)
        washes = self._washes(paints, covers, corner)
        return [fill for wash in washes for fill in fills_of(wash, None, seen.clip(0, 1))]

    def _washes(
        self, paints: list[PaintShare], covers: Sequence[Floats], corner: tuple[int, int]
    ) -> list[Wash]:
        pairs = zip(paints, covers, strict=True)
        return [Wash(cover, paint.rgb, corner, self._thrift) for paint, cover in pairs]

    def _window_of(self, name: str) -> Window | None:
        (mask,) = self._sampled(self._masks, [name], self._page, 1) > _FAINT
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not len(rows):
            return None
        left, top = (max(int(each[0]) - 2 * _BLEED, 0) for each in (columns, rows))
        right, bottom = np.minimum(np.array((columns[-1], rows[-1])) + 2 * _BLEED, mask.shape[::-1])
        return Window(left - _BLEED, top - _BLEED, int(right) - left, int(bottom) - top)

    def _around(self, window: Window) -> Rings:
        return box(*window[:2], window.left + window.width, window.top + window.height)

    def _sparse(self, genes: Numbered, nodes: Sequence[str], window: Window) -> Floats:
        return self._sampled(genes, nodes, window, 1)[:, ::SPARSE, ::SPARSE].clip(0, 1)

    def _sampled(self, genes: Numbered, nodes: Sequence[str], window: Window, fine: int) -> Floats:
        """Each sample is the mean of `fine`² points, which places an edge between samples."""
        program, step = genes.program(nodes), 2 / (max(self._size) * self._view.zoom)
        planes = np.zeros((len(nodes), window.height, window.width), np.float32)
        depth = max(_MOST_VALUES // (max(len(nodes), 1) * window.width * fine**2), 1)
        for top in range(0, window.height if nodes else 0, depth):
            strip = planes[:, top : top + depth]
            width, height = window.width, strip.shape[1]
            x = self._view.x + step * (window.left + (width - self._size[0]) / 2)
            y = self._view.y + step * (window.top + top + (height - self._size[1]) / 2)
            view = View(x, y, 2 / (max(width, height) * step))
            points = sample(program, (fine * width, fine * height), view)
            for index in range(fine**2):
                strip += points[:, index // fine :: fine, index % fine :: fine]
        return planes / np.float32(fine**2)


def _in_turn(shares: Floats, clear: Floats | float) -> list[Floats]:
    """How much each must cover those before it, and the share that is `clear`, to get its own."""
    covers, before = [], np.float32(1e-6) + clear
    for share in shares:
        before = before + share
        covers.append(((share + np.float32(1e-6)) / before).astype(np.float32))
    return covers


def _steps(washes: list[Wash], seen: Floats) -> list[Callable[[], list[Fill]]]:
    """The work for each wash but the first, which is the flat colour beneath them all."""
    few = [wash.cover[::SPARSE, ::SPARSE] for wash in washes]
    colours = np.broadcast_to(np.array(washes[0].rgb, np.float32), (*seen.shape, 3))
    steps: list[Callable[[], list[Fill]]] = []
    for index, wash in enumerate(washes[1:], 1):
        shows = math.prod((1 - each for each in few[index + 1 :]), start=seen)
        steps.append(partial(fills_of, wash, colours, shows))
        colours = colours + few[index][..., np.newaxis] * (np.array(wash.rgb, np.float32) - colours)
    return steps


def _painted(washes: list[Wash], seen: Floats) -> list[Fill]:
    return [fill for step in _steps(washes, seen) for fill in step()]


def _is_soft(mask: Floats) -> bool:
    between = np.count_nonzero((mask > 0.03) & (mask < 0.97))
    edge = sum(np.count_nonzero(np.diff(mask > 0.5, axis=axis)) for axis in (0, 1))
    return bool(between > _SOFT_EDGE * edge + 0.02 * np.count_nonzero(mask > 0.5))


def _near(inside: Flags) -> Floats:
    """1 on a shape and just round it, and falling smoothly to 0."""
    image = Image.fromarray(inside.astype(np.uint8) * 255).filter(ImageFilter.BoxBlur(4))
    image = image.point(lambda level: 255 * (level > 0)).filter(ImageFilter.BoxBlur(2))
    return np.asarray(np.asarray(image) / 255, np.float32)
