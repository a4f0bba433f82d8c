"""Shapes, their annotations, and SVG."""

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

__all__ = [
    "Drawing",
    "Ellipse",
    "Group",
    "Item",
    "Oval",
    "Page",
    "Paint",
    "Regularity",
    "Repeat",
    "Shape",
]
