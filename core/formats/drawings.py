"""A drawing as the library and the drafts keep it, described in docs/formats.md.

SVG would round its colours, drop its invisible shapes and spell out every copy.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from ovule.core.drawing.model import (
    Drawing,
    Ellipse,
    Group,
    Item,
    Oval,
    Page,
    Paint,
    Regularity,
    Repeat,
    Shape,
)
from ovule.core.drawing.outlines import Outline, Subpath
from ovule.core.drawing.shapes import holes_of
from ovule.core.formats.codec import decode_file
from ovule.core.formats.drawings_version_1 import drawing_from_version_1, is_version_1

_FORMAT, _VERSION = "ovule-drawing", 2

_Point = tuple[float, float]
_Four = tuple[float, float, float, float]
_Five = tuple[float, float, float, float, float]
_Outline = tuple[bool, list[tuple[Annotated[list[_Point], Meta(min_length=4)], bool]]]


class _StoredItem(Struct, omit_defaults=True):
    """A shape if it has an oval or an outline, and else a group."""

    name: str = ""
    opacity: float = 1.0
    repeat: tuple[Literal["x", "y"], float, int | None, Literal["saw", "sine"]] | None = None
    mirror: Literal["", "x", "y", "xy"] = ""
    radial: int = 1
    centre: _Point | None = None
    items: list["_StoredItem"] = []
    oval: _Five | None = None
    holes: list[_Five] = []
    outline: _Outline | None = None
    clips: list[list[_Outline]] = []
    fill: _Four | None = None
    stroke: _Four | None = None
    stroke_width: float = 0.0
    softness: float = 0.0


class _StoredDrawing(Struct):
    format: str
    version: int
    page: _Four
    background: _Four
    items: list[_StoredItem]


def encode_drawing(drawing: Drawing) -> bytes:
    items = [_stored(item) for item in drawing.items]
    stored = _StoredDrawing(_FORMAT, _VERSION, drawing.page, drawing.background, items)
    return msgspec.json.encode(stored, enc_hook=float)


def decode_drawing(data: bytes) -> Drawing:
    """Of any version."""
    if is_version_1(data):
        return drawing_from_version_1(data)
    stored = decode_file(data, _StoredDrawing, _FORMAT, _VERSION)
    return Drawing(Page(*stored.page), tuple(map(_item, stored.items)), Paint(*stored.background))


def _stored(item: Item) -> _StoredItem:
    copies, row = item.regularity, item.regularity.repeat
    repeat = (row.axis, row.spacing, row.count, row.wave) if row else None
    stored = _StoredItem(
        item.name, item.opacity, repeat, copies.mirror, copies.radial, copies.centre
    )
    if isinstance(item, Group):
        return replace(stored, items=[_stored(member) for member in item.items])
    if isinstance(item.geometry, Oval):
        stored.oval, stored.holes = item.geometry, list(holes_of(item))
    else:
        stored.outline = _stored_outline(item.geometry)
    stored.clips = [[_stored_outline(each) for each in clip] for clip in item.clips]
    stored.fill, stored.stroke = item.fill, item.stroke
    stored.stroke_width, stored.softness = item.stroke_width, item.softness
    return stored


def _item(stored: _StoredItem) -> Item:
    repeat = stored.repeat and Repeat(*stored.repeat)
    item: Item
    if stored.oval:
        item = Ellipse(Oval(*stored.oval), holes=tuple(Oval(*hole) for hole in stored.holes))
    elif stored.outline:
        item = Shape(_outline(stored.outline))
    else:
        item = Group(tuple(map(_item, stored.items)))
    if isinstance(item, Shape):
        fill, stroke = (paint and Paint(*paint) for paint in (stored.fill, stored.stroke))
        clips = tuple(tuple(map(_outline, clip)) for clip in stored.clips)
        item = replace(item, fill=fill, stroke=stroke, stroke_width=stored.stroke_width)
        item = replace(item, softness=stored.softness, clips=clips)
    regularity = Regularity(repeat, stored.mirror, stored.radial, stored.centre)
    return replace(item, name=stored.name, opacity=stored.opacity, regularity=regularity)


def _stored_outline(outline: Outline) -> _Outline:
    return outline.even_odd, [(each.points.tolist(), each.closed) for each in outline.subpaths]


def _outline(stored: _Outline) -> Outline:
    even_odd, subpaths = stored
    return Outline(tuple(Subpath.curved(*each) for each in subpaths), even_odd)
