"""Stacking what has been read, and telling modules from the wrappers that editors add."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from ovule.core.drawing.model import PLAIN, Group, Item, Paint, Regularity
from ovule.core.drawing.shapes import colours_in
from ovule.core.drawing.svg.colours import CLEAR, over
from ovule.core.drawing.svg.document import INKSCAPE, name_of
from ovule.core.drawing.svg.geometries import SHAPES
from ovule.core.drawing.svg.paints import repainted

_ILLUSTRATOR = "{http://ns.adobe.com/AdobeIllustrator/10.0/}"
_LAYER_NAME = re.compile(
    r"(layer|calque|ebene|capa|livello|camada|laag|warstwa|слой|图层|レイヤー|artboard|page|surface"
    r"|figure(?=_)|axes(?=_))(_x0020_|[ _-])?\d+([_-]\d+_?)?|artboard",
    re.IGNORECASE,
)
_LAYER_CLASSES = {"SlideGroup", "Slide", "Page", "layer"}
_SHAPE_WRAPPER_ID = re.compile(r"(patch_|line2d_|id)\d+")


class ItemStack(NamedTuple):
    """Items on a backdrop that extends without end."""

    items: tuple[Item, ...] = ()
    backdrop: Paint = CLEAR


EMPTY = ItemStack()


def stacked(layers: Iterable[ItemStack]) -> ItemStack:
    """From the bottom up. A backdrop hides what lies under it, or tints it if it is translucent."""
    items: list[Item] = []
    backdrop = CLEAR
    for layer in reversed([layer for layer in layers if layer is not EMPTY]):
        items += reversed(_tinted(layer.items, backdrop))
        backdrop = over(backdrop, layer.backdrop)
        if backdrop.alpha == 1:
            break
    return ItemStack(tuple(reversed(items)), backdrop)


def _tinted(items: tuple[Item, ...], veil: Paint) -> tuple[Item, ...]:
    def tint(paint: Paint) -> Paint:
        return over(veil, paint._replace(alpha=1.0))._replace(alpha=paint.alpha)

    return repainted(items, tint) if veil.alpha else items


def masked(items: tuple[Item, ...], mask: tuple[Item, ...], name: str) -> tuple[Item, ...]:
    if len(items) == 1 and not items[0].mask and items[0].regularity == PLAIN:
        return (replace(items[0], mask=mask),)
    return (Group(items, name=name, mask=mask),)


def unwrapped(
    items: tuple[Item, ...], opacity: float, regularity: Regularity, name: str
) -> tuple[Item, ...]:
    """Hands a wrapper's opacity and annotations to its items, unless that changes the picture."""
    if opacity == 1 and regularity == PLAIN:
        return items
    free = regularity == PLAIN or all(item.regularity == PLAIN for item in items)
    if not free or (len(items) > 1 and not (opacity == 1 and len(colours_in(items)) == 1)):
        return (Group(items, opacity, regularity, name),)
    if regularity != PLAIN:
        items = tuple(replace(item, regularity=regularity) for item in items)
    return tuple(replace(item, opacity=item.opacity * opacity) for item in items)


def is_editor_layer(group: Element) -> bool:
    return (
        group.get(INKSCAPE + "groupmode") == "layer"
        or any(_ILLUSTRATOR + key in group.attrib for key in ("layer", "extraneous"))
        or group.get("class") in _LAYER_CLASSES
        or group.get("data-cell-id") in ("0", "1")
        or any(_LAYER_NAME.fullmatch(group.get(key, "")) for key in ("id", "data-name"))
    )


def wraps_one_shape(group: Element, items: tuple[Item, ...]) -> bool:
    """Some editors put a group round every shape, and others round each that has an effect."""
    return len(items) == 1 and (
        "data-wrapper" in group.attrib
        or "data-cell-id" in group.attrib
        or (_is_for_effects(group) and not name_of(group))
        or group.get("class", "").startswith("com.sun.star.")
        or bool(_SHAPE_WRAPPER_ID.fullmatch(group.get("id", "")))
    )


def _is_for_effects(group: Element) -> bool:
    return "filter" in group.attrib or "mask" in group.attrib


def picture_wrappers(root: Element) -> set[Element]:
    """The unnamed groups that only clip or move the whole picture."""
    wrappers: set[Element] = set()
    parent = root
    while True:
        drawn = [each for each in parent if each.tag in SHAPES or each.tag in ("g", "use")]
        groups = [each for each in drawn if each.tag != "rect"]
        if len(groups) != 1 or (parent := groups[0]).tag != "g":
            return wrappers
        moves = "transform" in parent.attrib and len(drawn) == 1
        if (moves or "clip-path" in parent.attrib) and not name_of(parent):
            wrappers.add(parent)
        elif not is_editor_layer(parent):
            return wrappers
