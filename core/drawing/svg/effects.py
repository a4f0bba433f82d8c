"""What an element's clip, mask and filter do to its content."""

from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ovule.core.drawing.model import Group, Item, Page, Shape, rebuilt, shapes_in
from ovule.core.drawing.svg.clips import ClipReader, box_clip
from ovule.core.drawing.svg.document import name_of
from ovule.core.drawing.svg.filtering import blurs_neighbours, filtered, is_stretched
from ovule.core.drawing.svg.filters import Filter, read_filter
from ovule.core.drawing.svg.layers import EMPTY, ItemStack
from ovule.core.drawing.svg.masks import read_mask
from ovule.core.drawing.svg.placement import Placement
from ovule.core.drawing.svg.report import Departure, label_of
from ovule.core.drawing.svg.style import Style
from ovule.core.drawing.svg.surroundings import ReadInset, Surroundings
from ovule.core.drawing.svg.workload import Workload

_ANIMATIONS = frozenset({"animate", "animateTransform", "animateMotion", "animateColor", "set"})
_EFFECTS = {
    "mix-blend-mode": Departure.BLEND,
    "animation": Departure.ANIMATION,
    "animation-name": Departure.ANIMATION,
}


class EffectReader:
    """`seen` grows by a box for each visible thing that is read."""

    def __init__(
        self,
        placement: Placement,
        clips: ClipReader,
        workload: Workload,
        inset: ReadInset,
        seen: list[Page],
    ) -> None:
        self._placement, self._clips, self._workload = placement, clips, workload
        self._inset, self._seen = inset, seen

    def apply(
        self, style: Style, around: Surroundings, content: Callable[[Surroundings], ItemStack]
    ) -> tuple[ItemStack, tuple[Item, ...]]:
        """An element's content, filtered and clipped, and the mask that it is to be shown by."""
        element, matrix, clips = style.element, around.matrix, around.clips
        box = partial(self._placement.box, style)
        changes = [change for name, change in _EFFECTS.items() if style.has(name)]
        if any(child.tag in _ANIMATIONS for child in element):
            changes.append(Departure.ANIMATION)
        if style.has("clip-path"):
            own = self._clips.read(style, matrix)
            clips += own or ()
            changes += [Departure.CLIP] * (own is None)
        mask: tuple[Item, ...] = ()
        if style.has("mask"):
            if (found := read_mask(style, around, box, self._inset)) is None:
                changes.append(Departure.MASK)
            elif not (mask := found.items):
                return EMPTY, ()
            else:
                clips += found.clips
        effect = Filter()
        if style.has("filter"):
            if (given := read_filter(style, box)) is None:
                changes.append(Departure.FILTER)
            else:
                effect = given
                clips += (box_clip(effect.region, matrix),) if effect.region else ()
        is_filtered = effect.copies != Filter().copies
        # Clips cut what a filter gives, so they wait for it.
        inner = around._replace(
            clips=() if is_filtered else clips,
            copied=around.copied or is_filtered,
            faded=around.faded or bool(changes),
            bounded=around.bounded or bool(mask) or is_filtered,
            altered=around.altered or bool(changes),
        )
        seen = len(self._seen)
        stack = content(inner)
        if is_filtered and stack.items:
            changes += [Departure.SEPARATE_BLURS] * blurs_neighbours(stack.items, effect)
            stack = ItemStack(
                self._filtered(stack.items, effect, around._replace(clips=clips), element)
            )
            changes += [Departure.STRETCHED_BLUR] * is_stretched(effect, matrix)
        if (around.within or len(self._seen) > seen) and stack != EMPTY:
            for change in dict.fromkeys(changes):
                style.source.report.add(change, label_of(element))
        return stack, mask

    def _filtered(
        self,
        items: tuple[Item, ...],
        effect: Filter,
        around: Surroundings,
        element: Element,
    ) -> tuple[Item, ...]:
        def clipped(shape: Shape) -> Shape | None:
            clips = self._clips.cutting(replace(shape, clips=around.clips), around.window)
            return None if clips is None else replace(shape, clips=shape.clips + clips)

        copies = effect.copies
        more = len(copies) - 1 + sum(bool(each.inner or each.cut) for each in copies)
        self._workload.shapes.spend(more * len(shapes_in(items)))
        items = rebuilt(filtered(items, effect, around.matrix), clipped)
        if len(copies) > 1 and items and element.tag != "g":
            return (Group(items, name=around.alias or name_of(element)),)
        return items
