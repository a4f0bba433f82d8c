"""Shapes, their annotations, and SVG."""

from ovule.core.drawing.model import (
    Drawing,
    Ellipse,
    Gradient,
    Group,
    Item,
    Oval,
    Page,
    Paint,
    Pen,
    Regularity,
    Repeat,
    Shape,
    Stop,
    Tiles,
)

__all__ = [
    "Drawing",
    "Ellipse",
    "Gradient",
    "Group",
    "Item",
    "Oval",
    "Page",
    "Paint",
    "Pen",
    "Regularity",
    "Repeat",
    "Shape",
    "Stop",
    "Tiles",
]
